"""Rules for dicts and sets. A key is looked up natively, unless hashing or comparing it would run Python."""

from collections import Counter, defaultdict
from enum import Enum
from typing import Any, NamedTuple

from pyengine._core.intrinsics import primitives, reflection
from pyengine._core.vm.ir.frames import ABSENT, UNBOUND
from pyengine.compiler.ir import makers, runtime
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import extends, is_number
from pyengine.compiler.ir.rules import attributes, sequences
from pyengine.compiler.ir.rules.registry import Outcome, Raise, rule
from pyengine.compiler.ir.state import ATTRIBUTE, HAS, PLACE, Exit, Value, Virtual

_PLAIN_DICTS = dict, defaultdict, Counter  # an OrderedDict keeps more than its table


class Found(NamedTuple):
    slot: Value  # a scratch register that points at the value, or 0 if the key is absent
    sample: object


def _sample(builder: Builder, key: Value) -> Any:
    if builder.maker(key) is makers.new_tuple and builder.cls(key) is tuple:
        return tuple([_sample(builder, builder.settled(part)) for part in builder.parts(key)])
    return builder.sample(builder.materialise(key))


def _hashed(builder: Builder, key: Value) -> Value | None:
    """What hashes as the key does, with no Python. An enum member hashes as its name."""
    cls = builder.cls(key)
    if cls is None or not extends(cls, Enum) or builder.special(cls, "__hash__") is not Enum.__hash__:
        return key
    name = attributes.own(builder, key, "_name_")
    return name if name is not None and builder.cls(name) is str else None


def find(builder: Builder, container: Value, key: Value, *, is_expected: bool = False) -> Found | None:
    """Branch on whether a dict or a set has the key; or, if it is there as expected, guard that."""
    known = HAS, container, key
    if builder.state.known.get(known) == builder.false:
        return Found(0, ABSENT)
    hashed = _hashed(builder, key)
    if hashed is None:
        return None
    whole = builder.inspect(builder.materialise(container))
    sample = reflection.peek_key(whole, _sample(builder, key), _sample(builder, hashed))
    if sample is UNBOUND:
        return None
    place = PLACE, container, key
    if place in builder.state.known:
        return Found(builder.state.known[place], UNBOUND if sample is ABSENT else sample)
    is_there = builder.state.known.get(known) == builder.true
    if is_there or (is_expected and sample is not ABSENT and builder.may_guess()):
        builder.state.known[place] = _emit_find(builder, container, key, hashed, True, not is_there)
        return Found(builder.state.known[place], UNBOUND if sample is ABSENT else sample)
    slot, null = _emit_find(builder, container, key, hashed, False, False), builder.constant(0)
    other = builder.state.copy(Exit.BRANCH)
    other.known[known] = builder.constant(sample is ABSENT)
    builder.state.known[known] = builder.constant(sample is not ABSENT)
    builder.emit("IF_SAME" if sample is ABSENT else "UNLESS_SAME", 0, slot, null, exit=other)
    if sample is ABSENT:
        return Found(0, sample)
    builder.state.known[place] = slot
    return Found(slot, sample)


def _emit_find(
    builder: Builder, container: Value, key: Value, hashed: Value, must: bool, may_retry: bool
) -> Value:
    is_set = not extends(builder.cls(container), dict)
    parts = builder.parts(key) if builder.maker(key) is makers.new_tuple else ()
    if builder.cls(key) is int:
        operation, c, e = "FIND_INT", key, 0
    elif len(parts) == 2 and builder.cls(key) is tuple and all(builder.cls(part) is int for part in parts):
        operation, (c, e) = "FIND_PAIR", parts
    elif builder.cls(key) is str and not is_set:
        operation, c, e = "FIND_NAME" if key < 0 else "FIND_STRING", 0, key
    else:
        c = builder.boxed(key)
        operation, e = "FIND_OBJECT", c if hashed == key else hashed
    exit, slot = builder.retry() if may_retry else builder.give_up(), builder.scratch()
    builder.emit(operation, slot, container, c, e, is_set, int(must), exit)
    return slot


def _virtual_index(builder: Builder, mapping: Value, key: Value) -> int | None:
    """A constant name's index in a virtual dict, or -1. None for any other dict or key."""
    if builder.maker(mapping) is not primitives.named_dict or type(builder.value(key)) is not str:
        return None
    names = builder.state.virtuals[mapping].detail[0]
    return names.index(builder.value(key)) if builder.value(key) in names else -1


def _look_up(builder: Builder, mapping: Value, key: Value, *, is_expected: bool = False) -> Value | None:
    """The key's value, or `builder.absent`."""
    index = _virtual_index(builder, mapping, key)
    if index is not None:
        return builder.absent if index < 0 else builder.parts(mapping)[index]
    found = find(builder, mapping, key, is_expected=is_expected)
    if found is None:
        return None
    return builder.load("FIELD", found.sample, found.slot) if found.slot else builder.absent


@rule(dict.__getitem__)
def _get_item(builder: Builder, mapping: Value, key: Value) -> Outcome:
    result = _look_up(builder, mapping, key, is_expected=True)
    if result != builder.absent:
        return result
    is_handling = any(builder.maker(value) is primitives.begin_handling for value in builder.state.slots)
    if builder.cls(mapping) is not dict or is_handling:
        return None
    return Raise(builder.virtual(KeyError, primitives.missing_key, [key]))


@rule(dict.get)
def _get(builder: Builder, mapping: Value, key: Value, default: Value | None = None) -> Outcome:
    result = _look_up(builder, mapping, key)
    return default or builder.none if result == builder.absent else result


