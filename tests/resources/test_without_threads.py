"""Loading where no thread can be started, as in a browser."""

import threading
import time

import pytest

import pyengine as pe


@pytest.fixture(autouse=True)
def no_threads(monkeypatch, tmp_path):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    for thread in threading.enumerate():
        if thread.name == "pyengine-loader":
            thread.join(10)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.chdir(tmp_path)
    for name in "abcd":
        (tmp_path / name).write_text(name)


class Note(pe.Resource):
    def load(self):
        return self.path.read_text()


class SlowNote(Note):
    def load(self):
        time.sleep(0.02)
        return super().load()


class Link(pe.Resource):
    def load(self):
        return Link({"a": "b", "b": "a"}[self.path.name]).value


class Pair(pe.Resource):
    def load(self):
        return Note("a").value + Note("b").value


def test_a_value_is_loaded_when_it_is_asked_for(tmp_path):
    assert Note(tmp_path / "a").value == "a"


def test_a_load_may_need_others(tmp_path):
    world = pe.World(assets=tmp_path)
    world.preload(pair := Pair("c"))
    world.wait_for_resources()
    assert pair.value == "ab"


def test_a_cycle_is_reported(tmp_path):
    world = pe.World(assets=tmp_path)
    world.preload(_link := Link("a"))
    with pytest.raises(pe.ResourceError, match="in a cycle"):
        world.wait_for_resources()


def test_ticks_go_on_between_loads_so_that_a_loading_screen_moves(tmp_path):
    world = pe.World(assets=tmp_path)
    world.preload(notes := [SlowNote(name) for name in "abcd"])
    counts, deadline = set(), time.monotonic() + 30
    while 4 not in counts and time.monotonic() < deadline:
        world.step()
        counts.add(sum(note._shared_load.done for note in notes))
    assert 4 in counts
    assert counts & {1, 2, 3}
