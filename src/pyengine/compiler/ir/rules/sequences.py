"""Tuples, lists and deques, and the sizes of containers."""

import bisect
import math
from collections import deque
from typing import Any

from pyengine._core.intrinsics import primitives
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir import doubles, makers, runtime
from pyengine.compiler.ir.builder import HEADER, WORD, Builder
from pyengine.compiler.ir.emitter import built_in_base, extends
from pyengine.compiler.ir.rules import arithmetic
from pyengine.compiler.ir.rules.registry import Outcome, rule
from pyengine.compiler.ir.state import DOUBLE, HAS, ITEM, PLACE, SIZE, Value, Virtual

LONGEST_VIRTUAL = 12  # for a list, or for a sequence that is spread into a call
_SIZED: tuple[Any, ...] = (list, tuple, dict, str, set, frozenset, deque)
_MOST_IN_DEQUE = HEADER + 6 * WORD  # the offset of a deque's maxlen


def is_whole(builder: Builder, value: Value) -> bool:
    return builder.cls(value) is int or builder.cls(value) is bool


def is_sequence(builder: Builder, value: Value) -> bool:
    """Whether the value is a list, or a tuple that does not override `__iter__`."""
    cls = builder.cls(value)
    if cls is None or cls is list or cls is tuple:
        return cls is not None
    return extends(cls, tuple) and builder.special(cls, "__iter__") is tuple.__iter__


def known_items(builder: Builder, value: Value) -> tuple[Value, ...] | None:
    """The items of a virtual tuple or list, or of a short constant tuple."""
    if builder.maker(value) in (makers.new_tuple, primitives.build_list):
        return builder.parts(value)
    constant = builder.value(value)
    return tuple(map(builder.constant, constant)) if type(constant) is tuple and len(constant) <= 32 else None


def size(builder: Builder, value: Value) -> Value:
    """The length of a built-in container."""
    base = next(cls for cls in _SIZED if extends(builder.cls(value), cls))
    if builder.maker(value) in (makers.new_tuple, primitives.build_list, primitives.named_dict):
        return builder.constant(len(builder.parts(value)))
    if value < 0 and base in (tuple, str, frozenset):
        return builder.constant(base.__len__(builder.value(value)))
    result = builder.state.known.get((SIZE, value, None))
    if result is None:
        result = builder.state.known[SIZE, value, None] = builder.new(int)
        builder.emit(
            "GET_SIZE", result, builder.materialise(value), d=HEADER + WORD * (base in (set, frozenset))
        )
    return result


rule(*[cls.__len__ for cls in _SIZED])(size)


def resized(builder: Builder) -> None:
    """Forget cached sizes and lookups, after any container gains or loses an item."""
    builder.state.forget(SIZE)
    builder.state.forget(HAS)
    builder.state.forget(PLACE)
    builder.has_pending_stores = True


def item(builder: Builder, sequence: Value, index: Value) -> Value | None:
    """Load an item of a list or a tuple; None if the index is out of range."""
    items = known_items(builder, sequence)
    if items is not None and index < 0:
        return items[builder.value(index)] if -len(items) <= builder.value(index) < len(items) else None
    base: Any = list if extends(builder.cls(sequence), list) else tuple
    key = ITEM, sequence, builder.value(index)
    if key in builder.state.known:
        return builder.state.known[key]
    place, whole = builder.sample(index), builder.inspect(builder.materialise(sequence))
    is_there = -base.__len__(whole) <= place < base.__len__(whole)
    if not is_there and builder.state.attempt:
        return None
    result = builder.load(
        base.__name__.upper(), base.__getitem__(whole, place) if is_there else UNBOUND, sequence, index
    )
    return builder.remember(key, result) if base is tuple and index < 0 else result


def tuple_items(builder: Builder, value: Value, count: int) -> list[Value]:
    """The items of what is known to be a tuple of that many."""
    items = known_items(builder, value)
    if items is not None:
        return list(items)
    results = [builder.new(None) for _ in range(count)]
    for index, result in enumerate(results):
        builder.emit("TUPLE_ANY", result, value, builder.constant(index))
    builder.state.owned.update(results)
    return results


def field(builder: Builder, value: Value, index: int) -> Value:
    """One of the doubles of a vector, a Quat or a Box."""
    if builder.maker(value):
        return builder.parts(value)[index]
    result = builder.state.known.get((DOUBLE, value, index))
    if result is None:
        result = builder.state.known[DOUBLE, value, index] = builder.new(float)
        builder.emit("GET_DOUBLE", result, value, d=HEADER + 8 * index)
    return result


