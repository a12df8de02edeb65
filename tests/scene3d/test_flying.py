"""FlyMovement and MouseLook3D."""

import pytest

import pyengine as pe


def hold(world, *keys, ticks=60):
    for key in keys:
        world.input.press_key(key)
    world.step(ticks)
    for key in keys:
        world.input.release_key(key)


def look(world, dx, dy):
    world.input.mouse.move_by(dx, dy)
    world.step()


@pytest.mark.parametrize(
    ("keys", "way"),
    [
        (("w", "up", "pad_left_stick_up"), (-1, 0, 0)),
        (("s", "pad_left_stick_down"), (1, 0, 0)),
        (("a", "pad_left_stick_left"), (0, 0, 1)),
        (("d", "right"), (0, 0, -1)),
        (("space", "pad_right_trigger"), (0, 1, 0)),
        (("left_shift", "pad_left_trigger"), (0, -1, 0)),
    ],
)
def test_it_flies_along_its_own_axes(world, keys, way):
    t = world.spawn(pe.Transform3D(yaw=90), pe.FlyMovement(4))[pe.Transform3D]
    for key in keys:
        t.position = 0, 0, 0
        hold(world, key)
        assert t.position == pe.Vec3(way) * 4


def test_a_diagonal_is_no_faster_and_level_flight_keeps_its_height(world):
    t = world.spawn(pe.Transform3D(pitch=50), pe.FlyMovement(level=True))[pe.Transform3D]
    hold(world, "w", "d")
    assert t.position == pe.Vec3(1, 0, -1).normalize() * 10


def test_its_actions_are_rebound_or_switched_off_and_smoothing_lets_it_drift(world):
    world.input.bind("forward", "i")
    ship = world.spawn(pe.FlyMovement(up=None, smoothing=1))
    hold(world, "w", "space")
    assert ship[pe.Transform3D].position == (0, 0, 0)
    hold(world, "i")
    assert ship[pe.FlyMovement].vz == pytest.approx(-6.32, abs=0.01)
    world.step(60)
    assert ship[pe.FlyMovement].vz == pytest.approx(-2.33, abs=0.01)


def test_the_mouse_loops_it_right_over_and_turns_it_by_its_own_axes(world):
    t = world.spawn(pe.MouseLook3D(sensitivity=1))[pe.Transform3D]
    look(world, 0, -90)
    assert t.forward == (0, 1, 0)
    look(world, 90, 0)  # where Euler angles would lock
    assert t.forward == (1, 0, 0)
    look(world, -90, 0)
    look(world, 0, -90)
    assert (t.forward, t.up) == ((0, 0, 1), (0, -1, 0))


@pytest.mark.parametrize(
    ("key", "angles"),
    [
        ("q", (0, 0, 15)),
        ("pad_right_shoulder", (0, 0, -15)),
        ("pad_right_stick_left", (30, 0, 0)),
        ("pad_right_stick_up", (0, 30, 0)),
    ],
)
def test_actions_turn_and_roll_it(world, key, angles):
    t = world.spawn(pe.MouseLook3D())[pe.Transform3D]
    hold(world, key, ticks=10)
    assert t.rotation == pe.Quat.from_euler(*angles)


def test_upright_it_stops_at_the_poles_and_never_rolls(world):
    t = world.spawn(pe.MouseLook3D(1, upright=True, invert_y=True))[pe.Transform3D]
    look(world, 40, 200)
    look(world, 10, -30)
    hold(world, "q")
    assert (t.yaw, t.pitch, t.roll) == pytest.approx((-50, 60, 0))


def test_it_holds_the_mouse_until_it_stops_and_ignores_a_freed_one(world):
    ship = world.spawn(pe.MouseLook3D())
    assert world.input.mouse.relative
    world.input.mouse.relative = False
    look(world, 50, 50)
    assert ship[pe.Transform3D].rotation == pe.Quat()
    world.input.mouse.relative = True
    ship.destroy()
    assert not world.input.mouse.relative


def test_a_flight_goes_on_after_a_load(world, tmp_path):
    world.spawn(pe.FlyMovement(smoothing=0.5), pe.MouseLook3D())
    hold(world, "w", "e", ticks=10)
    world.step()
    world.save(tmp_path / "a.sav")
    twin = pe.World.load(tmp_path / "a.sav")
    for each in (world, twin):
        hold(each, "d", "q", ticks=10)
    assert twin.digest() == world.digest()
