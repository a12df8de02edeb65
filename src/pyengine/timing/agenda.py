"""The manager that gives tasks their turns, and the components that tie them to an entity."""

from __future__ import annotations

from collections import OrderedDict
from typing import TYPE_CHECKING

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.registry import is_started
from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, annotate
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.transients import transient
from pyengine.timing.task import OUT_OF_STEP, Task, describe, whole_ticks

if TYPE_CHECKING:
    from pyengine.timing.tween import Tween

_MOST_ROUNDS = 100_000  # in one tick, of tasks that the round before woke


class Tether(Component):
    """Ends an entity's tasks when it stops, whether the entity died, unloaded or had its spawn undone."""

    tasks: dict[Task, None] = {}

    __saved__ = be.tests(tasks=be.table(be.a(Task), be.anything))

    def stop(self) -> None:
        failure = None
        for task in reversed(list(self.tasks)):  # none can be tied to it now
            try:
                task.cancel()
            except BaseException as error:
                if failure is not None:
                    annotate(failure, f"a later script raised {type(error).__name__} too")
                failure = error if failure is None else failure
        if failure is not None:
            raise failure


class Agenda(Manager[Tether]):
    """A world has none until its first task. It is defined before any class of a game, so it runs first."""

    tweened: dict[tuple[int, str], Tween] = transient({})  # by the id of the target, and the field

    __saved__ = be.tests(
        tweens=be.table(be.stock("Tween"), be.anything),
        scripts=be.table(be.stock("Script"), be.anything),
        _later=be.table(be.whole, be.table(be.a(Task), be.anything)),
        _ready=be.table(be.a(Task), be.anything, OrderedDict),
        _clock=be.whole,
    )

    def __init__(self) -> None:
        self.tweens: dict[Tween, None] = {}
        self.scripts: dict[Task, None] = {}
        self._later: dict[int, dict[Task, None]] = {}  # by the clock at which they are due
        self._ready: OrderedDict[Task, None] = OrderedDict()
        self._clock = self.world._clock  # that of the latest update

    def update(self, dt: float) -> None:
        now = self.world._clock
        # More than one tick, if an exception cut an earlier one short.
        for clock in (now,) if now <= self._clock + 1 else sorted(self._later):
            if clock <= now and clock in self._later:
                self._ready.update(self._later.pop(clock))
        self._clock = now
        for tween in list(self.tweens):
            if tween.active:
                tween._take_turn()
        rounds = left = 0
        callbacks = self.world._callbacks
        while self._ready:
            if not left:
                rounds, left = rounds + 1, len(self._ready)
            left -= 1
            task = self._ready.popitem(last=False)[0]
            task._due = None
            if rounds > _MOST_ROUNDS:
                task.cancel()
                raise LimitError(
                    f"{task._title()} was cancelled, after scripts woke each other {_MOST_ROUNDS:,} times "
                    "in one tick; have one of them await pe.next_tick()"
                )
            outer = callbacks.enter()
            try:
                task._take_turn()
            finally:
                callbacks.leave(outer)

    def __inexact__(self) -> str | None:
        for script in self.scripts:
            where = "" if script._entity is None else f" on {describe(script._entity)}"
            return (
                f"{script._title()}{where} is running, and as a coroutine cannot be copied, a restore ends it"
            )
        return None

    def __inconsistency__(self) -> str | None:
        """What is wrong with one from a save, if anything."""
        fields = [(id(tween._target), name) for tween in self.tweens for name in tween._spans]
        later = [(due, task) for due, tasks in self._later.items() for task in tasks]
        queued = [*self._ready, *(task for _, task in later)]
        agrees = (
            len(set(fields)) == len(fields)
            and all(task._due == due and task not in self._ready for due, task in later)
            and all(task._active for task in queued if be.stock("Timer")(task))
            and not any(map(be.stock("Tween"), queued))
        )
        return None if agrees else OUT_OF_STEP

    def abandon(self) -> None:
        """Before a restore, which makes active again the timers and tweens that it knows."""
        for _ in range(2):  # a `finally` block may start another
            for script in list(self.scripts):
                script.cancel()
        for task in self._tasks():
            task._active, task._due = False, None

    def _tasks(self) -> list[Task]:
        waiting = [task for tasks in self._later.values() for task in tasks]
        return [*self.tweens, *self.scripts, *self._ready, *waiting]

    def __restored__(self) -> None:
        if not all(isinstance(task, Task) for task in self._tasks()):
            raise BadValueError("its timers are malformed")
        self.tweened = {(id(tween._target), name): tween for tween in self.tweens for name in tween._spans}
        for script in list(self.scripts):
            script.cancel()

    def ticks(self, seconds: float) -> int:
        return whole_ticks(seconds * self.world.tick_rate)

    def schedule(self, task: Task, due: int) -> None:
        """Give it a turn when the clock is `due`; if that has passed, as soon as may be."""
        task._due = due
        if due <= self._clock:
            self._ready[task] = None
        else:
            self._later.setdefault(due, {})[task] = None

    def unschedule(self, task: Task) -> None:
        if task._due is None:
            return
        if task in self._ready:
            del self._ready[task]
        else:
            del self._later[task._due][task]
            if not self._later[task._due]:
                del self._later[task._due]
        task._due = None

    def tie(self, task: Task, entity: Entity) -> bool:
        """Have the task end with the entity; False if it would have ended already."""
        if not isinstance(entity, Entity):
            raise ArgumentError(f"entity= takes an entity, not {entity!r}; for a component use its .entity")
        if entity.world is not self.world:
            raise BadValueError(f"{describe(entity)} belongs to another world; start {task._title()} there")
        if not (entity.alive and entity.loaded):
            return False
        tether = entity.get(Tether)
        if tether is None:
            entity.add(tether := Tether())
        if not is_started(tether):
            return False
        tether.tasks[task] = None
        task._tether = tether
        return True
