"""Direction, shaping and line breaks. The built-in font draws other scripts as boxes, in the right places."""

import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from screens import Frame

import pyengine as pe
from pyengine.graphics.text_layout import caret_positions
from pyengine.graphics.unicode_rules import grapheme_breaks

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
needs_dejavu = pytest.mark.skipif(not DEJAVU.exists(), reason="needs DejaVu Sans")
ALEF, BEH = "\u05d0", "\u0628"  # Hebrew and Arabic


@pytest.fixture
def draw(tmp_path):
    def draw(text, size=(72, 34), y=2):
        world = pe.World()
        text.align, text.valign = "left", "top"
        world.spawn(pe.Transform(0, y), text)
        with pe.Game(world, size=size, headless=True) as game:
            world.wait_for_resources()
            game.screenshot(tmp_path / "frame.png")
        return Frame(tmp_path / "frame.png")

    return draw


def boxes(text):
    """The text with each # as a character that is drawn as a box, and runs from left to right."""
    return pe.Text(text.replace("#", "日"))


@pytest.mark.parametrize(
    ("typed", "wrap", "seen"),
    [
        ("## ab cd #!", None, "!# ab cd ##"),
        ("a ## 12 # b", None, "a # 12 ## b"),
        ("# (##) 5%", None, "5% (##) #"),
        ("### #\nab #!", None, "# ###\nab #!"),
        ("### ab cd #.", 36, "ab ###\n.# cd"),
        ("## a, b!", 30, "a, ##\n!b"),
    ],
)
def test_right_to_left_and_mixed_lines_run_the_right_way(draw, typed, wrap, seen):
    assert draw(pe.Text(typed.replace("#", ALEF), wrap=wrap)).rows == draw(boxes(seen)).rows


@pytest.mark.parametrize(
    ("markup", "name", "seen"),
    [
        ("{name}: 12 ab", "##!", "!##: 12 ab"),
        ("{name} ##.", "ab", ".## ab"),
        ("{name} cd", "\u2069\u202eab", "ba cd"),
    ],
)
def test_a_value_does_not_turn_the_sentence_around_it(draw, markup, name, seen):
    text = pe.RichText(markup.replace("#", ALEF), values={"name": name.replace("#", ALEF)})
    assert draw(text).rows == draw(boxes(seen)).rows


def test_right_to_left_text_is_revealed_from_the_right(draw):
    assert draw(pe.RichText(f"{ALEF * 3} ab", reveal=2)).rows == draw(boxes("    ##")).rows


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("日本語日本語", "日本語日\n本語"),
        ("日本語日。本", "日本語\n日。本"),
        ("日本語「日」", "日本語\n「日」"),
        ("a 日本語日", "a 日本\n語日"),
        ("ab c\u00a0d", "ab\nc d"),
        ("a bc !", "a\nbc !"),
        ("é bc !", "é\nbc !"),
        ("abc\u00adde\u00adf", "abc-\ndef"),
        ("e\u0301" * 5, "éééé\né"),
        ("  abc", "abc"),
    ],
)
def test_lines_break_by_the_languages_rules(draw, text, lines):
    assert draw(pe.Text(text, wrap=24)).rows == draw(pe.Text(lines)).rows


def test_the_built_in_font_has_french_german_and_spanish(draw):
    letters = "àâæçéèêëîïôœùûüÿäößáíóúñ"
    others = "aceinosuyACEINOSUY\"'!?2¿¡«»„…—€§ºª°²ẞ日"
    everything = letters + letters.replace("ß", "").upper() + others
    rows = draw(pe.Text(everything), (6 * len(everything), 10)).rows
    assert len({tuple(row[x : x + 6] for row in rows) for x in range(0, len(rows[0]), 6)}) == len(everything)
    typeset = "\u2018\u2019\u201a\u201c\u201d\u2039\u203a\u2013\u2011\u00a0\u202fa"
    assert draw(pe.Text(typeset)).rows == draw(pe.Text("'',\"\"<>--  a")).rows


@needs_dejavu
@pytest.mark.parametrize("word", ["\u05dc\u05d7\u05de\u05d4", "\u0644\u0633\u0633\u0633"])
def test_a_font_file_puts_the_first_letter_at_the_right(draw, word):
    frame = draw(pe.Text(word, font=DEJAVU, size=20), (80, 30))
    left, top, right, _ = frame.box
    assert len(frame.rows[top]) - len(frame.rows[top].lstrip(".")) > (left + right) / 2  # only it is tall


@needs_dejavu
def test_arabic_joins_even_where_its_color_changes(draw):
    joined = draw(pe.Text(BEH * 3, font=DEJAVU, size=20))
    left, _, right, _ = joined.box
    assert any("." not in row[left + 2 : right - 2] for row in joined.rows)
    assert right - left < 0.7 * 3 * pe.Text(BEH, font=DEJAVU, size=20).measure().width
    colored = draw(pe.RichText(f"{BEH}[yellow]{BEH}[/]{BEH}", font=DEJAVU, size=20))
    assert colored.pixels.data[::4] == joined.pixels.data[::4]
    assert colored.rows != joined.rows


@needs_dejavu
@pytest.mark.parametrize("kind", [pe.Text, pe.RichText])
def test_a_tall_accent_is_not_cut_and_does_not_move_its_line(draw, kind):
    plain, tall = (draw(kind(f"Hg {last}", font=DEJAVU, size=32), (80, 50), 8) for last in "EỄ")
    assert [row[:50] for row in tall.rows] == [row[:50] for row in plain.rows]
    assert tall.box[1] < 8 < plain.box[1]


@needs_dejavu
def test_close_lines_do_not_erase_each_other(draw):
    first, second, both = (
        draw(pe.Text(text, font=DEJAVU, size=20, line_spacing=0.5), (40, 44)).pixels.data
        for text in ("gjy", "\nỄHl", "gjy\nỄHl")
    )
    assert both == bytes(map(max, first, second))


def test_graphemes_are_what_a_reader_sees():
    assert grapheme_breaks("") == [0]
    assert grapheme_breaks("a\r\nb") == [0, 1, 3, 4]
    assert grapheme_breaks("e\u0301\U0001f1eb\U0001f1f7\ud800") == [0, 2, 4, 5]


@pytest.mark.parametrize(
    ("text", "order"),
    [("", [0]), ("e\u0301\tx ", [0, 2, 3, 4, 5]), ("###", [3, 2, 1, 0]), ("a ###", [0, 1, 2, 4, 3, 5])],
)
@pytest.mark.parametrize("font", [None, pytest.param(DEJAVU, marks=needs_dejavu)])
@pytest.mark.parametrize("letter", [ALEF, BEH])
def test_carets_go_from_edge_to_edge_in_the_order_that_is_seen(text, order, font, letter):
    shown = pe.Text(text.replace("#", letter), font=font, size=16)
    carets = caret_positions(shown.text, shown._style)
    xs = [carets.pop(offset) for offset in order]
    assert (xs[0], xs[-1], carets) == (0, shown.measure().width, {})
    assert all(left < right for left, right in pairwise(xs))


def test_ascii_text_imports_no_unicode_library():
    code = """
import sys, pyengine as pe
text = pe.RichText("a [gold]b[/] {c}", values={"c": "d"}, wrap=9)
assert text.measure().height and text.length
assert not {"bidi", "unicode_segmentation_rs"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