def length_now(builder: Builder, value: Value) -> int | None:
    """The sampled length of a sequence or a class of `doubles`; else None."""
    cls = builder.cls(value)
    if doubles.count_of(cls):
        return doubles.count_of(cls)
    items = known_items(builder, value)
    if not is_sequence(builder, value) or (items is None and not builder.may_guess()):
        return None
    if items is not None:
        return len(items)
    return (list if cls is list else tuple).__len__(builder.inspect(value))


def exactly(builder: Builder, value: Value, count: int) -> list[Value] | None:
    """The items of a sequence or a class of `doubles`, with a guard that there are `count` of them."""
    if length_now(builder, value) != count:
        return None
    if doubles.count_of(builder.cls(value)):
        return [field(builder, value, index) for index in range(count)]
    builder.require("IEQ", size(builder, value), builder.constant(count))
    items = [item(builder, value, builder.constant(index)) for index in range(count)]
    return None if None in items else items  # type: ignore[return-value]


def all_items(builder: Builder, value: Value) -> list[Value] | None:
    """The items of a short sequence, with a guard on its present length."""
    count = length_now(builder, value)
    return None if count is None or count > LONGEST_VIRTUAL else exactly(builder, value, count)


def exhaust(builder: Builder, iterator: Value) -> None:
    builder.state.virtuals[iterator] = Virtual(makers.unrolled_iterator, (builder.constant(()),), (0,))


@rule(primitives.build_tuple, wants_types=False)
def _build_tuple(builder: Builder, *items: Value) -> Outcome:
    return builder.virtual_tuple([builder.settled(value) for value in items])


@rule(primitives.build_list, wants_types=False)
def _build_list(builder: Builder, *items: Value) -> Outcome:
    return builder.virtual(list, primitives.build_list, map(builder.settled, items))


@rule(tuple.__new__)
def _new_tuple(builder: Builder, cls: Value, items: Value) -> Outcome:
    made, parts = builder.value(cls), known_items(builder, items)
    if (
        parts is None
        or type(made) is not type
        or not extends(made, tuple)
        or built_in_base(made) is not tuple
    ):
        return None
    return builder.virtual_tuple(parts, made) if builder.special(made, "__del__") is UNBOUND else None


@rule(runtime.unpack)
def _unpack(builder: Builder, value: Value, before: Value, after: Value) -> Outcome:
    items = exactly(builder, value, builder.value(before)) if after == builder.none else None
    return None if items is None else builder.virtual_tuple(items)


@rule(slice)
def _slice(builder: Builder, start: Value, stop: Value, step: Value | None = None) -> Outcome:
    return builder.virtual(slice, slice, (start, stop, step or builder.none))


def _bounds(builder: Builder, part: Value) -> tuple[Value, ...] | None:
    """The start, stop and step of a virtual slice, or of a constant one, as `[:2]` is from 3.14."""
    constant = builder.value(part)
    if type(constant) is slice:
        return tuple(map(builder.constant, (constant.start, constant.stop, constant.step)))
    return builder.parts(part) if builder.maker(part) is slice else None


def _sliced(builder: Builder, sequence: Value, part: Value) -> Outcome:
    cls, bounds = builder.cls(sequence), _bounds(builder, part)
    if bounds is None or cls not in (list, tuple, str):
        return None
    if cls is list and all(bound == builder.none for bound in bounds):
        return builder.quiet(list.copy, [sequence], list)
    if all(bound == builder.none or is_whole(builder, bound) for bound in bounds):
        return builder.quiet(cls.__getitem__, [sequence, part], cls)
    return None


@rule(list.__getitem__, tuple.__getitem__)
def _get_item(builder: Builder, sequence: Value, index: Value) -> Outcome:
    if not is_whole(builder, index) and extends(builder.cls(index), int):
        index = arithmetic.plain_int(builder, index)
    return item(builder, sequence, index) if is_whole(builder, index) else _sliced(builder, sequence, index)


@rule(str.__getitem__, deque.__getitem__)
def _get_other_item(builder: Builder, sequence: Value, index: Value) -> Outcome:
    cls = builder.cls(sequence)
    if not is_whole(builder, index) or cls not in (str, deque):
        return _sliced(builder, sequence, index)
    return builder.compute("sequence_item", str if cls is str else None, sequence, index)


@rule(list.__setitem__)
def _set_item(builder: Builder, target: Value, index: Value, value: Value) -> Outcome:
    if not is_whole(builder, index):
        return None
    if builder.maker(target) and index < 0:
        count, place = len(builder.parts(target)), builder.value(index)
        if -count <= place < count and builder.set_part(target, place % count, value):
            return builder.none
    builder.store("SET_LIST", value, builder.materialise(target), index)
    return builder.none


@rule(list.append, wants_types=False)
def append(builder: Builder, target: Value, value: Value) -> Outcome:
    register, form = builder.operand(value)
    builder.emit("APPEND", register, builder.materialise(target), d=form)
    resized(builder)
    return builder.none


