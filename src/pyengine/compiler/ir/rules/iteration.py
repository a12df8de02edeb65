"""Loops: virtual iterators and generators, and the built-ins that consume them.

An iterator stays virtual, as registers for its container and position, and `STEPS` has the rule for its next
item. Built-ins such as `sum` and `any` are replaced by loops from `prelude`, which are inlined.
"""

import inspect
import operator
import sys
from collections import deque
from collections.abc import Callable
from types import CodeType, FunctionType, GeneratorType
from typing import Any, TypeAlias

from pyengine._core.intrinsics import containers, primitives
from pyengine._core.vm.ir.frames import ABSENT, UNBOUND, suspended_generator
from pyengine.compiler.ir import makers, prelude, runtime
from pyengine.compiler.ir.builder import HEADER, Builder
from pyengine.compiler.ir.emitter import extends, is_mutable
from pyengine.compiler.ir.rules import arithmetic, functions, mappings, operators, sequences
from pyengine.compiler.ir.rules.registry import RULES, Outcome, Resume, Tail, rule
from pyengine.compiler.ir.state import Value, Virtual

_Step: TypeAlias = Callable[[Builder, Value], Outcome]

MOST_UNROLLED = 4
_STEPPED_IN_PLACE = set, frozenset, deque, str, range  # their iterators run no Python
# How to take the next item of each kind of virtual iterator, by its maker.
STEPS: dict[object, _Step] = {suspended_generator: lambda _, value: Resume(value)}
_LAZY: dict[object, Any] = {operator.call: None, enumerate: prelude.numbered, zip: prelude.paired}


def _is_private(builder: Builder, value: Value) -> bool:
    """Whether no game variable can reach the value, so that it need not be a real generator."""
    state = builder.state
    seen = []
    for body, _, base in state.activations():
        if not body.is_hidden:
            seen += state.slots[base : base + body.local_count]
    return value not in state.reachable(seen)


def is_loopable(builder: Builder, value: Value) -> bool:
    """Whether a loop over the value would be specialised."""
    maker, cls = builder.maker(value), builder.cls(value)
    if maker in _LAZY:
        return _is_private(builder, value)
    if maker in STEPS or maker in mappings.VIEWS or sequences.is_sequence(builder, value):
        return True
    return (
        any(cls is item for item in _STEPPED_IN_PLACE)
        or id(operators.method_of(builder, value, "__iter__")) in RULES
    )


@rule(primitives.get_iterator)
def iterate(builder: Builder, value: Value) -> Outcome:
    maker, cls = builder.maker(value), builder.cls(value)
    if maker in STEPS:
        return value
    if maker in _LAZY:
        return _start(builder, value) if _is_private(builder, value) else None
    if maker is primitives.new_range and abs(builder.state.virtuals[value].detail[0]) < 1 << 31:
        _, (start, stop), step = builder.state.virtuals[value]
        return builder.virtual(
            type(iter(range(0))), primitives.range_iterator, (builder.copy(start), stop), step
        )
    if maker in mappings.VIEWS:
        return _dict_iterator(builder, builder.typed(builder.parts(value)[0]), maker)
    if sequences.is_sequence(builder, value):
        kind: type = type(iter([] if cls is list else ()))
        if maker and len(builder.parts(value)) <= MOST_UNROLLED:
            return builder.virtual(kind, makers.unrolled_iterator, [value], (0,))
        return builder.virtual(
            kind,
            primitives.sequence_iterator,
            (builder.materialise(value), builder.copy(builder.constant(0))),
        )
    if any(cls is item for item in _STEPPED_IN_PLACE):
        return builder.virtual(None, primitives.held_iterator, (builder.quiet(iter, [value]), value))
    method = operators.method_of(builder, value, "__iter__")
    if type(method) is FunctionType:
        is_generator = method.__code__.co_flags & inspect.CO_GENERATOR
        return (
            Tail(builder.constant(method), [value], then=(prelude.after_iter, ())) if is_generator else None
        )
    return Tail(builder.constant(method), [value]) if id(method) in RULES else None


