"""Calls after a delay, once or again and again."""

import inspect
from collections.abc import Callable

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError, RangeError
from pyengine.ecs import state_tests as be
from pyengine.timing.agenda import Agenda
from pyengine.timing.task import Task, checked_seconds, name_of, whole_ticks

_MOST_CALLS_A_TICK = 1000


class Timer(Task):
    """Each call's time is counted from the start, so that rounding to ticks never adds up."""

    __saved__ = be.tests(
        _period=lambda period: be.number(period) and 0 <= period < 1e38,
        _action=callable,
        _times=be.maybe(be.a(int)),
        _calls=be.whole,
        _origin=be.whole,
    )

    def __init__(
        self,
        agenda: Agenda,
        entity: Entity | None,
        call: str,
        seconds: float,
        action: Callable[[], object],
        times: int | None,
    ) -> None:
        super().__init__(agenda, entity)
        self._period = checked_seconds(seconds, call) * agenda.world.tick_rate  # in ticks
        _check_action(action, call)
        if times is not None and (type(times) is not int or times < 1):
            raise BadValueError(f"times is a whole number, 1 or more, or None for no limit, not {times!r}")
        if times != 1 and self._period * _MOST_CALLS_A_TICK < 1:
            raise RangeError(
                f"every {seconds} seconds is over {_MOST_CALLS_A_TICK} calls a tick; "
                "for one a tick, give 1 / world.tick_rate"
            )
        self._action = action
        self._times = times
        self._calls = 0
        self._origin = agenda.world._clock
        if self._begin():
            self._plan()

    def _plan(self) -> None:
        self._agenda.schedule(self, self._origin + whole_ticks((self._calls + 1) * self._period))

    def _take_turn(self) -> None:
        self._calls += 1
        if self._calls == self._times:
            self._end(finished=True)
        else:
            self._plan()
        try:
            self._action()
        except BaseException as error:
            self._blame(error)
            raise

    def _title(self) -> str:
        return f"the timer for {name_of(self._action)}"


def _check_action(action: object, call: str) -> None:
    if not callable(action):
        raise ArgumentError(f"{call} takes a function to call, not {action!r}; pass it without calling it")
    if inspect.iscoroutinefunction(action) or inspect.isgeneratorfunction(action):
        raise ArgumentError(
            f"{name_of(action)} would never run from {call}; give a plain def, or use world.start_script()"
        )
    code = getattr(action, "__code__", None)
    if code is not None:
        needed = code.co_argcount - len(getattr(action, "__defaults__", None) or ())
        if needed > inspect.ismethod(action):
            raise ArgumentError(
                f"{call} calls {name_of(action)} with no arguments; supply them with functools.partial"
            )
