import pytest

import pyengine as pe

CORNER = {"align": "left", "valign": "top"}
LOOKS = {"outline": 1, "outline_color": "red", "shadow": (2, 1), "shadow_color": "blue"}


def test_an_outline_surrounds_the_letters_and_the_shadow_is_of_both(world, look):
    text = pe.Text("-", "lime", **LOOKS, **CORNER)
    world.spawn(text)
    assert look(8, 7).rows[1:] == ["........", "RRRRR...", "RGGGRBB.", "RRRRRBB.", "..BBBBB.", "........"]
    text.outline, text.shadow_color = 0, "yellow"
    assert look().rows[3:5] == [".GGG....", "...YYY.."]
    assert text.measure() == pe.Text("-", **CORNER).measure()


@pytest.mark.parametrize("radius", [1, 2, 5])
def test_an_outline_is_round_and_measured_in_the_worlds_pixels(world, look, radius):
    world.spawn(pe.Transform(6, 0), pe.Text("·", size=16, outline=radius, outline_color="red", **CORNER))
    dot = [(x, y) for x in (10, 11) for y in (6, 7)]

    def expected(x, y):
        nearest = min((x - a) ** 2 + (y - b) ** 2 for a, b in dot)
        return "W" if nearest == 0 else "R" if nearest < (radius + 0.5) ** 2 else "."

    assert look(20, 14).rows == ["".join(expected(x, y) for x in range(20)) for y in range(14)]


def test_an_outline_does_not_show_through_faded_letters(world, look):
    world.spawn(pe.Text("-", "lime", alpha=0.5, outline=1, outline_color="red", **CORNER))
    frame = look()
    assert frame[2, 3] == pytest.approx((0, 128, 0), abs=2)
    assert frame[2, 2] == pytest.approx((128, 0, 0), abs=2)


def test_line_spacing_is_a_multiple_of_the_fonts_own(world, look):
    text = pe.Text("-\n-\n-", line_spacing=1.5, **CORNER)
    world.spawn(text)
    assert [y for y, row in enumerate(look(6, 40).rows) if "W" in row] == [3, 18, 33]
    assert text.measure().height == 38


def test_a_canvas_draws_them_as_a_text_does(world, look):
    class Sign(pe.Drawing):
        def draw(self, canvas):
            canvas.text("a\nb", 0, 0, "lime", size=16, line_spacing=1.2, **LOOKS)

    entity = world.spawn(pe.Transform(10, 24), pe.Text("a\nb", "lime", size=16, line_spacing=1.2, **LOOKS))
    expected = look(20, 48).rows
    entity.destroy()
    world.spawn(pe.Transform(10, 24), Sign())
    assert look().rows == expected


def test_they_are_restored_and_saved(world, tmp_path):
    text = world.spawn(pe.Text("a", outline=2))[pe.Text]
    snapshot, digest = world.snapshot(), world.digest()
    text.shadow, text.line_spacing = 3, 2
    world.save(tmp_path / "sign.sav")
    world.restore(snapshot)
    assert (text.outline, text.shadow, text.line_spacing, world.digest()) == (2, (0, 0), 1, digest)
    loaded = pe.World.load(tmp_path / "sign.sav").one(pe.Text)
    assert (loaded.outline, loaded.shadow, loaded.line_spacing) == (2, (3, 3), 2)


def test_a_text_without_them_has_the_digest_that_old_recordings_hold():
    world = pe.World(seed=1)
    world.spawn(pe.Text("a", wrap=40))[pe.Text].text = "b"
    world.step()
    assert world._snapshotter.digest(1) == "3ccdf8189f1076a7"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"outline": "black"}, "give a color as outline_color"),
        ({"outline": 65}, "from 0 to 64"),
        ({"shadow": "black"}, "give a color as shadow_color"),
        ({"shadow": (1, float("inf"))}, "finite"),
        ({"line_spacing": 0}, "above 0"),
        ({"line_spacing": 1e300}, "over the limit"),
    ],
)
def test_a_bad_setting_is_named(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.Text(**options)
