"""Rigid bodies, simulated by pymunk."""

import gc
import math
import subprocess
import sys
import weakref

import pytest

import pyengine as pe
from pyengine.samples import crates
from pyengine.tools.cli import main


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    def note(self, message):
        self.messages.append(message)


def rigid(world, x, y, width=10.0, height=10.0, rotation=0.0, **fields):
    body = pe.RigidBody(width, height, **fields)
    return world.spawn(pe.Transform(x, y, rotation), body, Log(), name="thing")


def position(entity):
    return entity.world_transform[:2]


FLOORS = pytest.mark.parametrize(
    "floor",
    [
        lambda: (pe.Transform(0, 110), pe.RigidBody(800, 20, kind="static", friction=1)),
        lambda: (pe.Transform(0, 110), pe.Collider(800, 20, solid=True)),
        lambda: (
            pe.Transform(-400, 100),
            pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16)}, [[1] * 50]),
        ),
    ],
    ids=["rigid", "collider", "grid"],
)


@FLOORS
def test_a_box_falls_on_a_floor_with_one_hit(floor):
    world = pe.World()
    ground, box = world.spawn(*floor()), rigid(world, 0, 0)
    world.step(120)
    assert position(box) == pytest.approx((0, 95), abs=0.3)
    assert box[Log].messages == [pe.Hit(ground, 0, -1)]
    assert box[Log].messages[0].speed == pytest.approx(math.sqrt(2 * 900 * 95), rel=0.03)


@FLOORS
def test_friction_stops_a_sliding_box_where_it_should(floor):
    world = pe.World()
    world.spawn(*floor())
    box = rigid(world, 0, 95, 20, vx=300, friction=0.25)
    world.step(120)
    assert box.transform.x == pytest.approx(300**2 / (2 * 0.25 * 900), rel=0.05)
    assert len(box[Log].messages) == 1


def test_a_ball_rolls_clockwise_down_a_falling_slope():
    world = pe.World()
    world.spawn(pe.Collider(400, 200, solid=True, shape="falling"))
    ball = rigid(world, 0, -6, shape="circle")
    world.step(30)
    body = ball[pe.RigidBody]
    assert body.vx == pytest.approx(2 * body.vy, rel=0.01)
    assert math.radians(body.spin) * 5 == pytest.approx(math.hypot(body.vx, body.vy), rel=0.01)
    assert ball.transform.rotation > 90


def test_a_collision_shares_momentum_by_mass_and_both_sides_are_hit():
    world = pe.World()
    light = rigid(world, 0, 0, shape="circle", gravity=0, vx=100, elasticity=1)
    heavy = rigid(world, 30, 0, shape="circle", gravity=0, mass=3, elasticity=1)
    world.step(30)
    assert (light[pe.RigidBody].vx, heavy[pe.RigidBody].vx) == pytest.approx((-50, 50))
    assert (light[Log].messages, heavy[Log].messages) == ([pe.Hit(heavy, -1, 0)], [pe.Hit(light, 1, 0)])


def test_an_impulse_changes_speed_at_once_and_spins_when_off_centre():
    world = pe.World()
    free, fixed = (rigid(world, x, 0, gravity=0, mass=2, fixed_rotation=x > 0)[pe.RigidBody] for x in (0, 99))
    free.push(100, 0, at=(0, -5))
    fixed.push(100, 0, at=(99, -5))
    assert (free.vx, free.spin) == pytest.approx((50, math.degrees(500 / (2 * 200 / 12))))
    world.step(60)
    assert (*position(fixed.entity), fixed.transform.rotation) == pytest.approx((149, 0, 0))


def test_the_transform_and_fields_can_be_set_at_any_time():
    world = pe.World()
    floor, box = rigid(world, 0, 110, 100, 20, kind="static"), rigid(world, 0, 0)
    world.step(60)
    floor.transform.x = box.transform.x = 500
    box.transform.y, box[pe.RigidBody].height = 0, 40
    world.step(90)
    assert position(box) == pytest.approx((500, 80), abs=0.3)
    floor[pe.RigidBody].enabled = False
    world.step(30)
    assert box.transform.y > 150


