"""Transform3D: how an entity gets one, its linked values, its moves, and its place under its parents."""

import math
from random import Random

import numpy
import pytest

import pyengine as pe
from pyengine._core.ecs.validation import validate

T = pe.Transform3D
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


class Needs(pe.Component):
    transform3d: pe.Transform3D = pe.sibling()


class MayUse(pe.Component):
    transform3d: pe.Transform3D | None = pe.sibling()


class Spawner(pe.Component):
    def update(self, dt):
        self.world.spawn(Needs())
        self.world.spawn().add(Needs())


@pe.prefab
def crate():
    return [Needs()]


def test_one_is_supplied_however_a_component_that_needs_it_is_attached(world):
    added = world.spawn()
    added.add(Needs())
    reloaded = world.spawn(crate())
    reloaded.unload()
    reloaded.load()
    entities = [world.spawn(Needs()), added, reloaded, *world.spawn_many(2, Needs())]
    entities += world.spawn_many(2, Needs(), name="named")
    for entity in entities:
        assert [type(part) for part in entity.components] == [pe.Transform, T, Needs]
    world.spawn(Spawner())
    world.wait_for_compiler()
    world.step(10)
    assert len({id(needs.transform3d) for needs in world.query(Needs)}) == len(entities) + 20


def test_it_outlasts_an_unload_as_the_2d_one_does(tmp_path):
    world = pe.World()
    box = world.spawn(crate(), T(x=1), name="box")
    lid = world.spawn(T(y=1), parent=box)
    box[T].x = 5
    box.unload()
    assert Needs not in box and lid[T].world_position == (5, 1, 0)
    world.step()
    world.save(tmp_path / "a.sav")
    for each in (box, pe.World.load(tmp_path / "a.sav").find("box")):
        each.load()
        assert each[Needs].transform3d.x == 5
        validate(each.world)


def test_one_is_not_supplied_if_it_is_given_or_optional():
    world = pe.World()
    assert world.spawn(Needs(), T(z=4))[T].z == world.spawn(crate(), T(z=4))[T].z == 4
    assert T not in world.spawn(MayUse())
    with pytest.raises(pe.MissingComponentError, match="remove the Needs first"):
        world.spawn(Needs()).remove(T)


def test_a_supplied_one_goes_if_the_attachment_fails():
    class Fails(Needs):
        def start(self):
            raise KeyError

    entity = pe.World().spawn()
    with pytest.raises(KeyError):
        entity.add(Fails())
    assert T not in entity


def test_calling_the_sibling_transform_says_what_to_write():
    with pytest.raises(TypeError, match=r"transform3d: pe\.Transform3D = pe\.sibling"):

        class Wrong(pe.Component):
            transform: pe.Transform3D


def test_the_constructor_takes_numbers_or_wholes():
    assert T(1, 2, 3).position == T(position=(1, 2, 3)).position == (1, 2, 3)
    assert (T(scale=3).scale, T(scale=(1, 2, 3)).scale, T(scale_y=2).scale) == (
        (3, 3, 3),
        (1, 2, 3),
        (1, 2, 1),
    )
    assert T(yaw=10, roll=30).rotation == T(rotation=pe.Quat.from_euler(10, 0, 30)).rotation
    assert (T(qy=1).rotation, T(qw=0).rotation) == (pe.Quat.from_euler(90), pe.Quat())


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("T(y=1, position=(1, 2, 3))", "both position and y"),
        ("T(scale=2, scale_x=1)", "both scale and scale_x"),
        ("T(rotation=pe.Quat(), yaw=1)", "both rotation and yaw"),
        ("T(pich=1)", "pitch"),
        ("T(position=(1, 2))", "three numbers"),
        ("T(position=5)", "three numbers"),
        ("T(rotation=(0, 90, 0))", "from_euler"),
        ("T().move((1, 2, 3), 4)", "a vector or three numbers"),
        ("setattr(T(), 'postion', X)", "did you mean 'position'"),
        ("setattr(T(), 'rotation_y', 30)", "use yaw, pitch or roll"),
        ("T().rotation_y", "use yaw, pitch or roll"),
        ("setattr(T().rotation, 'y', 90)", "not angles, so one cannot be 90; change yaw"),
        ("T().rotation.__setitem__(1, -2)", "not angles"),
        ("T().rotate(90, Y)", "the axis first and then the angle"),
        ("T().position.nothing", "'pyengine.Vec3' object has no attribute"),
        ("pe.Transform().z", "for 3D use the entity's pe.Transform3D"),
        ("setattr(pe.Transform(), 'z', 3)", "for 3D use the entity's pe.Transform3D"),
        ("setattr(pe.Transform(), 'position', pe.Vec3())", "use a pe.Transform3D"),
        ("(lambda world: world.teleport(world.spawn(), pe.Vec3()))(pe.World())", "Transform3D..teleport"),
        ("type('Mine', (T,), {})", "cannot subclass"),
    ],
)
def test_a_mistake_is_named(code, message):
    with pytest.raises((TypeError, ValueError, AttributeError), match=message):
        eval(code)


