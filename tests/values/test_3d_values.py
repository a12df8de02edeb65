"""Quat as a rotation, and Vec3 and Quat as state."""

import copy
import pickle
import subprocess
import sys
from collections import defaultdict
from random import Random

import numpy
import pytest

import pyengine as pe
from pyengine.tools.inspector.formatting import brief, fields_of

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def rotations(count=100):
    random = Random(1)
    quarters = [pe.Quat.from_axis_angle(axis, angle) for axis in (X, Y, Z) for angle in (0, 90, -90, 180)]
    return quarters + [pe.Quat([random.gauss(0, 1) for _ in range(4)]).normalize() for _ in range(count)]


def test_coordinates_that_are_not_named_are_zero():
    assert (pe.Vec3(), pe.Vec3(2), pe.Vec3(x=2), pe.Vec3(1, z=3)) == (
        (0, 0, 0),
        (2, 2, 2),
        (2, 0, 0),
        (1, 0, 3),
    )
    assert pe.Vec3(numpy.array([1, 2, 3], "f4")) == (1, 2, 3)
    assert (pe.Quat(), pe.Quat(y=1, w=0)) == ((0, 0, 0, 1), (0, 1, 0, 0))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("pe.Vec3(1, 2)", "three numbers, a triple or one number, not 1, 2"),
        ("pe.Vec3(1, x=2)", "each at most once"),
        ("pe.Vec3().dot((1, 2))", "a Vec3 or three numbers"),
        ("pe.Vec3().normalize()", "length zero"),
        ("pe.Vec3(1).rotate(90, (0, 0, 0))", "axis of length zero"),
        ("pe.Vec3(1) + pe.Vec2(1)", "unsupported operand"),
        ("pe.Vec3(1) * pe.Quat()", "unsupported operand"),
        ("pe.Quat(0, 90, 0)", "for angles, use Quat.from_euler"),
        ("pe.Quat.from_axis_angle((0, 0, 0), 1)", "axis of length zero"),
        ("pe.Quat.look_rotation((0, 0, 0))", "direction of length zero"),
        ("pe.Transform3D(pe.Vec3())", r"Transform3D\.x is one number, not a Vec3"),
    ],
)
def test_a_mistake_is_named(code, message):
    with pytest.raises((TypeError, ValueError), match=message):
        eval(code)


def test_turns_are_right_handed_and_quarter_turns_are_exact():
    assert tuple(pe.Vec3(X).rotate_z(90)) == Y and tuple(pe.Vec3(Z).rotate(90, Y)) == X
    assert pe.Quat.from_axis_angle(X, 90) * Y == Z
    assert pe.Quat.from_euler(yaw=90) * (0, 0, -1) == (-1, 0, 0)
    assert pe.Quat.from_euler(pitch=90) * (0, 0, -1) == Y
    assert pe.Quat.from_euler(roll=90) * Y == (-1, 0, 0)


def test_a_product_turns_by_its_right_operand_first():
    point, every = pe.Vec3(1, 2, 3), rotations()
    for a, b in zip(every, reversed(every), strict=True):
        assert a * b * point == a * (b * point)
        assert a.inverse() * (a * point) == point
        axis, angle = a.to_axis_angle()
        assert a * point == point.rotate(angle, axis) and 0 <= angle <= 180


def test_euler_angles_are_yaw_then_pitch_then_roll_and_come_back():
    turn = pe.Quat.from_axis_angle
    assert pe.Quat.from_euler(10, 20, 30) == turn(Y, 10) * turn(X, 20) * turn(Z, 30)
    assert pe.Quat.from_euler(10, 20, 30).to_euler() == pytest.approx((10, 20, 30))
    for q in [*rotations(), *(pe.Quat.from_euler(40, pitch, 25) for pitch in (90, -90, 89.99999))]:
        assert pe.Quat.from_euler(*q.to_euler()).angle_to(q) < 1e-5


def test_length_does_not_matter_and_zero_is_no_turn():
    assert pe.Quat(0, 5, 0, 5) * Z == X
    assert pe.Quat(0, 0, 0, 0) * Z == Z and pe.Quat(0, 0, 0, 0).normalize() == pe.Quat()


def test_look_rotation_and_between_reach_every_direction():
    for q in rotations():
        ahead = q * (0, 0, -1)
        assert pe.Quat.look_rotation(ahead * 3, q * Y).angle_to(q) < 1e-9
        level = pe.Quat.look_rotation(ahead)
        assert level * (0, 0, -1) == ahead and (level * X).y == pytest.approx(0)
        for start in (X, Y, Z, ahead, -ahead):
            turn = pe.Quat.between(start, ahead * 2)
            assert turn * start == ahead
            assert turn.angle_to(pe.Quat()) == pytest.approx(ahead.angle_to(start), abs=1e-5)


def test_slerp_takes_the_short_way_at_a_steady_rate():
    start, end = pe.Quat.from_euler(170), pe.Quat.from_euler(-150)
    assert [start.slerp(end, t).to_euler()[0] for t in (0, 0.125, 1)] == pytest.approx([170, 175, -150])
    assert start.slerp(-start, 0.5) == start
    assert start.rotate_towards(end, 5).to_euler()[0] == pytest.approx(175)
    assert start.rotate_towards(end, 41) == end


class Aim(pe.Vec3):
    pass


