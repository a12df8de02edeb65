"""What the rules are written with: types, tests, loads and stores, virtual objects, and generic calls.

`Builder` adds these to `Emitter`, and keeps the `State` in step with each instruction. An object stays
virtual (unallocated) until it escapes and is materialised. Before any call that may run Python, borrowed
objects are retained and cached loads are forgotten.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from types import CodeType, NoneType
from typing import Any

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.intrinsics import primitives, reflection, spawning
from pyengine._core.intrinsics.containers import INTRINSICS
from pyengine._core.intrinsics.engine import component_in_row, transform_of
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine._core.vm.ir.routine import Routine
from pyengine.compiler.ir import doubles, makers
from pyengine.compiler.ir.body import Body, body_of
from pyengine.compiler.ir.bytecode import Unsupported
from pyengine.compiler.ir.emitter import (
    Changes,
    Emitter,
    NeedsPython,
    can_unbox,
    extends,
    is_mutable,
    is_number,
)
from pyengine.compiler.ir.formats import format_codes
from pyengine.compiler.ir.state import ATTRIBUTE, DOUBLE, ITEM, RESULT, Exit, Key, State, Value, Virtual

HEADER = object.__basicsize__  # the offset of an object's first field
WORD = tuple.__itemsize__
MOST_OPERANDS = 250
_FORMS: dict[type | None, tuple[int, str]] = {float: (1, "_FLOAT"), int: (2, "_INT"), bool: (3, "_BOOL")}
# Virtual objects that are made as soon as a rule looks at them.
_FLEETING = makers.test, makers.text, makers.transform, spawning.component, component_in_row


class Builder(Emitter):
    def __init__(self, routine: Routine, changes: Changes) -> None:
        super().__init__(routine, changes)
        self._bodies: set[Body] = set()

    def body(self, code: CodeType, namespace: dict[str, Any]) -> Body:
        body = body_of(code, namespace)
        self._bodies.add(body)
        body.prepare(self.deadline)
        return body

    # Types

    def guess(self, sample: object) -> type | None:
        """The type to specialise for."""
        cls = type(sample)
        if sample is UNBOUND or not self.may_guess():
            return None
        return None if self.state.attempt and is_number(cls) and not can_unbox(sample) else cls

    def guarded(self, value: Value) -> Value:
        """Guard a value's type, unless too many guards have failed here. The result may be a new register."""
        if value < 0 or self.state.types[value] is not None or value in self.state.virtuals:
            return value
        sample = self.sample(value)
        cls = self.guess(sample)
        if cls is None:
            return value
        if is_number(cls) or cls is NoneType:
            result = self.load("REGISTER", sample, value)
            self.state.substitute(value, result)
            return result
        self.emit("REGISTER_TYPED", value, value, pointer=cls, exit=self.retry())
        self.state.types[value] = cls
        return value

    def typed(self, value: Value) -> Value:
        """As `guarded`, but first materialise a virtual test, text, transform or component."""
        return self.guarded(self.settled(value))

    def settled(self, value: Value) -> Value:
        return self.materialise(value) if self.maker(value) in _FLEETING else value

    def pin(self, value: Value) -> Value | None:
        """Guard that a value stays as sampled, and return it as a constant. None if guessing has stopped."""
        if value < 0:
            return value
        if not self.may_guess():
            return None
        constant = self.constant(self.sample(self.materialise(value)))
        self.emit("IF_SEQ" if self.cls(value) is str else "IF_SAME", 0, value, constant, exit=self.retry())
        self.state.substitute(value, constant)
        return constant

    # Arithmetic and tests

    def pure(
        self,
        operation: str,
        cls: type,
        b: Value,
        c: Value = 0,
        *,
        may_fail: bool = True,
        pointer: int | None = None,
    ) -> Value:
        key = RESULT, b, operation, c, pointer
        result = self.state.known.get(key)
        if result is None:
            exit = self.give_up() if may_fail else None
            result = self.state.known[key] = self.new(cls)
            self.emit(operation, result, b, c, pointer=pointer, exit=exit)
        return result

    def test(self, operation: str, left: Value, right: Value, negated: bool = False) -> Value:
        """A bool that is not worked out until it is needed, since most are only branched on."""
        if left < 0 and right < 0:
            return self.constant(makers.test(operation, negated, self.value(left), self.value(right)))
        fact = self.state.known.get((RESULT, left, operation, right))
        if fact is not None:
            return self.constant((fact == self.true) != negated)
        return self.virtual(bool, makers.test, (left, right), (operation, negated))

    def negated(self, value: Value) -> Value:
        virtual = self.state.virtuals.get(value)
        if virtual is None:
            return self.test("IEQ", value, self.false)
        return self.test(virtual.detail[0], virtual.parts[0], virtual.parts[1], not virtual.detail[1])

    def decide(self, value: Value) -> bool:
        """Branch on a bool. This path goes the way that the run does; the other repeats the instruction."""
        if value > 0 and value not in self.state.virtuals:
            value = self.test("IEQ", value, self.false, True)
        if value < 0:
            return value == self.true
        _, (left, right), (operation, negated) = self.state.virtuals[value]
        key = RESULT, left, operation, right
        if key not in self.state.known:
            holds = makers.test(operation, False, self.sample(left), self.sample(right))
            other = self.state.copy(Exit.BRANCH)
            other.known[key], self.state.known[key] = self.constant(not holds), self.constant(holds)
            self.emit(("IF_" if holds else "UNLESS_") + operation, 0, left, right, exit=other)
        return bool((self.state.known[key] == self.true) != negated)

    def require(self, operation: str, left: Value, right: Value) -> None:
        if self.test(operation, left, right) != self.true:
            self.emit("IF_" + operation, 0, left, right, exit=self.retry())
            self.state.known[RESULT, left, operation, right] = self.true

    # Loads and stores

    def load(self, place: str, sample: object, b: Value, c: Value = 0, e: Value = 0, d: int = 0) -> Value:
        """Read a value from a place that machine.h defines, with a guard of the sample's type."""
        cls, exit = self.guess(sample), self.retry()
        result = self.new(cls, sample)
        if cls is None:
            self.emit(place + "_ANY", result, b, c, e, d, exit=exit)
            self.state.owned.add(result)
        elif is_number(cls):
            self.emit(place + _FORMS[cls][1], result, b, c, e, d, exit=exit)
        else:
            self.emit(place + "_TYPED", result, b, c, e, d, cls, exit)
            self.state.borrowed.add(result)
        return self.none if cls is NoneType else result

    def store(self, place: str, value: Value, b: Value, c: Value = 0, e: Value = 0, d: int = 0) -> None:
        cls = self.cls(self.materialise(value))
        if is_number(cls):
            self.emit(place + _FORMS[cls][1], value, b, c, e, d, exit=self.give_up())
        elif cls is not None and value in self.state.owned:
            self.emit(place + "_OBJECT", value, b, c, e, d, 1, self.give_up())
            self.state.owned.remove(value)
            self.state.borrowed.add(value)
        else:
            self.emit(place + "_OBJECT", value, b, c, e, d, exit=self.give_up())
        self.has_pending_stores = True

    def remember(self, key: Key, value: Value) -> Value:
        if self.cls(value) is not None:
            self.state.known[key] = value
        return value

    def intrinsic(
        self,
        name: str,
        a: Value,
        b: Value,
        c: Value = 0,
        e: Value = 0,
        d: int = 0,
        *,
        exit: State | None,
        kind: str = "",
    ) -> None:
        self.emit("INTRINSIC" + kind, a, b, c, e, d, INTRINSICS[name], exit)
        self.has_pending_stores |= bool(kind)

    def compute(
        self, name: str, cls: type | None, b: Value, c: Value = 0, e: Value = 0, d: int = 0, *, kind: str = ""
    ) -> Value:
        """The result of an intrinsic: a number, or else a new reference."""
        exit = self.give_up()
        result = self.new(cls)
        self.intrinsic(name, result, b, c, e, d, exit=exit, kind=kind)
        if not is_number(cls):
            self.state.owned.add(result)
        return result

    def copy(self, value: Value) -> Value:
        """The value in a register of its own."""
        cls = self.cls(value)
        result = self.new(cls, self.value(value))
        self.emit("MOVE", result, value)
        if cls is None:
            self.retain(result)
        elif not is_number(cls):
            self.state.borrowed.add(result)
        return result

    def boxed(self, value: Value) -> Value:
        """A register that holds the value as an object."""
        cls = self.cls(self.materialise(value))
        if not is_number(cls):
            return value
        if value < 0:
            return self.constant_object(self.value(value))
        result = self.new(None)
        self.emit("BOX", result, value, e=_FORMS[cls][0])
        self.state.owned.add(result)
        return result

    def operand(self, value: Value) -> tuple[Value, int]:
        """The register and the form from which an instruction can make an object of the value."""
        if value < 0:
            return self.boxed(value), 0
        cls = self.cls(self.materialise(value))
        return value, _FORMS[cls][0] if is_number(cls) else 0

    # Virtual objects

    def virtual(
        self,
        cls: type | None,
        maker: Callable[..., Any],
        parts: Iterable[Value],
        detail: tuple[Any, ...] = (),
    ) -> Value:
        result = self.new(cls)
        self.state.virtuals[result] = Virtual(maker, tuple(parts), detail)
        return result

    def virtual_tuple(self, items: Sequence[Value], cls: type = tuple) -> Value:
        return (
            self.virtual(cls, makers.new_tuple, items, (cls,))
            if items or cls is not tuple
            else self.constant(())
        )

    def maker(self, value: Value) -> Callable[..., Any] | None:
        virtual = self.state.virtuals.get(value)
        return None if virtual is None else virtual.maker

    def parts(self, value: Value) -> tuple[Value, ...]:
        return self.state.virtuals[value].parts

    def set_part(
        self, holder: Value, index: int, value: Value, detail: tuple[Any, ...] | None = None
    ) -> bool:
        """Replace or add a part of a virtual object. Returns False if that would make a cycle."""
        if holder in self.state.reachable([self.settled(value)]):
            return False
        maker, parts, old_detail = self.state.virtuals[holder]
        parts = (*parts[:index], value, *parts[index + 1 :])
        self.state.virtuals[holder] = Virtual(maker, parts, old_detail if detail is None else detail)
        return True

    def materialise(self, value: Value) -> Value:
        """Emit the code that allocates a virtual object. Any other value is returned as it is."""
        virtual = self.state.virtuals.get(value)
        if virtual is None:
            return value
        maker, parts, detail = virtual
        for part in parts:
            self.materialise(part)
        if maker is makers.test:
            self.emit(detail[0], value, parts[0], parts[1], detail[1])
        else:
            self._make(value, maker, parts, detail)
            self.state.owned.add(value)
        del self.state.virtuals[value]
        self.will_write(value)
        return value

    def _make(
        self, value: Value, maker: Callable[..., Any], parts: tuple[Value, ...], detail: tuple[Any, ...]
    ) -> None:
        if maker is makers.new_tuple:
            self._emit_with("NEW_TUPLE", value, self.constant(detail[0]), parts)
            for index, part in enumerate(parts):
                self.remember((ITEM, value, index), part)
        elif maker is primitives.build_list:
            self._emit_with("NEW_LIST", value, 0, parts)
        elif maker is Vec2 or maker is Box:
            table = self.constant(array("h", parts).tobytes())
            self.intrinsic("new_vec2" if maker is Vec2 else "new_box", value, table, exit=None)
            for index, part in enumerate(parts):
                self.remember((DOUBLE, value, index), part)
        elif doubles.is_plain(maker):
            self._emit_with("MAKE", value, self.constant(maker), parts)
            for index, part in enumerate(parts):
                self.remember((DOUBLE, value, index), part)
        elif maker is makers.new_instance:
            self._make_instance(value, detail[0], detail[1], parts)
        elif maker is makers.text:
            codes = [
                (part, *format_codes(self.cls(part), spec))
                for part, spec in zip(parts, detail[0], strict=True)
            ]
            table = self.constant(b"".join(array("h", code).tobytes() for code in codes))
            self.intrinsic("text", value, table, d=len(parts), exit=None)
        elif maker is makers.transform:
            self._emit_with("MAKE", value, self.constant(transform_of), parts[:1])
        elif maker is spawning.component:
            self._emit_with("MAKE", value, self.constant(maker), [self.constant(detail[0]), *parts])
            self.state.types[value] = detail[0].cls
        elif maker is component_in_row:
            self.intrinsic("row_object", value, parts[0], parts[1], self.constant(detail[0]), exit=None)
            self.state.types[value] = detail[1].cls
        elif maker is makers.unrolled_iterator:
            self._make(value, primitives.sequence_iterator, (parts[0], self.constant(detail[0])), ())
        elif maker is makers.running_generator:
            raise Unsupported("a generator is handed on while it runs")
        elif maker is primitives.begin_handling:
            self._emit_with("QUIET_EFFECT", value, self.constant(maker), parts, exit=self.give_up())
        else:
            self._emit_with("MAKE", value, self.constant(maker), [*map(self.constant, detail), *parts])

    def _make_instance(
        self, value: Value, cls: type, places: tuple[Any, ...], parts: tuple[Value, ...]
    ) -> None:
        self.emit("NEW_INSTANCE", value, self.constant(cls), self.constant(()))
        for place, part in zip(places, parts, strict=True):
            register, form = self.operand(part)
            if isinstance(place, str):
                index = reflection.share_name(cls, place)
                self.emit("INIT_ATTRIBUTE", register, value, form, self.constant(place), index)
            else:
                self.emit("INIT_FIELD", register, value, form, d=reflection.member_offset(place, True))
            self.remember((ATTRIBUTE, value, place), part)

    def _emit_with(
        self,
        operation: str,
        a: Value,
        b: Value,
        values: Sequence[Value],
        names: tuple[str, ...] = (),
        exit: State | None = None,
        c: int = 0,
    ) -> None:
        if len(values) > MOST_OPERANDS:
            raise Unsupported("it has a display or a call with too many items")
        table = array("h", [number for value in values for number in self.operand(value)]).tobytes()
        self.emit(operation, a, b, c, self.constant(names) if names else 0, len(values), table, exit)

    # Calls into CPython

    def make(
        self, function: object, arguments: Sequence[Value], cls: type | None = None, weight: int = 0
    ) -> Value:
        """A call that runs no Python, and can fail only for want of memory."""
        result = self.new(cls)
        self._emit_with("MAKE", result, self.constant(function), arguments, c=weight)
        self.state.owned.add(result)
        return result

    def quiet(
        self, function: object, arguments: Sequence[Value], cls: type | None = None, *, effect: bool = False
    ) -> Value:
        """A call that runs no Python, frees nothing, and has done nothing if it fails."""
        for argument in arguments:
            self.materialise(argument)
        exit = self.give_up()
        result = self.new(cls)
        self._emit_with(
            "QUIET_EFFECT" if effect else "QUIET", result, self.constant(function), arguments, exit=exit
        )
        self.state.owned.add(result)
        self.has_pending_stores |= effect
        return result

    def generic(
        self,
        function: Value,
        arguments: Sequence[Value],
        names: tuple[str, ...],
        consumed: int,
        weight: int = 1,
    ) -> Value:
        """Emit a call that may run Python, popping `consumed` stack items. For `weight`, see review.pyx."""
        if self.rehearsing:
            raise NeedsPython
        state = self.state
        function = self.boxed(function)
        for argument in arguments:
            self.materialise(argument)
        self._materialise_for_python()
        del state.slots[len(state.slots) - consumed :]
        self._before_python([function, *arguments])
        result = self.new(None)
        state.owned.add(result)
        thrown = state.copy(Exit.THROWN)
        thrown.thrown = result
        self._emit_with("GENERIC", result, function, arguments, names, thrown, weight)
        return result

    def restructure(self, name: str, cls: type | None, b: Value, c: Value = 0, e: Value = 0) -> Value:
        """An intrinsic that makes entities or components come or go. With a `cls`, it gives an object.

        No Python runs, so assumptions and types still hold. But it may free what is borrowed, as Python may.
        """
        self._materialise_for_python()
        state = self.state
        for value in sorted(state.borrowed & (state.reachable(state.slots) | state.owned)):
            self.retain(value)
        state.borrowed.clear()
        state.known.clear()
        if cls is not None:
            return self.compute(name, cls, b, c, e, 1, kind="_TAKE")
        self.intrinsic(name, 0, b, c, e, exit=self.give_up(), kind="_TAKE")
        return self.none

    def _materialise_for_python(self) -> None:
        """Materialise the values that may stay virtual only while no Python runs."""
        for value in self.state.slots:
            if self.maker(value) in (primitives.begin_handling, makers.transform):
                self.materialise(value)
        for value in sorted(self.state.virtuals.keys() & self.state.reachable(self.state.slots)):
            if self.maker(value) is component_in_row:
                self.materialise(value)

    def _before_python(self, operands: list[Value]) -> None:
        """Python may free what is borrowed, and change all that is known, even an instance's class."""
        state = self.state
        live = state.reachable(state.slots + operands) | state.owned
        for value in sorted(state.borrowed & live):
            self.retain(value)
        state.borrowed.clear()
        state.known.clear()
        state.virtuals = {value: virtual for value, virtual in state.virtuals.items() if value in live}
        state.types = {
            value: None
            if cls and is_mutable(cls) and value not in state.virtuals and not extends(cls, ComponentCore)
            else cls
            for value, cls in state.types.items()
            if value in live
        }
        state.checked, self.has_pending_stores = False, True

    # Ownership

    def retain(self, value: Value) -> None:
        self.emit("RETAIN", 0, value)
        self.state.borrowed.discard(value)
        self.state.owned.add(value)

    def sweep(self) -> None:
        """Release what is owned and can no longer be reached."""
        state = self.state
        dead = state.owned.difference(state.slots)
        if dead and state.virtuals:
            dead -= state.reachable(state.slots)
        for value in sorted(dead):
            if state.finalizing:
                self._finalize(value)
                continue
            exit = state.copy(Exit.GUARD)
            exit.finalizing = True
            self.emit("RELEASE", 0, value, exit=exit)
            state.owned.remove(value)
            if (
                state.types[value] is not None
            ):  # not a number, so the graveyard (see instructions.h) keeps it alive if nothing else does
                state.borrowed.add(value)

    def _finalize(self, value: Value) -> None:
        if self.rehearsing:
            raise NeedsPython
        self._materialise_for_python()
        self._before_python([])
        self.emit("FINALIZE", 0, value, exit=self.state.copy())
        self.state.owned.remove(value)
        self.state.finalizing = False
