from pathlib import Path

import pytest

import pyengine as pe
from pyengine.sdl.library import sdl2

At = pe.Transform
SQUARE = Path(__file__).parent.parent / "media" / "square.ttf"
CORNER = {"align": "left", "valign": "top"}


def test_the_built_in_font_is_drawn_in_color(world, look):
    world.spawn(pe.Text("LT", "red", **CORNER))
    assert look(11, 8).rows == ["R.....RRRRR", *["R.......R.."] * 5, "RRRRR...R..", "..........."]


def test_every_printable_character_looks_different(world, look):
    world.spawn(pe.Text("".join(map(chr, range(32, 127))) + "日", **CORNER))
    rows = look(96 * 6, 8).rows
    assert len({tuple(row[x : x + 6] for row in rows) for x in range(0, 96 * 6, 6)}) == 96


@pytest.mark.parametrize(
    ("options", "box"),
    [
        ({}, (15, 16, 26, 23)),
        (CORNER, (20, 20, 31, 27)),
        ({"align": "right", "valign": "bottom"}, (9, 12, 20, 19)),
        ({"size": 16}, (10, 12, 32, 26)),
    ],
)
def test_alignment_and_size_place_it(world, look, options, box):
    world.spawn(At(20, 20), pe.Text("HH", **options))
    assert look(40, 40).box == box


def test_each_line_is_aligned(world, look):
    world.spawn(At(11, 0), pe.Text("LL\n\nL", align="right", valign="top"))
    rows = look(11, 28).rows
    assert (rows[6], rows[16], rows[26]) == ("WWWWW.WWWWW", "...........", "......WWWWW")


def test_a_change_shows_in_the_next_frame(world, look):
    text = world.spawn(pe.Text("H", **CORNER))[pe.Text]
    assert look(40, 20).box == (0, 0, 5, 7)
    text.text = "HH"
    assert look().box == (0, 0, 11, 7)
    text.size = 16
    assert look().box == (0, 0, 22, 14)
    text.text = ""
    assert look().box is None


def test_a_truetype_font_is_drawn_at_its_size(world, look):
    text = world.spawn(At(30, 30), pe.Text("A", "red", font=SQUARE, size=16))[pe.Text]
    small = look(60, 60)
    text.size = 32
    large = look()
    assert small[30, 30] == large[30, 30] == (255, 0, 0)
    assert pe.Rect(*large.box).width == pytest.approx(2 * pe.Rect(*small.box).width, abs=2)


@pytest.mark.parametrize("font", [None, SQUARE])
def test_any_string_can_be_drawn(world, look, font):
    world.spawn(pe.Text("A\0\ud800\t\U0001f600%s{}\r\n\n\u200b", font=font, size=16, **CORNER))
    assert look(40, 40).box is not None


def test_text_that_always_changes_holds_a_bounded_number_of_textures(world, monkeypatch):
    alive, create, destroy = [], sdl2.SDL_CreateTexture, sdl2.SDL_DestroyTexture
    monkeypatch.setattr(sdl2, "SDL_CreateTexture", lambda *a: alive.append(1) or create(*a))
    monkeypatch.setattr(sdl2, "SDL_DestroyTexture", lambda texture: alive.pop() and destroy(texture))
    text = world.spawn(pe.Text())[pe.Text]
    counts = []
    with pe.Game(world, size=(8, 8), headless=True) as game:
        for tick in range(1000):
            text.text = str(tick)
            game.frame()
            counts.append(len(alive))
    assert 0 < counts[500] == counts[-1] == max(counts) < 500


@pytest.mark.parametrize("options", [{"text": "x" * 20_000}, {"text": "A", "font": SQUARE, "size": 1e9}])
def test_text_too_large_to_draw_is_named(world, look, options):
    world.spawn(pe.Text(**options))
    with pytest.raises(pe.DisplayError, match=r"the text '[xA].* make it smaller"):
        look()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"text": 3}, r"Text\.text: 3 is not a string; convert it with str"),
        ({"align": "centre"}, "did you mean 'center'"),
        ({"size": 0}, "above 0"),
        ({"font": 12}, "not a font"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.Text(**options)
