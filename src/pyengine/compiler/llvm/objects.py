"""Fast paths that read and write CPython's objects in place, as the core's objects.h and lookups.h do."""

from collections.abc import Callable

from pyengine.compiler.llvm.assembly import Operand, double
from pyengine.compiler.llvm.listing import Instruction
from pyengine.compiler.llvm.writer import Writer, fast_path

_LOADS = "FLOAT", "INT", "BOOL", "TYPED", "ANY"
_STORES = "FLOAT", "INT", "BOOL", "OBJECT"
_LEAST_SMALL_INT, _MOST_SHARED_INT = -5, 1024

# References. From 3.12 a count has 32 bits, and the top one marks an immortal object.


def _count(w: Writer, value: Operand) -> str:
    return w.load(value) if w.layout["python"] < 12 else w.load_narrow(value, 0, "i32")


def _add_reference(w: Writer, value: Operand, operation: str = "add") -> None:
    count = _count(w, value)
    if w.layout["python"] < 12:
        w.store(w.integer(operation, count, 1), value)
    else:
        is_mortal = w.integer("xor", w.integer("lshr", count, 31), 1)
        w.store_narrow(w.integer(operation, count, is_mortal), value, 0, "i32")


def _is_shared(w: Writer, value: str) -> str:
    return w.compare("ugt", _count(w, value), 1)


def has_type(w: Writer, value: str, cls: Operand) -> str:
    return w.compare("eq", w.field(value, "object.type"), cls)


@fast_path("RETAIN")
def _retain(w: Writer, op: Instruction) -> None:
    _add_reference(w, w.int_in(op.b))


@fast_path("RELEASE")
def _release(w: Writer, op: Instruction) -> None:
    w.expect(_is_shared(w, w.int_in(op.b)))
    _add_reference(w, w.int_in(op.b), "sub")


# Places: each gives the address at which an object is kept, and the object.


def _inline_values(w: Writer, instance: str) -> str:
    def find() -> str:
        if w.layout["python"] == 11:
            values = w.load(instance, -32)
            w.require(w.compare("ne", values, 0))
            return values
        if w.layout["python"] == 12:
            tagged = w.load(instance, -24)
            w.require(w.convert("trunc", "i64", tagged, "i1"))
            return w.integer("add", tagged, 1)
        cls = w.field(instance, "object.type")
        flags = w.load_narrow(cls, w.layout["type.flags"], "i32")
        w.require(w.compare("ne", w.integer("and", flags, w.layout["inline_values_flag"]), 0))
        start = w.layout["object.header"] if w.layout["python"] == 13 else w.field(cls, "type.basicsize")
        values = w.integer("add", instance, start)
        w.require(w.compare("ne", w.load_narrow(values, w.layout["values.valid"], "i8"), 0))
        return w.integer("add", values, w.layout["values.items"])

    return w.once(("inline values", instance), find)


def _filled(w: Writer, start: str, offset: int) -> tuple[str, str]:
    slot = w.integer("add", start, offset)
    value = w.load(slot)
    w.guard(w.compare("ne", value, 0))
    return slot, value


def _at_attribute(w: Writer, op: Instruction) -> tuple[str, str]:
    return _filled(w, _inline_values(w, w.int_in(op.b)), 8 * op.d)


def _string_keys(w: Writer, mapping: str) -> tuple[str, str]:
    """The keys of a dict that has only strings for keys, and their entries."""

    def find_keys() -> str:
        keys = w.field(mapping, "dict.keys")
        w.require(w.compare("eq", w.load_narrow(keys, w.layout["keys.kind"], "i8"), w.layout["string_keys"]))
        return keys

    def find_entries() -> str:
        table_size = w.integer("shl", 1, w.load_narrow(keys, w.layout["keys.log2_index_bytes"], "i8"))
        return w.integer("add", w.integer("add", keys, w.layout["keys.indices"]), table_size)

    keys = w.once(("string keys", mapping), find_keys)
    return keys, w.once(("entries", keys), find_entries)


def _slot_of_name(w: Writer, op: Instruction) -> str:
    """In the entry where the instruction last found it."""
    keys, entries = _string_keys(w, w.int_in(op.b))
    hint = w.load_narrow(op.address, w.layout["instruction.d"], "i32")
    w.require(w.compare("slt", hint, w.fixed_field(keys, "keys.count")))
    entry = w.element(entries, hint, 16)
    w.require(w.compare("eq", w.load(entry), w.int_in(op.e)))
    return w.integer("add", entry, 8)


def _at_key(w: Writer, op: Instruction) -> tuple[str, str]:
    slot = _slot_of_name(w, op)
    return slot, w.load(slot)


def _at_item(w: Writer, op: Instruction) -> tuple[str, str]:
    sequence, index = w.int_in(op.b), w.int_in(op.c)
    size = w.field(sequence, "object.size")
    if not op.name.startswith("NEXT"):
        index = w.select(w.compare("slt", index, 0), w.integer("add", index, size), index)
    w.guard(w.compare("ult", index, size))
    if "LIST" in op.name:
        slot = w.element(w.field(sequence, "list.items"), index)
    else:
        slot = w.integer("add", w.element(sequence, index), w.layout["tuple.items"])
    return slot, w.load(slot)


_PLACES: dict[str, Callable[[Writer, Instruction], tuple[str, str]]] = {
    "REGISTER": lambda w, op: ("", w.int_in(op.b)),
    "ATTRIBUTE": _at_attribute,
    "FIELD": lambda w, op: _filled(w, w.int_in(op.b), op.d),
    "KEY": _at_key,
    **dict.fromkeys(("LIST", "TUPLE", "NEXT_LIST", "NEXT_TUPLE"), _at_item),
}

