"""The watcher, on real files."""

import os
import shutil
import sys
import time

import pytest

from pyengine.tools.reload import watcher as watching

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, or any bytes in a name")


@pytest.fixture
def watcher(monkeypatch):
    monkeypatch.setattr(watching, "_REST", 0.002)
    return watching.Watcher


@pytest.fixture
def file(tmp_path):
    (tmp_path / "game/art").mkdir(parents=True)
    (file := tmp_path / "game/art/hero.png").write_text("old")
    os.utime(file, (1000.5, 1000.5))
    return file


def reported(watcher, file):
    """All that is reported, up to this file."""
    files = set()
    while file not in files:
        more = watcher.saved(wait=20)
        assert more
        files |= more
    return files


def in_place(file):
    file.write_text("new")


def by_rename(file):
    file.with_name("draft").write_text("new")
    file.with_name("draft").replace(file)


def after_a_backup(file):
    file.rename(file.with_name("hero.png~"))
    file.write_text("new")


def keeping_the_time(file):
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text("new")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def in_a_new_folder(file):
    shutil.rmtree(file.parent)
    file.parent.mkdir()
    file.write_text("new")


def by_swapping_the_whole_game(file):
    game = file.parents[1]
    shutil.copytree(game, game.with_name("next"))
    game.rename(game.with_name("last"))
    game.with_name("next").rename(game)


def as_a_link(file):
    (other := file.parents[2] / "other.png").write_text("new")
    file.unlink()
    file.symlink_to(other)


@pytest.mark.parametrize("watched", ["file", "folder", "game"])
@pytest.mark.parametrize(
    "save",
    [
        *(in_place, by_rename, after_a_backup, in_a_new_folder, by_swapping_the_whole_game),
        *(pytest.param(save, marks=needs_posix) for save in (keeping_the_time, as_a_link)),
    ],
)
def test_a_save_is_reported_once_and_so_is_the_next(watcher, file, watched, save):
    watcher = watcher()
    watcher.watch(
        {"file": file, "folder": file.parent, "game": file.parents[1]}[watched], deep=watched == "game"
    )
    assert watcher.flush() == set()
    save(file)
    reported(watcher, file)
    assert watcher.flush() == set()
    file.write_text("newer")
    assert reported(watcher, file) == {file}


def test_a_file_is_not_reported_while_it_is_gone_or_growing(watcher, file):
    (watcher := watcher()).watch(file, deep=False)
    file.unlink()
    assert watcher.saved(wait=0.03) == set()
    for size in range(20):
        file.write_text("x" * size)
        time.sleep(0.003)
        assert watcher.saved() == set()
    assert reported(watcher, file) == {file}


def test_files_saved_together_are_reported_together(watcher, file):
    (watcher := watcher()).watch(file.parent, deep=True)
    file.write_text("new")
    assert watcher.saved() == set()
    (other := file.with_name("other.png")).write_text("new")
    assert watcher.saved(wait=20) == {file, other}


def test_a_busy_log_does_not_hold_a_save_back(watcher, file, monkeypatch):
    monkeypatch.setattr(watching, "_LONGEST_SAVE", 0.02)
    (watcher := watcher()).watch(file.parent, deep=True)
    file.write_text("new")
    for line in range(5000):
        file.with_name("log.txt").write_text("x" * line)
        time.sleep(0.003)
        if files := watcher.saved():
            break
    assert files == {file}


def test_two_saves_in_a_second_are_seen_on_a_disk_that_keeps_whole_seconds(watcher, file, monkeypatch):
    monkeypatch.setattr(watching, "_stamp_of", lambda name: (10**9, 10**9, os.path.getsize(name), 1))
    monkeypatch.setattr(watching, "_COARSEST_CLOCK", 1000)
    (watcher := watcher()).watch(file, deep=False)
    for text in ("1", "2"):
        file.write_text(text)
        assert reported(watcher, file) == {file}


def test_a_save_before_the_file_was_watched_is_not_lost(watcher, file):
    watcher, began = watcher(), time.time_ns()
    while file.stat().st_mtime_ns <= began:
        file.write_text("new")
    watcher.watch(file, deep=False)
    assert reported(watcher, file) == {file}


def test_a_large_folder_is_covered_without_its_environments(watcher, file):
    game = file.parents[1]
    for number in range(700):
        (game / f"{number}.txt").touch()
    (watcher := watcher()).watch(game, deep=True)
    for name in ("env/pyvenv.cfg", "env/lib/a.py", ".git/a.py", "__pycache__/a.pyc"):
        (game / name).parent.mkdir(exist_ok=True)
        (game / name).touch()
    file.write_text("new")
    assert reported(watcher, file) | watcher.flush() == {file}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_is_reported(watcher, file):
    (watcher := watcher()).watch(file.parent, deep=True)
    (odd := file.with_name(os.fsdecode(b"caf\xe9.png"))).touch()
    assert reported(watcher, odd) == {odd}
