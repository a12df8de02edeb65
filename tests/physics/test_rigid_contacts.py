"""Rigid bodies at seams, at speed, and beside triggers."""

import math

import pytest

import pyengine as pe


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    def note(self, message):
        self.messages.append(message)


def lay(world, kind, cells):
    """Tiles of 16 pixels, at these columns and rows."""
    if kind in ("grid", "one-way"):
        grid = world.add(pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16, one_way=kind == "one-way")}))
        for cell in cells:
            grid[cell] = 1
        return
    for column, row in cells:
        tile = pe.RigidBody(16, 16, kind="static") if kind == "rigid" else pe.Collider(16, 16, solid=True)
        world.spawn(pe.Transform(16 * column + 8, 16 * row + 8), tile)


@pytest.mark.parametrize("tiles", ["grid", "one-way", "colliders", "rigid"])
@pytest.mark.parametrize(("shape", "speed"), [("box", 30), ("box", -47), ("box", 200), ("circle", 30)])
def test_a_frictionless_body_slides_over_seams_at_full_speed(tiles, shape, speed):
    world = pe.World()
    lay(world, tiles, [(column, 0) for column in range(-5, 15)])
    crate = world.add(pe.RigidBody(14, 14, shape=shape, friction=0))
    crate.transform.position = 8, -20
    world.step(30)
    crate.vx = speed
    world.step(60)
    assert crate.transform.x == pytest.approx(8 + speed, abs=0.1)
    assert crate.transform.y == pytest.approx(-7, abs=0.2)


@pytest.mark.parametrize("tiles", ["grid", "colliders"])
def test_a_body_pressed_to_a_tiled_wall_finds_no_ledge(tiles):
    world = pe.World()
    lay(world, tiles, [(0, row) for row in range(-1, 10)])
    crate = world.add(pe.RigidBody(14, 14, friction=0, gravity=0, vy=40))
    crate.transform.position = -7, 8
    for _ in range(90):
        crate.push(15, 0)
        world.step()
    assert crate.transform.y == pytest.approx(68, abs=0.5)


@pytest.mark.parametrize("tiles", ["grid", "colliders"])
@pytest.mark.parametrize(("rotation", "shape"), [(0, "box"), (40, "box"), (0, "circle")])
def test_a_step_still_stops_a_body(tiles, rotation, shape):
    world = pe.World()
    lay(world, tiles, [*((column, 0) for column in range(-3, 3)), (0, -1)])
    crate = world.add(pe.RigidBody(10, 10, shape=shape, friction=0, fixed_rotation=True))
    crate.transform.position, crate.transform.rotation = (-20, -8), rotation
    for _ in range(60):
        crate.push(10, 0)
        world.step()
    world.step(30)  # each push sinks it in a little
    half = 5 * (math.cos(math.radians(rotation)) + math.sin(math.radians(rotation)))
    assert tuple(crate.transform.position) == pytest.approx((-half, -half), abs=0.3)


WALLS = {
    "collider": lambda: pe.Collider(2, 400, solid=True),
    "static": lambda: pe.RigidBody(8, 400, kind="static"),
    "dynamic": lambda: pe.RigidBody(2, 400, gravity=0, mass=1e6),
    "oncoming": lambda: pe.RigidBody(2, 400, kind="kinematic", vx=-300),
}


@pytest.mark.parametrize("wall", WALLS)
@pytest.mark.parametrize("speed", [1500, 40_000])
def test_a_small_fast_body_hits_a_thin_wall(wall, speed):
    for offset in range(10):
        world = pe.World()
        solid = world.spawn(pe.Transform(100, 0), WALLS[wall]())
        shape = ("box", "circle")[offset % 2]
        body = pe.RigidBody(4, 4, shape=shape, vx=speed, vy=speed / 9, gravity=0)
        shot = world.spawn(pe.Transform(offset * 0.83, 0), body, Log())
        world.step(8)
        assert shot.transform.x < solid.transform.x
        hit = shot[Log].messages[0]
        assert hit.other is solid and hit.normal_x == pytest.approx(-1) and hit.speed >= 0.99 * speed


@pytest.mark.parametrize("size", [(4, 4), (3, 14)])
@pytest.mark.parametrize("speed", [1500, 4000])
def test_a_fast_box_that_strikes_with_a_corner_does_not_spin_through(size, speed):
    for turn in range(20):
        world = pe.World()
        world.spawn(pe.Transform(100, 0), pe.Collider(2, 4000, solid=True))
        shot = world.spawn(pe.Transform(turn * 0.41, 0, turn * 9), pe.RigidBody(*size, vx=speed, gravity=0))
        world.step(20)
        assert shot.transform.x < 100


def test_a_body_that_is_knocked_to_a_high_speed_in_mid_tick_hits_a_wall():
    for offset in range(10):
        world = pe.World()
        world.spawn(pe.Transform(25, 0), pe.Collider(2, 400, solid=True, layer=2))
        ball = world.add(pe.RigidBody(4, 4, shape="circle", gravity=0, elasticity=1))
        bat = pe.RigidBody(20, 20, vx=3000, gravity=0, elasticity=1, mass=1000, mask=1)
        world.spawn(pe.Transform(-20 - offset, 0), bat)
        world.step()
        assert ball.transform.x < 25


def test_a_fast_body_touches_a_thin_trigger_and_flies_on():
    for offset in range(10):
        world = pe.World()
        line = world.spawn(pe.Transform(100, 0), pe.RigidBody(1, 400, kind="static", trigger=True))
        shot = world.spawn(pe.Transform(offset * 3.1, 0), pe.RigidBody(4, 4, vx=6000, gravity=0), Log())
        world.step(3)
        assert shot[Log].messages == [pe.Touch(line), pe.Untouch(line)]
        assert shot.transform.x == pytest.approx(offset * 3.1 + 300)


def test_a_fast_body_passes_up_through_a_one_way_platform():
    world = pe.World()
    world.spawn(pe.Transform(0, -50), pe.Collider(100, 2, one_way=True))
    shot = world.add(pe.RigidBody(4, 4, vy=-6000, gravity=0))
    world.step(2)
    assert shot.transform.y == pytest.approx(-200)


@pytest.mark.parametrize("kind", ["static", "kinematic"])
def test_a_fixed_trigger_hears_nothing_of_the_floor_when_a_crate_comes_near(kind):
    world = pe.World()
    world.spawn(pe.Transform(0, 100), pe.Collider(400, 20, solid=True))
    goal = world.spawn(pe.Transform(0, 80), pe.RigidBody(20, 24, kind=kind, trigger=True), Log())
    crate = world.spawn(pe.Transform(60, 70), pe.RigidBody())
    world.step(20)
    crate.destroy()
    world.step(2)
    assert goal[Log].messages == []
