"""Uniforms: the values that a block program reads from outside its entity, the same for every lane.

Each is an Input: a path from a global, a closure, a class, the manager or the world, with a guard on the type
or identity of the value at its end. Reading one runs none of the game's code, so the executor reads them all
again before each pass and after each exit.
"""

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.object cimport Py_TPFLAGS_HEAPTYPE, Py_TYPE, PyObject, PyObject_GenericGetAttr

from pyengine._core.support.interpreter cimport (
    PyFunction_Check, has_plain_getattr, is_c_property, is_data_descriptor, is_descriptor, is_slot_member,
    type_lookup,
)
from pyengine._core.vm.blocks.symbols cimport UNUSABLE

import types
from collections import namedtuple
from dataclasses import MISSING
from enum import EnumType
from types import BuiltinMethodType, CellType, MethodDescriptorType, MethodType, ModuleType

cdef extern from "Python.h":
    long long PyLong_AsLongLongAndOverflow(object value, int* overflow) except? -1
    PyObject* PyCell_GET(object cell)
    PyObject* PyModule_GetDict(object module)

cdef object NOTHING = MISSING
cdef object MODULE = ModuleType, METHOD = MethodType, C_METHOD = MethodDescriptorType, ENUM_TYPE = EnumType
cdef object STATIC_METHOD = staticmethod
cdef object LAZY_IMPORT = getattr(types, "LazyImportType", None)  # from 3.15
cdef object TYPE_GETATTRIBUTE = stored(type, "__getattribute__")
cdef tuple WORLD_PROPERTIES = ("tick", "tick_rate", "time")
cdef object TUPLE_FIELD = type(namedtuple("Sample", "field").field)


def class_attribute(cls, str name not None):
    """What a class or its bases hold under a name, as it is stored; else dataclasses.MISSING."""
    return stored(cls, name) if isinstance(cls, type) else NOTHING


cdef inline object stored(object cls, object name):
    cdef PyObject* found = type_lookup(cls, name)
    return NOTHING if found == NULL else <object>found


cdef object plain_class_attribute(object cls, object name):
    value = stored(cls, name)
    if type(value) is STATIC_METHOD:
        return value.__func__
    return NOTHING if is_descriptor(<PyObject*>value) else value


cdef object attribute_of_class(object cls, object name):
    meta = type(cls)
    if stored(meta, name) is not NOTHING or stored(meta, "__getattribute__") is not TYPE_GETATTRIBUTE:
        return NOTHING
    if meta is ENUM_TYPE:  # some versions keep the members behind descriptors
        members = stored(cls, "_member_map_")
        if type(members) is dict and name in <dict>members:
            return (<dict>members)[name]
    value = stored(cls, name)
    return value if PyFunction_Check(<PyObject*>value) else plain_class_attribute(cls, name)


cdef object attribute(object owner, object name, object world):
    """`getattr` where that runs no Python; else NOTHING."""
    if isinstance(owner, type):
        return attribute_of_class(owner, name)
    found = stored(type(owner), name)
    cdef PyObject* pointer = <PyObject*>found
    if type(owner) is MODULE:
        value = (<dict>PyModule_GetDict(owner)).get(name, NOTHING)
        return value if found is NOTHING and type(value) is not LAZY_IMPORT else NOTHING
    if not has_plain_getattr(owner):
        return NOTHING
    if (is_descriptor(pointer) or is_data_descriptor(pointer)) and not (
        PyFunction_Check(pointer) or is_slot_member(pointer) or type(found) is STATIC_METHOD
        or type(found) is TUPLE_FIELD or (owner is world and type(found) is C_METHOD)
        or (owner is world and is_c_property(pointer) and name in WORLD_PROPERTIES)
        or is_coordinate(owner, name)
    ):
        return NOTHING
    try:
        return PyObject_GenericGetAttr(owner, name)
    except (AttributeError, IndexError, TypeError):  # the last two from a tuple's field on something else
        return NOTHING


cdef inline bint is_coordinate(object owner, object name) except -1:
    """Whether it is a number of a Vec3 or a Quat, and not of a game's subclass."""
    return (
        name in ("x", "y", "z", "w") and stored(type(owner), "__floats_3d__") is not NOTHING
        and not Py_TYPE(owner).tp_flags & Py_TPFLAGS_HEAPTYPE
    )


cdef object function_of(object value, object owner):
    """What the class has for a method that is bound to `owner`; NOTHING if the value is not one."""
    if type(value) is METHOD and value.__self__ is owner:
        return value.__func__
    if type(value) is BuiltinMethodType and value.__self__ is owner:
        found = stored(type(owner), value.__name__)
        return found if type(found) is C_METHOD and found.__get__(owner) == value else NOTHING
    return NOTHING


@cython.final
cdef class InDict:
    """A step into a dict: the value under a string, the key or value at a position, or with None its size."""
    cdef readonly object place
    cdef readonly bint is_key

    def __cinit__(self, place=None, bint is_key=False):
        if place is not None and type(place) not in (str, int):
            raise TypeError("a place in a dict is a string, a position or None")
        self.place = place
        self.is_key = is_key

    def __eq__(self, other):
        return type(other) is InDict and (self.place, self.is_key) == (other.place, other.is_key)

    def __hash__(self):
        return hash((self.place, self.is_key))


