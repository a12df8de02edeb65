"""What `explain` says when the engine chooses the tier. tests/compiler/blocks has what it says of blocks."""

import re
import sys
import time
from dataclasses import dataclass

import pytest

import pyengine as pe
from pyengine._core.vm import budget
from pyengine._core.vm.ir.method import heed_reviews

pytestmark = pytest.mark.usefixtures("no_hurry", "interpreter")


def walker():
    """A new class each time, since worlds share what is compiled for one."""

    class Walker(pe.Component):
        def __init__(self):
            self.pace = 2.0

        def update(self, dt):
            self.transform.x += self.pace * dt

    return Walker


def played(*classes, count=10, ticks=5, **options):
    world = pe.World(**options)
    for entity in world.spawn_many(count, *(cls() for cls in classes)):
        assert entity.transform  # made now, since its first use in a method would be a generic operation
    world.step(ticks)
    return world


def lines(world, cls=None):
    return str(world.explain(cls)).splitlines()


def nap():
    time.sleep(0.002)


class Sleeper(pe.Component):
    def update(self, dt):
        self.transform.x += dt
        nap()


def test_ordinary_code_is_specialised_and_has_nothing_generic():
    cls = walker()
    world = played(cls)
    report = world.explain(cls)
    assert (report.compiled, report.tier, report.generic_share) == (True, "specialised", 0)
    assert lines(world, cls) == [
        "Walker.update: native",
        "  50 updates ran natively, and 0 in Python",
        "  tier: specialised code",
        "  0% of its time in specialised code is in generic operations; these lines cost most:",
        f"    100%: test_explain.py, line {cls.update.__code__.co_firstlineno + 1}: "
        "self.transform.x += self.pace * dt",
        "  back end: the interpreter, because PYENGINE_JIT=0 has turned it off",
    ]


@pytest.mark.skipif(sys.platform == "emscripten", reason="sleep is written in Python there")
def test_it_names_the_costly_line_inside_a_function_that_the_method_calls():
    world = played(Sleeper, count=1)
    assert world.explain(Sleeper).generic_share > 0.9
    line = nap.__code__.co_firstlineno + 1
    assert re.fullmatch(
        rf"    \d+%, generic: test_explain.py, line {line}: time.sleep\(0.002\)", lines(world, Sleeper)[4]
    )


def test_the_first_calls_weigh_no_more_than_later_ones():
    work = list(range(4000))

    class Starter(pe.Component):
        def __init__(self):
            self.calls = 0

        def update(self, dt):
            self.calls += 1
            if self.calls < 30:
                time.sleep(0.001)
            work.count(0)

    # 30 ms of sleep, against 30,000 counts of 20 microseconds or more.
    heeded = heed_reviews(False)
    try:
        world = played(Starter, count=1, ticks=30_000)
    finally:
        heed_reviews(heeded)
    assert lines(world, Starter)[4].endswith("work.count(0)")


def test_the_share_of_several_methods_weighs_each_by_its_time():
    assert played(Sleeper, walker(), count=1).explain().generic_share > 0.9


def test_blocks_are_named_and_have_no_generic_time():
    class Drift(pe.Component):
        def update(self, dt):
            self.transform.x += dt

    world = played(Drift, count=100)
    assert (world.explain(Drift).tier, world.explain(Drift).generic_share) == ("blocks", 0)
    assert lines(world, Drift)[1:3] == ["  500 updates ran natively, and 0 in Python", "  tier: blocks"]


@pytest.mark.parametrize("count", [0, 10])
def test_before_any_update_it_is_compiled_but_not_called_native(count):
    cls = walker()
    played(cls)  # what another world has run does not count
    world = played(cls, count=count, ticks=0)
    assert (world.explain(cls).compiled, world.explain(cls).tier) == (True, None)
    assert lines(world, cls)[0] == "Walker.update: compiled, and yet to run"


def assert_python(world, cls, reason):
    report = world.explain(cls)
    assert (report.compiled, report.tier, report.native_updates) == (False, "python", 0)
    assert re.fullmatch(rf"[\w. ]+: Python, because .*{re.escape(reason)}.*", lines(world, cls)[0])


