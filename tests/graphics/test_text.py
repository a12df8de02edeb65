import gc
import sys
from pathlib import Path

import pytest

import pyengine as pe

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
    assert pe.Bounds(*large.box).width == pytest.approx(2 * pe.Bounds(*small.box).width, abs=2)


@pytest.mark.parametrize("font", [None, SQUARE])
def test_any_string_can_be_drawn(world, look, font):
    world.spawn(pe.Text("A\0\ud800\t\U0001f600%s{}\r\n\n\u200b", font=font, size=16, **CORNER))
    assert look(40, 40).box is not None


def test_text_that_always_changes_levels_off(world, look):
    text = world.spawn(At(1, 1), pe.Text(**CORNER))[pe.Text]
    look(40, 10)
    game, usage = look.games[0], []
    for tick in range(20_000):
        text.text = str(tick)
        if look.renderer == "software" or tick % 10 == 9:  # OpenGL without a GPU is slow
            game.frame()
        if tick in (14_999, 19_999):
            gc.collect()
            pages = [atlas.filled for atlas in game._stage._textures._atlases]
            usage.append((pages, game.renderer.draw_calls, sys.getallocatedblocks()))
    assert usage[0][:2] == usage[1][:2]
    assert usage[1][2] - usage[0][2] < 500
    assert look().box == (1, 1, 30, 8)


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


@pytest.mark.parametrize("options", [{}, CORNER, {"size": 16, "align": "right"}, {"wrap": 20}])
def test_measuring_gives_the_edges_that_are_drawn(world, look, options):
    text = pe.Text("H_ H_", **options)
    edges = text.measure()
    world.spawn(At(60, 20), text)
    assert look(100, 40).box == (edges.left + 60, edges.top + 20, edges.right + 60, edges.bottom + 20)


def test_a_font_file_is_measured_and_wrapped_with_no_game():
    one = pe.Text("A", font=SQUARE, size=20).measure()
    wrapped = pe.Text("AAAA", font=SQUARE, size=20, wrap=2.5 * one.width).measure()
    assert wrapped.width == pytest.approx(2 * one.width, abs=2)
    assert wrapped.height >= 2 * one.height > 0


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("ab cd ef", "ab cd\nef"),
        ("ab-cdef", "ab-\ncdef"),
        ("a bcdefghi", "a\nbcdef\nghi"),
        ("a\n\n b", "a\n\n b"),
    ],
)
def test_lines_wrap_at_spaces_and_hyphens_and_else_anywhere(world, look, text, lines):
    shown = world.spawn(pe.Text(lines, **CORNER))[pe.Text]
    expected = look(60, 30).rows
    shown.text, shown.wrap = text, 30
    assert look().rows == expected


@pytest.mark.parametrize(
    "letters",
    [
        "aàáâãäåāăąæçćčďđeèéêëěęiìíîïłñňöőøœřßšşťüůűýžż",
        "EÉÈÊËÅÄÖÜÑÇŁØ¿¡€£←→★♥",
        "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    ],
)
def test_the_built_in_font_tells_the_letters_of_other_languages_apart(world, look, letters):
    world.spawn(At(0, 2), pe.Text(letters + "日", **CORNER))
    rows = look(6 * len(letters) + 6, 10).rows
    assert len({tuple(row[x : x + 6] for row in rows) for x in range(0, len(rows[0]), 6)}) == len(letters) + 1


def test_a_combining_accent_takes_no_room():
    assert pe.Text("e\u0301\u200b").measure() == pe.Text("é").measure()
