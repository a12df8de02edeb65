"""Coroutines that run in game time."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Coroutine
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.messages import Subscription
from pyengine._core.support.errors import ArgumentError, BadValueError, StateError
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.ecs.determinism import replays_version_1
from pyengine.ecs.handlers import on
from pyengine.ecs.transients import transient
from pyengine.timing.agenda import Agenda
from pyengine.timing.task import Task, name_of
from pyengine.timing.waits import Wait

_NO_RESULT = object()


class Ear(Component):
    """Passes an entity's messages to its scripts. Not part of `Tether`, as it slows every send a little."""

    waits: dict[Script, Wait] = {}

    __saved__ = be.tests(waits=be.table(be.stock("Script"), be.stock("Wait")))

    @on(object)
    def hear(self, message: object) -> None:
        for script, wait in list(self.waits.items()):
            topic = wait.topic
            wanted = isinstance(message, topic) if isinstance(topic, type) else message is topic
            if wanted and self.waits.get(script) is wait:
                script._receive(message)


class Script(Task):
    """Between turns, its coroutine waits for a `Wait` or for another task."""

    _coroutine: Coroutine[Any, Any, object] = transient()  # None in one that was loaded
    _awaited: Wait | Task | None = transient()
    _subscription: Subscription | None = transient()
    _returned: object = _NO_RESULT  # set on the instance if its function returns a value

    __saved__ = be.tests(
        _name=be.text, _running=be.flag, _deadline=be.maybe(be.whole), _ear=be.maybe(be.stock("Ear"))
    )

    def __init__(self, agenda: Agenda, entity: Entity | None, coroutine: Coroutine[Any, Any, object]) -> None:
        super().__init__(agenda, entity)
        _check_coroutine(coroutine)
        self._coroutine = coroutine
        self._name = name_of(coroutine)
        self._running = False
        code = getattr(coroutine, "cr_code", None)
        if (code is None or _returns_a_value(code)) and not replays_version_1():
            self._returned = None
        self._deadline: int | None = None
        self._ear: Ear | None = None
        try:
            self._begin()
        finally:
            if not self._active:
                coroutine.close()
        if self._active:
            agenda.scripts[self] = None
            self._resume(None)

    def _take_turn(self) -> None:
        wait, now = self._awaited, self._agenda.world._clock
        if not isinstance(wait, Wait) or wait.condition is None:
            self._resume(None)
            return
        try:
            met = bool(wait.condition())
        except Exception as error:
            self._resume(None, error)
            return
        if met or (self._deadline is not None and now >= self._deadline):
            self._resume(met)
        elif self._active:
            self._agenda.schedule(self, now + 1)

    def _receive(self, message: object) -> None:
        """A turn of its own, though one handler may wake several scripts."""
        callbacks = self._agenda.world._callbacks
        outer = callbacks.enter()
        try:
            self._resume(message)
        finally:
            callbacks.leave(outer)

    def _resume(self, value: object, error: BaseException | None = None) -> None:
        """Run it to its next await, where `value` is given or `error` raised."""
        while self._active:
            self._stop_waiting()
            self._running = True
            try:
                awaited = self._coroutine.send(value) if error is None else self._coroutine.throw(error)
            except StopIteration as stop:
                if self._active and self._returned is not _NO_RESULT:
                    self._returned = stop.value
                self._end(finished=True)
                return
            except BaseException as failure:
                self._blame(failure)
                self.cancel()
                raise
            finally:
                self._running = False
            if not self._active:  # it ended itself, and could not be closed while it ran
                self._close()
                return
            try:
                self._wait_for(awaited)
                return
            except (ArgumentError, BadValueError, StateError) as refusal:
                error = refusal

    def _wait_for(self, awaited: object) -> None:
        agenda = self._agenda
        if isinstance(awaited, Task):
            if awaited is self:
                raise BadValueError("a script cannot await its own task, which would never end")
            if awaited._agenda is not agenda:
                raise BadValueError(f"{awaited._title()} runs in another world; await it in a script there")
            awaited._waiters[self] = None
        elif isinstance(awaited, Wait):
            now = agenda.world._clock
            self._deadline = None if awaited.seconds is None else now + agenda.ticks(awaited.seconds)
            if awaited.topic is not None:
                self._listen(awaited, awaited.topic)
            due = self._deadline if awaited.condition is None else now + 1
            if due is not None:
                agenda.schedule(self, due)
        else:
            raise ArgumentError(
                "a script runs in game time, without asyncio; await pe.sleep(), pe.next_tick(), "
                "pe.receive(), pe.until(), a pe.Task or a pushed scene"
            )
        self._awaited = awaited

    def _listen(self, wait: Wait, topic: type | Enum) -> None:
        if self._entity is not None:
            ear = self._entity.get(Ear)
            if ear is None:
                self._entity.add(ear := Ear())
            ear.waits[self] = wait
            self._ear = ear
        self._subscription = self._agenda.world.subscribe(topic, self._receive)

    def _stop_waiting(self) -> None:
        self._agenda.unschedule(self)
        if isinstance(self._awaited, Task):
            self._awaited._waiters.pop(self, None)
        if self._subscription is not None:
            self._subscription.cancel()
        if self._ear is not None:
            del self._ear.waits[self]
        self._awaited = self._subscription = self._ear = None

    def _let_go(self) -> None:
        self._agenda.scripts.pop(self, None)
        self._stop_waiting()
        if not self._running and self._coroutine is not None:
            self._close()

    def _close(self) -> None:
        try:
            try:
                self._coroutine.close()
                return
            except RuntimeError:
                if getattr(self._coroutine, "cr_await", None) is None:  # its own, not a refusal to close
                    raise
            late = StateError("a script that is ending cannot await; start another from its finally block")
            try:
                self._coroutine.throw(late)
            except StopIteration:
                return
            raise late
        except BaseException as error:
            self._blame(error)
            raise

    def _outcome(self) -> object:
        return self._finished if self._returned is _NO_RESULT else self._returned

    def _title(self) -> str:
        return f"the script {self._name}"


@lru_cache(maxsize=256)
def _returns_a_value(code: CodeType) -> bool:
    """Whether it can return anything but a literal None, so that a None from it is an answer too."""
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_CONST" and step.argval is not None:  # Python 3.12 and 3.13
            return True
        follows_none = before.opname == "LOAD_CONST" and before.argval is None and not step.is_jump_target
        if step.opname == "RETURN_VALUE" and not follows_none:
            return True
    return False


def _check_coroutine(coroutine: object) -> None:
    if inspect.iscoroutinefunction(coroutine):
        name = name_of(coroutine).rpartition(".")[2]
        raise ArgumentError(f"start_script() takes a coroutine, not its function; call it: {name}()")
    if not isinstance(coroutine, Coroutine):
        raise ArgumentError(f"start_script() takes the result of calling an 'async def', not {coroutine!r}")
    if inspect.iscoroutine(coroutine) and inspect.getcoroutinestate(coroutine) != inspect.CORO_CREATED:
        raise BadValueError(f"this {name_of(coroutine)} was started already; call the function again")
