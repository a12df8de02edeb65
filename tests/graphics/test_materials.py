"""Materials: shaders that change how an entity is drawn."""

from dataclasses import field

import pytest

import pyengine as pe

At = pe.Transform
RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


def test_each_kind_of_field_is_a_variable(world, shaded, glsl, png):
    text = """vec4 shade(vec2 uv) {
        vec3 parts[6] = vec3[](
            vec3(amount), vec3(count, -below, flag) / 255.0, color.rgb * color.a, vec3(way, 0), triple,
            texture(picture, vec2(0.75, 0.5)).rgb
        );
        return vec4(parts[int(uv.x * 6.0)], 1);
    }"""

    class Every(pe.Material, shader=glsl(text)):
        amount: float = 0.2
        count: int = 7
        below: int = -9
        flag: bool = True
        color: pe.Color = "#ff800080"
        way: pe.Vec2 = pe.Vec2(0.2, 0.4)
        triple: tuple[float, float, float] = (0.0, 0.6, 1.0)
        picture: pe.Image | None = field(default_factory=lambda: pe.Image(png("two.png", "RB")))
        note: str = "no variable"

    every = Every()
    world.spawn(At(3, 0.5), pe.Shape(6, 1), every)
    frame = shaded(6, 1)
    first = [(51, 51, 51), (7, 9, 1), (128, 64, 0), (51, 102, 0), (0, 153, 255), BLUE]
    assert [frame[x, 0] for x in range(6)] == first
    every.amount, every.color, every.picture = 1, "red", png("other.png", "BR")
    every.way.x = 1
    frame = shaded()
    assert [frame[x, 0] for x in (0, 2, 3, 5)] == [WHITE, RED, (255, 102, 0), RED]
    assert every.color == (255, 0, 0, 255)


def test_source_is_the_frame_with_its_tint_and_straight_alpha(world, shaded, glsl, png):
    class Opaque(pe.Material, shader=glsl("vec4(source(vec2(1.0 - uv.x, uv.y)).rgb, 1)")):
        pass

    sheet = pe.Sheet(png("sheet.png", "GGWB", "GGRW"), 2, 2)
    world.spawn(At(1, 1), pe.Sprite(sheet, frame=1, tint="yellow", alpha=0.25), Opaque())
    assert shaded(2, 2).rows == [".Y", "YR"]


def test_entities_of_one_class_share_a_batch_whatever_their_values(world, shaded, png):
    image = png("dot.png", "R")
    for x in range(200):
        drawn = pe.Shape(1, 1, "red") if x % 3 else pe.Sprite(image)
        world.spawn(At(x + 0.5, 0.5, rotation=x % 2 * 10), drawn, pe.Flash(x / 255))
    frame = shaded(200, 1)
    assert [frame[x, 0] for x in range(200)] == [(255, x, x) for x in range(200)]
    assert shaded.games[0].renderer.draw_calls == 1


def test_other_entities_keep_their_look_and_their_order(world, shaded, png):
    image = png("red.png", "RR")
    for x in range(6):
        world.spawn(At(x + 1, 0.5), pe.Sprite(image, layer=-x % 2), *[pe.Flash(color="blue")] * (x % 3 == 0))
    assert shaded(7, 1).rows == ["BRRBBRR"]


def test_it_applies_to_all_that_its_entity_draws(world, shaded):
    class Cross(pe.Drawing):
        def draw(self, canvas):
            canvas.ellipse(0, 0, 9, 9, "red")

    kinds = pe.Text("H", "red"), pe.Polygon([(-4, -4), (4, 0), (0, 4)], "red"), Cross()
    for at, drawn in enumerate((*kinds, pe.Particles(burst=9, speed=0, color="red", end_color="red"))):
        world.spawn(At(5 + 10 * at, 5), drawn, pe.Flash(color="blue"))
    rows = shaded(40, 10).rows
    assert set("".join(rows)) == {".", "B"}
    assert all("B" in "".join(row[10 * at : 10 * at + 10] for row in rows) for at in range(4))


@pytest.mark.parametrize("x", [8, 2])
@pytest.mark.parametrize("kind", ["rectangle", "ellipse"])
def test_uv_spans_a_whole_shape_even_partly_off_screen(world, shaded, glsl, kind, x):
    class Map(pe.Material, shader=glsl("vec4(floor(uv * source_size) / 255.0, 0, 1)")):
        pass

    world.spawn(At(x, 8), pe.Shape(16, 16, kind=kind), Map())
    frame = shaded(16, 16)
    assert [frame[x + dx, 8 + dy][:2] for dx, dy in ((0, 0), (-2, 5), (5, -3))] == [(8, 8), (6, 13), (13, 5)]


def test_one_that_is_disabled_or_removed_does_nothing(world, shaded):
    flash = pe.Flash()
    entity = world.spawn(At(0.5, 0.5), pe.Shape(1, 1, "red"), flash)
    assert shaded(1, 1).rows == ["W"]
    flash.enabled = False
    assert shaded().rows == ["R"]
    flash.enabled = True
    entity.remove(pe.Flash)
    assert shaded().rows == ["R"]