def test_a_write_to_a_part_is_not_lost_and_an_old_value_does_not_follow():
    world = pe.World()
    t = world.spawn(T(1, 2, 3), parent=world.spawn(T(x=10, yaw=33, scale=3)))[T]
    home = t.position
    t.position.y += 1
    t.position[2] = 5
    t.scale.xz = 2, 4
    t.rotation *= pe.Quat.from_euler(90)
    assert (t.position, t.scale, t.forward, home) == ((1, 3, 5), (2, 1, 4), (-1, 0, 0), (1, 2, 3))
    turn = t.rotation
    turn.x = turn.y = turn.z = turn.w = 0.5
    assert t.rotation == (0.5, 0.5, 0.5, 0.5)
    place = t.world_position
    place.x, place.y, place.z = 0.1, 0.2, 0.3
    assert t.world_position == (0.1, 0.2, 0.3)
    world.step()
    place.x = turn.x = 99
    assert (t.world_position, t.rotation) == ((0.1, 0.2, 0.3), (0.5, 0.5, 0.5, 0.5))


def test_a_write_that_would_undo_another_is_refused_whole():
    t = pe.World().spawn(T())[T]
    place, turn = t.position, t.rotation
    t.z = 5
    t.rotate_y(90)
    place.x = 1
    with pytest.raises(RuntimeError, match=r"Transform3D.position.z has changed from 0.0 to 5.0"):
        place += (1, 1, 1)
    with pytest.raises(RuntimeError, match=r"Transform3D.rotation has changed"):
        turn.normalize_ip()
    assert (t.position, t.forward) == ((1, 0, 5), (-1, 0, 0))


def test_it_turns_and_moves_by_its_own_axes():
    for name, axis in zip(("rotate_x", "rotate_y", "rotate_z"), (X, Y, Z), strict=True):
        one, other = T(yaw=20, pitch=30, roll=40), T(yaw=20, pitch=30, roll=40)
        getattr(one, name)(25)
        other.rotate(axis, 25)
        assert (
            one.rotation
            == other.rotation
            == pe.Quat.from_euler(20, 30, 40) * pe.Quat.from_axis_angle(axis, 25)
        )
        assert (one.right, one.up, -one.forward) == (one.rotation * X, one.rotation * Y, one.rotation * Z)
    t = T(yaw=90, scale=5)
    t.move_local(z=-2)
    t.move(numpy.array([0, 1, 0]))
    t.move(0, numpy.float32(0), 3)
    assert t.position == (-2, 1, 3)


def test_small_turns_are_as_exact_as_large_ones():
    for angle in numpy.linspace(-15, 15, 601):
        t, half = T(), angle * (math.pi / 360)
        t.rotate_y(angle)
        expected = pytest.approx((0, math.sin(half), 0, math.cos(half)), rel=3e-16, abs=0)
        assert tuple(t.rotation) == expected and tuple(pe.Quat.from_axis_angle(Y, angle)) == expected