def _start(builder: Builder, value: Value) -> Value | None:
    maker, parts, _ = builder.state.virtuals[value]
    function, arguments = (
        (parts[0], parts[1:]) if maker is operator.call else (builder.constant(_LAZY[maker]), parts)
    )
    call = functions.opened(builder, builder.typed(function), arguments)
    if call is None:
        return None
    builder.state.virtuals[value] = Virtual(suspended_generator, tuple(call.slots), (call.body, 0))
    builder.state.types[value] = None
    return value


@rule(primitives.next_item, wants_types=False)
def _next(builder: Builder, iterator: Value) -> Outcome:
    if builder.maker(iterator) is operator.call and _is_private(builder, iterator):
        _start(builder, iterator)  # 3.14 writes `any(...)`, `all(...)` and `tuple(...)` out as loops
    step = STEPS.get(builder.maker(iterator))
    return None if step is None else step(builder, iterator)


def steps(maker: object) -> Callable[[_Step], _Step]:
    return lambda step: STEPS.setdefault(maker, step)


def ended(builder: Builder, iterator: Value) -> Value:
    sequences.exhaust(builder, iterator)
    return builder.absent


@steps(makers.unrolled_iterator)
def _next_unrolled(builder: Builder, iterator: Value) -> Outcome:
    maker, (sequence,), detail = builder.state.virtuals[iterator]
    position: int = detail[0]
    items = sequences.known_items(builder, sequence)
    if items is None or len(items) > MOST_UNROLLED:
        parts = builder.materialise(builder.typed(sequence)), builder.copy(builder.constant(position))
        builder.state.virtuals[iterator] = Virtual(primitives.sequence_iterator, parts)
        return _next_in_sequence(builder, iterator)
    if position >= len(items):
        return ended(builder, iterator)
    builder.state.virtuals[iterator] = Virtual(maker, (sequence,), (position + 1,))
    return items[position]


@steps(primitives.sequence_iterator)
def _next_in_sequence(builder: Builder, iterator: Value) -> Outcome:
    sequence, position = builder.parts(iterator)
    whole, place = builder.inspect(sequence), builder.sample(position)
    base: Any = list if type(whole) is list else tuple
    if place < base.__len__(whole):
        result = builder.load(
            f"NEXT_{base.__name__.upper()}", base.__getitem__(whole, place), sequence, position
        )
        builder.will_write(position)
        return result
    exit, size = builder.retry(), builder.scratch()
    builder.emit("GET_SIZE", size, sequence, d=HEADER)
    builder.emit("IF_ILE", 0, size, position, exit=exit)
    return ended(builder, iterator)


@rule(range)
def _range(builder: Builder, *bounds: Value) -> Outcome:
    if not 1 <= len(bounds) <= 3 or not all(builder.cls(bound) is int for bound in bounds):
        return None
    start, stop = (builder.constant(0), bounds[0]) if len(bounds) == 1 else bounds[:2]
    step = bounds[2] if len(bounds) == 3 else None
    if step is not None and step > 0 and builder.may_guess():
        constant = builder.constant(builder.sample(step))
        builder.require("IEQ", step, constant)
        step = constant
    stride = 1 if step is None else builder.value(step)
    if stride is UNBOUND or stride == 0:
        return None
    return builder.virtual(range, primitives.new_range, (start, stop), (stride,))


@rule(range.__contains__)
def _in_range(builder: Builder, span: Value, value: Value) -> Outcome:
    virtual = builder.state.virtuals.get(span)
    if virtual is None or virtual.detail != (1,) or builder.cls(value) is not int:
        return None
    start, stop = virtual.parts
    is_past_start = builder.decide(builder.test("ILE", start, value))
    return builder.test("ILT", value, stop) if is_past_start else builder.false


@steps(primitives.range_iterator)
def _next_in_range(builder: Builder, iterator: Value) -> Outcome:
    _, (position, stop), (step,) = builder.state.virtuals[iterator]
    place, end, exit = builder.sample(position), builder.sample(stop), builder.retry()
    if place >= end if step > 0 else place <= end:
        builder.emit("IF_ILE", 0, *((stop, position) if step > 0 else (position, stop)), exit=exit)
        return ended(builder, iterator)
    result = builder.new(int, place)
    builder.emit("NEXT_RANGE", result, position, stop, d=step, exit=exit)
    builder.will_write(position)
    return result