cdef object entry(dict owner, InDict step):
    """Going by position hashes no key, which for an enum would run Python."""
    cdef Py_ssize_t cursor = 0
    cdef PyObject* key
    cdef PyObject* value
    if type(step.place) is not int:
        return len(owner) if step.place is None else owner.get(step.place, NOTHING)
    cdef Py_ssize_t left = step.place
    while PyDict_Next(owner, &cursor, &key, &value):
        if left == 0:
            return <object>(key if step.is_key else value)
        left -= 1
    return NOTHING


@cython.final
cdef class Input:
    """A name and a chain of attributes or items, guarded to keep the type of value that it first finds.

    With `pinned` it expects that very value. With `arguments` it ends in a call, to a method of the engine
    that the compiler knows to have no effect; an earlier Input must have pinned that method.
    """

    def __cinit__(
        self, Origin origin, holder, str name not None, tuple attributes not None, tuple arguments,
        Symbols symbols not None, manager, world, bint pinned,
    ):
        cdef Cell cell
        if origin == GLOBAL:
            spaces = (holder.__globals__, holder.__builtins__)
            self.namespaces = spaces if type(spaces[0]) is type(spaces[1]) is dict else ()
        elif origin <= CLASS and not isinstance(holder, CellType if origin == CLOSURE else type):
            raise TypeError("an Input's holder does not suit its origin")
        if not all([step is None or type(step) in (str, int, InDict) for step in attributes]):
            raise TypeError("an Input's steps are names, indices, places in a dict, or None for a length")
        self.origin = origin
        self.holder = holder
        self.name = name
        self.attributes = attributes
        self.arguments = arguments
        self.symbols = symbols
        value = self.peek(manager, world)
        self.expectation = THE_SAME if pinned else classify(self, value, world, &cell)
        # Programs outlive worlds, so they keep no value that they do not need.
        self.seen = value if pinned else None
        if pinned and attributes and type(attributes[-1]) is str:
            function = function_of(value, follow(self, len(attributes) - 1, manager, world))
            if function is not NOTHING:
                self.expectation, self.seen = THE_METHOD, function

    def value(self, manager, world):
        """The value at the end of the path now, or dataclasses.MISSING."""
        return self.peek(manager, world)

    def holds(self, manager, world):
        """Whether the guard still holds."""
        cdef Cell cell
        return self.read(manager, world, &cell)

    cdef bint holds_a_world(self) noexcept:
        """Whether this may keep a world alive, by pinning a callback that the world or a manager was given.
        """
        return self.origin in (MANAGER, WORLD) and self.expectation == THE_SAME and callable(self.seen)

    cdef object peek(self, object manager, object world):
        value = follow(self, len(self.attributes), manager, world)
        if self.arguments is None or value is NOTHING:
            return value
        try:
            return value(*self.arguments)
        except Exception:  # Python will raise it again, in its place
            return NOTHING

    cdef bint read(self, object manager, object world, Cell* cell) except -1:
        """Whether the value is as expected; a number or a symbol's code is put in `cell`."""
        if self.expectation == THE_METHOD:
            owner = follow(self, len(self.attributes) - 1, manager, world)
            return function_of(attribute(owner, self.attributes[-1], world), owner) is self.seen
        value = self.peek(manager, world)
        if self.expectation == THE_SAME:
            return value is self.seen
        return classify(self, value, world, cell) == self.expectation


cdef inline object follow(Input path, Py_ssize_t steps, object manager, object world):
    cdef Py_ssize_t step
    value = root_of(path, manager, world)
    for step in range(steps):
        name = path.attributes[step]
        if value is not NOTHING:
            value = attribute(value, name, world) if type(name) is str else item(value, name)
    return value


cdef object item(object owner, object index):
    if type(index) is InDict:
        return entry(<dict>owner, <InDict>index) if type(owner) is dict else NOTHING
    if type(owner) is not tuple and type(owner) is not list:
        return NOTHING
    if index is None:
        return len(owner)
    return owner[index] if 0 <= index < len(owner) else NOTHING


cdef inline object root_of(Input path, object manager, object world):
    cdef PyObject* content
    if path.origin == GLOBAL:
        for namespace in path.namespaces:
            value = (<dict>namespace).get(path.name, NOTHING)
            if value is not NOTHING:
                return NOTHING if type(value) is LAZY_IMPORT else value
        return NOTHING
    if path.origin == CLOSURE:
        content = PyCell_GET(path.holder)
        return NOTHING if content == NULL else <object>content
    if path.origin == CLASS:
        return plain_class_attribute(path.holder, path.name)
    if path.origin == SUPER:
        cls, skipped = path.holder
        past = False
        for base in cls.__mro__:
            if past and path.name in vars(base):
                return vars(base)[path.name]
            past = past or base is skipped
        return NOTHING
    return manager if path.origin == MANAGER else world


cdef Expectation classify(Input path, object value, object world, Cell* cell) except *:
    cdef int overflow = 0
    if type(value) is float:
        cell.f = <double>value
        return A_FLOAT
    if type(value) is bool:
        cell.i = value is True
        return A_BOOL
    if type(value) is int:
        cell.i = PyLong_AsLongLongAndOverflow(value, &overflow)
        return OTHER_OBJECT if overflow else AN_INT
    if value is None:
        return THE_SAME
    if value is NOTHING:
        return UNREADABLE
    cell.i = path.symbols.encode(value, world)
    return OTHER_OBJECT if cell.i == UNUSABLE else A_SYMBOL
