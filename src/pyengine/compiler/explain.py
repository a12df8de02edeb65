"""`world.explain()`: what runs natively, what does not, and why."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, TypeAlias

from pyengine._core.errors import ArgumentError
from pyengine._core.program import Program
from pyengine._core.roster import managers_of
from pyengine._core.runner import Runner
from pyengine._core.schedule import Place
from pyengine.compiler.reports import Report, handler_lines, method_report
from pyengine.component import Component
from pyengine.manager import Manager

_Compiler: TypeAlias = Callable[[type, object], Program] | None  # None for compile=False


@dataclass(frozen=True, repr=False)
class Explanation:
    """How methods run, as of the moment it was asked for. Print it for the lines, reasons and counts."""

    compiled: bool
    """Whether there is something to run, and all of it has run natively, or can and is yet to run."""
    native_updates: int
    """How many times, in this world, an entity has been updated natively."""
    python_updates: int
    """How many times Python ran the method instead."""
    _lines: tuple[str, ...] = field(compare=False)

    def __repr__(self) -> str:
        return "\n".join(self._lines)


def explain(places: Sequence[Place], cls: type | None, compiler: _Compiler) -> Explanation:
    """Explain one class, or all the places of a schedule."""
    if cls is None:
        return _schedule(places, compiler)
    if not isinstance(cls, type) or not issubclass(cls, Component | Manager):
        raise ArgumentError(f"explain() takes a component or manager class, not {cls!r}")
    parts = [part for place in places if place.rule.cls is cls for part in _place(place, compiler)]
    if parts:
        return _join(parts)
    if issubclass(cls, Manager):
        return _absent_manager(cls, cls.__rule__.subject, compiler)
    whole = _join(_running(places, cls, compiler) or _absent(cls, compiler))
    return replace(whole, _lines=(*whole._lines, *(handler_lines(cls) if compiler else ())))


def _running(places: Sequence[Place], cls: type, compiler: _Compiler) -> list[Explanation]:
    """What runs for each component of the class, or else for those of its subclasses."""
    runners = [
        runner
        for place in places
        for runner in place.runners
        if issubclass(runner.pool.layout.cls, cls) and (runner.manager is None or _has_each(runner.manager))
    ]
    exact = [runner for runner in runners if runner.pool.layout.cls is cls]
    return [_method(runner.pool.layout.cls, runner.manager, runner, compiler) for runner in exact or runners]


def _absent(cls: type[Component], compiler: _Compiler) -> list[Explanation]:
    """What would run for the class."""
    if cls.update is not Component.update:
        return [_method(cls, None, None, compiler)]
    parts = []
    for manager in managers_of(cls):
        if manager.each is not Manager.each:
            parts.append(_absent_manager(manager, cls, compiler))
        elif manager.update is not Manager.update:
            parts.append(_remark(f"{manager.__name__}.update: once a tick, for every {cls.__name__} at once"))
    return parts or [_remark(f"{cls.__name__} has no update, so it costs nothing")]


def _schedule(places: Sequence[Place], compiler: _Compiler) -> Explanation:
    lines: list[str] = []
    parts: list[Explanation] = []
    for phase, members in groupby(places, lambda place: place.rule.phase):
        lines.append(f"{phase.name}")
        for place in members:
            for part in _place(place, compiler):
                parts.append(part)
                lines += [f"  {line}" for line in part._lines]
    return _join(parts, lines or ["Nothing in this world has an update."])


def _place(place: Place, compiler: _Compiler) -> Iterator[Explanation]:
    manager = place.manager
    if manager is not None and type(manager).update is not Manager.update:
        yield _remark(f"{type(manager).__name__}.update: once a tick")
    for runner in place.runners:
        if manager is None or _has_each(manager):
            yield _method(runner.pool.layout.cls, manager, runner, compiler)


def _has_each(manager: Manager[Any] | None) -> bool:
    return manager is not None and getattr(manager.each, "__func__", None) is not Manager.each


def _absent_manager(cls: type[Manager[Any]], subject: type | None, compiler: _Compiler) -> Explanation:
    if subject is None or cls.each is Manager.each:
        return _remark(f"{cls.__name__} has no each")
    # Explaining must not change the world, so this one is neither initialised nor kept.
    return _method(subject, object.__new__(cls), None, compiler)


def _remark(text: str) -> Explanation:
    return Explanation(False, 0, 0, (text,))


def _join(parts: Sequence[Explanation], lines: Sequence[str] = ()) -> Explanation:
    methods = [part for part in parts if len(part._lines) > 1]  # a remark is one line
    return Explanation(
        bool(methods) and all(part.compiled for part in methods),
        sum(part.native_updates for part in parts),
        sum(part.python_updates for part in parts),
        tuple(lines or (line for part in parts for line in part._lines)),
    )


def _method(cls: type, manager: object | None, runner: Runner | None, compiler: _Compiler) -> Explanation:
    title = (
        f"{cls.__name__}.update" if manager is None else f"{type(manager).__name__}.each for {cls.__name__}"
    )
    fast, slow = (runner.native_calls, runner.python_calls) if runner else (0, 0)
    counts = f"  {fast:,} update{'s' * (fast != 1)} ran natively, and {slow:,} in Python"
    if compiler is None:
        report = Report(False, "Python, because compile=False", [])
    else:
        function = getattr(cls, "update", None) if manager is None else getattr(type(manager), "each", None)
        report = method_report(function, runner, lambda: compiler(cls, manager))
    lines = f"{title}: {report.verdict}", counts, *(f"  {line}" for line in report.lines)
    return Explanation(report.compiled, fast, slow, lines)
