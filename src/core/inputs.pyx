"""What a compiled method takes from outside its entity, and the checks that it is still as compiled.

Nothing here runs Python code, so it can be read afresh as often as needed.
"""

cimport cython
from cpython.object cimport PyObject, PyObject_GenericGetAttr

from pyengine._core.interpreter cimport (
    NO_VERSION, PyFunction_Check, has_plain_getattr, is_data_descriptor, is_descriptor, is_slot_member,
    type_lookup, type_version, version_stamp,
)

from dataclasses import MISSING
from types import CellType, MethodType, ModuleType

cdef extern from "Python.h":
    long long PyLong_AsLongLongAndOverflow(object value, int* overflow) except? -1
    PyObject* PyCell_GET(object cell)
    PyObject* PyModule_GetDict(object module)

cdef object NOTHING = MISSING
cdef object MODULE = ModuleType


def class_attribute(cls, str name not None):
    """What a class or its bases hold under a name, as it is stored; else dataclasses.MISSING."""
    return stored(cls, name) if isinstance(cls, type) else NOTHING


cdef inline object stored(object cls, object name):
    cdef PyObject* found = type_lookup(cls, name)
    return NOTHING if found == NULL else <object>found


cdef object plain_class_attribute(object cls, object name):
    value = stored(cls, name)
    return NOTHING if is_descriptor(<PyObject*>value) else value


cdef object attribute(object owner, object name):
    """`getattr` where that runs no Python; else NOTHING. A method stands as its function."""
    found = stored(type(owner), name)
    if type(owner) is MODULE:
        return (<dict>PyModule_GetDict(owner)).get(name, NOTHING) if found is NOTHING else NOTHING
    if isinstance(owner, type):
        if found is not NOTHING or stored(type(owner), "__getattribute__") is not TYPE_GETATTRIBUTE:
            return NOTHING
        return plain_class_attribute(owner, name)
    if not has_plain_getattr(owner):
        return NOTHING
    cdef bint method = PyFunction_Check(<PyObject*>found)
    if not method and not is_slot_member(<PyObject*>found):
        if is_descriptor(<PyObject*>found) or is_data_descriptor(<PyObject*>found):
            return NOTHING
    try:
        value = PyObject_GenericGetAttr(owner, name)
    except AttributeError:
        return NOTHING
    if method:
        bound = type(value) is MethodType and value.__func__ is found and value.__self__ is owner
        return found if bound else NOTHING
    return value


cdef object TYPE_GETATTRIBUTE = stored(type, "__getattribute__")


cdef Expectation classify(object value, Cell* cell) except *:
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
    return UNREADABLE if value is NOTHING else OTHER_OBJECT


@cython.final
cdef class Input:
    """A name and a chain of attributes. It expects the sort of value that it finds when it is made."""

    def __cinit__(
        self, Origin origin, holder, str name not None, tuple attributes not None, manager, bint pinned=False
    ):
        cdef Cell cell
        if origin == GLOBAL:
            spaces = (holder.__globals__, holder.__builtins__)
            self.namespaces = spaces if type(spaces[0]) is type(spaces[1]) is dict else ()
        elif origin != MANAGER and not isinstance(holder, CellType if origin == CLOSURE else type):
            raise TypeError("an Input's holder does not suit its origin")
        if not all([type(attribute) is str for attribute in attributes]):
            raise TypeError("an Input's attributes are names")
        self.origin = origin
        self.holder = holder
        self.name = name
        self.attributes = attributes
        value = self.peek(manager)
        self.expectation = THE_SAME if pinned else classify(value, &cell)
        # Programs outlive worlds, so they keep no value that they do not need.
        self.seen = value if self.expectation == THE_SAME else None

    def value(self, manager):
        """What it reads now, or dataclasses.MISSING."""
        return self.peek(manager)

    cdef object peek(self, object manager):
        cdef PyObject* content
        value = NOTHING
        if self.origin == GLOBAL:
            for namespace in self.namespaces:
                value = (<dict>namespace).get(self.name, NOTHING)
                if value is not NOTHING:
                    break
        elif self.origin == CLOSURE:
            content = PyCell_GET(self.holder)
            value = NOTHING if content == NULL else <object>content
        elif self.origin == MANAGER:
            value = attribute(manager, self.name)
        else:
            value = plain_class_attribute(self.holder, self.name)
        for name in self.attributes:
            if value is not NOTHING:
                value = attribute(value, name)
        return value

    cdef bint read(self, object manager, Cell* cell) except -1:
        """Whether the value is as expected; a number is put in `cell`."""
        value = self.peek(manager)
        if self.expectation == THE_SAME:
            return value is self.seen
        return classify(value, cell) == self.expectation


@cython.final
cdef class Source:
    """A component class whose fields a program uses, with what the compiler took for granted about it."""

    def __cinit__(
        self, Layout layout not None, dict assumed not None, tuple unshadowed not None, bint required
    ):
        if not all([type(name) is str for name in (*assumed, *unshadowed)]):
            raise TypeError("a Source's assumptions are about names")
        self.layout = layout
        self.assumed = dict(assumed)
        self.unshadowed = unshadowed
        self.required = required
        self.version = NO_VERSION

    cdef bint holds(self) except -1:
        if self.version != type_version(<PyObject*>self.layout.cls):
            for name, value in self.assumed.items():
                if stored(self.layout.cls, name) is not value:
                    return False
            self.version = version_stamp(self.layout.cls)
        return True