class Drone(pe.Component):
    heading: pe.Vec3 = pe.Vec3(1, 0, 0)
    facing: pe.Quat = pe.Quat()
    transform3d: pe.Transform3D = pe.sibling()

    def start(self):
        self.same = self.heading
        self.aim = Aim(1, 2, 3)
        self.aim.label = "up"
        self.forces = defaultdict(pe.Vec3)
        self.home = self.transform3d.position, self.transform3d.rotation

    def update(self, dt):
        self.facing *= pe.Quat.from_euler(self.world.random.uniform(0, 90), 10)
        self.heading += self.facing * self.aim
        self.forces[self.world.tick % 3] += self.same
        self.transform3d.move(self.heading)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_is_plain_and_equal(clone):
    transform = pe.Transform3D(1, 2, 3, yaw=40)
    pairs = (transform.position, pe.Vec3), (transform.rotation, pe.Quat), (Aim(1, 2, 3), Aim)
    for value, cls in pairs:
        made = clone(value)
        assert type(made) is cls and tuple(made) == tuple(value)
        made.x = 9
    assert transform.position == (1, 2, 3) and transform.yaw == pytest.approx(40)


def test_each_instance_has_its_own_default():
    one = Drone()
    one.heading.x = one.facing.x = 5
    assert (Drone().heading, Drone().facing) == (X, pe.Quat())


def test_a_restore_or_a_load_has_the_same_future(world, tmp_path):
    drone = world.spawn(Drone())[Drone]
    world.step(2)
    heading, snapshot, digest = drone.heading, world.snapshot(), world.digest()
    world.save(tmp_path / "a.sav")
    world.step(5)
    future = world.digest()
    world.restore(snapshot)
    assert drone.heading is heading
    for twin in (world, pe.World.load(tmp_path / "a.sav")):
        kept = twin.one(Drone)
        assert twin.digest() == digest and kept.same is kept.heading
        assert (type(kept.aim), kept.aim.label, kept.home) == (Aim, "up", ((0, 0, 0), pe.Quat()))
        twin.step(5)
        assert twin.digest() == future


@pytest.mark.parametrize("number", ["heading.z", "facing.x", "facing.w", "aim.z"])
def test_the_digest_sees_the_least_change(number):
    world = pe.World()
    drone = world.spawn(Drone())[Drone]
    before = world.digest()
    exec(f"drone.{number} += 1e-12", {"drone": drone})
    assert world.digest() != before


def test_they_are_imported_only_when_a_program_or_its_data_needs_them(tmp_path):
    pe.save_data(tmp_path / "a.dat", [pe.Vec3(1, 2, 3), pe.Quat(0, 1, 0, 0)])
    program = """if True:
        import sys, pyengine as pe
        class Mover(pe.Component):
            def update(self, dt):
                self.transform.position += pe.Vec2(1, 2).elementwise() * (1, 2)
        world = pe.World()
        world.tween(world.spawn(Mover()), 1, rotation=90)
        world.wait_for_compiler()
        world.step(3)
        world.save("a.sav")
        print([name for name in sys.modules if any(word in name for word in ("3d", "quat", "vec3"))])
        print(pe.load_data("a.dat"))
    """
    (tmp_path / "game.py").write_text(program)
    lines = subprocess.check_output([sys.executable, "game.py"], cwd=tmp_path, text=True).splitlines()
    assert lines == ["[]", "[Vec3(1.0, 2.0, 3.0), Quat(0.0, 1.0, 0.0, 0.0)]"]


def test_they_are_tweened_across_a_save(tmp_path):
    world = pe.World()
    drone = world.spawn(Drone(enabled=False))[Drone]
    world.tween(drone, 1, heading=(3, 2, -2), facing=pe.Quat.from_euler(120))
    world.step(15)
    assert (drone.heading, drone.facing) == ((1.5, 0.5, -0.5), pe.Quat.from_euler(30))
    world.save(tmp_path / "a.sav")
    world = pe.World.load(tmp_path / "a.sav")
    world.step(45)
    assert (world.one(Drone).heading, world.one(Drone).facing) == ((3, 2, -2), pe.Quat.from_euler(120))


@pytest.mark.parametrize("ends", [{"heading": 5}, {"heading": (1, 2, "a")}, {"facing": (0, 90, 0)}], ids=repr)
def test_a_tween_to_the_wrong_kind_of_value_is_refused(ends):
    world = pe.World()
    with pytest.raises(TypeError, match=r"the end of Drone\."):
        world.tween(world.spawn(Drone())[Drone], 1, **ends)


def test_the_inspector_shows_them_briefly():
    drone = Drone(pe.Vec3(1 / 3, 2, 0))
    drone.home = pe.Transform3D(1, 2, 3).position
    assert [brief(value) for _, value in fields_of(drone)] == [
        "Vec3(0.333, 2.0, 0.0)",
        "Quat(0.0, 0.0, 0.0, 1.0)",
        "Vec3(1.0, 2.0, 3.0)",
    ]


def test_they_are_variables_of_a_shader():
    class Lit(pe.Material):
        sun: pe.Vec3 = pe.Vec3(0, 1, 0)
        turn: pe.Quat = pe.Quat()

    assert [(name, kind.name) for name, kind in Lit.__shading__.variables] == [
        ("sun", "VEC3"),
        ("turn", "VEC4"),
    ]
