"""Symbols: integer codes for the objects that blocks can compare (None, enum members, strings and entities).

Pools cache the codes of object fields in mirror columns, so `==` and `is` become integer operations. Equal
values have codes that differ only in the variant bits.
"""

cimport cython
from cpython.object cimport PyObject

from pyengine._core.storage.store cimport Handle
from pyengine._core.support.interpreter cimport is_subclass, type_lookup

from enum import Enum

cdef extern from "Python.h":
    bint PyUnicode_CHECK_INTERNED(object text)

cdef enum:
    MOST_SYMBOLS = 4096

cdef object ENUM = Enum


@cython.final
cdef class Symbols:
    """A table of interned symbols. Once it is full, new values are UNUSABLE. Runs no Python code."""

    def __cinit__(self):
        self.codes = {}
        self.objects = {NONE: None}
        self.classes = {}

    def code(self, value):
        return self.encode(value, None)

    cdef int64_t encode(self, object value, object world) except? -2:
        cdef Handle handle
        if value is None:
            return NONE
        if isinstance(value, Handle):
            handle = <Handle>value
            if handle.store is None or handle.store.world is not world or handle.entity_id >> 33:
                return UNUSABLE
            if handle.slot < 0 and (  # a restore has taken its id back
                handle.entity_id >= handle.store.next_id or handle.store.slot_with_id(handle.entity_id) >= 0
            ):
                return UNUSABLE
            return <int64_t>1 << ENTITY_BIT | handle.entity_id << VARIANT_BITS | UNSURE | max(handle.slot, 0)
        if type(value) is not str and not is_subclass(type(value), ENUM):
            return UNUSABLE
        known = self.codes.get(<size_t><PyObject*>value)
        return register(self, value) if known is None else known


cdef bint compares_as(object value, type base) noexcept:
    """Whether the value compares and hashes as `base` does, so that a dict can find its equals."""
    cls = type(value)
    cdef PyObject* hashing = type_lookup(cls, "__hash__")
    if hashing != type_lookup(base, "__hash__") and (
        base is not object or hashing != type_lookup(ENUM, "__hash__")
    ):
        return False
    return (
        type_lookup(cls, "__eq__") == type_lookup(base, "__eq__")
        and type_lookup(cls, "__ne__") == type_lookup(base, "__ne__")
    )


cdef int64_t register(Symbols symbols, object value) except? -2:
    cdef int64_t code
    if compares_as(value, str):
        key = str.__str__(value)
    elif compares_as(value, int):
        key = int.__add__(value, 0)
    elif compares_as(value, object):
        key = None
    else:
        return UNUSABLE
    cdef bint full = len(symbols.objects) + len(symbols.classes) >= MOST_SYMBOLS
    if key in symbols.classes:
        code = symbols.classes[key]
    elif full:
        return UNUSABLE
    else:
        code = <int64_t>(len(symbols.objects) + len(symbols.classes) + 1) << VARIANT_BITS
        if key is not None:
            symbols.classes[key] = code
    if full or (type(value) is str and not PyUnicode_CHECK_INTERNED(value)):
        return code | UNSURE
    while code in symbols.objects:
        code += 1
    symbols.objects[code] = value
    symbols.codes[<size_t><PyObject*>value] = code
    return code
