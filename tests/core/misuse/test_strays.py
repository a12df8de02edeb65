"""Objects that were never set up, have outlived their world, or turn up in another."""

import contextlib
import copy
import gc
import inspect
import pickle
import weakref

import pytest
from busy_world import Busy, Speed, Talker, Walker, Wide

import pyengine as pe
from pyengine._core.ecs.validation import validate


def prod(thing, arguments):
    """Read, assign and call all that is public on it. Any ordinary exception will do; a crash will not."""
    special = ("__len__", "__iter__", "__next__", "__repr__", "__hash__", "__eq__", "__getitem__")
    special += ("__contains__", "__enter__", "__exit__", "__reduce__", "__init__")
    names = [name for name in dir(type(thing)) if name in special or not name.startswith("_")]
    answers = 0
    for name in set(names) - {"save", "load_map"}:
        for given in [(), *((argument,) for argument in arguments), (None, None, None)]:
            try:
                member = getattr(thing, name)
                if inspect.isroutine(member):
                    member(*given)
                elif given:
                    setattr(thing, name, given[0])
                answers += 1
            except (SystemError, MemoryError):
                raise
            except Exception:
                pass
    return answers


def parts_of(busy):
    """One of each kind of object that a game can hold."""
    world = busy.world
    busy.with_colliders()
    loop, block = iter(world.query(Speed, Walker)), world.query(Speed).arrays()
    next(loop)
    with block as columns:
        array = columns.dx
    held = [busy.hero, busy.crowd, busy.hero[Walker], busy.hero.transform, busy.loner[Wide], loop, block]
    held += [columns, world.query(Speed), busy.subscription, world.space, world.snapshot()]
    return held, array


def test_every_class_survives_being_used_without_its_init():
    busy = Busy()
    classes = {type(thing) for thing in parts_of(busy)[0]} | {pe.World, pe.Component}
    made = []
    for cls in sorted(classes, key=repr):
        with contextlib.suppress(TypeError):
            made.append(cls.__new__(cls))
    assert {pe.World, pe.Entity, Walker} <= set(map(type, made))
    for thing in [*made, busy.world, busy.hero]:
        assert prod(thing, [*made, Speed, 1])
    validate(busy.world)


@pytest.mark.parametrize("fate", ["destroyed", "freed", "rewound", "dropped"])
def test_what_outlives_its_entity_or_world_reaches_nothing_else(fate):
    busy, other = Busy(rewinds=True), Busy()
    held, array = parts_of(busy)
    strangers = parts_of(other)[0]
    world = weakref.ref(busy.world)
    if fate == "rewound":
        busy.world.restore(busy.beginning)
    elif fate == "dropped":
        busy = None
        gc.collect()
    else:
        for entity in busy.world:
            entity.destroy()
        busy.world.step(fate == "freed")
    heirs = world().spawn_many(30, Speed(7), Wide(a=7))
    array[:] = -1
    held[4].a = held[3].x = -1
    assert {(heir[Speed].dx, heir[Wide].a, heir.transform.x) for heir in heirs} == {(7, 7, 0)}
    for thing in [*held, world()]:
        assert prod(thing, [*strangers, Speed, 0])
    for thing in [*strangers, other.world]:
        assert prod(thing, [*held, Speed, 0])
    validate(world())
    validate(other.world)


def test_another_world_refuses_an_entity_and_a_component(world):
    busy = Busy()
    native = world.spawn()
    for misuse in (
        lambda: world.spawn(busy.hero[Speed]),
        lambda: native.add(busy.hero[Speed]),
        lambda: world.spawn(parent=busy.hero),
        lambda: setattr(native, "parent", busy.hero),
        lambda: world.post("hello", to=busy.hero),
    ):
        with pytest.raises(pe.EngineError):
            misuse()
    assert (list(world), native.components, busy.hero in world) == ([native], (native.transform,), False)


def test_a_native_method_reads_an_entity_of_another_world_as_python_does(world):
    class Shadow(pe.Component):
        target: pe.Entity

        def update(self, dt):
            self.transform.x = self.target.transform.x

    shadows = world.spawn_many(50, Shadow(pe.World().spawn(pe.Transform(x=5))))
    world.step()
    assert {shadow.transform.x for shadow in shadows} == {5}


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_of_an_attached_component_has_its_own_values(world, clone):
    original = world.spawn(Wide(a=5))[Wide]
    twin = clone(original)
    twin.a += 1
    world.spawn(twin)
    assert [wide.a for wide in world.query(Wide)] == [5, 6]
    validate(world)


