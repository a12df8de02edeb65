"""What timers, tweens and scripts share: how they end, and who is told."""

from __future__ import annotations

import math
from collections.abc import Generator
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, Self

from pyengine._core.support.errors import ArgumentError, BadValueError, annotate
from pyengine.ecs import state_tests as be

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from pyengine._core.ecs.entity import Entity
    from pyengine.timing.agenda import Agenda, Tether

    T_co = TypeVar("T_co", covariant=True, default=Any)
else:
    from typing import TypeVar

    T_co = TypeVar("T_co", covariant=True)

OUT_OF_STEP = "its timers and tweens do not agree with their schedule"
_LONGEST = 1e15  # seconds


class Task(Generic[T_co]):
    """A timer, tween or script. In a script, `await task` waits for its end, and gives its `result`."""

    __saved__ = be.tests(
        _agenda=be.stock("Agenda"),
        _entity=be.maybe(be.entity),
        _tether=be.maybe(be.stock("Tether")),
        _active=be.flag,
        _finished=be.flag,
        _due=be.maybe(be.whole),
        _waiters=be.table(be.stock("Script"), be.anything),
    )

    def __init__(self, agenda: Agenda, entity: Entity | None) -> None:
        if type(self) is Task:
            raise ArgumentError("a Task is made by world.after(), every(), tween() or start_script()")
        self._agenda = agenda
        self._entity = entity
        self._tether: Tether | None = None
        self._active = False
        self._finished = False
        self._due: int | None = None  # the clock at which the agenda gives it a turn
        self._waiters: dict[Task, None] = {}

    @property
    def active(self) -> bool:
        """True until it finishes, fails, is cancelled or loses its entity."""
        return self._active

    @property
    def finished(self) -> bool:
        """Whether it ran to its own end."""
        return self._finished

    @property
    def result(self) -> T_co:
        """What a script returned, or None if it has not. For a task that returns no value, `finished`."""
        return self._outcome()  # type: ignore[no-any-return]

    def cancel(self) -> None:
        """End it now. Cancelling one that has ended does nothing."""
        self._end(finished=False)

    def __await__(self) -> Generator[object, object, T_co]:
        if self._active:
            yield self
        return self.result

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        state = "active" if self._active else "finished" if self._finished else "ended"
        return f"<Task: {self._title()}, {state}>"

    def __inconsistency__(self) -> str | None:
        """What is wrong with one from a save, if anything."""
        agenda = self._agenda
        agrees = not self._active or (
            (self._tether is None or self in self._tether.tasks)
            and (self._due is None or self in agenda._ready or self in agenda._later.get(self._due, ()))
            and (be.stock("Timer")(self) or self in agenda.tweens or self in agenda.scripts)
        )
        return None if agrees else OUT_OF_STEP

    def _begin(self) -> bool:
        """Whether it can run, which it cannot for an entity that is dead or unloaded."""
        self._active = self._entity is None or self._agenda.tie(self, self._entity)
        return self._active

    def _end(self, *, finished: bool) -> None:
        if not self._active:
            return
        self._active, self._finished = False, finished
        self._agenda.unschedule(self)
        if self._tether is not None:
            del self._tether.tasks[self]
        # Not resumed here, which may be in the middle of a destroy().
        waiters, self._waiters = self._waiters, {}
        for waiter in waiters:
            self._agenda.schedule(waiter, 0)
        self._let_go()

    def _blame(self, error: BaseException) -> None:
        note = f"in {self._title()}"
        annotate(error, note if self._entity is None else f"{note} on {describe(self._entity)}")

    def _outcome(self) -> Any:
        return self._finished

    def _title(self) -> str:
        raise NotImplementedError

    def _take_turn(self) -> None:
        raise NotImplementedError

    def _let_go(self) -> None:
        """Runs once, when it has ended."""


def describe(entity: Entity) -> str:
    """An entity as the core's messages name it."""
    if entity.name is None:
        return f"entity {entity.id}"
    return f"entity {repr(entity.name) if type(entity.name) is str else entity.name} (id {entity.id})"


def name_of(function: object) -> str:
    """What to call a function or a coroutine in a message."""
    return str(getattr(function, "__qualname__", type(function).__name__))


def checked_seconds(seconds: object, call: str) -> float:
    """The value, if it is a length of time."""
    if not isinstance(seconds, Real) or isinstance(seconds, bool):
        raise ArgumentError(f"{call} takes a number of seconds, not {seconds!r}")
    if seconds < 0 or not seconds < _LONGEST:
        raise BadValueError(f"{call} takes 0 or more seconds, and a finite number of them, not {seconds!r}")
    return float(seconds)


def whole_ticks(ticks: float) -> int:
    """The nearest count, as for a delayed post; at least 1, so that waiting always lets time pass."""
    return max(math.floor(ticks + 0.5), 1)
