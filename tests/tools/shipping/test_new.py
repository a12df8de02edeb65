import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.tools.cli import main


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("check", ["pytest", "mypy --strict --config-file= main.py test_main.py"])
def test_the_new_game_passes_its_test_and_strict_type_checks(tmp_path, check):
    pytest.importorskip(check.split()[0])
    folder = tmp_path / "games" / "mon jeu préféré"
    assert main(["new", str(folder)]) == 0
    environment = {**os.environ, "PYTHONPATH": str(Path(pe.__file__).resolve().parent.parent)}
    command = [sys.executable, "-m", *check.split()]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr


def test_it_fills_a_folder_that_holds_other_things(tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets" / "mine.png").write_bytes(b"mine")
    monkeypatch.chdir(tmp_path)
    assert main(["new", "."]) == 0
    assert (tmp_path / "main.py").is_file()
    assert (tmp_path / "assets" / "mine.png").read_bytes() == b"mine"


@pytest.mark.parametrize("taken", ["game/main.py", "game/assets/player.png", "game/assets", "game"])
def test_it_writes_nothing_if_anything_is_in_the_way(tmp_path, capsys, taken):
    (tmp_path / taken).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / taken).write_text("mine")
    assert main(["new", str(tmp_path / "game")]) == 1
    assert contents(tmp_path) == {tmp_path / taken: b"mine"}
    assert Path(taken).name in capsys.readouterr().err


def test_a_name_that_the_console_cannot_show_is_escaped(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["new", str(tmp_path / "été")]) == 0
    assert rb"\xe9t\xe9" in console.buffer.getvalue()
