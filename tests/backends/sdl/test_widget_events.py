"""What widgets need of SDL: the window's focus and bars, the clipboard, input methods and layouts."""

import shutil
import subprocess
import sys

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2


@pytest.fixture
def button(world, windowed):
    made = pe.Button(width=400, height=8, padding=0, focusable=False, message="chosen")
    world.spawn(pe.Transform(32, 4), made)
    return made


@pytest.mark.parametrize("interruption", [None, sdl2.SDL_WINDOWEVENT_FOCUS_LOST, "scene", "bar"])
def test_an_interrupted_click_activates_nothing(world, windowed, events, button, interruption):
    chosen = []
    world.subscribe(str, chosen.append)
    events.send(sdl2.SDL_MOUSEBUTTONDOWN, "button", x=9, y=4, button=1)
    windowed.frame()
    if interruption == "scene":
        world.scenes.push(lambda scene: None)
        windowed.frame()
        world.scenes.pop()
        events.send(sdl2.SDL_MOUSEMOTION, "motion", x=9, y=4)
    elif isinstance(interruption, int):
        events.window(interruption)
    events.send(sdl2.SDL_MOUSEBUTTONUP, "button", x=-5 if interruption == "bar" else 9, y=4, button=1)
    windowed.run(ticks=3)
    assert chosen == ["chosen"] * (interruption is None)


def test_leaving_the_window_ends_a_hover(world, windowed, events, button):
    for _ in range(2):
        events.send(sdl2.SDL_MOUSEMOTION, "motion", x=9, y=4)
        windowed.frame()
        assert button.hovered and world.input.mouse.inside
        events.window(sdl2.SDL_WINDOWEVENT_LEAVE)
        windowed.frame()
        assert not button.hovered and not world.input.mouse.inside


@pytest.fixture
def field(world, windowed):
    made = world.add(pe.TextField("one two"))
    windowed.frame()
    return made


def shortcut(events, place, letter):
    key = sdl2.SDL_Keysym(sdl2.SDL_GetScancodeFromName(place.encode()), ord(letter), sdl2.KMOD_LCTRL)
    events.send(sdl2.SDL_KEYDOWN, "key", keysym=key)
    if not letter.isascii():  # as X11 does
        events.send(sdl2.SDL_TEXTINPUT, "text", text=letter.encode())
    events.send(sdl2.SDL_KEYUP, "key", keysym=key)


@pytest.mark.parametrize(
    ("places", "letters"),
    [("ACXV", "acxv"), ("ACXV", "\u0444\u0441\u0447\u043c"), ("AIB.", "acxv")],
    ids=["US", "Russian", "Dvorak"],
)
def test_the_clipboard_on_any_layout(windowed, events, field, places, letters):
    select_all, copy, cut, paste = zip(places, letters, strict=True)
    field.select(0, 3)
    windowed.frame()
    for keys in (copy, select_all, cut, paste, paste):
        shortcut(events, *keys)
        windowed.frame()
        assert sdl2.SDL_GetClipboardText() == (b"one" if keys in (copy, select_all) else b"one two")
    assert field.text == "one twoone two"


def test_a_held_arrow_repeats_at_the_systems_rate(windowed, events, field):
    for repeat in (False, True, True):
        events.key("Left", True, repeat)
    windowed.frame()
    assert field.selection == (4, 4)


def test_an_input_methods_text_is_shown_until_it_is_committed(world, windowed, events, field):
    entered = []
    world.subscribe(pe.Activated, entered.append)
    events.send(sdl2.SDL_TEXTEDITING, "edit", text="\u306b\u307b\u3093".encode())
    windowed.frame()
    assert (field.text, field.composing) == ("one two", "\u306b\u307b\u3093")
    events.key("Return", True)
    events.send(sdl2.SDL_TEXTINPUT, "text", text="\u65e5\u672c".encode())
    windowed.frame()
    assert (field.text, field.composing, entered) == ("one two\u65e5\u672c", "", [])


def test_an_input_method_shows_its_choices_beside_the_caret(world, monkeypatch):
    places = []
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(sdl2, "SDL_SetTextInputRect", places.append)
    world.spawn(pe.Transform(100, 50), pe.TextField("one two"))
    with pe.Game(world, size=(200, 100), scale=2) as game:
        for _ in range(3):
            game.frame()
        caret = world.input._caret
        assert sdl2.SDL_GetHint(sdl2.SDL_HINT_IME_SHOW_UI) == b"1"
    assert (places[-1].x, places[-1].y, places[-1].h) == (
        2 * caret.x,
        2 * caret.top,
        2 * (caret.bottom - caret.top),
    )
    assert places[-1].y < 100 < places[-1].y + places[-1].h


LABELS = """
import pyengine as pe
world = pe.World()
with pe.Game(world, scale=1) as game:
    print(*(world.input.key_label(key) for key in ("w", "a", "semicolon", "intl_backslash", "left_shift")))
"""


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
def test_keys_are_labelled_as_a_french_keyboard_prints_them(display):
    display.do("key", "37")  # makes the test keyboard the current one
    subprocess.run(["setxkbmap", "fr"], env=display.environment, check=True)
    printed = subprocess.check_output([sys.executable, "-c", LABELS], env=display.environment, text=True)
    assert printed.strip() == "Z Q M < Left Shift"
