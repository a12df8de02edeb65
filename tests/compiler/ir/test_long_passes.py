"""A settled routine goes from entity to entity by itself, and a review may replace it. Neither shows."""

import functools
import math
import operator
import weakref

import pytest

import pyengine as pe
from pyengine._core.vm.budget import set_allowance

COUNT = 700


@pytest.fixture(autouse=True)
def ample_time():
    allowance = set_allowance(math.inf)
    yield
    set_allowance(allowance)


def populated(cls, *, compile=True):
    world = pe.World(seed=1, compile=compile)
    parts = [cls(number) for number in range(COUNT)]
    for number, part in enumerate(parts):
        world.spawn(pe.Transform(number, 0), part)
    return world, parts


def walker_class():
    class Walker(pe.Component):
        def __init__(self, number):
            self.number, self.steps, self.act = number, 0, None

        def update(self, dt):
            self.steps += 1
            self.transform.y += self.number
            if self.act is not None:
                self.act(self)

    return Walker


def hop(self, dt):
    self.steps += 100


def fail(walker):
    raise ValueError("stumbled")


EVENTS = {
    "the class gets another update": lambda parts: setattr(type(parts[0]), "update", hop),
    "a later one gets its own update": lambda parts: setattr(parts[400], "update", lambda dt: None),
    "a later one has its vars() taken": lambda parts: vars(parts[400]).update(steps=-5),
    "a later one is disabled": lambda parts: setattr(parts[400], "enabled", False),
    "a later one is destroyed": lambda parts: parts[400].entity.destroy(),
    "it removes itself": lambda parts: parts[300].entity.remove(type(parts[0])),
    "the pool grows": lambda parts: [parts[0].world.spawn(type(parts[0])(1)) for _ in range(2000)],
}


@pytest.mark.parametrize("event", EVENTS)
def test_a_change_in_mid_pass_reaches_the_entities_that_follow(event):
    def play(compile):
        world, parts = populated(walker_class(), compile=compile)
        transforms = [part.transform for part in parts]
        world.step(3)
        parts[300].act = lambda walker: (setattr(walker, "act", None), EVENTS[event](parts))
        world.step(2)
        assert bool(world.explain(type(parts[0])).native_updates) == compile
        return [part.steps for part in parts], [transform.y for transform in transforms]

    assert play(True) == play(False)


def test_every_update_is_counted_once():
    world, parts = populated(walker_class())
    parts[5].enabled = False
    world.step(4)
    report = world.explain(type(parts[0]))
    assert (report.native_updates, report.python_updates) == (4 * (COUNT - 1), 0)


def test_an_error_in_mid_pass_blames_the_entity_that_raised_it():
    def play(compile):
        world, parts = populated(walker_class(), compile=compile)
        world.step(3)
        parts[333].act = fail
        with pytest.raises(ValueError, match="stumbled") as raised:
            world.step()
        return raised.value.__notes__, [part.steps for part in parts]

    assert play(True) == play(False)


def test_a_pass_keeps_no_component_alive():
    world, parts = populated(walker_class())
    world.step(4)
    references = [weakref.ref(part) for part in parts]
    while parts:
        part = parts.pop()
        part.entity.remove(type(part))
    del part
    world.step()
    assert not any(reference() for reference in references)


def test_a_manager_goes_through_its_components_likewise():
    class Counted(pe.Component):
        def __init__(self, number):
            self.number = number

    class Adder(pe.Manager[Counted]):
        total = 0

        def each(self, part, dt):
            self.total += part.number
            part.transform.y += 1

    world, parts = populated(Counted)
    world.step(4)
    assert world.manager(Adder).total == 4 * sum(range(COUNT))
    assert {part.transform.y for part in parts} == {4}
    assert world.explain(Adder).python_updates == 0


def test_code_is_laid_out_again_for_the_types_that_last():
    class Drifter(pe.Component):
        def __init__(self, number):
            self.a = self.b = self.c = 0

        def update(self, dt):
            self.a += dt
            self.b += dt
            self.c += dt

    world, parts = populated(Drifter)
    world.step(10)
    operations = [row[0] for row in Drifter.__layout__.methods["update"].routine.listing()]
    assert "ATTRIBUTE_FLOAT" in operations and "ATTRIBUTE_INT" not in operations
    assert {part.c for part in parts} == {functools.reduce(operator.add, [1 / 60] * 10)}


def test_the_earlier_code_runs_until_there_is_time_to_lay_it_out_again():
    class Drifter(pe.Component):
        def __init__(self, number):
            self.a = self.b = 0

        def update(self, dt):
            self.a += dt
            self.b += dt

    world, parts = populated(Drifter)
    world.step(3)
    set_allowance(0)
    world.step(10)
    assert Drifter.__layout__.methods["update"].routine is None
    assert world.explain(Drifter).python_updates == 0 and len({part.b for part in parts}) == 1


def test_a_method_is_left_to_python_only_while_that_is_quicker():
    class Sorter(pe.Component):
        busy = True

        def __init__(self, number):
            self.items, self.turns = [3, 1, 2], 0

        def update(self, dt):
            self.turns += 1
            if self.busy:
                self.items.sort()
                self.items.clear()

    world, parts = populated(Sorter)
    world.step(2)
    assert "Python, because it mostly calls code that cannot be specialised" in str(world.explain(Sorter))
    Sorter.busy = False
    world.step(30)
    before = world.explain(Sorter).python_updates
    world.step()
    assert world.explain(Sorter).python_updates == before
    assert {part.turns for part in parts} == {33}
