import math

import pytest

import pyengine as pe

At = pe.Transform


def test_a_rectangle_is_centered_and_the_origin_is_top_left(world, look):
    world.spawn(At(2, 1), pe.Shape(4, 2, "red"))
    world.spawn(At(5, 2), pe.Shape(1, 1, (0, 0, 255)))
    assert look(7, 4).rows == ["RRRR...", "RRRR...", ".....B.", "......."]


def test_the_background_fills_the_rest(look):
    assert look(2, 1, background="#ff0").rows == ["YY"]


def test_a_circle_is_round(world, look):
    world.spawn(At(3, 3), pe.Shape(6, 6, kind="ellipse"))
    assert look(6, 6).rows == [".WWWW.", *["WWWWWW"] * 4, ".WWWW."]


@pytest.mark.parametrize(("kind", "area"), [("ellipse", math.pi * 100), ("rectangle", 400)])
def test_shapes_turn_clockwise_and_keep_their_area(world, look, kind, area):
    world.spawn(At(25, 25, rotation=45, scale_x=2), pe.Shape(20, 10, kind=kind))
    frame = look(50, 50)
    assert (frame.rows[35][35], frame.rows[15][35]) == ("W", ".")
    assert "".join(frame.rows).count("W") == pytest.approx(area, rel=0.1)


def test_alpha_multiplies_the_colors_own(world, look):
    world.spawn(At(4, 4), pe.Shape(8, 8, "#ff000080", alpha=0.5))
    assert look(background="blue")[4, 4] == pytest.approx((64, 0, 191), abs=2)


def test_layers_come_first_then_the_order_of_spawning(world, look, png):
    world.spawn(At(0, 0), pe.Shape(1, 1, "red", layer=1))
    world.spawn(At(2, 0), pe.Sprite(png("green.png", "GGGG")))
    world.spawn(At(2, 0), pe.Shape(1, 1, "blue"))
    world.spawn(At(3, 0), pe.Shape(4, 1, "yellow", layer=-1))
    assert look(5, 1).rows == ["RGBGY"]


def test_the_order_within_a_layer_survives_churn(world, look):
    for index in range(200):
        entity = world.spawn(At(0, 0), pe.Shape(1, 1, (index, 0, 0), layer=index % 2))
        if index % 3 == 1:
            entity.destroy()
            world.step()
    assert look(1, 1)[0, 0] == (197, 0, 0)


def test_the_hidden_removed_and_destroyed_are_not_drawn(world, look):
    entities = [world.spawn(At(x, 0), pe.Shape(1, 1)) for x in range(4)]
    assert look(4, 1).rows == ["WWWW"]
    entities[0][pe.Shape].visible = False
    entities[1].remove(pe.Shape)
    entities[2].destroy()
    entities[3][pe.Shape].color = "red"
    assert look().rows == ["...R"]


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e300])
def test_absurd_numbers_harm_nothing_else(world, look, png, value):
    image = png("dot.png", "W")
    for field in ("x", "y", "rotation", "scale_x"):
        for drawn in (pe.Shape(), pe.Shape(kind="ellipse"), pe.Sprite(image)):
            world.spawn(At(**{field: value}), drawn)
    world.spawn(pe.Shape(value, value, kind="ellipse"), pe.Text("a", alpha=value))
    world.spawn(At(4, 4), pe.Shape(2, 2, "red", layer=1))
    assert look()[4, 4] == (255, 0, 0)


def test_a_vast_rectangle_fills_the_screen(world, look):
    world.spawn(pe.Shape(1e12, 1e12))
    assert look(3, 2).rows == ["WWW", "WWW"]


def test_many_are_drawn_in_few_calls_and_the_unseen_are_culled(world, look, png):
    world.spawn_many(20_000, At(0, 0), pe.Shape(1, 1))
    world.spawn_many(20_000, At(50, 0), pe.Shape(1, 1))
    world.spawn(At(1, 0), pe.Shape(1, 1, "red"))
    image = png("dot.png", "G")
    for x in (2, -9) * 500:
        world.spawn(At(x, 0), pe.Sprite(image))
    assert look(3, 1).rows == ["WRG"]
    assert look.games[0].renderer.draw_calls == 1
    assert len(look.games[0].renderer._work._list.batcher) == 20_000 + 1 + 500


def test_a_subclass_has_its_own_defaults_and_is_drawn(world, look):
    class Brick(pe.Shape):
        width = 2.0
        color = "red"
        hits: int = 0

    class Wall(Brick):
        color: pe.Color = "blue"

    world.spawn(At(1, 0), Brick())
    world.spawn(At(3, 0), Wall())
    world.spawn(At(5, 0), Wall(color="yellow"))
    assert look(6, 1).rows == ["RRBBYY"]


def test_a_subclass_cannot_hide_a_field_that_drawing_reads():
    with pytest.raises(TypeError, match=r"Blink\.visible must stay a plain bool field"):

        class Blink(pe.Shape):
            visible = property(lambda self: False)


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        ("Red", (255, 0, 0, 255)),
        ("#1a2", (17, 170, 34, 255)),
        ("#01020304", (1, 2, 3, 4)),
        ([1, 2, 3], (1, 2, 3, 255)),
    ],
)
def test_a_color_reads_back_as_four_numbers(color, expected):
    assert pe.Shape(color=color).color == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"color": "yelow"}, "Shape.color: 'yelow' is not a color; did you mean 'yellow'"),
        ({"color": "#12345"}, "write '#rgb'"),
        ({"color": (0, 0, 256)}, "whole numbers from 0 to 255"),
        ({"color": (0.5, 0.5, 0.5)}, "whole numbers from 0 to 255"),
        ({"color": None}, "give a name"),
        ({"kind": "elipse"}, "did you mean 'ellipse'"),
        ({"colour": "red"}, "did you mean 'color'"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.Shape(**options)


def test_a_row_with_hundreds_of_crossings_is_filled_like_any_other(world, look):
    teeth = [(x + dx, y) for x in range(0, 200, 2) for dx, y in ((0, 2), (0, 0), (1, 0), (1, 2))]
    world.spawn(pe.Polygon(teeth[::-1]))
    assert look(200, 2).rows == ["W." * 100] * 2
