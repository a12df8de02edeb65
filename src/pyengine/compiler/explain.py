"""`world.explain()`: which tier runs each method, and where the time goes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, Literal, TypeAlias

from pyengine._core.ecs.registry import managers_of
from pyengine._core.ecs.schedule import Place
from pyengine._core.support.errors import ArgumentError
from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.runner import Runner
from pyengine.compiler.reports import Report, handler_lines, method_report
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager

_Compiler: TypeAlias = Callable[[type, object], Program] | None  # None for compile=False


@dataclass(frozen=True, repr=False)
class Explanation:
    """How methods run, as of the moment it was asked for. Print it for the lines, reasons and counts.

    Its fields are about `update` and `each`. Handlers appear only in the text.
    """

    compiled: bool
    """Whether there is something to run, and all of it runs natively, or can and is yet to run."""
    native_updates: int
    """How many times, in this world, an entity has been updated natively."""
    python_updates: int
    """How many times Python ran the method instead."""
    tier: Literal["blocks", "specialised", "python"] | None
    """What ran most of those updates. None before the first."""
    generic_share: float = field(compare=False)
    """The share, from 0 to 1, of the sampled time in specialised code that went to generic operations."""
    machine_code: bool = field(compare=False)
    """Whether some of it has been compiled to machine code, which needs the `jit` extra."""
    _lines: tuple[str, ...] = field(compare=False)

    def __repr__(self) -> str:
        return "\n".join(self._lines)


def explain(
    places: Sequence[Place], present: Collection[type], cls: type | None, compiler: _Compiler
) -> Explanation:
    """Explain one class, or all the places of a schedule. `present` has the world's component classes."""
    if cls is None:
        reports = _schedule(places, compiler) or [_remark("Nothing in this world has an update.")]
        if handlers := _handlers(present, compiler):
            reports += [_remark("HANDLERS"), *map(_indented, handlers)]
        return _join(reports)
    if not isinstance(cls, type) or not issubclass(cls, Component | Manager):
        raise ArgumentError(f"explain() takes a component or manager class, not {cls!r}")
    reports = [report for place in places if place.rule.cls is cls for report in _place(place, compiler)]
    if issubclass(cls, Manager):
        return _join(reports or [_absent_manager(cls, cls.__rule__.subject, compiler)])
    reports = reports or _running(places, cls, compiler) or _absent(cls, compiler)
    subclasses = [] if cls in present else [each for each in present if issubclass(each, cls)]
    return _join([*reports, *_handlers(subclasses or [cls], compiler)])


def _running(places: Sequence[Place], cls: type, compiler: _Compiler) -> list[Report]:
    """What runs for each component of the class, or else for those of its subclasses."""
    runners = [
        runner
        for place in places
        for runner in place.runners
        if issubclass(runner.pool.layout.cls, cls) and (runner.manager is None or _has_each(runner.manager))
    ]
    exact = [runner for runner in runners if runner.pool.layout.cls is cls]
    return [_method(runner.pool.layout.cls, runner.manager, runner, compiler) for runner in exact or runners]


def _absent(cls: type[Component], compiler: _Compiler) -> list[Report]:
    """What would run for the class."""
    if cls.update is not Component.update:
        return [_method(cls, None, None, compiler)]
    reports = []
    for manager in managers_of(cls):
        if manager.each is not Manager.each:
            reports.append(_absent_manager(manager, cls, compiler))
        elif manager.update is not Manager.update:
            reports.append(
                _remark(f"{manager.__name__}.update: once a tick, for every {cls.__name__} at once")
            )
    return reports or [_remark(f"{cls.__name__} has no update, so it costs nothing")]


def _schedule(places: Sequence[Place], compiler: _Compiler) -> list[Report]:
    reports = []
    for phase, members in groupby(places, lambda place: place.rule.phase):
        reports.append(_remark(phase.name))
        reports += [_indented(report) for place in members for report in _place(place, compiler)]
    return reports


def _place(place: Place, compiler: _Compiler) -> Iterator[Report]:
    manager = place.manager
    if manager is not None and type(manager).update is not Manager.update:
        yield _remark(f"{type(manager).__name__}.update: once a tick")
    for runner in place.runners:
        if manager is None or _has_each(manager):
            yield _method(runner.pool.layout.cls, manager, runner, compiler)


def _has_each(manager: Manager[Any] | None) -> bool:
    return manager is not None and getattr(manager.each, "__func__", None) is not Manager.each


def _absent_manager(cls: type[Manager[Any]], subject: type | None, compiler: _Compiler) -> Report:
    if subject is None or cls.each is Manager.each:
        return _remark(f"{cls.__name__} has no each")
    # Explaining must not change the world, so this one is neither initialised nor kept.
    return _method(subject, object.__new__(cls), None, compiler)


def _method(cls: type, manager: Manager[Any] | None, runner: Runner | None, compiler: _Compiler) -> Report:
    blocks = None if compiler is None else partial(compiler, cls, manager)
    if manager is None:
        return method_report(f"{cls.__name__}.update", _plain(cls, "update"), runner, blocks)
    function = _plain(type(manager), "each")
    if getattr(manager.each, "__func__", None) is not function:  # the manager has one of its own
        function = None
    return method_report(f"{type(manager).__name__}.each for {cls.__name__}", function, runner, blocks)


def _plain(cls: type, name: str) -> object:
    """A class attribute without descriptor binding, so that a static method is not taken for a function."""
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


def _handlers(classes: Collection[type], compiler: _Compiler) -> list[Report]:
    return [_remark(line) for cls in classes for line in handler_lines(cls, compiler is not None)]


def _remark(text: str) -> Report:
    return Report((text,))


def _indented(report: Report) -> Report:
    return report._replace(lines=tuple(f"  {line}" for line in report.lines))


def _join(reports: Sequence[Report]) -> Explanation:
    methods = [report for report in reports if report.compiled is not None]
    calls: dict[Literal["blocks", "specialised", "python"], int] = {
        "blocks": sum(method.block_calls for method in methods),
        "specialised": sum(method.specialised_calls for method in methods),
        "python": sum(method.python_calls for method in methods),
    }
    time = sum(method.time for method in methods)
    return Explanation(
        bool(methods) and all(method.compiled for method in methods),
        calls["blocks"] + calls["specialised"],
        calls["python"],
        max(calls, key=calls.__getitem__) if any(calls.values()) else None,
        sum(method.generic_time for method in methods) / time if time else 0.0,
        any(method.has_machine_code for method in methods),
        tuple(line for report in reports for line in report.lines),
    )