# Loads and stores


def _read_int(w: Writer, value: str) -> str:
    """One of a single digit."""
    tag = w.field(value, "int.tag")
    if w.layout["python"] < 12:
        w.require(w.compare("ule", w.integer("add", tag, 1), 2))
        sign = tag
    else:
        w.require(w.compare("ult", tag, 2 << 3))
        sign = w.integer("sub", 1, w.integer("and", tag, 3))
    return w.integer("mul", sign, w.load_narrow(value, w.layout["int.digit"], "i32"))


@fast_path(*(f"{place}_{form}" for place in _PLACES for form in _LOADS))
def _load(w: Writer, op: Instruction) -> None:
    place, _, form = op.name.rpartition("_")
    _, value = _PLACES[place](w, op)
    if form == "ANY":
        _add_reference(w, value)
    else:
        w.guard(has_type(w, value, op.p if form == "TYPED" else w.layout[f"&{form.lower()}"]))
    if form == "FLOAT":
        number = w.field(value, "float.value", "double")
        w.guard(w.floating("fcmp ord", number, double(0.0)))
        w.put(op.a, number, "double")
    elif form == "INT":
        w.put(op.a, _read_int(w, value))
    elif form == "BOOL":
        w.put(op.a, w.convert("zext", "i1", w.compare("eq", value, w.layout["&True"]), "i64"))
    else:
        w.put(op.a, value)
    if place.startswith("NEXT"):
        w.put(op.c, w.integer("add", w.int_in(op.c), 1))


def _replace(w: Writer, slot: str, old: str, new: str, is_stolen: bool = False) -> None:
    w.expect(_is_shared(w, old))
    if not is_stolen:
        _add_reference(w, new)
    w.store(new, slot)
    _add_reference(w, old, "sub")


def _expect_own(w: Writer, value: str, cls: str) -> None:
    """A number that nobody else holds can be given a new value."""
    w.expect(w.compare("eq", _count(w, value), 1))
    w.expect(has_type(w, value, w.layout[cls]))


def _store_int(w: Writer, slot: str, old: str, whole: str) -> None:
    shared = w.layout["small_ints"]
    stride = shared[1] - shared[0]
    in_a_row = shared == list(range(shared[0], shared[0] + stride * len(shared), stride))
    index = w.integer("sub", whole, _LEAST_SMALL_INT)
    small, large, done = w.label(), w.label(), w.label()
    w.branch(w.compare("ult", index, len(shared) * in_a_row), small, large, (1, 1))
    w.begin(small)
    _replace(w, slot, old, w.element(shared[0], index, stride))
    w.jump(done)
    w.begin(large)
    _expect_own(w, old, "&int")
    is_negative = w.compare("slt", whole, 0)
    size = w.select(is_negative, w.integer("sub", 0, whole), whole)
    w.expect(w.compare("ugt", index, _MOST_SHARED_INT - _LEAST_SMALL_INT))
    w.expect(w.compare("ult", size, w.layout["int.base"]))
    tags = (-1, 1) if w.layout["python"] < 12 else (1 << 3 | 2, 1 << 3)
    w.store(w.select(is_negative, *tags), old, w.layout["int.tag"])
    w.store_narrow(size, old, w.layout["int.digit"], "i32")
    w.jump(done)
    w.begin(done)


@fast_path(*(f"SET_{place}_{form}" for place in ("ATTRIBUTE", "FIELD", "LIST") for form in _STORES))
def _store(w: Writer, op: Instruction) -> None:
    _, place, form = op.name.split("_")
    slot, old = _PLACES[place](w, op)
    if form == "FLOAT":
        number = w.float_in(op.a)
        _expect_own(w, old, "&float")
        w.store(number, old, w.layout["float.value"], "double")
    elif form == "INT":
        _store_int(w, slot, old, w.int_in(op.a))
    elif form == "BOOL":
        new = w.select(w.compare("ne", w.int_in(op.a), 0), w.layout["&True"], w.layout["&False"])
        _replace(w, slot, old, new)
    elif op.p:
        _replace(w, slot, old, w.int_in(op.a), True)
    else:  # as after `self.position += step`, it is often the object that is there already
        new, done = w.int_in(op.a), w.label()
        w.proceed_if(w.compare("ne", old, new), done, (1, 1))
        _replace(w, slot, old, new)
        w.jump(done)
        w.begin(done)


@fast_path("GET_DOUBLE", "GET_SIZE", "GET_POINTER")
def _get_word(w: Writer, op: Instruction) -> None:
    kind = "double" if op.name == "GET_DOUBLE" else "i64"
    w.put(op.a, w.load(w.int_in(op.b), op.d, kind), kind)


@fast_path("SET_DOUBLE")
def _set_double(w: Writer, op: Instruction) -> None:
    w.store(w.float_in(op.a), w.int_in(op.b), op.d, "double")


# Look-ups


@fast_path("FIND_NAME")
def _find_name(w: Writer, op: Instruction) -> None:
    w.put(op.a, _slot_of_name(w, op))


@fast_path("UNSHADOWED")
def _unshadowed(w: Writer, op: Instruction) -> None:
    """The class's instances share no more keys than they did when none had this name."""
    instance = w.int_in(op.b)
    if not op.c:
        w.expect("false")
        return
    _inline_values(w, instance)
    keys = w.field(w.field(instance, "object.type"), "type.shared_keys")
    seen = w.load_narrow(op.address, w.layout["instruction.d"], "i32", "sext")
    w.expect(w.compare("eq", w.field(keys, "keys.count"), seen))
