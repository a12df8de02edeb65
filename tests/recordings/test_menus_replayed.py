"""Sessions with widgets replay with checks."""

import platform
from pathlib import Path

import kiosk
import pytest
from test_replay import key, send, tap

import pyengine as pe
from pyengine.backends.sdl.library import sdl2

FORM = """
def setup(world):
    world.input.bind("jump", "space")
    menu = world.spawn(pe.Column(origin_x=0, origin_y=0))
    for widget in (pe.TextField(), pe.KeyBinder(action="jump"), pe.Checkbox("a"), pe.Checkbox("b")):
        world.spawn(widget, parent=menu)

world = pe.run(setup, scale=1)
checked = [b.checked for b in world.query(pe.Checkbox)]
print(world.one(pe.TextField).text, world.input.bindings["jump"], checked)
"""


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="a digest holds on one platform"
)
def test_a_version_1_recording_has_the_menus_of_its_day():
    log = pe.replay(Path(__file__).with_name("kiosk-v1.rec"), kiosk.setup).one(kiosk.Clerk).log
    assert {"Sold out", "Tea", "poke at (60.0, 20.0)"} <= set(log)


def test_editing_rebinding_and_hurried_clicks(run, file):
    def session():
        yield 1
        send(sdl2.SDL_TEXTINPUT, "text", text=b"one two")
        key("Left Ctrl", True), tap("Left"), key("Left Ctrl", False)
        send(sdl2.SDL_TEXTINPUT, "text", text=b"_")
        tap("Home"), tap("Delete")
        yield 1
        send(sdl2.SDL_TEXTEDITING, "edit", text=b"ni")
        yield 1
        send(sdl2.SDL_TEXTINPUT, "text", text=b"!")
        yield 1
        for name in ("Down", "Return", "J"):
            tap(name)
            yield 1
        for y, button in ((50, 1), (50, 3), (68, 1), (68, 1), (68, 1)):
            for kind in (sdl2.SDL_MOUSEBUTTONDOWN, sdl2.SDL_MOUSEBUTTONUP):
                send(kind, "button", x=9, y=y, button=button)
        send(sdl2.SDL_WINDOWEVENT, "window", event=sdl2.SDL_WINDOWEVENT_LEAVE)
        yield from (5, 2)

    printed = ["!ne _two ('j',) [True, True]"]
    assert run("--record", file, source=FORM, frames=session()) == (0, printed, "")
    assert run("--replay", file, source=FORM)[:2] == (0, printed)