@rule(dict.__contains__, set.__contains__, frozenset.__contains__)
def _contains(builder: Builder, container: Value, key: Value) -> Outcome:
    if builder.state.known.get((HAS, container, key)) == builder.true:
        return builder.true
    found = find(builder, container, key)
    return None if found is None else builder.constant(found.slot != 0)


def _before_writing(builder: Builder, mapping: Value, key: Value) -> None:
    """The dict may be some instance's `__dict__`, or even a module's."""
    builder.emit("WRITABLE", 0, builder.materialise(mapping), exit=builder.give_up())
    if builder.cls(key) is None or extends(builder.cls(key), str):
        builder.state.forget(ATTRIBUTE, builder.value(key) if type(builder.value(key)) is str else None)


def _is_plain_dict(builder: Builder, mapping: Value) -> bool:
    return any(builder.cls(mapping) is cls for cls in _PLAIN_DICTS)


@rule(dict.__setitem__)
def _set_item(builder: Builder, mapping: Value, key: Value, value: Value) -> Outcome:
    hashed = _hashed(builder, key)
    if hashed is None or not _is_plain_dict(builder, mapping):
        return None
    found = None
    if is_number(builder.cls(value)):
        place = builder.state.known.get((PLACE, mapping, key))
        found = find(builder, mapping, key) if place is None else Found(place, UNBOUND)
    _before_writing(builder, mapping, key)
    if found is not None and found.slot:
        builder.store("SET_FIELD", value, found.slot)
        return builder.none
    (register, form), boxed = builder.operand(value), builder.boxed(key)
    builder.emit(
        "SET_KEY", register, mapping, boxed, boxed if hashed == key else hashed, form, exit=builder.give_up()
    )
    sequences.resized(builder)
    attributes.forget_absences(builder)
    return builder.none


@rule(dict.setdefault)
def _set_default(builder: Builder, mapping: Value, key: Value, default: Value | None = None) -> Outcome:
    result, default = _look_up(builder, builder.materialise(mapping), key), default or builder.none
    return _set_item(builder, mapping, key, default) and default if result == builder.absent else result


@rule(dict.pop)
def _pop(builder: Builder, mapping: Value, key: Value, default: Value | None = None) -> Outcome:
    found = (
        find(builder, mapping, key)
        if _is_plain_dict(builder, mapping) and _hashed(builder, key) == key
        else None
    )
    if found is None or not found.slot:
        return None if found is None else default
    _before_writing(builder, mapping, key)
    # So that the key is not freed during the call.
    stored = builder.compute("stored_key", None, mapping, found.slot)
    return sequences.change(builder, dict.pop, mapping, stored)


@rule(dict.__delitem__)
def _delete(builder: Builder, mapping: Value, key: Value) -> Outcome:
    return _pop(builder, mapping, key) and builder.none


@rule(set.add)
def _add(builder: Builder, target: Value, key: Value) -> Outcome:
    found = find(builder, target, key)
    if found is None or found.slot:
        return found and builder.none
    return (
        sequences.change(builder, set.add, target, key) and builder.none
        if _hashed(builder, key) == key
        else None
    )


def _take_out(builder: Builder, target: Value, key: Value, if_absent: Value | None) -> Outcome:
    found = find(builder, target, key) if _hashed(builder, key) == key else None
    if found is None or not found.slot:
        return found and if_absent
    stored = builder.load("FIELD", UNBOUND, found.slot)
    return sequences.change(builder, set.discard, target, stored) and builder.none


rule(set.discard)(lambda builder, target, key: _take_out(builder, target, key, builder.none))
rule(set.remove)(lambda builder, target, key: _take_out(builder, target, key, None))


def virtual_dict(builder: Builder, names: tuple[str, ...], values: list[Value]) -> Value:
    return builder.virtual(dict, primitives.named_dict, map(builder.settled, values), (names,))


@rule(primitives.build_dict, wants_types=False)
def _build_dict(builder: Builder, *items: Value) -> Outcome:
    return _named(builder, tuple(map(builder.value, items[::2])), list(items[1::2]))


@rule(primitives.build_named_dict, wants_types=False)
def _build_named_dict(builder: Builder, *items: Value) -> Outcome:
    return _named(builder, builder.value(items[-1]), list(items[:-1]))


def _named(builder: Builder, names: tuple[Any, ...], values: list[Value]) -> Outcome:
    is_plain = all(type(name) is str for name in names) and len(set(names)) == len(names)
    return virtual_dict(builder, names, values) if is_plain else None


@rule(primitives.build_set)
def _build_set(builder: Builder, *items: Value) -> Outcome:
    is_plain = all(is_number(builder.cls(value)) or builder.cls(value) is str for value in items)
    return builder.make(primitives.build_set, items, set) if is_plain else None


@rule(runtime.spread_keywords, wants_types=False)
def _spread_keywords(builder: Builder, keywords: Value, target: Value, function: Value) -> Outcome:
    if (
        builder.maker(keywords) is not primitives.named_dict
        or builder.maker(target) is not primitives.named_dict
    ):
        return None
    virtuals = builder.state.virtuals
    names = virtuals[target].detail[0] + virtuals[keywords].detail[0]
    if len(set(names)) != len(names):
        return None
    virtuals[target] = Virtual(
        primitives.named_dict, builder.parts(target) + builder.parts(keywords), (names,)
    )
    return builder.none


def _register_view(method: Any) -> None:
    rule(method)(lambda builder, mapping: builder.virtual(type(method({})), method, [mapping]))


VIEWS = dict.keys, dict.values, dict.items
for _method in VIEWS:
    _register_view(_method)
