"""A killed write leaves a hidden draft, which a later write clears."""

import os
import sys

import pytest

import pyengine as pe
from pyengine.saves.writer import SAVE

pytestmark = pytest.mark.skipif(
    sys.platform in ("win32", "emscripten"), reason="drafts there are cleared by age"
)


def test_leftovers_are_cleared_and_other_programs_files_are_not(tmp_path):
    files = {".a.sav.0123abcd.tmp": b"", ".b.sav.0123abcd.tmp": SAVE.magic, ".notes.0123abcd.tmp": b"mine"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    pe.World().save(tmp_path / "a.sav")
    assert sorted(os.listdir(tmp_path)) == [".notes.0123abcd.tmp", "a.sav"]


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_write_in_progress_is_left_alone(tmp_path, monkeypatch, moment):
    def interrupt(*arguments):
        monkeypatch.undo()
        pe.World().save(tmp_path / "a.sav")
        getattr(os, moment)(*arguments)

    (world := pe.World()).spawn()
    monkeypatch.setattr(os, moment, interrupt)
    world.save(tmp_path / "a.sav")
    assert (os.listdir(tmp_path), len(pe.World.load(tmp_path / "a.sav"))) == (["a.sav"], 1)