def _dict_iterator(builder: Builder, mapping: Value, view: Any) -> Value | None:
    if not extends(builder.cls(mapping), dict):
        return None
    size = sequences.size(builder, builder.materialise(mapping))
    cursor = builder.compute("dict_cursor", int, mapping)
    return builder.virtual(type(iter(view({}))), primitives.dict_iterator, (mapping, cursor, size), (view,))


rule(dict.__iter__)(lambda builder, mapping: _dict_iterator(builder, mapping, dict.keys))


@steps(primitives.dict_iterator)
def _next_in_dict(builder: Builder, iterator: Value) -> Outcome:
    maker, (mapping, cursor, size), (view,) = builder.state.virtuals[iterator]
    entry = containers.peek_entry(builder.inspect(mapping), builder.sample(cursor), builder.sample(size))
    if entry is UNBOUND:
        return None
    if entry is ABSENT:
        builder.intrinsic("dict_ended", 0, mapping, cursor, size, exit=builder.retry())
        return ended(builder, iterator)
    exit, following, raw = builder.retry(), builder.new(int), builder.scratch(2)
    builder.intrinsic("dict_next", following, mapping, cursor, size, exit=exit)
    wanted = (0,) if view is dict.keys else (1,) if view is dict.values else (0, 1)
    items = [builder.load("REGISTER", entry[index], raw + index) for index in wanted]
    builder.state.virtuals[iterator] = Virtual(maker, (mapping, following, size), (view,))
    return builder.virtual_tuple(items) if view is dict.items else items[0]


@steps(primitives.held_iterator)
def _next_in_place(builder: Builder, iterator: Value) -> Outcome:
    """The container is held too, or else the iterator might free it at the end."""
    return builder.compute("take_next", None, builder.parts(iterator)[0], builder.absent, kind="_TAKE")


@rule(reversed)
def _reversed(builder: Builder, value: Value) -> Outcome:
    if not any(builder.cls(value) is cls for cls in (list, range, deque)):
        return None
    return builder.virtual(None, primitives.held_iterator, (builder.quiet(reversed, [value]), value))


def _iterator_now(builder: Builder, value: Value) -> Value | None:
    if not is_loopable(builder, value):
        return None
    result = iterate(builder, value)
    while isinstance(result, Tail) and result.then is None and id(builder.value(result.function)) in RULES:
        result = RULES[id(builder.value(result.function))].function(builder, *result.arguments)
    return result if isinstance(result, int) else None


@rule(enumerate)
def _enumerate(
    builder: Builder, items: Value, first: Value | None = None, *, start: Value | None = None
) -> Outcome:
    number = first or start or builder.constant(0)
    if builder.cls(number) is not int or (first and start):
        return None
    iterator = _iterator_now(builder, items)
    return iterator and builder.virtual(enumerate, enumerate, (iterator, number))


@rule(zip)
def _zip(builder: Builder, firsts: Value, seconds: Value, *, strict: Value | None = None) -> Outcome:
    if (
        strict not in (None, builder.false)
        or builder.maker(firsts) in _LAZY
        or builder.maker(seconds) in _LAZY
    ):
        return None
    first, second = _iterator_now(builder, firsts), _iterator_now(builder, seconds)
    return first and second and builder.virtual(zip, zip, (first, second))


# What consumes an iterable


def _looping(builder: Builder, function: object, items: Value, *others: Value) -> Outcome:
    return Tail(builder.constant(function), [items, *others]) if is_loopable(builder, items) else None


def _is_lazy(builder: Builder, value: Value) -> bool:
    """Whether the value is a lazy iterable, worth an inlined loop. CPython copies a container faster."""
    return builder.maker(value) in _LAZY and is_loopable(builder, value)


rule(any)(lambda builder, items: _looping(builder, prelude.any_of, items))
rule(all)(lambda builder, items: _looping(builder, prelude.all_of, items))


@rule(sum)
def _sum(builder: Builder, items: Value, first: Value | None = None) -> Outcome:
    start = first or builder.constant(0)
    if not arithmetic.are_numbers(builder, start) and builder.maker(start) is None:
        return None  # such as a string, which `sum` refuses
    return _looping(
        builder, prelude.plain_sum if sys.version_info < (3, 12) else prelude.compensated_sum, items, start
    )