def test_several_apply_in_order_of_attachment_and_their_names_do_not_clash(world, shaded, glsl, png):
    def source(channel):
        return f"""#define ON 1.0
        struct Pair {{ float amount; }};
        const float level = ON;
        float pick(Pair pair) {{ return pair.amount * level; }}
        vec4 shade(vec2 uv) {{ vec4 c = source(uv); c.{channel} = pick(Pair(amount)); return c; }}"""

    class Green(pe.Material, shader=glsl(source("g"), "g.glsl")):
        amount: float = 1.0

    class Blue(pe.Material, shader=glsl(source("b"), "b.glsl")):
        amount: float = 0.0

    image = png("dot.png", "B")
    world.spawn(At(1.5, 1.5), pe.Sprite(image), pe.Outline("red"), pe.Flash(color="yellow"))
    world.spawn(At(4.5, 1.5), pe.Sprite(image), pe.Flash(color="yellow"), pe.Outline("red"))
    world.spawn(At(6.5, 1.5), pe.Sprite(image), Green(), Blue())
    assert shaded(7, 3).rows == [".Y..R..", "YYYRYRG", ".Y..R.."]


def test_an_outline_shows_from_just_off_screen(world, shaded, png):
    world.spawn(At(-0.5, 0.5), pe.Sprite(png("dot.png", "B")), pe.Outline("red", 2))
    assert shaded(3, 1).rows == ["RR."]


def test_a_palette_swap_has_a_row_and_a_palette_for_each_entity(world, shaded, png):
    hero, palette = png("hero.png", "RGB"), pe.Image(png("palette.png", "RG", "YW", "B "))
    swaps = (palette, 1), (palette, 2), (png("second.png", "B", "W"), 1), (None, 1)
    for y, swap in enumerate(swaps):
        world.spawn(At(1.5, y + 0.5), pe.Sprite(hero), pe.PaletteSwap(*swap))
    world.spawn(At(1.5, 4.5), pe.Sprite(hero, tint="red"), pe.PaletteSwap(png("third.png", "RG", "BR"), 1))
    assert shaded(3, 5).rows[:4] == ["YWB", "B.B", "RGW", "RGB"]
    assert shaded()[0, 4] == BLACK


def test_a_dissolve_takes_more_as_its_amount_is_tweened(world, shaded):
    dissolve = pe.Dissolve(color="red")
    world.spawn(At(16, 16), pe.Shape(32, 32), dissolve)
    assert set("".join(shaded(32, 32).rows)) == {"W"}
    world.tween(dissolve, 4 / 60, amount=1.0, color="blue")
    left = [sum(letter != "." for row in shaded().rows for letter in row) for _ in range(6)]
    assert left == sorted(left, reverse=True) and 0 < left[1] < 1024 and left[-1] == 0
    assert dissolve.color == (0, 0, 255, 255)


@pytest.mark.parametrize(("blend", "expected"), [("add", (128, 128, 255)), ("multiply", (64, 64, 128))])
def test_its_result_is_blended_as_the_drawable_says(world, shaded, blend, expected):
    world.spawn(At(0.5, 0.5), pe.Shape(1, 1, "red", alpha=0.5, blend=blend), pe.Flash(color="blue"))
    assert shaded(1, 1, background="gray")[0, 0] == pytest.approx(expected, abs=1)


def test_a_representation_wears_its_entitys_material_or_its_own(world, shaded):
    class Look(pe.Representation):
        def start(self):
            self.show(pe.Shape(1, 1, "red"))
            self.show(pe.Shape(1, 1, "red"), pe.Flash(color="blue"), x=1)

    world.represent("hero", Look)
    world.spawn(At(0.5, 0.5), pe.Flash(), name="hero")
    assert shaded(2, 1).rows == ["WB"]


class Pulse(pe.Flash):
    def update(self, dt):
        self.amount = (self.amount + 0.2) % 1


def test_it_is_updated_natively_and_is_saved_and_rewound(world, shaded, tmp_path, no_hurry):
    world.spawn(At(0.5, 0.5), pe.Shape(1, 1, "black"), Pulse(0, "red"))
    assert shaded(1, 1)[0, 0] == (51, 0, 0)
    snapshot = world.snapshot()
    world.save(tmp_path / "game.save")
    for source in (snapshot, tmp_path / "game.save"):
        world.one(Pulse).color = "blue"
        shaded()
        world.restore(source)
        assert shaded()[0, 0] == (102, 0, 0)


def test_world_time_is_the_games_clock(world, shaded, glsl):
    class Clock(pe.Material, shader=glsl("vec4(world_time * 60.0 / 255.0, 0, 0, 1)")):
        pass

    world.spawn(pe.Shape(), Clock())
    world.step(9)
    assert shaded(1, 1)[0, 0] == (10, 0, 0)


def test_a_vector_of_another_size_is_named(world, shaded, glsl):
    class Slide(pe.Material, shader=glsl("source(uv + way)")):
        way: pe.Vec2 = pe.Vec2()

    world.spawn(pe.Shape(), Slide((1, 2, 3)))
    with pytest.raises(ValueError, match=r"Slide.way is a vec2 in its shader, but holds \(1, 2, 3\)"):
        shaded()


def test_mistakes_in_a_class_statement_are_reported_there():
    with pytest.raises(TypeError, match="Wide has margin='widht'"):

        class Wide(pe.Material, shader="my.glsl", margin="widht"):
            width: float = 1.0

    with pytest.raises(ValueError, match=r"Tinted\.color: 'rde' is not a color"):

        class Tinted(pe.Material, shader="my.glsl"):
            color: pe.Color = "rde"

    with pytest.raises(ValueError, match="Slow has passes=0"):

        class Slow(pe.PostEffect, shader="my.glsl", passes=0):
            pass


def test_a_subclass_may_change_a_color_or_the_shader(world, shaded, glsl):
    class Hot(pe.Flash):
        color = "red"

    class Reversed(Hot, shader=glsl("color.bgra")):
        pass

    world.spawn(At(0.5, 0.5), pe.Shape(1, 1), Hot())
    world.spawn(At(1.5, 0.5), pe.Shape(1, 1), Reversed())
    assert shaded(2, 1).rows == ["RB"]
