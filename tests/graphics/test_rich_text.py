import gettext
import math
import struct
from io import BytesIO
from pathlib import Path

import pytest

import pyengine as pe

SQUARE = Path(__file__).parent.parent / "media" / "square.ttf"
CORNER = {"align": "left", "valign": "top"}


def colors_of(frame, line=0):
    """For each character's cell in the built-in font, the colors that are in it."""
    rows = frame.rows[10 * line : 10 * line + 8]
    cells = ({dot for row in rows for dot in row[x : x + 6]} - {"."} for x in range(0, len(rows[0]), 6))
    return "".join("".join(sorted(cell)) or " " for cell in cells).rstrip()


def test_colors_nest_and_the_rest_takes_the_texts_own(world, look):
    text = pe.RichText("a[red]b[#00f]c[/]d[/red]e", "yellow", **CORNER)
    world.spawn(text)
    assert colors_of(look(36, 8)) == "YRBRY"
    text.color = "lime"
    assert colors_of(look()) == "GRBRG"


@pytest.mark.parametrize("options", [{}, {"font": SQUARE, "size": 9}, {"size": 16, "align": "right"}])
def test_it_draws_and_measures_as_the_same_plain_text_does(world, look, options):
    options = {"wrap": 50, "outline": 1, "outline_color": "blue", "line_spacing": 1.5, **options}
    plain = pe.Text("AA\tA [A] {A}", **options)
    entity = world.spawn(pe.Transform(55, 50), plain)
    expected = look(90, 100).pixels.data
    entity.destroy()
    rich = pe.RichText("A[white]A\t{a}[/] [[A]] {{A}}", values={"a": "A"}, **options)
    world.spawn(pe.Transform(55, 50), rich)
    assert look().pixels.data == expected
    assert rich.measure() == plain.measure()


@pytest.mark.parametrize("name", ["[red]x", "[/]", "{name}", "{0.__class__}", "[[", "%s\\"])
def test_a_value_stays_text(name):
    text = pe.RichText("[gold]{name}[/]!", values={"name": name})
    assert (text.plain, text.length) == (f"{name}!", len(name) + 1)
    assert text.measure() == pe.Text(f"{name}!").measure()


def test_a_changed_value_shows_in_the_next_frame(world, look):
    text = pe.RichText("[red]{gold:,}[/]g", values={"gold": 5}, **CORNER)
    world.spawn(text)
    assert colors_of(look(42, 8)) == "RW"
    text.values["gold"] = 1200
    assert (colors_of(look()), text.plain) == ("RRRRRW", "1,200g")


