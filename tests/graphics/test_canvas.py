import math

import pytest

import pyengine as pe

At = pe.Transform


def test_a_thin_line_covers_both_ends_with_no_gaps(world, look):
    world.spawn(At(1, 0), pe.Line([(0, 0), (3, 0), (3, 2)], "red"))
    world.spawn(pe.Line([(0, 1), (2, 3)], "blue"))
    assert look(5, 4).rows == [".RRRR", "B...R", ".B..R", "..B.."]


def test_a_translucent_line_is_even_at_its_bends(world, look):
    world.spawn(pe.Line([(2, 2), (12, 2), (3, 9)], (255, 0, 0, 128), width=4))
    frame = look(16, 12)
    assert len({frame[x, y] for x in range(16) for y in range(12)}) == 2
    assert [frame[3, y] != (0, 0, 0) for y in range(5)] == [True] * 4 + [False]


def test_a_polygon_may_be_concave(world, look):
    points = [(0, 0), (1, 0), (1, 2), (3, 2), (3, 0), (4, 0), (4, 3), (0, 3)]
    polygon = world.spawn(pe.Polygon(points, "lime"))[pe.Polygon]
    assert look(4, 4).rows == ["G..G", "G..G", "GGGG", "...."]
    polygon.points, polygon.outline = [(0, 0), (3, 0), (3, 3), (0, 3)], 1
    assert look().rows == ["GGGG", "G..G", "G..G", "GGGG"]


def test_an_outline_lies_inside_the_shape(world, look):
    shape = world.spawn(pe.Shape(6, 6, outline=1, origin_x=0, origin_y=0))[pe.Shape]
    assert look(6, 6).rows == ["WWWWWW", *["W....W"] * 4, "WWWWWW"]
    shape.kind = "ellipse"
    assert look().rows == [".WWWW.", "WW..WW", "W....W", "W....W", "WW..WW", ".WWWW."]


@pytest.mark.parametrize("value", [math.nan, math.inf, -1e300, 1e18])
def test_wild_numbers_are_survived(world, look, png, value):
    image = png("a.png", "R")
    for place in (At(value, 0), At(0, 0, value), At(scale_x=value), At()):
        world.spawn(
            place,
            pe.Line([(0, 0), (value, 3), (2, value)], width=value),
            pe.Polygon([(0, 0), (value, 3), (2, value)]),
            pe.Shape(4, 4, outline=value, origin_x=value, y_sort=True, sort_offset=value),
            pe.Sprite(image, origin_y=value),
            pe.Backdrop(image, value, value),
            pe.Particles(burst=3, speed=value, size=value, drag=value, spin=value),
        )
    world.spawn(pe.Shape(1, 1, "blue", layer=1))
    assert look()[0, 0] == (0, 0, 255)


def test_a_drawing_has_its_entitys_place_layer_and_alpha(world, look, png):
    dot = png("dot.png", "G")

    class Gauge(pe.Drawing):
        def draw(self, canvas):
            canvas.rectangle(0, 0, 3, 1, "red", origin_x=0, origin_y=0)
            canvas.image(dot, 0.5, 0.5)

    gauge = world.spawn(At(1, 0, scale_x=2), Gauge())[Gauge]
    world.spawn(At(6, 0), pe.Shape(1, 1, "blue", layer=1))
    assert look(8, 1).rows == [".GGRRRB."]
    gauge.alpha = 0.5
    assert look()[3, 0] == pytest.approx((128, 0, 0), abs=2)


def test_a_canvas_draws_as_the_components_do(world, look):
    corners = [(1, 1), (9, 3), (4, 11)]

    class Copy(pe.Drawing):
        def draw(self, canvas):
            canvas.polygon(corners, "red")
            canvas.line(corners, "blue", width=2)
            canvas.ellipse(20, 8, 9, 7, "lime", outline=1)
            canvas.text("a b", 30, 9, "yellow", wrap=8)

    world.spawn(pe.Polygon(corners, "red"), pe.Line(corners, "blue", width=2))
    world.spawn(At(20, 8), pe.Shape(9, 7, "lime", kind="ellipse", outline=1))
    world.spawn(At(30, 9), pe.Text("a b", "yellow", wrap=8))
    expected = look(36, 20).rows
    for entity in list(world):
        entity.destroy()
    world.add(Copy())
    assert look().rows == expected
    assert set("".join(expected)) == set(".RGBY")


def test_a_renderer_subclass_draws_under_and_over_the_world(world, look):
    class Framed(pe.Renderer):
        def __init__(self):
            self.hero = self.world.find("hero")

        def draw_background(self, canvas, camera):
            canvas.rectangle(camera.transform.x, 0, 6, 1, "blue")

        def draw_foreground(self, canvas, camera):
            canvas.rectangle(self.hero.transform.x, 0, 2, 1, "lime")

        def draw_overlay(self, canvas):
            canvas.rectangle(self.size[0] - 0.5, 0.5, 1, 1, "yellow")

    world.spawn(At(500, 0), pe.Shape(4, 1, "red", layer=-(2**62)), pe.Camera(), name="hero")
    world.spawn(At(7.5, 0.5), pe.Shape(1, 1, screen=True, layer=2**62))
    assert look(8, 1, renderer=Framed).rows == [".BRGGRBY"]
    assert isinstance(look.games[0].renderer, Framed)


def test_a_failing_drawing_is_named_and_the_game_goes_on(world, look):
    class Broken(pe.Drawing):
        def draw(self, canvas):
            canvas.ellipse(0, 0, 4, 4, "bleu")

    entity = world.spawn(Broken(), name="gauge")
    with pytest.raises(pe.EngineError, match=r"(?s)did you mean 'blue'.*Broken on entity 'gauge'"):
        look()
    entity.destroy()
    assert look().box is None


def test_a_canvas_that_is_kept_refuses_to_draw(world, look):
    class Keeper(pe.Drawing):
        def draw(self, canvas):
            self.canvas = canvas

    keeper = world.add(Keeper())
    look()
    with pytest.raises(pe.EngineError, match="only during the call"):
        keeper.canvas.rectangle(0, 0, 1, 1)


def test_a_drawing_may_change_the_world_or_close_the_game(world, windowed):
    class Wild(pe.Drawing):
        def draw(self, canvas):
            for entity in list(self.world):
                entity.destroy()
            self.world.spawn_many(500, pe.Text("x"), pe.Shape())
            with pytest.raises(pe.EngineError, match="while one was being drawn"):
                windowed.frame()
            windowed.close()
            canvas.text("bye", 0, 0)

    world.spawn_many(3, Wild())
    windowed.frame()
    assert not windowed.running


def test_mistakes_in_hooks_and_points_are_named(world):
    with pytest.raises(pe.EngineError, match=r"def draw\(self, canvas\)"):
        type("Bare", (pe.Drawing,), {"draw": lambda self: None})
    with pytest.raises(pe.EngineError, match="did you mean 'draw_overlay'"):
        type("Slip", (pe.Renderer,), {"draw_overley": lambda self, canvas: None})
    with pytest.raises(pe.EngineError, match="pass the class itself"):
        pe.Game(world, headless=True, renderer=pe.Renderer())
    with pytest.raises(pe.EngineError, match=r"Line\.points: .* not a list of points"):
        pe.Line([0, 0, 4, 4])
