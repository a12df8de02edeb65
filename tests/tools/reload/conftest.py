import gc
import importlib
import sys
import textwrap
from contextlib import ExitStack

import pytest

import pyengine as pe
from pyengine.app.launch import Launch
from pyengine.tools.reload.tool import Reloader

HEADER = "import pyengine as pe\n"


class Session:
    """A headless game made from files. Saves go straight to the reloader, with no wait for a watcher."""

    def __init__(self, folder, stack, capsys):
        self.folder, self._stack, self._capsys = folder, stack, capsys

    def start(self, main, *, headless=True, **others):
        for name, text in {"game": main, **others}.items():
            (self.folder / f"{name}.py").write_text(HEADER + textwrap.dedent(text))
        importlib.invalidate_caches()
        self.module = importlib.import_module("game")
        self.reloader = Reloader(self.folder / "game.py", watcher=_Deaf())
        self._stack.enter_context(Launch(headless=headless, tools=[self.reloader]))
        self.world = pe.World(1, assets=self.folder)
        self.game = pe.Game(self.world, size=(8, 8), scale=1)
        self.module.setup(self.world)
        self.play()
        return self.module

    def play(self, ticks=1):
        for _ in range(ticks):
            self.game.frame()

    def edit(self, *pairs, file="game.py"):
        """Replace each text with the next, and save. Returns what was said."""
        text = (self.folder / file).read_text()
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return self.save(file, text.encode())

    def save(self, file, data=None):
        if data is not None:
            (self.folder / file).write_bytes(data)
        self._capsys.readouterr()
        self.reloader.apply(self.game, {self.folder / file})
        return self._capsys.readouterr().err

    @property
    def problem(self):
        return self.reloader.problem

    def pixel(self, x, y):
        self.play()
        return tuple(self.game._platform.screen.read()[3 * (8 * y + x) :][:3])


class _Deaf:
    def watch(self, folder, deep):
        pass

    def saved(self, wait=0.0):
        return set()


@pytest.fixture
def session(tmp_path, monkeypatch, capsys, blocks):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    gc.freeze()  # a reload looks through all objects, and other tests leave many
    with ExitStack() as stack:
        stack.callback(gc.unfreeze)
        yield Session(tmp_path, stack, capsys)
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
