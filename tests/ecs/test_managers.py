"""Managers: one object in each world with the logic for a data-only component."""

from typing import TypeVar

import pytest

import pyengine as pe


@pytest.fixture
def log():
    return []


@pytest.fixture
def Tank(log):
    """A new class for each test, since a manager stays registered with its component class."""

    class Tank(pe.Component):
        fuel: int = 10

        def start(self):
            log.append(f"start {self.fuel}")

        def stop(self):
            log.append(f"stop {self.fuel}")

    return Tank


@pytest.fixture
def Fuel(Tank, log):
    class Fuel(pe.Manager[Tank]):
        def added(self, tank):
            log.append(f"added {tank.fuel}")

        def removed(self, tank):
            log.append(f"removed {tank.fuel}")

        def update(self, dt):
            log.append("update")

        def each(self, tank, dt):
            log.append(f"each {tank.fuel}")

    return Fuel


@pytest.mark.usefixtures("Fuel")
def test_hooks_run_around_the_components_own(world, Tank, log):
    first, second = world.spawn(Tank(1)), world.spawn(Tank(2))
    world.step()
    first.destroy()
    second.remove(Tank)
    world.step()
    assert ", ".join(log) == (
        "added 1, start 1, added 2, start 2, update, each 1, each 2, "
        "stop 1, removed 1, stop 2, removed 2, update"
    )


def test_each_world_makes_its_own_when_the_first_component_is_attached(Tank):
    made = []

    class Fuel(pe.Manager[Tank]):
        def __init__(self):
            made.append((self, self.world))

    first, second = pe.World(), pe.World()
    first.step()
    assert made == []
    for world in (first, first, second):
        world.spawn(Tank())
    assert made == [(first.manager(Fuel), first), (second.manager(Fuel), second)]


def test_asking_for_a_manager_early_gives_the_one_that_will_serve(world, Tank):
    class Fuel(pe.Manager[Tank]):
        rate = 1

        def each(self, tank, dt):
            tank.fuel -= self.rate

    world.manager(Fuel).rate = 3
    tank = world.spawn(Tank())[Tank]
    world.step()
    world.manager(Fuel).rate = 2
    world.step()
    assert tank.fuel == 5


def test_a_manager_serves_subclasses_and_updates_once(world, Tank, Fuel, log):
    class Drum(Tank):
        pass

    tanks = [world.spawn(Drum(1))[Tank], world.spawn(Tank(2))[Tank]]
    log.clear()
    world.step()
    assert (log, list(world.manager(Fuel).components)) == (["update", "each 1", "each 2"], tanks)


def test_spawn_many_tells_the_manager_of_each_copy(world):
    class Dot(pe.Component):
        pass

    class Census(pe.Manager[Dot]):
        count = 0

        def added(self, dot):
            self.count += 1

    world.spawn_many(3, Dot())
    assert (world.manager(Census).count, len(world.manager(Census).components)) == (3, 3)


def test_components_holds_the_started_ones(world, Tank):
    sizes = []

    class Fuel(pe.Manager[Tank]):
        def added(self, tank):
            sizes.append(len(self.components))

        removed = added

    components = world.manager(Fuel).components
    first, second = world.spawn(Tank()), world.spawn(Tank())
    first.destroy()
    assert (sizes, list(components), components[0]) == ([0, 1, 1], [second[Tank]], second[Tank])


def test_a_loop_over_components_may_change_them(world, Tank, Fuel):
    entities, seen = [world.spawn(Tank(n)) for n in range(4)], []
    for tank in world.manager(Fuel).components:
        seen.append(tank.fuel)
        tank.entity.destroy()
        entities[2].destroy()
        world.spawn(Tank(9))
    assert seen == [0, 1, 3]


def test_disabling_skips_only_each(world, Tank, Fuel, log):
    tank = Tank(1)
    tank.enabled = False
    world.spawn(tank)
    world.step()
    assert (log, list(world.manager(Fuel).components)) == (["added 1", "start 1", "update"], [tank])


