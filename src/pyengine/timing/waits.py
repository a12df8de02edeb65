"""What a script can await, besides a task."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar, overload

from pyengine._core.ecs.messages import check_topic
from pyengine._core.support.errors import ArgumentError
from pyengine.timing.task import checked_seconds

_M = TypeVar("_M")
_Member = TypeVar("_Member", bound=Enum)


@dataclass(frozen=True, slots=True)
class Wait:
    """Handed to the script's task, which resumes it at whichever of these comes first."""

    seconds: float | None = None
    topic: type | Enum | None = None
    condition: Callable[[], object] | None = None

    def __await__(self) -> Generator[object, Any, Any]:
        return (yield self)


async def sleep(seconds: float) -> None:
    """In a script, wait for this much game time: the nearest number of ticks, and at least one."""
    await Wait(checked_seconds(seconds, "sleep()"))


async def next_tick() -> None:
    """In a script, wait for the next tick."""
    await Wait(0.0)


@overload
async def receive(topic: type[_M], /) -> _M: ...
@overload
async def receive(topic: _Member, /) -> _Member: ...
@overload
async def receive(topic: type[_M], /, *, timeout: float | None) -> _M | None: ...
@overload
async def receive(topic: _Member, /, *, timeout: float | None) -> _Member | None: ...
async def receive(topic: type | Enum, /, *, timeout: float | None = None) -> object:
    """In a script, wait for a message to its entity or to subscribers. Gives None after `timeout` seconds."""
    check_topic(topic, "receive()")
    return await Wait(None if timeout is None else checked_seconds(timeout, "timeout="), topic)


async def until(condition: Callable[[], object], /, *, timeout: float | None = None) -> bool:
    """In a script, wait for `condition()`, asked now and once a tick. Gives False after `timeout` seconds."""
    if not callable(condition):
        raise ArgumentError(f"until() takes a function, not {condition!r}; write until(lambda: ...)")
    seconds = None if timeout is None else checked_seconds(timeout, "timeout=")
    return bool(condition() or await Wait(seconds, condition=condition))