def test_a_translation_can_move_the_markup_and_the_values():
    source, french = "{who} has a [gold]key[/]", "La [gold]clé[/] est à {who}"
    strings = [b"", source.encode(), b"Content-Type: text/plain; charset=UTF-8\n", french.encode()]
    table = [
        (len(item), 60 + sum(len(before) + 1 for before in strings[:at])) for at, item in enumerate(strings)
    ]
    head = struct.pack("<15I", 0x950412DE, 0, 2, 28, 44, 0, 0, *(number for row in table for number in row))
    _ = gettext.GNUTranslations(BytesIO(head + b"\0".join(strings) + b"\0")).gettext
    assert pe.RichText(_(source), values={"who": "[Zoé]"}).plain == "La clé est à [Zoé]"


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("a [glod]key[/]", r"'\[glod\]' at character 3 .* did you mean 'gold'"),
        ("a [gold]key", r"'\[gold\]' at character 3 .* is never ended"),
        ("key[/]", "has no color to end"),
        ("[red]a[/blue]", r"'\[/blue\]' .* does not match '\[red\]'"),
        ("a [ b", r"is never closed; to show it, write '\[\['"),
        ("Press [E]", r"to show a bracket, write '\[\['"),
        ("a {b", "is never closed"),
        ("{}", "does not name a value"),
        ("{hero.name}", "does not name a value"),
        ("{n:999999999}", "above 999"),
        pytest.param("x" * 100_001, "over the limit", id="long"),
    ],
)
def test_bad_markup_is_named_and_changes_nothing(markup, words):
    text = pe.RichText("fine")
    with pytest.raises(pe.EngineError, match=words):
        text.text = markup
    assert text.plain == "fine"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, r"no value for \{name\}; give values="),
        ({"values": {"nmae": 1}}, "did you mean 'nmae'"),
        ({"values": {"name": "x"}}, "cannot show 'x'"),
        ({"values": ["name"]}, "is not a dict"),
        ({"reveal": "3"}, "is not a number"),
        ({"reveal": math.nan}, "not a count"),
    ],
)
def test_a_bad_value_is_named(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.RichText("{name:d}", **options).measure()


def test_revealing_never_rewraps(world, look):
    text = pe.RichText("ab [red]cde[/]", wrap=30, reveal=-1, **CORNER)
    world.spawn(text)
    edges, seen = text.measure(), []
    for text.reveal in (-1, 1.9, 3, 4, 6, 99, 1, None):
        frame = look(36, 18)
        seen.append((colors_of(frame), colors_of(frame, 1)))
        assert text.measure() == edges
    whole = ("WW", "RRR")
    assert seen == [("", ""), ("W", ""), ("WW", ""), ("WW", "R"), whole, whole, ("W", ""), whole]


def test_the_outline_and_shadow_follow_the_reveal(world, look):
    options = {"outline": 1, "outline_color": "red", "shadow": 1, "shadow_color": "blue", **CORNER}
    entity = world.spawn(pe.Transform(2, 2), pe.Text("HE", **options))
    expected = look(30, 12).rows
    entity.destroy()
    world.spawn(pe.Transform(2, 2), pe.RichText("HEM", reveal=2, **options))
    assert look().rows == expected


def test_characters_are_counted_as_a_reader_counts_them(world, look):
    family, flag = "\U0001f469\u200d\U0001f469\u200d\U0001f467", "\U0001f1eb\U0001f1f7"
    assert pe.RichText(f"[red]e\u0301[/]{family}{flag}\t\r\n").length == 5
    world.spawn(pe.RichText("e\u0301\te\u0301x", reveal=3, **CORNER))
    assert colors_of(look(36, 8)) == "W  W"


def test_an_icon_takes_room_keeps_its_colors_and_counts_as_one_character(world, look, png):
    sheet = pe.Sheet(png("icons.png", *["GGGGGBBBBB"] * 8), 5, 8)
    text = pe.RichText("a{one}[red]{two}b[/]", values={"one": sheet, "two": (sheet, 1)}, **CORNER)
    world.spawn(text)
    frame = look(24, 8)
    assert (colors_of(frame), frame.rows[0][6:18], text.length) == ("WGBR", "GGGGG.BBBBB.", 4)
    text.reveal = 2
    assert colors_of(look()) == "WG"
    text.values["one"] = pe.Image(png("new.png", *["YYYYY"] * 8))
    assert colors_of(look()) == "WY"
    text.values["two"] = (sheet, 2)
    with pytest.raises(pe.EngineError, match=r"icons.png.* has no frame 2"):
        look()


def test_a_line_grows_to_hold_a_tall_icon(world, look, png):
    text = pe.RichText("H{i}\nH", values={"i": pe.Image(png("tall.png", *["GG"] * 14))}, **CORNER)
    world.spawn(text)
    rows = look(8, 24).rows
    assert [row[6] for row in rows] == [*"G" * 14, *"." * 10]
    assert "".join(row[0] for row in rows) == "...WWWWWWW......WWWWWWW."
    assert (text.measure().width, text.measure().height) == (8, 24)


def test_it_saves_midway_and_goes_on(world, png, tmp_path):
    def picture(shown):
        with pe.Game(shown, size=(60, 10), headless=True) as game:
            game.screenshot(tmp_path / "frame.bmp")
        return (tmp_path / "frame.bmp").read_bytes()

    values = {"who": "[Al]", "coin": pe.Image(png("coin.png", "YY", "YY"))}
    text = pe.RichText("{coin}[red]{who}[/] won", values=values, reveal=0, shadow=1, **CORNER)
    world.spawn(text)
    world.wait_for_resources()
    world.tween(text, 1, reveal=text.length)
    world.step(30)
    digest, halfway = world.digest(), picture(world)
    world.save(tmp_path / "talk.sav")
    loaded = pe.World.load(tmp_path / "talk.sav", assets=tmp_path)
    assert loaded.digest() == world.digest() == digest
    assert (loaded.one(pe.RichText).reveal, picture(loaded)) == (4.5, halfway)
    loaded.step(30)
    assert loaded.one(pe.RichText).reveal == 9
    assert picture(loaded) != halfway


def test_a_subclass_is_a_style():
    class Speech(pe.RichText):
        reveal: float = 0
        outline: float = 2
        values = {"hero": "Ada"}

    first, second = Speech("{hero}"), Speech("{hero}", outline=1)
    first.values["hero"] = "Bo"
    assert (first.reveal, first.outline, first.plain) == (0, 2, "Bo")
    assert (second.outline, second.plain, pe.RichText().outline) == (1, "Ada", 0)