def test_a_component_added_by_update_gets_each_from_the_next_tick(world, Tank):
    class Fuel(pe.Manager[Tank]):
        def update(self, dt):
            self.world.spawn(Tank())

        def each(self, tank, dt):
            tank.fuel -= 1

    world.spawn(Tank())
    world.step(2)
    assert [tank.fuel for tank in world.query(Tank)] == [8, 9, 10]


def test_managers_take_phases_and_constraints(world, Tank, log):
    class Engine(pe.Component):
        def update(self, dt):
            log.append("engine")

    class Gauge(pe.Manager[Tank], phase=pe.Phase.LATE):
        def update(self, dt):
            log.append("gauge")

    class Pump(pe.Manager[Tank], before=Engine):
        def each(self, tank, dt):
            log.append("pump")

    class Valve(pe.Manager[Tank], after=Pump, before=Engine):
        def update(self, dt):
            log.append("valve")

    world.spawn(Engine(), Tank())
    world.step()
    assert log[1:] == ["pump", "valve", "engine", "gauge"]


def test_redefining_a_manager_replaces_it_in_old_worlds_and_new(world, Tank):
    def define(rate):
        class Fuel(pe.Manager[Tank]):
            def each(self, tank, dt):
                tank.fuel -= rate

    define(1)
    world.spawn(Tank())
    world.step()
    define(3)
    fresh = pe.World()
    fresh.spawn(Tank())
    world.step()
    fresh.step()
    assert (world.one(Tank).fuel, fresh.one(Tank).fuel) == (6, 7)


def test_a_manager_defined_late_is_told_of_the_components_already_there(world, Tank, log, request):
    entity = world.spawn(Tank(1))
    request.getfixturevalue("Fuel")
    world.step()
    entity.destroy()
    assert log == ["start 1", "added 1", "update", "each 1", "stop 1", "removed 1"]


def test_a_generic_base_shares_logic_and_manages_nothing_itself(world, Tank):
    C = TypeVar("C", bound=pe.Component)

    class Leaky(pe.Manager[C]):
        def each(self, tank, dt):
            tank.fuel -= 1

    class Fuel(Leaky[Tank]):
        pass

    world.spawn(Tank())
    world.step()
    assert world.one(Tank).fuel == 9


@pytest.mark.parametrize("hook", ["__init__", "added"])
def test_a_manager_that_raises_undoes_the_spawn_and_may_be_tried_again(world, Tank, log, hook):
    failures = [KeyError()]

    def fail_once(self, *args):
        if failures:
            raise failures.pop()

    class Fuel(pe.Manager[Tank]):
        locals()[hook] = fail_once

    with pytest.raises(KeyError):
        world.spawn(Tank())
    world.step()
    assert (len(world), log) == (0, [])
    world.spawn(Tank())
    assert len(world.manager(Fuel).components) == 1


@pytest.mark.usefixtures("Fuel")
def test_a_start_that_raises_still_gets_its_removed(world, Tank, log):
    class Cracked(Tank):
        def start(self):
            raise KeyError

    with pytest.raises(KeyError):
        world.spawn(Cracked(1))
    assert log == ["added 1", "removed 1"]


def test_a_manager_must_say_what_it_manages():
    with pytest.raises(pe.EngineError, match="Vague manages nothing"):

        class Vague(pe.Manager):
            pass

    with pytest.raises(pe.EngineError, match="component class"):

        class Wrong(pe.Manager[int]):
            pass


def test_a_handler_on_a_manager_is_refused_since_it_would_never_run(Tank):
    with pytest.raises(pe.EngineError, match=r"Fuel\.refill.*subscribe"):

        class Fuel(pe.Manager[Tank]):
            @pe.on(str)
            def refill(self, message):
                pass


def test_only_a_world_makes_a_working_manager(world, Tank, Fuel):
    with pytest.raises(AttributeError, match=r"world\.manager\(Fuel\)"):
        _ = Fuel().world
    with pytest.raises(pe.EngineError, match="Manager"):
        world.manager(Tank)
