"""A replay sees the files that the recorded game saw, and changes none of the watcher's."""

import json
import os
import platform
import runpy
import sys
from base64 import b64encode
from pathlib import Path

import pytest
from make_fixture import HOMES, SECRET, fill

import pyengine as pe
from pyengine.recordings.format import CONTAINER, Recording

KEEPER = Path(__file__).with_name("keeper.py")
LISTING = ["auto.sav", "copy.txt", "diary.txt", "log.txt", "old.txt", "scores.txt", "settings.toml"]
NOTES = [["b.sav", "a.sav"], False, 10, LISTING, "some more", "12"]
OPENING = b'["start","0","main.py","here"]\n["game",1,60,64,8,false]\n'


@pytest.fixture
def become(tmp_path, monkeypatch):
    """Switch to a user with a home and a working folder of their own, and give their user folder."""

    def become(user):
        (tmp_path / user).mkdir()
        monkeypatch.chdir(tmp_path / user)
        for variable in HOMES:
            monkeypatch.setenv(variable, str(tmp_path / user))
        return pe.user_folder("Keeper")

    return become


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def furnish(folder):
    pe.World().save(folder / "auto.sav")
    pe.World().save(folder / "slots/c.sav")
    for name in ("settings.toml", "log.txt", "scores.txt"):
        (folder / name).write_text("speed = 2")


@pytest.mark.parametrize("has_files", [True, False])
def test_the_game_sees_the_players_folder_and_leaves_the_watchers(run, file, become, has_files):
    source = KEEPER.read_text()
    fill(become("player"))
    assert run("--record", file, "--ticks", 6, source=source) == (0, [str(NOTES)], "")
    folder = become("watcher")
    if has_files:
        furnish(folder)
    before = contents(".")
    assert run("--replay", file, source=source)[:2] == (0, [str(NOTES)])
    assert contents(".") == before


def test_a_recording_holds_only_what_the_game_read_and_no_absolute_path(run, file, become, tmp_path):
    fill(become("player"))
    run(
        "--record",
        file,
        "--ticks",
        6,
        "--",
        f"--level={tmp_path}/1",
        source=KEEPER.read_text(),
        frames=iter([9]),
    )
    read = {name for name, file in Recording(file).files.items() if file and file.content}
    assert read == {f"Keeper/{name}" for name in ("settings.toml", "slots/a.sav", "log.txt", "scores.txt")}
    content = CONTAINER.read(file)[1]
    assert os.fsencode(tmp_path) not in content and b64encode(SECRET) not in content


def test_the_version_2_recording_plays_with_constants_and_settings_from_before_it_began(become):
    furnish(become("watcher"))
    game, before, builtin_open = runpy.run_path(str(KEEPER)), contents("."), open
    check = (platform.system(), platform.machine()) == ("Linux", "x86_64")  # where its digests were made
    world = pe.replay(KEEPER.with_name("keeper-v2.rec"), game["setup"], check=check)
    keeper = world.one(game["Keeper"])
    assert (keeper.notes, keeper.transform.x) == (["k", *NOTES], 45)
    assert (contents("."), game["OPTIONS"].speed, open) == (before, 2, builtin_open)


def test_a_version_1_recording_reads_the_watchers_files_and_changes_none(become, file):
    def setup(world):
        world.save(folder / "auto.sav")
        world.save("other.sav")
        world.spawn(name=(folder / "log.txt").read_text())

    furnish(folder := become("watcher"))
    before = contents(".")
    world = pe.replay(KEEPER.with_name("diary-v1.rec"), setup, check=False, ticks=0)
    assert (bool(world.find("speed = 2")), contents(".")) == (True, before)


ANYWHERE = """
import glob, os, shutil, sqlite3, tempfile

world = pe.World(1)
with pe.Game(world, size=(8, 8)) as game:
    print(sorted(os.path.basename(name) for name in glob.glob("saves/*")), os.path.exists("saves/2.sav"))
    print(pe.World.load("saves/1.sav").tick)
    os.remove("saves/1.sav")
    game.frame()
    for path in ("saves/2.sav", {far!r}):
        world.save(path + ".new")
        os.replace(path + ".new", path)
        print(pe.World.load(path).tick)
    shutil.rmtree("saves")
    folder = pe.user_folder("Keeper")
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.NamedTemporaryFile(dir=folder).close()
    game.screenshot(folder / "slot.png")
    sqlite3.connect(folder / "scores.db").execute("create table scores (n)").connection.close()
    print([entry.name for entry in os.scandir(folder) if entry.is_file()])
"""


@pytest.mark.parametrize("has_saves", [True, False])
def test_saves_outside_the_user_folder_are_replayed_harmlessly(
    run, file, become, tmp_path_factory, has_saves
):
    far = tmp_path_factory.mktemp("far")
    source = ANYWHERE.format(far=str(far / "far.sav"))
    become("player")
    (world := pe.World()).step(9)
    world.save("saves/1.sav")
    printed = ["['1.sav'] False", "9", "1", "1", "['scores.db', 'slot.png']"]
    assert run("--record", file, source=source) == (0, printed, "")
    become("watcher")
    for path in ("saves/1.sav", "saves/2.sav", far / "far.sav") if has_saves else ():
        pe.World().save(path)
    before = contents("."), contents(far)
    assert run("--replay", file, source=source)[:2] == (0, printed)
    assert {path: data for path, data in contents(".").items() if data} == {
        path: data for path, data in before[0].items() if data
    }
    assert contents(far) == before[1]


def forge(file, *lines):
    CONTAINER.write(file, OPENING + "".join(f"{json.dumps(line)}\n" for line in lines).encode())


@pytest.mark.parametrize(
    "name", ["../x", "a/../../x", "/x", "a//x", "a\\..\\x", "a/\0", "", "a/.", "<game>", 5]
)
def test_a_name_that_could_leave_the_scratch_folder_is_refused(file, name):
    forge(file, ["file", name, 0, 0])
    with pytest.raises(pe.SaveError, match="line 3"):
        pe.replay(file, print)


@pytest.mark.parametrize(
    "lines",
    [
        [["data", "a/x", "AAAA"]],
        [["file", "a/x", 1, 0], ["data", "a/x", "AAAA"]],
        [["file", "a/x", 9, 0], ["data", "a/x", "é"]],
        [["file", "a/x", 0, 0], ["file", "a/x/y", 0, 0]],
        pytest.param(
            [["folder", "a/" + "x" * 900]],
            marks=pytest.mark.skipif(sys.platform == "emscripten", reason="names there may be that long"),
        ),
        [["file", "<game>/main.py", 9, 0], ["data", "<game>/main.py", "AAAA"]],
    ],
)
def test_files_that_make_no_sense_are_refused(file, lines):
    forge(file, *lines)
    with pytest.raises(pe.SaveError, match=r"play\.rec"):
        pe.replay(file, print)


def test_a_recording_cannot_replace_one_of_the_games_own_files(file, become):
    become("watcher")
    Path("level.txt").write_text("mine")
    forge(file, ["file", "<game>/level.txt", 9, 0])
    assert pe.replay(file, lambda world: world.spawn(name=Path("level.txt").read_text())).find("mine")
