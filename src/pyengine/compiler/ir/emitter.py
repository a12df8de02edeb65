"""Adding instructions to a routine: registers, constants, samples, guards and assumptions.

The compiler runs while a real run waits at an exit, so it can look at real values. What it sees is only a
hint, which a guard then checks. To see a value that is not worked out yet, it raises `Probe`: the run goes on
to that point, and the generic instruction is compiled again from its start. So a rule must take its samples
before it emits anything with an effect, or anything that `State.known` does not remember.
"""

import math
import types
from collections import Counter
from enum import Enum
from random import Random
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType, NoneType, UnionType
from typing import Any, TypeAlias

from pyengine._core.intrinsics.reflection import class_lookup
from pyengine._core.vm.ir.frames import ABSENT, UNBOUND
from pyengine._core.vm.ir.routine import OPERATIONS, Routine
from pyengine.compiler.ir.body import Body
from pyengine.compiler.ir.state import PLACE, Exit, State, Value

Changes: TypeAlias = Counter[tuple[int, str]]  # (id of a class or namespace, name) -> how often it changed

MOST_ATTEMPTS = 6  # how many types one instruction may be specialised for
MOST_REDEFINITIONS = 3  # of a function or a class, before it is no longer assumed to be constant
_ANY_CLASS = 0  # in place of an id
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_SCALARS = frozenset({NoneType, bool, int, float, str, bytes, type(NotImplemented), type(...)})
LAZY_IMPORT = getattr(types, "LazyImportType", None)  # from 3.15
_DEFINITIONS = frozenset({FunctionType, ModuleType, CodeType, UnionType, LAZY_IMPORT})


class Probe(Exception):
    """The compiler needs a value that the run has yet to compute, so the run must continue first."""


class NeedsPython(Probe):
    """A rehearsal (a warm-up run whose effects are dropped) has reached a call into Python."""


def is_number(cls: type | None) -> bool:
    return cls is float or cls is int or cls is bool


def is_mutable(cls: type) -> bool:
    return cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE


def extends(cls: type | None, base: type) -> bool:
    """`issubclass`, running no metaclass's code."""
    return cls is not None and type.__subclasscheck__(base, cls)


def built_in_base(cls: type) -> type:
    return next(base for base in cls.__mro__ if not is_mutable(base))


def can_unbox(value: Any) -> bool:
    """Whether a float or an int loses nothing in a register. A NaN would lose its identity."""
    return value == value if type(value) is float else -(1 << 63) <= value < 1 << 63


def is_data(value: object, depth: int = 3) -> bool:
    """Whether the value is small and immutable."""
    if type(value) is tuple or type(value) is frozenset:
        return (
            depth > 0
            and len(value) <= 32
            and all(is_data(item, depth - 1) or is_definition(item) for item in value)
        )
    return (type(type(value)) is type and type(value) in _SCALARS) or extends(type(value), Enum)


def is_definition(value: Any) -> bool:
    """Whether the value is a function, class or the like, so that holding it keeps no game state alive."""
    cls = type(value)
    if cls is MethodType or cls is BuiltinFunctionType:
        owner = type(value.__self__)
        return owner is NoneType or owner is ModuleType or owner is Random or extends(owner, type)
    is_descriptor = class_lookup(cls, "__get__") is not UNBOUND or class_lookup(cls, "__set__") is not UNBOUND
    return (
        value is UNBOUND or is_descriptor or extends(cls, type) or (type(cls) is type and cls in _DEFINITIONS)
    )