def _register_extreme(function: object, is_max: bool) -> None:
    @rule(function)
    def apply(
        builder: Builder, *values: Value, key: Value | None = None, default: Value | None = None
    ) -> Outcome:
        if not values or (len(values) > 1 and default is not None):
            return None
        if len(values) > 1 and key is None and arithmetic.are_numbers(builder, *values):
            return arithmetic.pick(builder, values, is_max)
        items = values[0] if len(values) == 1 else builder.virtual_tuple(values)
        options = key or builder.none, default or builder.absent, builder.constant(is_max)
        return _looping(builder, prelude.extreme, items, *options)


_register_extreme(min, False)
_register_extreme(max, True)


@rule(next)
def _first(builder: Builder, items: Value, default: Value | None = None) -> Outcome:
    is_iterator = builder.maker(items) is operator.call or builder.maker(items) in STEPS
    return _looping(builder, prelude.first_of, items, default or builder.absent) if is_iterator else None


@rule(iter)
def _iter(builder: Builder, items: Value) -> Outcome:
    is_container = not builder.maker(items) or builder.maker(items) in mappings.VIEWS
    return iterate(builder, items) if is_container and is_loopable(builder, items) else None


@rule(list)
def _list(builder: Builder, items: Value | None = None) -> Outcome:
    known = () if items is None else sequences.known_items(builder, items) if builder.maker(items) else None
    if items is None or known is not None:
        return builder.virtual(list, primitives.build_list, known or ())
    if builder.cls(items) in (list, tuple, dict, set, range) or builder.maker(items) in mappings.VIEWS:
        return builder.quiet(list, [items], list)
    return _looping(builder, prelude.list_of, items)


@rule(tuple)
def _tuple(builder: Builder, items: Value) -> Outcome:
    if builder.cls(items) is tuple:
        return items
    if builder.cls(items) is list and not builder.maker(items):
        return builder.quiet(tuple, [items], tuple)
    known = sequences.all_items(builder, items)
    if known is not None:
        return builder.virtual_tuple(known)
    return _looping(builder, prelude.tuple_of, items) if _is_lazy(builder, items) else None


@rule(list.extend)
def _extend(builder: Builder, target: Value, items: Value) -> Outcome:
    if builder.cls(target) is list and _is_lazy(builder, items):
        return Tail(builder.constant(prelude.extend), [target, items])
    return sequences.extend(builder, target, items)


@rule(str.join)
def _join(builder: Builder, separator: Value, items: Value) -> Outcome:
    if builder.cls(items) in (list, tuple):
        return builder.quiet(str.join, [separator, items])
    is_plain = builder.cls(separator) is str and _is_lazy(builder, items)
    return Tail(builder.constant(prelude.join), [separator, items]) if is_plain else None


@rule(sorted)
def _sorted(
    builder: Builder, items: Value, *, key: Value | None = None, reverse: Value | None = None
) -> Outcome:
    if (
        key is None
        or builder.cls(key) is not FunctionType
        or builder.cls(reverse or builder.false) is not bool
    ):
        return None
    return _looping(builder, prelude.sorted_by, items, key, reverse or builder.false)


def deferred(builder: Builder, function: Value, code: CodeType, arguments: list[Value]) -> Outcome:
    """The call of a generator function, which is put off until it is clear what becomes of the generator."""
    if sys.version_info >= (3, 15) and code.co_varnames[:1] == (".0",):
        # The function of a generator expression calls `iter` at once, which cannot be put off.
        return Tail(builder.constant(prelude.generator_expression), [function, *arguments])
    return builder.virtual(GeneratorType, operator.call, (function, *map(builder.settled, arguments)))


@rule(runtime.generator_over)
def _generator_over(builder: Builder, expression: Value, iterator: Value) -> Outcome:
    cls = builder.cls(iterator)
    if builder.maker(iterator) in STEPS or (cls is not None and not is_mutable(cls)):  # `iter` is harmless
        return builder.virtual(GeneratorType, operator.call, (expression, builder.settled(iterator)))
    return None