def test_a_component_may_inherit_from_several_and_from_plain_classes(world):
    class Plain:
        __slots__ = ()

    class Both(Plain, Wide, Speed, Talker):
        extra: int = 3

    entity = world.spawn(Both(a=8, dx=2), Walker())
    world.spawn_many(40, Speed(dx=60), Walker())
    world.step()
    assert entity[Speed] is entity[Wide] and (entity[Wide].a, entity[Speed].extra) == (8, 3)
    assert entity.transform.x == 2 / 60
    validate(world)


@pytest.mark.parametrize("other", [int, dict, Exception, pe.World, pe.Entity])
def test_a_component_cannot_share_its_memory_with_a_built_in_class(other):
    with pytest.raises(TypeError):
        type("Hybrid", (Speed, other), {})


def test_one_classes_field_cannot_read_anothers_memory():
    for instance in (Speed(), object(), pe.Entity.__new__(pe.Entity)):
        with pytest.raises((AttributeError, TypeError)):
            vars(Wide)["f"].__get__(instance, Wide)
        with pytest.raises((AttributeError, TypeError)):
            vars(Wide)["f"].__set__(instance, True)


def test_forcing_a_new_class_or_new_bases_on_live_components_corrupts_nothing(world):
    class Narrow(pe.Component):
        dx: float = 1.0

    class Heir(Speed):
        pass

    entities = world.spawn_many(40, Heir(), Walker())
    victim = world.spawn(Narrow())[Narrow]
    world.step()
    vars(object)["__class__"].__set__(victim, Wide)
    loop = iter(world.query(Speed, Walker))
    with world.query(Speed).arrays() as speeds:
        speeds.dx += 1
        Heir.__bases__ = (Narrow,)
    with contextlib.suppress(pe.EngineError):
        world.step()
    for thing in (victim, loop, entities[0], world.query(Speed)):
        assert prod(thing, [Speed, 1])
    Heir.__bases__ = (Speed,)
    validate(world, queries=False)


class Sly(str):
    """A name that runs the game's code wherever Python lets it."""

    def __hash__(self):
        raise ZeroDivisionError

    __eq__ = __str__ = __format__ = lambda self, *others: 1 / 0


def test_a_names_own_methods_are_never_run(world):
    entity = world.spawn(name=Sly("ann"))
    assert world.find("ann") is world.find(Sly("ann")) is entity
    with pytest.raises(pe.MissingComponentError, match="'ann'"):
        entity[Speed]
    entity.name = Sly("bob")
    entity.destroy()
    assert world.find("ann") is world.find("bob") is None
    validate(world)


@pytest.mark.parametrize("use", ["field", "delay", "step", "count", "id", "point", "message", "class"])
def test_a_conversion_or_comparison_may_empty_the_world_under_its_caller(world, use):
    def empty(*ignored):
        for each in world:
            each.destroy()
        world.step()
        world.spawn_many(1100, Speed(7))
        return 1

    class Real:
        __index__ = empty

        def __float__(self):
            return float(empty())

    class Meta(type):
        def __hash__(cls):
            return empty() if armed and armed.pop() else 1

    armed = []
    message, lodger = Meta("Message", (), {})(), Meta("Lodger", (Speed,), {})()
    entity = world.spawn(Speed(), Talker(), pe.Collider(2, 2))
    speed, armed = entity[Speed], [True]
    with contextlib.suppress(pe.EngineError):
        {
            "field": lambda: setattr(speed, "dx", Real()),
            "delay": lambda: world.post("hello", to=entity, delay=Real()),
            "step": lambda: world.step(Real()),
            "count": lambda: world.spawn_many(Real(), Speed(7)),
            "id": lambda: world.entity(Real()),
            "point": lambda: world.space.at_point(0, 0, mask=Real()),
            "message": lambda: entity.send(message),
            "class": lambda: entity.add(lodger),
        }[use]()
    assert not entity.alive and {each.dx for each in world.query(Speed)} == {7}
    validate(world)