class Emitter:
    state: State

    def __init__(self, routine: Routine, changes: Changes) -> None:
        self.routine, self.assumptions, self.changes = routine, routine.assumptions, changes
        self.deadline = 0.0
        self.rehearsing = False
        self.refusal: str | None = None  # why the function is not to be specialised again
        self.has_pending_stores = False  # a store was emitted that the run has not made yet
        self._constants: dict[Value, Any] = {}
        self._constant_types: dict[Value, type | None] = {}
        self._by_content: dict[object, Value] = {}
        self._samples: dict[Value, Any] = {}
        self._uncomputed: set[Value] = set()
        self._first_uncomputed = 0
        self.unbound, self.absent, self.none = (
            self.constant(UNBOUND),
            self.constant(ABSENT),
            self.constant(None),
        )
        self.true, self.false = self.constant(True), self.constant(False)
        self.true_object = self.constant_object(True)

    def resume(self, state: State) -> None:
        """Go on from the state at which the run is waiting."""
        self.state = state
        self.state.forget(PLACE)  # another thread may change the dict while this is compiled
        self._first_uncomputed, self.has_pending_stores = state.registers, False

    def suspend(self) -> None:
        self._samples.clear()
        self._uncomputed.clear()

    # Values

    def constant(self, value: Any) -> Value:
        cls = type(value)
        is_unboxed = is_number(cls) and can_unbox(value)
        key = (cls, value, cls is float and math.copysign(1, value)) if is_unboxed else id(value)
        register = self._by_content.get(key)
        if register is None:
            register = self._by_content[key] = self.routine.constant(value, not is_unboxed)
            self._constants[register] = value
            self._constant_types[register] = None if is_number(cls) and not is_unboxed else cls
        return register

    def constant_object(self, value: object) -> Value:
        """A constant that holds even a number as an object."""
        register = self._by_content.get(id(value))
        if register is None:
            register = self._by_content[id(value)] = self.routine.constant(value, True)
            self._constants[register] = value
            self._constant_types[register] = None if is_number(type(value)) else type(value)
        return register

    def value(self, register: Value) -> Any:
        """What a constant holds; UNBOUND for any other register."""
        return self._constants[register] if register < 0 else UNBOUND

    def cls(self, register: Value) -> type | None:
        """A register's exact type, if known."""
        return self._constant_types[register] if register < 0 else self.state.types[register]

    def new(self, cls: type | None, sample: object = UNBOUND) -> Value:
        register = self.scratch()
        self.state.types[register] = cls
        if sample is not UNBOUND:
            self._samples[register] = sample
        return register

    def scratch(self, count: int = 1) -> Value:
        """Registers for use within one generic instruction, which no state mentions."""
        self.state.registers += count
        return self.state.registers - count

    def will_write(self, register: Value) -> None:
        self._uncomputed.add(register)
        self._samples.pop(register, None)

    def sample(self, register: Value) -> Any:
        """What the waiting run has, or will have, in a register that is not virtual."""
        if register < 0:
            return self._constants[register]
        if register in self._samples:
            return self._samples[register]
        assert register not in self.state.virtuals
        if register >= self._first_uncomputed or register in self._uncomputed:
            raise Probe
        return self.routine.read(register, self.state.types[register])

    def inspect(self, register: Value) -> Any:
        """A sample whose contents are up to date too."""
        if self.has_pending_stores:
            raise Probe
        return self.sample(register)

    # Instructions

    def emit(
        self,
        operation: str,
        a: Value = 0,
        b: Value = 0,
        c: Value = 0,
        e: Value = 0,
        d: int = 0,
        pointer: object = None,
        exit: State | None = None,
    ) -> int:
        return self.routine.emit(OPERATIONS[operation], a, b, c, e, d, pointer, exit, self.site())

    def site(self) -> tuple[Body, int]:
        """The innermost instruction of the game's own code that is under way."""
        state = self.state
        if not state.body.is_library and not state.body.is_hidden:
            return state.body, state.position
        for body, position, _ in reversed(state.callers[2:]):
            if not body.is_library and not body.is_hidden:
                return body, position
        return state.callers[1][:2] if len(state.callers) > 1 else (state.body, state.position)

    def retry(self) -> State:
        """An exit at which this instruction is specialised again, for what it meets then."""
        state = self.state.copy(Exit.GUARD)
        state.attempt += 1
        state.careful = state.attempt > MOST_ATTEMPTS + 2
        return state

    def give_up(self) -> State:
        """An exit at which this instruction is left to CPython."""
        state = self.state.copy(Exit.GUARD)
        state.careful = True
        return state

    def may_guess(self) -> bool:
        return self.state.attempt < MOST_ATTEMPTS

    def refuse(self, reason: str) -> None:
        """Leave the function to Python once this run has ended."""
        self.refusal = reason
        self.assumptions.abandon()

    # Assumptions

    def revalidate(self) -> None:
        if not self.state.checked:
            self.emit("REVALIDATE", exit=self.state.copy(Exit.STALE))
            self.state.checked = True

    def may_assume(self, holder: object, name: str, value: object) -> bool:
        changes = self.changes[id(holder), name]
        if is_data(value):
            return changes == 0 and not self.changes[_ANY_CLASS, name]
        return changes < MOST_REDEFINITIONS and is_definition(value)

    def will_change(self, holder: object, name: str) -> None:
        """Record that the routine itself assigns this name, so it must not be assumed constant."""
        self.changes[id(holder), name] = MOST_REDEFINITIONS
        if self.assumptions.covers(holder, name):
            self.assumptions.abandon(holder, name)
        if extends(type(holder), type):  # the class's subclasses change too
            self.changes[_ANY_CLASS, name] = 1
            if any(map(is_data, self.assumptions.values_of(name))):
                self.assumptions.abandon()

    def assume_class_attribute(self, cls: type, name: str) -> tuple[Any, bool]:
        """What the class or a base has of this name, or UNBOUND; and whether it can be relied on."""
        value = class_lookup(cls, name)
        if not is_mutable(cls):
            return value, True
        if not self.may_assume(cls, name, value):
            return value, False
        self.revalidate()
        self.assumptions.class_attribute(cls, name)
        return value, True

    def special(self, cls: type, name: str) -> Any:
        """A special method; UNBOUND if there is none, and None if that cannot be relied on."""
        value, is_assumed = self.assume_class_attribute(cls, name)
        return value if is_assumed else None

    def assume_name(self, namespace: dict[str, Any], name: str) -> tuple[Any, bool]:
        value = namespace.get(name, UNBOUND)
        if not self.may_assume(namespace, name, value):
            return value, False
        self.revalidate()
        self.assumptions.name(namespace, name)
        return value, True

    def assume_member(self, holder: object, name: str) -> bool:
        """Rely on a member of a function, a cell or a class, unless it keeps changing."""
        if self.changes[id(holder), name] >= MOST_REDEFINITIONS:
            return False
        self.revalidate()
        self.assumptions.member(holder, name)
        return True
