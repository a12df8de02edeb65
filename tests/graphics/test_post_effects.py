"""Post effects: shaders over the whole view."""

import pytest

import pyengine as pe

At = pe.Transform


@pytest.fixture
def swap(glsl):
    class Swap(pe.PostEffect, shader=glsl("source(uv).brga", "swap.glsl")):
        """Red becomes green, and green blue."""

    return Swap


def test_uv_starts_at_the_top_left(world, shaded, glsl):
    class Map(pe.PostEffect, shader=glsl("vec4(floor(uv * source_size), 0, 0)")):
        pass

    world.add(Map())
    assert shaded(2, 2).rows == [".R", "GY"]


def test_effects_apply_in_order_and_their_fields_are_variables(world, shaded, glsl, swap, png):
    text = "source(uv) + vec4(way, float(count), 0) * float(flag) * amount * color * texture(mask, uv)"

    class Add(pe.PostEffect, shader=glsl(text)):
        way: pe.Vec2 = pe.Vec2(1, 1)
        count: int = 0
        flag: bool = True
        amount: float = 1.0
        color: pe.Color = "red"
        mask: pe.Image | None = None

    first = world.add(Add(mask=png("mask.png", "W.")))
    world.add(swap())
    world.add(Add(mask=png("all.png", "W")))
    assert shaded(2, 1).rows == ["YR"]
    first.enabled = False
    assert shaded().rows == ["RR"]


def test_one_may_leave_the_hud_alone(world, shaded, swap):
    world.spawn(At(0.5, 0.5), pe.Shape(1, 1, "red"))
    world.spawn(At(1.5, 0.5), pe.Shape(1, 1, "red", screen=True))
    effect = world.add(swap())
    assert shaded(2, 1).rows == ["GG"]
    effect.screen = False
    assert shaded().rows == ["GR"]


def test_on_a_camera_with_a_viewport_or_an_image_it_applies_to_that_view(world, shaded, swap):
    world.spawn(pe.Shape(100, 100, "red"))
    image = pe.Image.from_pixels(1, 1)
    world.spawn(pe.Camera(viewport=(0, 0, 0.5, 1)))
    world.spawn(pe.Camera(viewport=(0.5, 0, 1, 1)), swap())
    world.spawn(pe.Camera(image=image), swap())
    world.spawn(At(0.5, 0.5), pe.Sprite(image, screen=True))
    assert shaded(4, 2).rows == ["GRGG", "RRGG"]


def test_passes_feed_each_other_and_can_see_the_original(world, shaded, glsl):
    text = "pass_index < 2 ? source(uv).brga : source(uv) + original(uv)"

    class Thrice(pe.PostEffect, shader=glsl(text), passes=3):
        pass

    world.add(Thrice())
    assert shaded(1, 1, background="red")[0, 0] == (255, 0, 255)


def test_a_scene_above_blurs_what_is_below_but_not_its_own_menu(world, shaded):
    def pause(menu):
        menu.add(pe.Blur(2, screen=False))
        menu.spawn(At(12.5, 4.5), pe.Shape(1, 1, "red", screen=True))

    world.spawn(At(4.5, 4.5), pe.Shape(1, 1))
    shaded(16, 9)
    world.scenes.push(pause, overlay=True)
    frame = shaded()
    assert frame[12, 4] == (255, 0, 0) and frame[11, 4] == (0, 0, 0)
    assert frame[4, 4][0] > frame[5, 4][0] == frame[4, 3][0] > frame[6, 4][0] > 0
    assert sum(frame[x, y][0] for x in range(9) for y in range(9)) == pytest.approx(255, abs=10)


def test_bloom_makes_only_bright_things_glow(world, shaded):
    world.spawn(At(6, 6), pe.Shape(4, 4))
    world.spawn(At(26, 6), pe.Shape(4, 4, "gray"))
    world.add(pe.Bloom(radius=4))
    frame = shaded(32, 12)
    assert frame[9, 6][0] > 20 and frame[6, 9] == pytest.approx(frame[9, 6], abs=1)
    assert (frame[26, 6], frame[29, 6]) == ((128, 128, 128), (0, 0, 0))


def test_a_crt_darkens_rows_and_corners(world, shaded):
    world.add(pe.CRT(curve=0.2))
    frame = shaded(40, 40, background="white")
    assert frame[20, 20][0] == 255 and frame[20, 21][0] == pytest.approx(191, abs=1)
    assert frame[0, 0] == (0, 0, 0) and 0 < frame[4, 4][0] < 220