def test_a_trigger_is_touched_and_left_by_moving_or_by_death():
    world = pe.World()
    zone = rigid(world, 0, 0, 50, 50, kind="static", trigger=True)
    passer, doomed = rigid(world, -50, -10, gravity=0, vx=200), rigid(world, 0, 10, gravity=0)
    world.step(40)
    doomed.destroy()
    world.step(2)
    assert zone[Log].messages == [pe.Touch(doomed), pe.Touch(passer), pe.Untouch(passer), pe.Untouch(doomed)]
    assert passer[Log].messages == [pe.Touch(zone), pe.Untouch(zone)]


def test_masks_and_one_way_platforms_let_bodies_through():
    world = pe.World()
    world.spawn(pe.Collider(200, 6, one_way=True, layer=2))
    jumper, ghost = rigid(world, 0, 30, vy=-350), rigid(world, 50, -20, mask=1)
    world.step(90)
    assert jumper.transform.y == pytest.approx(-8, abs=0.3) and ghost.transform.y > 100


def test_a_moving_collider_carries_a_crate_and_a_child_is_simulated_in_the_world():
    world = pe.World()
    world.spawn(pe.Transform(0, 10), pe.Collider(100, 10, solid=True), pe.Body(vx=30))
    box = rigid(world, 0, 0, points=[(-8, 5), (8, 5), (0, -8)])
    box.parent = world.spawn(pe.Transform(0, 0, 0, 2, 2))
    world.step(120)
    assert position(box) == pytest.approx((60, 0), abs=2)
    assert box.transform.x == pytest.approx(30, abs=1)


@pytest.mark.parametrize(
    ("cls", "field", "value"),
    [
        (pe.RigidBody, "mass", 0.0),
        (pe.RigidBody, "width", -1.0),
        (pe.RigidBody, "friction", math.nan),
        (pe.RigidBody, "vx", math.inf),
        (pe.RigidBody, "points", [(0, 0), (1, 1), (2, 2)]),
        (pe.Transform, "y", math.nan),
    ],
)
def test_a_bad_number_is_reported_until_it_is_mended_and_the_others_move(cls, field, value):
    world = pe.World()
    broken, sound = rigid(world, 0, 0), rigid(world, 100, 0, gravity=0, vx=60)
    good = getattr(broken[cls], field)
    setattr(broken[cls], field, value)
    for _ in range(2):
        with pytest.raises(pe.EngineError, match=rf"{cls.__name__}.{field} on .*thing.*give it"):
            world.step()
    setattr(broken[cls], field, good)
    world.step()
    assert sound.transform.x == pytest.approx(103)


def test_a_spawn_with_no_mass_is_undone():
    world = pe.World()
    with pytest.raises(ValueError, match=r"RigidBody\.mass"):
        rigid(world, 0, 0, mass=0)
    world.step()
    assert len(world) == 0


def test_without_pymunk_the_error_names_the_extra():
    script = """
import sys
sys.modules["pymunk"] = None
from pyengine.tools.cli import main
sys.exit(main(["demo", "crates", "--headless"]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "'physics' extra" in done.stderr and "Traceback" not in done.stderr


def test_a_world_of_rigid_bodies_is_freed():
    world = pe.World()
    rigid(world, 0, 0), rigid(world, 0, 5)
    world.step()
    alive = weakref.ref(world)
    del world
    gc.collect()
    gc.collect()  # pymunk's finalizer holds it through the first
    assert alive() is None


def test_the_crates_stand_until_they_are_shot_and_the_game_replays_exactly():
    ends = []
    for native in (True, False):
        world = pe.World(1, compile=native)
        crates.setup(world)
        world.step(120)
        assert crates.summary(world) == "playing: 18 crates standing after 0 shots"
        world.input.press("fire")
        world.step(150)
        ends.append([position(entity) for entity in world])
    assert ends[0] == ends[1]
    world.input.press("restart")
    world.step()
    assert crates.summary(world) == "playing: 18 crates standing after 0 shots"


def test_the_bot_wins_the_crates_demo(capsys):
    assert main(["demo", "crates", "--headless", "--autoplay"]) == 0
    assert capsys.readouterr().out.startswith("won: 0 crates")


def test_ctrl_c_while_pymunk_reports_a_contact_is_not_lost(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    world = pe.World()
    world.spawn_many(2, pe.RigidBody(8, 8))
    monkeypatch.setattr("pyengine.physics.simulation._interact", interrupt)
    with pytest.raises(KeyboardInterrupt):
        world.step()
    monkeypatch.undo()
    world.step()
