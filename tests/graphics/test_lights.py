"""Darkness, lights and their shadows, on every back end."""

import math
import random

import pytest
from screens import Frame

import pyengine as pe

At = pe.Transform
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


@pytest.fixture
def night(world, look):
    world.add(pe.Ambient("black"))
    return lambda width=81, height=81: look(width, height, background="white")


def test_ambient_darkens_the_world_but_not_the_hud_or_the_layers_above_it(world, look):
    for x, options in enumerate([{}, {"layer": 5}, {"layer": 6}, {"screen": True}]):
        world.spawn(At(x + 0.5, 0.5), pe.Shape(1, 1, **options))
    ambient = world.add(pe.Ambient("red"))
    assert look(5, 1, background="yellow").rows == ["RRRWR"]
    ambient.up_to_layer = 5
    assert look().rows == ["RRWWR"]
    ambient.enabled = False
    assert look().rows == ["WWWWY"]


def test_a_light_is_full_at_its_center_and_fades_smoothly_to_its_radius(world, night):
    light = world.spawn(At(40.5, 40.5), pe.Light(30))[pe.Light]
    frame = night()
    levels = [frame[40 + away, 40][0] for away in range(32)]
    assert levels == pytest.approx([255 * max(1 - (away / 30) ** 2, 0) ** 2 for away in range(32)], abs=1.5)
    assert frame[40, 25] == frame[25, 40] == frame[55, 40]
    light.enabled = False
    assert night()[40, 40] == BLACK


def test_lights_add_to_each_other_and_to_the_ambient_but_never_overexpose(world, look):
    world.add(pe.Ambient((0, 0, 100)))
    world.spawn(At(0.5, 0.5), pe.Light(50, "red", intensity=9))
    world.spawn(At(0.5, 0.5), pe.Light(50, "lime", intensity=0.2))
    assert look(1, 1, background=(200, 255, 255))[0, 0] == pytest.approx((200, 51, 100), abs=1)


@pytest.mark.parametrize(
    ("place", "lit"),
    [({}, (60, 40)), ({"rotation": 90}, (40, 60)), ({"scale_x": -3}, (20, 40))],
    ids=["ahead", "turned", "mirrored"],
)
def test_a_cone_points_along_its_entity(world, night, place, lit):
    world.spawn(At(40.5, 40.5, **place), pe.Light(40, spread=60))
    frame = night()
    assert {point for point in ((60, 40), (40, 60), (20, 40), (40, 20), (55, 55)) if any(frame[point])} == {
        lit
    }
    assert frame[lit][0] == pytest.approx(143, abs=1)


def test_a_solid_casts_a_shadow_and_shows_its_own_face(world, night):
    light = world.spawn(At(10.5, 40.5), pe.Light(500), pe.Collider(6, 6, solid=True))[pe.Light]
    wall = world.spawn(At(34, 40.5), pe.Collider(8, 20, solid=True, layer=2))
    world.spawn(At(10, 60), pe.Collider(20, 4))  # a trigger
    world.spawn(At(10, 20), pe.Collider(20, 4, one_way=True))
    frame = night()
    assert min(frame[point][0] for point in ((28, 40), (30, 40), (10, 75), (10, 5), (70, 5))) > 230
    assert frame[39, 40] == frame[70, 40] == frame[70, 15] == BLACK
    for change in ({"mask": 1}, {"mask": -1, "shadows": False}):
        for name, value in change.items():
            setattr(light, name, value)
        assert night()[70, 40][0] > 230
    light.shadows = True
    wall.transform.y = 500
    assert night()[70, 40][0] > 230


def test_a_wall_of_tiles_is_lit_evenly_and_lets_nothing_through(world, night):
    rows = [[column == 5 for column in range(10)] for _ in range(11)]
    grid = pe.GridCollider(8, 8, {1: pe.CellShape(0, 0, 8, 8)}, rows)
    world.spawn(grid)
    world.spawn(At(20.5, 40.5), pe.Light(5000))
    frame = night()
    assert all(frame[x, y] == BLACK for x in range(49, 81) for y in range(81))
    assert min(frame[42, y][0] for y in range(81)) > 190
    grid[5, 5] = 0
    assert night()[60, 46][0] > 250


