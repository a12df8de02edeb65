"""A game in a process of its own, on a real X server, played with real key presses."""

import re
import signal
import struct
import subprocess
import sys
import time

import pytest

GAME = """
import os
import pyengine as pe
from pyengine.backends.sdl.library import sdl2

class Report(pe.Component):
    name: str = ""
    turned: float = 0

    def start(self):
        info = sdl2.SDL_SysWMinfo()
        sdl2.SDL_VERSION(info.version)
        sdl2.SDL_GetWindowWMInfo(game._platform.window.handle, info)
        print(info.info.x11.window, flush=True)

    def update(self, dt):
        for edge in ("pressed", "released"):
            if getattr(self.world.input, edge)("jump"):
                print(edge, flush=True)
        actions = self.world.input
        if actions.pressed("click"):
            print("click", *actions.mouse.position, flush=True)
        if actions.pressed("scroll"):
            print("wheel", *actions.mouse.wheel, flush=True)
        if actions.mouse.relative and any(actions.mouse.motion):
            self.turned += actions.mouse.motion[0]
            print("turned", self.turned, flush=True)
        if actions.pressed("look"):
            actions.mouse.relative = True
            self.world.after(0.3, lambda: print("looking", flush=True))
        self.name = actions.edit(self.name)
        if actions.pressed("chat"):
            actions.typing = not actions.typing
            self.world.after(0.3, lambda: print("name:", self.name, flush=True))

scaling = os.environ.get("SCALING", "whole")
with pe.Game(pe.World(), size=(4, 2), scale=10, background="blue", scaling=scaling) as game:
    keys = {"jump": "space", "click": "mouse_left", "scroll": "wheel_down", "look": "f1", "chat": "enter"}
    for action, key in keys.items():
        game.world.input.bind(action, key)
    game.world.spawn(pe.Shape(1, 1, "red"), Report())
    game.run(ticks=3600)
print("ended", game.running)
"""


class Desktop:
    def __init__(self, display):
        self.screen, self.do = display.screen, display.do
        display.environment["SDL_MOUSE_FOCUS_CLICKTHROUGH"] = "1"  # or a click just after focus is dropped
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.game = subprocess.Popen(
            [sys.executable, "-c", GAME], env=display.environment, text=True, **pipes
        )

    def line(self):
        return self.game.stdout.readline().strip()

    def row(self, y, width):
        """The start of a row of the desktop, as letters."""
        dump = self.screen.read_bytes()
        header = struct.unpack_from(">25I", dump)
        start = header[0] + 12 * header[19] + y * header[12]
        letters = {0: ".", 0xFF0000: "R", 0x0000FF: "B"}
        return "".join(
            letters.get(dot & 0xFFFFFF, "?") for dot in struct.unpack_from(f"={width}I", dump, start)
        )


@pytest.fixture
def desktop(display):
    desktop = Desktop(display)
    with desktop.game:
        try:
            yield desktop
        finally:
            desktop.game.kill()


def test_real_keys_drive_actions_and_ctrl_c_ends_cleanly(desktop):
    desktop.do("windowfocus", "--sync", desktop.line(), "keydown", "space")
    assert desktop.line() == "pressed"
    desktop.do("keyup", "space")
    assert desktop.line() == "released"
    desktop.game.send_signal(signal.SIGINT)
    assert desktop.line() == "ended False"
    assert desktop.game.wait(60) == 0
    assert "Traceback" not in desktop.game.stderr.read()


def test_a_resized_window_shows_whole_pixels_with_bars(desktop):
    window = desktop.line()
    desktop.do("windowmove", window, 0, 0, "windowsize", window, 30, 11)
    expected = ".....RRRRRBBBBBBBBBBBBBBB....."
    deadline = time.monotonic() + 30
    while desktop.row(2, 30) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert desktop.row(2, 30) == expected


def test_a_real_mouse_clicks_scrolls_and_turns_past_the_windows_edge(desktop):
    window = desktop.line()
    desktop.do("windowfocus", "--sync", window, "mousemove", "--window", window, 25, 5, "sleep", 0.3)
    desktop.do("click", 1)
    assert desktop.line() == "click 2.5 0.5"
    desktop.do("click", 5)
    assert desktop.line() == "wheel 0.0 1.0"
    desktop.do("key", "F1")
    assert desktop.line() == "looking"
    for total in range(100, 500, 100):
        desktop.do("mousemove_relative", 100, 0)
        assert desktop.line() == f"turned {total}.0"


def test_real_typing_gives_text_and_no_actions(desktop):
    desktop.do("windowfocus", "--sync", desktop.line(), "key", "x", "Return")
    assert desktop.line() == "name:"
    desktop.do("key", "shift+a", "space", "b", "BackSpace", "exclam", "sleep", 0.3, "key", "Return")
    assert desktop.line() == "name: A !"


@pytest.fixture(params=["software", "opengl"])
def filling(request, monkeypatch):
    monkeypatch.setenv("SCALING", "fit")
    monkeypatch.setenv("SDL_RENDER_DRIVER", request.param)


def test_fitting_fills_the_window_and_blends_only_the_seams(filling, desktop):
    window = desktop.line()
    desktop.do("windowmove", window, 0, 0, "windowsize", window, 30, 15)
    expected = re.compile(r"R{6,8}\?{0,2}B{21,23}")
    deadline = time.monotonic() + 30
    while not expected.fullmatch(desktop.row(0, 30)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert expected.fullmatch(desktop.row(0, 30))
