"""Timers, and what all tasks share."""

import gc
import weakref

import pytest

import pyengine as pe


def ticks_of(world, start, steps):
    """The number of each step, counted from 1, in which the timer that `start(action)` makes fires."""
    fired = []
    start(lambda: fired.append(world.tick + 1))
    world.step(steps)
    return fired


@pytest.mark.parametrize(("seconds", "step"), [(0, 1), (0.001, 1), (0.1, 6), (0.5, 30), (0.509, 31)])
def test_a_timer_fires_once_in_the_same_tick_as_a_delayed_post(world, seconds, step):
    heard = []
    world.subscribe(str, lambda _: heard.append(world.tick + 1))
    world.post("now", delay=seconds)
    assert ticks_of(world, lambda action: world.after(seconds, action), 90) == heard == [step]


@pytest.mark.parametrize("phase", list(pe.Phase))
def test_a_timer_started_in_any_phase_counts_from_the_end_of_that_tick(world, phase):
    fired = []

    class Starter(pe.Component, phase=phase):
        def update(self, dt):
            if self.world.tick in (0, 20):
                self.world.after(0, lambda: fired.append(world.tick))
                self.world.after(0.1, lambda: fired.append(world.tick))

    world.spawn(Starter())
    world.step(40)
    assert fired == [1, 6, 21, 26]


def test_timers_fire_after_input_and_before_updates_in_the_order_of_starting(world):
    log = []

    class Early(pe.Component, phase=pe.Phase.INPUT):
        def update(self, dt):
            log.append("input")

    class Usual(pe.Component):
        def update(self, dt):
            log.append("update")

    world.spawn(Usual(), Early())
    for letter in "abc":
        world.after(0, lambda letter=letter: log.append(letter))
    world.step()
    assert log == ["input", "a", "b", "c", "update"]


@pytest.mark.parametrize(("seconds", "calls"), [(0.025, 400), (1 / 7, 70), (0.004, 2502)])
def test_a_repeating_timer_does_not_drift(world, seconds, calls):
    # A call belongs to the nearest tick, so the shortest period has two more from the half tick after 10 s.
    assert len(ticks_of(world, lambda action: world.every(seconds, action), 600)) == calls


def test_a_repeating_timer_can_have_a_count(world):
    fired = []
    timer = world.every(0.1, lambda: fired.append(world.tick + 1), times=3)
    world.step(60)
    assert fired == [6, 12, 18]
    assert (timer.active, timer.finished) == (False, True)


def test_a_timer_can_be_cancelled_by_itself_or_by_one_due_in_the_same_tick(world):
    log = []
    first = world.every(0.1, lambda: (log.append("first"), first.cancel(), second.cancel()))
    second = world.after(0.1, lambda: log.append("second"))
    world.step(30)
    second.cancel()
    assert log == ["first"]
    assert (second.active, second.finished) == (False, False)


def test_a_timer_that_starts_itself_again_runs_once_a_tick(world):
    def again():
        fired.append(world.tick)
        world.after(0, again)

    fired = []
    world.after(0, again)
    world.step(3)
    assert fired == [0, 1, 2]


def test_a_cancelled_timer_is_let_go_at_once(world):
    entity = world.spawn()
    timer = world.after(3600, print, entity=entity)
    timer.cancel()
    timer = weakref.ref(timer)
    gc.collect()
    assert timer() is None


@pe.prefab
def crate():
    return (pe.Shape(),)


@pytest.mark.parametrize("end", ["destroy", "unload"])
def test_a_timer_ends_with_its_entity(world, end):
    entity, fired = world.spawn(crate()), []
    timer = world.every(0.1, lambda: fired.append(world.tick), entity=entity)
    world.step(7)
    getattr(entity, end)()
    assert not timer.active
    assert not world.after(0, lambda: fired.append("late"), entity=entity).active
    world.step(30)
    assert fired == [5]


def test_an_entity_that_loads_again_has_new_timers_and_not_the_old(world):
    class Ticker(pe.Component):
        def start(self):
            self.world.every(0.1, lambda: fired.append(world.tick), entity=self.entity)

        def stop(self):
            self.world.after(0, lambda: fired.append("late"), entity=self.entity)

    fired = []
    entity = world.spawn(pe.prefab(lambda: (Ticker(),))(), name="ticker")
    world.step(3)
    entity.unload()
    entity.load()
    world.step(12)
    assert fired == [8, 14]


def test_a_spawn_that_is_undone_takes_its_timers_with_it(world):
    class Faulty(pe.Component):
        def start(self):
            timers.append(self.world.after(0, print, entity=self.entity))
            raise ValueError("no")

    timers = []
    with pytest.raises(ValueError, match="no"):
        world.spawn(Faulty())
    assert not timers[0].active


def test_a_failing_timer_is_named_and_loses_no_other(world):
    def explode():
        raise KeyError("fuse")

    fired = []
    bomb = world.every(0.1, explode, entity=world.spawn(name="bomb"))
    world.after(0.1, lambda: fired.append(world.tick))
    with pytest.raises(KeyError) as caught:
        world.step(60)
    assert "explode on entity 'bomb' (id 1)" in caught.value.__notes__[0]
    world.step()
    assert fired == [6]
    assert bomb.active


def test_a_timer_due_in_a_tick_that_was_cut_short_fires_in_the_next(world):
    class Faulty(pe.Component, phase=pe.Phase.INPUT):
        def update(self, dt):
            if self.world.tick == 5:
                raise KeyError

    fired = []
    world.spawn(Faulty())
    world.after(0.1, lambda: fired.append(world.tick))
    with pytest.raises(KeyError):
        world.step(60)
    world.step(5)
    assert fired == [6]


def test_a_world_without_tasks_has_nothing_in_its_schedule(world):
    world.spawn()
    world.step()
    assert "Nothing in this world has an update" in str(world.explain())


async def a_script():
    pass


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (lambda world: world.after(-1, print), "0 or more seconds"),
        (lambda world: world.after(float("nan"), print), "0 or more seconds"),
        (lambda world: world.after(float("inf"), print), "finite"),
        (lambda world: world.after(print, 1), "a number of seconds"),
        (lambda world: world.after(1, None), "without calling it"),
        (lambda world: world.after(1, lambda dt: None), "no arguments"),
        (lambda world: world.after(1, a_script), "start_script"),
        (lambda world: world.after(1, print, entity=world.spawn().transform), r"use its \.entity"),
        (lambda world: world.after(1, print, entity=pe.World().spawn()), "another world"),
        (lambda world: world.every(0, print), "1 / world.tick_rate"),
        (lambda world: world.every(1, print, times=0), "1 or more"),
    ],
)
def test_mistakes_are_explained_at_their_line(start, words):
    with pytest.raises(pe.EngineError, match=words):
        start(pe.World())