def test_shadows_agree_with_rays_for_every_shape(world, night):
    dice = random.Random(4)
    shapes = ["box", "circle", "rising", "falling", "ceiling_rising", "ceiling_falling"]
    for at, shape in enumerate(shapes):
        x, y = 60 + 25 * math.cos(at + 0.2), 60 + 25 * math.sin(at + 0.2)
        world.spawn(At(x, y), pe.Collider(14, 14, shape=shape, solid=True))
    world.spawn(At(60.5, 60.5), pe.Light(9000))
    frame, seen = night(121, 121), set()
    for _ in range(300):
        turn = dice.uniform(0, math.tau)
        x, y = int(60 + 55 * math.cos(turn)), int(60 + 55 * math.sin(turn))
        nearby = ((x + 0.5 + dx, y + 0.5 + dy) for dx in (-0.5, 0.5) for dy in (-0.5, 0.5))
        blocked = {world.space.raycast((60.5, 60.5), point) is not None for point in nearby}
        if len(blocked) == 1:
            seen |= blocked
            assert frame[x, y] == (BLACK if blocked.pop() else WHITE)
    assert seen == {True, False}


def test_light_and_shadow_follow_a_camera_that_zooms_and_turns(world, night):
    world.spawn(At(1000, 1000), pe.Light(30, intensity=50))
    world.spawn(At(1008, 1000), pe.Collider(2, 6, solid=True))
    camera = world.spawn(At(1000, 1000, rotation=90), pe.Camera(zoom=2))[pe.Camera]
    frame = night(140, 140)
    points = (1020, 1000), (980, 1000), (1000, 1020), (1000, 1033)
    shown = [frame[tuple(map(int, camera.world_to_screen(point)))] for point in points]
    assert shown == [BLACK, WHITE, WHITE, BLACK]


def test_each_view_is_lit_and_a_light_off_screen_reaches_in(world, night):
    world.spawn(At(-30, 0), pe.Light(30, "red", intensity=99))
    world.spawn(At(500, 0), pe.Light(30, "blue", intensity=99))
    world.spawn(At(0, 0), pe.Camera(viewport=(0, 0, 0.5, 1)))
    world.spawn(At(500, 0), pe.Camera(viewport=(0.5, 0, 1, 1)))
    assert night(40, 2).rows[0][::7] == "RR.BBB"


@pytest.mark.parametrize("odd", [math.nan, math.inf, -math.inf, -1.0, 0.0, 1e300, 1e-300])
def test_odd_numbers_draw_without_a_fault(world, night, odd):
    world.spawn(At(6, 4), pe.Collider(2, 2, solid=True))
    for name in ("radius", "intensity", "angle", "spread", "softness"):
        world.spawn(At(1, 1), pe.Light(**{"color": "red", "spread": 90, name: odd}))
    world.spawn(At(odd, odd), pe.Light(color="red"))
    assert night(8, 8)[0, 7][1:] == (0, 0)


def test_drawing_lights_changes_nothing_and_the_back_ends_agree(world, shaded, tmp_path):
    dice = random.Random(1)
    world.add(pe.Ambient("#203040"))
    for _ in range(8):
        color = tuple(dice.randrange(256) for _ in range(3))
        place = At(dice.uniform(0, 96), dice.uniform(0, 64), dice.uniform(0, 360))
        world.spawn(place, pe.Light(40, color, spread=dice.choice([360, 100])))
        world.spawn(At(dice.uniform(0, 96), dice.uniform(0, 64)), pe.Collider(7, 5, solid=True))
    on_gpu, digest = shaded(96, 64, background="white"), world.digest()
    with pe.Game(world, size=(96, 64), headless=True, background="white") as game:
        game.screenshot(tmp_path / "soft.png")
        assert game.backend == "sdl"
    in_memory = Frame(tmp_path / "soft.png")
    assert max(abs(a - b) for a, b in zip(on_gpu.pixels.data, in_memory.pixels.data, strict=True)) <= 4
    assert world.digest() == digest