def test_it_is_not_native_with_the_compiler_off():
    cls = walker()
    assert_python(played(cls, compile=False), cls, "compile=False")


def test_it_is_not_native_under_a_tracer():
    cls, before = walker(), sys.gettrace()
    sys.settrace(lambda *_: None)
    try:
        world = played(cls)
    finally:
        sys.settrace(before)
    assert_python(world, cls, "a debugger")


def test_it_is_not_native_while_the_compiler_has_no_time():
    budget.set_allowance(0)
    cls, world = walker(), pe.World()
    world.step()
    world.spawn_many(10, cls())
    world.step()
    assert_python(world, cls, "no time")


def test_it_says_why_a_method_is_left_to_python_before_and_after_it_runs():
    class Nosy(pe.Component):
        def update(self, dt):
            self.seen = len(locals())

    assert not pe.World().explain(Nosy).compiled
    assert lines(pe.World(), Nosy)[0] == "Nosy.update: Python, because it uses locals()"
    assert_python(played(Nosy), Nosy, "it uses locals()")


def test_a_method_that_is_refused_in_play_is_no_longer_called_native():
    class Fussy(pe.Component):
        def __init__(self):
            self.low, self.high = 1000.5, 2000.5

        def update(self, dt):
            if self.low < 2000 and self.world.tick > 2:
                self.same = self.low + dt is self.high + dt

    world = played(Fussy)
    assert world.explain(Fussy).native_updates >= 30 and not world.explain(Fussy).compiled
    assert lines(world, Fussy)[0] == "Fussy.update: Python, because it compares two numbers with `is`"


def test_it_says_when_python_is_quicker():
    class Clerk(pe.Component):
        def update(self, dt):
            return repr(ascii(repr(ascii(repr(ascii(repr(ascii(self.__class__.__name__))))))))

    world = played(Clerk, count=20, ticks=50)
    report = world.explain(Clerk)
    assert (report.compiled, report.tier) == (False, "python") and report.native_updates > 0
    assert re.fullmatch("Clerk.update: Python, because .*more quickly", lines(world, Clerk)[0])
    assert report.generic_share > 0.5 and "return repr(" in lines(world, Clerk)[3]


def test_an_each_that_the_manager_has_replaced_is_not_native():
    class Tank(pe.Component):
        pass

    class Burn(pe.Manager[Tank]):
        def each(self, tank, dt):
            pass

    world = played(Tank, ticks=0)
    world.manager(Burn).each = lambda tank, dt: None
    world.step()
    assert_python(world, Burn, "not a plain method")


def test_a_method_with_no_source_is_specialised():
    names = {}
    exec("def update(self, dt): self.transform.x += 1", names)
    cls = type("Typed", (pe.Component,), {"update": names["update"]})
    assert lines(played(cls), cls)[2::2] == ["  tier: specialised code", "    100%: <string>, line 1"]


@dataclass
class Hit:
    damage: int


def target():
    class Target(pe.Component):
        def __init__(self):
            self.health = 10

        @pe.on(Hit)
        def hurt(self, hit):
            self.health -= hit.damage

        @pe.on(str)
        def listen(self, word):
            self.heard = eval(word)

    return Target


def test_handlers_are_listed_and_are_native_only_once_they_have_run():
    cls, world = target(), pe.World()
    entity = world.spawn(cls())
    assert lines(world, cls)[1:] == [
        "Target.hurt, a handler: compiled, and yet to run",
        "Target.listen, a handler: Python, because it uses eval()",
    ]
    world.step()
    for _ in range(3):
        entity.send(Hit(1))
    found = lines(world, cls)
    assert found[1] == "Target.hurt, a handler: native"
    assert found[3].endswith("self.health -= hit.damage")
    assert lines(world)[1:] == ["HANDLERS", *(f"  {line}" for line in found[1:])]
    world.compile = False
    assert lines(world, cls)[1] == "Target.hurt, a handler: Python, because compile=False"


def test_a_class_stands_for_the_handlers_of_its_subclasses_too():
    base = target()
    world = played(type("Boss", (base,), {}))
    assert lines(world, base)[1].startswith("Boss.hurt, a handler")
