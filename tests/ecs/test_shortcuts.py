"""The core's caches and reused objects never show."""

import abc
import gc
import weakref

import pytest

import pyengine as pe


class Velocity(pe.Component):
    dx: float = 0.0
    steps: int = 0


def test_floats_that_were_read_keep_their_values():
    velocity, kept = Velocity(), []
    for number in range(100):
        velocity.dx = number + 0.5
        kept.append(velocity.dx)
        assert velocity.dx + velocity.dx == 2 * number + 1
    assert kept == [number + 0.5 for number in range(100)]


@pytest.mark.parametrize("number", [-1, 2**31, 2**53 + 1, 2**63 - 1, -(2**63), 2**64 + 2**11 + 1])
def test_an_int_given_to_a_float_field_is_rounded_as_python_does(number):
    assert Velocity(number).dx == float(number)


def test_a_field_is_found_by_a_name_that_was_built():
    velocity, name = Velocity(3), "".join("dx")
    setattr(velocity, name, getattr(velocity, name) + 1)
    assert velocity.dx == 4


def test_rows_that_a_loop_keeps_do_not_change():
    world = pe.World()
    world.spawn_many(9, Velocity())
    kept = []
    for index, row in enumerate(world.query(pe.Transform, Velocity)):
        if index % 3 == 0:
            kept.append(row)
    assert [(a.entity.id, b.entity.id) for a, b in kept] == [(1, 1), (4, 4), (7, 7)]


def test_rows_that_a_loop_drops_hash_as_new_tuples():
    world = pe.World()
    entities = world.spawn_many(9, Velocity())
    hashes = list(map(hash, world.query(pe.Transform, Velocity)))
    assert hashes == [hash((entity.transform, entity[Velocity])) for entity in entities]


def test_a_constructor_given_to_a_class_later_is_used():
    class Late(pe.Component):
        size: int = 1
        parts: list[int] = []

    assert Late(2).size == Late(2).size == 2
    Late.__init__ = lambda self, size, *, times: setattr(self, "size", size * times)
    assert (Late(2, times=5).size, Late(2, times=5).parts) == (10, [])
    Late.__new__ = lambda cls, *arguments, **keywords: "something else"
    assert Late() == "something else"


def test_a_metaclass_that_gains_a_call_is_obeyed():
    class Meta(type):
        pass

    class Made(pe.Component, metaclass=Meta):
        pass

    assert type(Made()) is type(Made()) is Made
    Meta.__call__ = lambda cls: "called"
    assert Made() == "called"


def test_a_class_that_becomes_abstract_cannot_be_made():
    class Shape(pe.Component, abc.ABC):
        pass

    assert type(Shape()) is type(Shape()) is Shape
    Shape.area = abc.abstractmethod(lambda self: 0)
    abc.update_abstractmethods(Shape)
    with pytest.raises(TypeError, match="abstract"):
        Shape()


def test_a_constructor_that_calls_itself_without_end_raises():
    class Endless(pe.Component):
        pass

    Endless()
    Endless.__post_init__ = staticmethod(Endless)
    with pytest.raises(RecursionError):
        Endless()


def test_the_finalizer_of_a_component_that_was_refused_finds_no_fields():
    seen = []

    class Careless(Velocity):
        def __init_subclass__(cls):
            pass

        def __del__(self):
            seen.append(getattr(self, "dx", "nothing"))

    class Refused(Careless):
        pass

    with pytest.raises(pe.EngineError, match="not set up"):
        Refused()
    gc.collect()
    assert seen == ["nothing"]


def test_a_handler_that_is_replaced_or_hidden_is_noticed():
    heard = []

    class Ear(pe.Component):
        @pe.on(str)
        def hear(self, message):
            heard.append("first")

    world = pe.World()
    one, other = world.spawn(Ear()), world.spawn(Ear())
    one.send("")
    Ear.hear = lambda self, message: heard.append("second")
    one.send("")
    one[Ear].hear = lambda message: heard.append("own")
    one.send("")
    other.send("")
    assert heard == ["first", "second", "own", "second"]


def test_an_entity_of_many_wide_components_is_freed_and_its_values_are_kept():
    fields = {"__annotations__": {f"f{number}": float for number in range(9)}}
    classes = [type(f"Wide{number}", (pe.Component,), fields) for number in range(40)]
    world = pe.World()
    entity = world.spawn(*[cls(*range(9)) for cls in classes])
    kept, dropped = entity[classes[-1]], weakref.ref(entity[classes[0]])
    kept.f8 += 1
    entity.destroy()
    world.step()
    assert (kept.f0, kept.f8, dropped()) == (0, 9, None)


def test_a_bulk_spawn_fills_freed_slots_and_new_ones():
    world = pe.World()
    first = list(world.spawn_many(3000, Velocity(1)))
    for entity in first[::2]:
        entity.destroy()
    world.step()
    made = world.spawn_many(4000, pe.Transform(y=5), Velocity(2))
    assert len(world.spawn_many(0, Velocity())) == 0
    found = [(v.entity.id, t.y, t.scale_x, v.dx) for t, v in world.query(pe.Transform, Velocity)]
    assert found == [(e.id, 0, 1, 1) for e in first[1::2]] + [(n, 5, 1, 2) for n in range(3001, 7001)]
    assert [entity.id for entity in made] == list(range(3001, 7001))