def test_columns_of_any_length_turn_as_their_rotation_does():
    zero, long = T(qw=0), T(qw=5)
    for t in (zero, long):
        t.rotate_y(90)
        assert (t.rotation, t.forward) == (pe.Quat.from_euler(90), (-1, 0, 0))


def test_each_angle_is_set_alone_and_the_pitch_stops_at_the_poles():
    t = T(yaw=20, pitch=30)
    t.yaw += 5
    t.roll = 10
    assert (t.yaw, t.pitch, t.roll) == pytest.approx((25, 30, 10))
    t.roll = 0
    for _ in range(9):
        t.pitch += 10
    assert (t.yaw, t.pitch, t.roll) == pytest.approx((25, 90, 0))


def matrix_of(t):
    matrix = numpy.identity(4)
    for column, axis in enumerate((X, Y, Z)):
        axis_of_turn, angle = t.rotation.to_axis_angle()
        matrix[:3, column] = pe.Vec3(axis).rotate(angle, axis_of_turn) * t.scale[column]
    matrix[:3, 3] = t.position
    return matrix


def test_its_world_pose_is_the_product_of_its_ancestors_matrices():
    world, random, parent, expected = pe.World(), Random(0), None, numpy.identity(4)

    def numbers(count):
        return [random.uniform(-2, 2) for _ in range(count)]

    for _ in range(4):
        gap = world.spawn(pe.Transform(50, 50), parent=parent)
        parent = world.spawn(T(position=numbers(3), rotation=numbers(4), scale=numbers(3)), parent=gap)
        t = parent[T]
        expected = expected @ matrix_of(t)
        assert t.world_matrix == pytest.approx(expected.T.flatten())
        point = (expected @ (1, 2, 3, 1))[:3]
        assert (t.to_world((1, 2, 3)), t.to_local(point), t.world_position) == (
            point,
            (1, 2, 3),
            expected[:3, 3],
        )
        t.look_at(5, 6, 7)
        assert t.world_forward == ((5, 6, 7) - t.world_position).normalize()
        assert (t.to_world((0, 0, -1 / t.scale_z)) - t.world_position).angle_to(
            (5, 6, 7) - t.world_position
        ) < 1e-6
        expected = numpy.array(t.world_matrix).reshape(4, 4).T


def test_a_new_parent_keeps_its_local_values_as_in_2d():
    world = pe.World()
    carrier, box = world.spawn(T(x=10, yaw=90)), world.spawn(T(z=-1, pitch=20))
    t = box[T]
    place, turn = t.world_position.copy(), t.world_rotation
    box.parent = carrier
    assert (t.position, t.world_position) == ((0, 0, -1), (9, 0, 0))
    t.world_position, t.world_rotation = place, turn
    assert (t.world_position, t.world_rotation, t.yaw) == (place, turn, pytest.approx(-90))


def test_a_long_chain_of_parents_needs_no_recursion():
    world, parent = pe.World(), None
    for _ in range(1200):
        parent = world.spawn(T(x=1), parent=parent)
    assert (parent[T].world_position, parent[T].world_rotation) == ((1200, 0, 0), pe.Quat())


def test_it_looks_at_an_entity_straight_up_or_at_itself():
    world = pe.World()
    t = world.spawn(T(x=1))[T]
    t.look_at(world.spawn(T(x=1, y=5)))
    t.look_at(t.position)
    assert t.forward == Y


def test_its_wholes_are_tweened_and_an_entity_stands_for_it():
    world = pe.World()
    one, other = world.spawn(T()), world.spawn(T())[T]
    earlier = world.tween(one, 1, z=-50)
    world.tween(one, 1, position=(2, 4, 6), scale=3, rotation=pe.Quat.from_euler(80))
    world.tween(other.position, 1, y=8)
    world.tween(other, 1, yaw=300)
    world.step(30)
    assert (one[T].position, one[T].scale, one[T].yaw) == ((1, 2, 3), (2, 2, 2), pytest.approx(40))
    assert (other.position, other.yaw, earlier.active) == ((0, 4, 0), pytest.approx(150), False)