def change(builder: Builder, function: object, *arguments: Value) -> Value:
    """Call a method that resizes a container, and frees none of its items."""
    result = builder.quiet(function, arguments, effect=True)
    resized(builder)
    return result


@rule(runtime.spread_into_list)
def _spread(builder: Builder, target: Value, items: Value) -> Outcome:
    if builder.maker(target) and (builder.cls(items) is not list or builder.maker(items)):
        added = all_items(builder, items)
        if added is not None:  # only the stack has the list, so this makes no cycle
            builder.state.virtuals[target] = Virtual(primitives.build_list, (*builder.parts(target), *added))
            return builder.none
    return extend(builder, target, items)


def extend(builder: Builder, target: Value, items: Value) -> Value | None:
    if builder.cls(items) not in (list, tuple):
        return None
    if known_items(builder, items) != ():
        change(builder, list.extend, target, items)
    return builder.none


@rule(list.pop)
def _pop(builder: Builder, target: Value, *index: Value) -> Outcome:
    is_plain = len(index) <= 1 and all(is_whole(builder, value) for value in index)
    return change(builder, list.pop, target, *index) if is_plain else None


@rule(list.__delitem__)
def _delete(builder: Builder, target: Value, index: Value) -> Outcome:
    return _pop(builder, target, index) and builder.none


@rule(list.insert)
def _insert(builder: Builder, target: Value, index: Value, value: Value) -> Outcome:
    return (
        change(builder, list.insert, target, index, value) and builder.none
        if is_whole(builder, index)
        else None
    )


rule(list.reverse)(lambda builder, target: change(builder, list.reverse, target) and builder.none)


@rule(list.copy)
def _copy(builder: Builder, source: Value) -> Outcome:
    return builder.quiet(list.copy, [source], list)


def position(builder: Builder, sequence: Value, value: Value) -> Value:
    """Where a list or a tuple first has an equal item, or -1."""
    key = HAS, sequence, value
    if key not in builder.state.known:
        register, form = builder.operand(value)
        builder.state.known[key] = builder.compute(
            "position", int, builder.materialise(sequence), register, d=form
        )
    return builder.state.known[key]


@rule(list.index, tuple.index)
def _index(builder: Builder, sequence: Value, value: Value) -> Outcome:
    place = position(builder, sequence, value)
    return place if builder.decide(builder.test("ILE", builder.constant(0), place)) else None


@rule(list.remove)
def _remove(builder: Builder, target: Value, value: Value) -> Outcome:
    place = _index(builder, target, value)
    return _delete(builder, target, place) if isinstance(place, int) else None


def _register_deque_end(add: object, take: object, far_end: int) -> None:
    rule(take)(lambda builder, target: change(builder, take, target))

    @rule(add)
    def _add(builder: Builder, target: Value, value: Value) -> Outcome:
        most = builder.state.known.get((SIZE, target, "most"))
        if most is None:
            most = builder.state.known[SIZE, target, "most"] = builder.new(int)
            builder.emit("GET_SIZE", most, target, d=_MOST_IN_DEQUE)
        if builder.cls(target) is not deque:
            return None
        if builder.decide(builder.test("IEQ", size(builder, target), most)):
            builder.compute("sequence_item", None, target, builder.constant(far_end))  # outlives the call
        change(builder, add, target, value)
        return builder.none


_register_deque_end(deque.append, deque.pop, 0)
_register_deque_end(deque.appendleft, deque.popleft, -1)


def _register_bisection(function: object, is_left: bool) -> None:
    @rule(function)
    def apply(builder: Builder, items: Value, value: Value) -> Outcome:
        if builder.cls(items) not in (list, tuple) or not arithmetic.are_numbers(builder, value):
            return None
        number = arithmetic.as_float(builder, value, exactly=True)
        return builder.compute("bisect", int, builder.materialise(items), number, d=is_left)


_register_bisection(bisect.bisect_left, True)
_register_bisection(bisect.bisect_right, False)


@rule(math.dist)
def _distance(builder: Builder, start: Value, end: Value) -> Outcome:
    starts = exactly(builder, start, 2)
    ends = exactly(builder, end, 2) if starts else None
    if starts is None or ends is None:
        return None
    numbers = [builder.typed(value) for value in starts + ends]
    if not arithmetic.are_numbers(builder, *numbers):
        return None
    x, y, far_x, far_y = [arithmetic.as_float(builder, value) for value in numbers]
    dx, dy = [builder.pure("FSUB", float, *pair, may_fail=False) for pair in ((x, far_x), (y, far_y))]
    return builder.pure("FHYPOT", float, dx, dy)
