"""`position` and `velocity` are copies whose changes are never silently lost."""

import copy
import gc
import math
import pickle
import weakref
from random import Random

import pytest
from value_cases import any_number, exactly

import pyengine as pe
from pyengine.compiler.ir.rules.geometry import MODELS

CHANGES = [
    *("{}.x = 7", "{}.y += 1", "{}[0] = 7", "{}[-1] -= 1", "{}[:] = 7, 8", "{}[1:] = [8]"),
    *("{}.xy = 7, 8", "{}.yx = 7, 8", "{}.update(7, 8)", "pe.Vec2.update({}, 7)", "{}.from_polar((2, 30))"),
    *("{} += 1, 2", "{} -= pe.Vec2(1, 2)", "{} *= 2", "{} /= 2", "{} //= 2", "v = {}; v += 1, 2; v.x += 1"),
    *("{}.normalize_ip()", "{}.scale_to_length(2)", "{}.clamp_magnitude_ip(2)", "{}.reflect_ip((0, 1))"),
    *("{}.rotate_ip(30)", "{}.rotate_rad_ip(1)", "{}.rotate_ip_rad(1)", "{}.move_towards_ip((9, 9), 1)"),
]
OWNERS = [
    (pe.Transform, "position", "x", "y"),
    (pe.Body, "velocity", "vx", "vy"),
    (pe.RigidBody, "velocity", "vx", "vy"),
]


@pytest.mark.parametrize(("cls", "name", "x", "y"), OWNERS)
@pytest.mark.parametrize("attached", [True, False])
def test_every_change_in_place_reaches_the_component(cls, name, x, y, attached):
    for change in CHANGES:
        component, plain = cls(**{x: 3, y: 4}), pe.Vec2(3, 4)
        if attached:
            pe.World().spawn(component)
        earlier = getattr(component, name)
        exec(change.format(f"component.{name}"), {"pe": pe, "component": component})
        exec(change.format("plain"), {"pe": pe, "plain": plain})
        assert (getattr(component, x), getattr(component, y)) == tuple(plain) != (3, 4), change
        assert tuple(earlier) == (3, 4)


def test_those_are_all_the_methods_that_change_a_vector():
    assert all(any(name in change for change in CHANGES) for name in dir(pe.Vec2) if "_ip" in name)


@pytest.mark.parametrize("point", [pe.Vec2(1, 2), (1, 2), [1.0, 2.0]], ids=repr)
def test_any_point_can_be_assigned(point):
    transform, body = pe.Transform(), pe.Body()
    transform.position = body.velocity = point
    assert (transform.x, transform.y, body.vx, body.vy) == (1, 2, 1, 2)


@pytest.mark.parametrize("value", [5, (1, 2, 3), (1, "a"), None], ids=repr)
def test_what_is_no_point_changes_nothing(value):
    transform = pe.Transform(3, 4)
    with pytest.raises(TypeError, match="expected a Vec2 or a pair"):
        transform.position = value
    assert transform.position == (3, 4)


def test_results_and_copies_are_ordinary_vectors():
    transform = pe.Transform(3, 4)
    read = transform.position
    assert repr(read) == "Vec2(3.0, 4.0)"
    for other in (
        *(read.copy(), +read, read + read, read * 1, read.rotate(0), pe.Vec2(read), read.elementwise() * 1),
        *(copy.copy(read), copy.deepcopy(read), pickle.loads(pickle.dumps(read))),
    ):
        other.x = 99
        assert type(other) is pe.Vec2 and transform.x == 3


def test_a_change_that_would_undo_another_raises():
    body = pe.Body(1, 2)
    velocity = body.velocity
    body.vy = -300
    velocity.x = 5
    with pytest.raises(RuntimeError, match=r"Body\.vy has changed from 2\.0 to -300\.0.*copy\(\)"):
        velocity.y += 1
    assert (body.vx, body.vy, *velocity) == (5, -300, 5, 2)


def test_nan_is_no_conflict():
    body = pe.Body(math.nan)
    body.velocity.x = 1
    assert body.vx == 1


class Homing(pe.Component):
    def start(self):
        self.home = self.transform.position
        self.last = self.transform.position

    def update(self, dt):
        self.home.x += 1
        self.last.y += 1
        self.transform.position += (0, 10)
        self.last = self.transform.position


def test_in_a_later_tick_it_is_an_ordinary_vector(world):
    homing = world.spawn(pe.Transform(5, 0), Homing())[Homing]
    world.step(3)
    homing.last.x = 99
    assert (homing.home, homing.last, homing.transform.position) == ((8, 0), (99, 30), (5, 30))


def test_a_kept_one_has_the_same_future_after_a_restore_or_a_load(world, tmp_path):
    world.spawn(pe.Transform(5, 0), Homing())
    snapshot, digest = world.snapshot(), world.digest()
    world.save(tmp_path / "a.sav")
    world.step(3)
    future = world.digest()
    world.restore(snapshot)
    for twin in (world, pe.World.load(tmp_path / "a.sav")):
        assert twin.digest() == digest
        twin.step(3)
        assert twin.digest() == future


def test_restoring_one_leaves_its_component_alone():
    world = pe.World()
    homing = world.spawn(pe.Transform(5, 0), Homing())[Homing]
    homing.transform.y = 7
    snapshot = world.snapshot()
    homing.home.x = 6
    world.restore(snapshot)
    assert (homing.home, homing.transform.position) == ((5, 0), (5, 7))


def test_a_kept_one_does_not_keep_its_world_for_good():
    world = pe.World()
    world.spawn(Homing())
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None


def test_updates_that_use_them_agree_with_plain_fields(world):
    gravity = pe.Vec2(0, 1)

    class Falling(pe.Component):
        body: pe.Body = pe.sibling()

        def update(self, dt):
            self.body.velocity.y += gravity.y
            self.transform.position.x += 2

    entities = world.spawn_many(300, pe.Body(), Falling())
    world.step(20)
    gravity.y = 3
    world.step(20)
    assert {(entity.transform.x, entity[pe.Body].vy) for entity in entities} == {(80, 80)}


@pytest.mark.parametrize("axis", "xy")
def test_the_compilers_model_of_a_write_agrees(axis):
    def modelled(vector, name, value):
        MODELS[type(vector), f"before {name}"][0].function(vector, float(value))
        vars(pe.Vec2)[name].__set__(vector, value)

    def outcome(write, random):
        body = pe.Body(any_number(random), any_number(random))
        vector = body.velocity
        setattr(body, random.choice(("vx", "vy", "gravity")), any_number(random))
        try:
            write(vector, axis, any_number(random))
        except RuntimeError as error:
            return str(error), exactly([*vector, body.vx, body.vy])
        return exactly([*vector, body.vx, body.vy])

    for seed in range(2000):
        assert outcome(modelled, Random(seed)) == outcome(setattr, Random(seed))
