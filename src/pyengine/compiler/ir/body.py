"""A function in the generic form, with what the specialiser needs to know of its control flow.

`Body.prepare` lowers the bytecode, finds the joins and computes liveness, and can be suspended part way. A
body also makes the stand-in frames through which tracebacks and warnings show the game's own lines.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from time import perf_counter
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakValueDictionary

from pyengine._core.intrinsics import primitives
from pyengine._core.vm.ir.frames import HIDDEN_FILES, TRAMPOLINE
from pyengine.compiler.ir import runtime
from pyengine.compiler.ir.bytecode import (
    BRANCH,
    CALL,
    CONSTANT,
    FETCH,
    FOR,
    JUMP,
    LOAD,
    RERAISE,
    RETURN,
    STORE,
    TAKE,
    Handler,
    Instruction,
    Lowering,
    Unsupported,
    step,
)
from pyengine.compiler.ir.continuation import continuation
from pyengine.ecs.ownership import is_engines

# The places where paths may join.
NO_JOIN, STATEMENT, JOIN, LOOP_HEADER = range(4)

LONGEST_CODE = 16000  # in bytes
_ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR | inspect.CO_ITERABLE_COROUTINE
_READ_THEIR_CALLER = {id(function): function.__name__ for function in (locals, eval, exec, breakpoint)}
_FRAME_NAMES = frozenset(
    {"_getframe", "currentframe", "set_trace", "settrace", "setprofile", "f_locals", "f_lineno"}
)


class OutOfTime(Exception):
    """This frame has no more time for the compiler."""


class Body:
    """One code object with its globals. After `prepare` it is ready, unless it has a `refusal`."""

    def __init__(self, code: CodeType, namespace: dict[str, Any]) -> None:
        self.code, self.globals = code, namespace
        file = code.co_filename
        self.is_hidden = file in HIDDEN_FILES
        self.is_library = file.startswith("<") or _is_library(namespace.get("__name__"))
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        self.refusal: str | None = None
        self.instructions: list[Instruction] = []
        self.handlers: list[Handler | None] = []
        self.local_count = 0
        self.has_branches = False
        self.joins: list[int] = []
        self.live: list[int] = []  # before each instruction, a bit for each local that may still be read
        self.trampolines: dict[int, Callable[..., Any]] = {}  # the core's cache, for running the generic form
        self._units: list[int] = []
        self._lines: list[int | None] = []  # by code unit
        self._stand_ins: dict[object, Any] = {}
        self._work: Iterator[None] | None = None

    def prepare(self, deadline: float) -> None:
        """Raises `OutOfTime` at the deadline, and goes on from there when it is called again."""
        if self.live or self.refusal is not None:
            return
        work, self._work = self._work or self._analyse(), None
        try:
            for _ in work:
                if perf_counter() > deadline:
                    self._work = work
                    raise OutOfTime
        except Unsupported as reason:
            self.refusal = str(reason)

    def _analyse(self) -> Iterator[None]:
        code = self.code
        if code.co_flags & _ASYNC or not code.co_flags & inspect.CO_OPTIMIZED:
            raise Unsupported("it is not a plain function")
        if len(code.co_code) > LONGEST_CODE:
            raise Unsupported("it is too long")
        given = self.globals.get("__builtins__", sys.modules["builtins"])
        lowering = Lowering(code, self.globals, given if isinstance(given, dict) else vars(given))
        yield from lowering.run()
        self._refuse_introspection(lowering)
        self.instructions, self.handlers, self._units = (
            lowering.instructions,
            lowering.handlers,
            lowering.units,
        )
        self.local_count = len(lowering.names)
        if self.is_hidden:
            self.instructions = [
                step(CONSTANT, a(*c)) if a is primitives.load_global else (operation, a, b, c)
                for operation, a, b, c in self.instructions
            ]
        yield
        self._find_joins()
        yield from self._find_live_locals()

    def _refuse_introspection(self, lowering: Lowering) -> None:
        """Refuse functions that inspect their own frame, since specialised code has none."""
        for name in self.code.co_names:
            value = self.globals.get(name, lowering.builtins.get(name))
            is_bare = name in lowering.called_bare
            if name in _FRAME_NAMES or (is_bare and (value is vars or value is dir)):
                raise Unsupported(f"it uses {name}")
            if is_bare and (name == "super") != (value is super):
                raise Unsupported(f"it uses {name}() in place of super()")
            if id(value) in _READ_THEIR_CALLER:
                raise Unsupported(f"it uses {_READ_THEIR_CALLER[id(value)]}()")

    def _find_joins(self) -> None:
        instructions = self.instructions
        self.joins = joins = [NO_JOIN] * len(instructions)
        if not self.is_hidden:
            lines = {start // 2: line for start, _, line in self.code.co_lines() if line is not None}
            last = None
            for position, unit in enumerate(self._units):
                line = lines.get(unit, last)
                joins[position] = STATEMENT if line != last and last is not None else NO_JOIN
                last = line
        entered = {handler[0] for handler in self.handlers if handler is not None}
        for position, (operation, target, _, _) in enumerate(instructions):
            if operation is JUMP or operation is BRANCH or operation is FOR:
                if target <= position:
                    joins[target] = LOOP_HEADER
                elif target in entered or instructions[target - 1][0] not in (JUMP, RETURN, RERAISE):
                    joins[target] = max(joins[target], JOIN)
                entered.add(target)
                self.has_branches = True

    def _find_live_locals(self) -> Iterator[None]:
        live = [0] * (len(self.instructions) + 1)
        changed = True
        while changed:
            changed = False
            for position in range(len(self.instructions) - 1, -1, -1):
                operation, a, _, _ = self.instructions[position]
                bits = live[position + 1]
                if operation is LOAD or operation is FETCH or operation is TAKE:
                    bits |= 1 << a
                elif operation is STORE:
                    bits &= ~(1 << a)
                elif operation is BRANCH or operation is FOR:
                    bits |= live[a]
                elif operation is JUMP:
                    bits = live[a]
                elif operation is RETURN or operation is RERAISE:
                    bits = 0
                if (handler := self.handlers[position]) is not None:
                    bits |= live[handler[0]]
                if bits != live[position]:
                    live[position], changed = bits, True
                if not position & 255:
                    yield
        self.live = live

    def line(self, position: int) -> int:
        if not self._lines:
            spans = self.code.co_lines()
            self._lines = [line for start, end, line in spans for _ in range(start, end, 2)]
        return self._lines[self._units[position]] or self.code.co_firstlineno

    def continuation(self, position: int, slots: list[object]) -> tuple[FunctionType, tuple[None, ...]]:
        """What to call for CPython to finish a frame that is at the top of a loop."""
        variables, stack = slots[: self.local_count], slots[self.local_count :]
        return continuation(self.code, self.globals, self._units[position], variables, stack)

    def stand_in(self, position: int) -> CodeType | None:
        """Code that a traceback shows as this instruction; None if it is to show nothing."""
        if self.is_hidden:
            return None
        if position not in self._stand_ins:
            names = self.code.co_varnames  # from which a NameError suggests a spelling
            template = runtime.poll.__code__.replace(co_varnames=names, co_nlocals=len(names))
            self._stand_ins[position] = self._disguise(template, position)
        found: CodeType = self._stand_ins[position]
        return found

    def trampoline(self, position: int, count: int | None, names: tuple[str, ...] = ()) -> Callable[..., Any]:
        """Calls its first argument from a frame that looks like this instruction's, as warnings need.

        The call has the other `count` arguments, the last of them by `names`; or else `*second, **third`.
        """
        key = self.line(position), count, names
        if key not in self._stand_ins:
            if count is None:
                template = runtime.generated("function, given, named={}", "return function(*given, **named)")
            else:
                items = [f"item{index}" for index in range(count)]
                split = count - len(names)
                passed = items[:split] + [
                    f"{name}={item}" for name, item in zip(names, items[split:], strict=True)
                ]
                template = runtime.generated(
                    ", ".join(["function", *items]), f"return function({', '.join(passed)})"
                )
            code = self._disguise(template.__code__, position)
            code = code.replace(co_consts=(*code.co_consts, TRAMPOLINE))
            self._stand_ins[key] = FunctionType(code, self.globals, None, template.__defaults__)
        found: Callable[..., Any] = self._stand_ins[key]
        return found

    def _span(self, position: int) -> tuple[int | None, ...]:
        return next(islice(self.code.co_positions(), self._units[position], None))

    def _disguise(self, template: CodeType, position: int) -> CodeType:
        """Copy the template, giving it this code's name and file, and the instruction's source position."""
        code = self.code
        line, last_line, column, last_column = self._span(position)
        line = line or code.co_firstlineno
        span = _varint((last_line or line) - line) + b"".join(
            _varint(0 if place is None else place + 1) for place in (column, last_column)
        )
        offset, table = line - code.co_firstlineno, b""
        for rest in range(len(template.co_code) // 2, 0, -8):  # entries of the long form, of 8 units at most
            table += bytes([0xF0 | min(rest, 8) - 1]) + _varint(abs(offset) << 1 | (offset < 0)) + span
            offset = 0
        return template.replace(
            co_filename=code.co_filename,
            co_name=code.co_name,
            co_qualname=code.co_qualname,
            co_firstlineno=code.co_firstlineno,
            co_linetable=table,
        )


def _is_library(module: object) -> bool:
    """Whether a module is CPython's or the engine's. By name, since a packaged game's paths differ."""
    return type(module) is str and (module.partition(".")[0] in sys.stdlib_module_names or is_engines(module))


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 64 else bytes([64 | number & 63]) + _varint(number >> 6)


def entry_body(count: int) -> Body:
    """The outermost body of every run, which calls the function on its stack with `count` arguments."""
    body = Body(runtime.poll.__code__, vars(runtime))
    body.instructions = [step(CALL, count, ()), step(RETURN), step(RERAISE)]
    body.handlers = [(2, 0, False), None, None]
    body.joins, body.live, body._units = [NO_JOIN] * 3, [0] * 4, [0] * 3
    return body


_bodies: WeakValueDictionary[tuple[int, int], Body] = WeakValueDictionary()


def body_of(code: CodeType, namespace: dict[str, Any]) -> Body:
    """The body for this code and these globals, cached for as long as some routine uses it."""
    key = id(code), id(namespace)
    body = _bodies.get(key)
    if body is None:
        body = _bodies[key] = Body(code, namespace)
    return body
