"""Layouts: the fields, columns, hooks and message handlers of one component class.

The Python side builds a Layout when the class is defined, and pools, descriptors and both compilers read it.
The fields never change. The facts about hooks are a cache, keyed by CPython's version tag for the class: call
`refresh` before reading them.
"""

cimport cython
from cpython.float cimport PyFloat_AsDouble
from cpython.long cimport PyLong_AsLongLong
from cpython.mem cimport PyMem_Free
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject
from libc.string cimport memset

from pyengine._core.support.attributes cimport shared_key, shared_key_index, shared_keys_are_full
from pyengine._core.support.interpreter cimport (
    NO_VERSION, PyFunction_Check, is_c_property, is_data_descriptor, type_lookup, version_stamp,
)
from pyengine._core.support.memory cimport resize

import sys
from dataclasses import MISSING
from types import WrapperDescriptorType

from pyengine._core.support.errors import ArgumentError

cdef extern from "Python.h":
    int PyUnicode_Compare(PyObject* left, PyObject* right)
    Py_hash_t text_hash "PyUnicode_Type.tp_hash"(object text)


@cython.final
cdef class Field:
    """One annotation of a component class."""

    def __cinit__(
        self, str name not None, Storage storage, *, default=MISSING, factory=None, link=None,
        bint init=True, bint kw_only=False, bint required=False, bint symbolic=False,
        bint shown=True, bint loadable=False,
    ):
        self.name = sys.intern(name)
        self.storage = storage
        self.default = default
        self.factory = factory
        self.link = link
        self.init = init
        self.kw_only = kw_only
        self.required = required
        self.symbolic = symbolic
        self.shown = shown
        self.loadable = loadable


cdef class Descriptor:
    """The base of the engine's field descriptors, which tells them from a user's property."""

    cdef int reinstate(self, object cls) except -1:
        """Put the descriptor back on the class, after a plain value was assigned over it."""
        return 0


cdef tuple BUILT_IN = (Field("transform", TRANSFORM), Field("entity", ENTITY))


@cython.final
cdef class Layout:
    """The storage plan of a component class. The fields are fixed; the hooks follow the class."""

    def __cinit__(self, cls, tuple fields not None, tuple handlers not None, tuple idle_hooks not None):
        cdef Field field
        if not isinstance(cls, type) or not all([isinstance(item, Field) for item in fields]):
            raise TypeError("a Layout is made from a class and its Fields")
        self.cls = cls
        self.fields = fields
        self.handlers = handlers
        self.idle_hooks = idle_hooks
        self.columns = tuple([field for field in fields if field.storage <= BOOL])
        self.siblings = tuple([field for field in fields if field.storage == SIBLING])
        self.positional = tuple([field for field in fields if field.init and not field.kw_only])
        self.keywords = {field.name: field for field in fields if field.init}
        self.computed = tuple([
            field for field in fields
            if field.required or field.factory is not None
            or (field.storage == OBJECT and field.default is not MISSING)
        ])
        self.managers = {}
        self.programs = {}
        self.methods = {}
        found = [class_value(cls, field.name) for field in fields]
        self.descriptors = tuple([  # copies, so that the class alone keeps its own alive
            type(item)((<Descriptor>item).name) for item in found if isinstance(item, Descriptor)
        ])
        self.version = NO_VERSION
        self.width = len(self.columns)
        fill_defaults(self)
        fill_table(self)

    def __dealloc__(self):
        PyMem_Free(self.defaults)
        PyMem_Free(self.table)

    cdef Entry* search(self, object name) noexcept:
        cdef Py_hash_t hashed = text_hash(name)
        cdef size_t bucket = <size_t>hashed & self.mask
        cdef Entry* entry = &self.table[bucket]
        while entry.name != NULL:
            if entry.name == <PyObject*>name or (
                entry.hash == hashed and PyUnicode_Compare(entry.name, <PyObject*>name) == 0
            ):
                return entry
            bucket = (bucket + 1) & self.mask
            entry = &self.table[bucket]
        return NULL

    cdef bint confirm(self, Entry* entry) noexcept:
        # As for any instance attribute, only a data descriptor on the class comes first.
        cdef PyObject* found = type_lookup(self.cls, <object>entry.name)
        if found != NULL and is_data_descriptor(found):
            if not is_c_property(found) and not isinstance(<object>found, Descriptor):
                return False
        entry.version = version_stamp(self.cls)
        return True

    cdef PyObject* plain_method(self, object name) noexcept:
        """The function that instances with no dict find under this name, or NULL. Valid while `is_fresh`."""
        cdef PyObject* found = type_lookup(self.cls, name)
        if found == NULL or self.intercepts or not PyFunction_Check(found) or is_shared(self, name):
            return NULL
        return found

    cdef int reread(self) except -1:
        cdef PyObject* cls = <PyObject*>self.cls
        cdef Py_ssize_t index
        if self.version != type_version(cls) and class_value(self.cls, "__layout__") is self:
            reinstate_descriptors(self)
        # Calling a no-op `start` or `stop` is harmless, but scheduling a no-op `update` is not.
        self.has_start = has_hook(self, "start") or shared_keys_are_full(cls)
        self.has_stop = has_hook(self, "stop") or shared_keys_are_full(cls)
        self.has_update = has_hook(self, "update") or self.own_update
        self.has_post_init = type_lookup(self.cls, "__post_init__") != NULL
        cdef PyObject* getter = type_lookup(self.cls, "__getattribute__")
        self.intercepts = getter == NULL or type(<object>getter) is not WrapperDescriptorType
        self.shadows = False
        self.key_count = shared_key_count(cls)
        for index in range(self.key_count):
            self.shadows |= is_method(type_lookup(self.cls, <object>shared_key(cls, index)))
        self.updater = self.plain_method("update")
        self.version = version_stamp(self.cls)
        return 0


cdef inline bint is_method(PyObject* found) noexcept:
    return found != NULL and PyFunction_Check(found)


cdef inline object class_value(object cls, str name):
    cdef PyObject* found = type_lookup(cls, name)
    return MISSING if found == NULL else <object>found


cdef inline bint is_shared(Layout layout, object name) noexcept:
    return shared_key_index(<PyObject*>layout.cls, <PyObject*>name) >= 0


cdef int reinstate_descriptors(Layout layout) except -1:
    """`Enemy.speed = 3` replaces a descriptor, but instances must go on using their columns."""
    cdef Descriptor descriptor
    for descriptor in layout.descriptors:
        found = class_value(layout.cls, descriptor.name)
        if not is_data_descriptor(<PyObject*>found):
            descriptor.reinstate(layout.cls)
    return 0


cdef bint has_hook(Layout layout, str name) except -1:
    cdef PyObject* found = type_lookup(layout.cls, name)
    if is_shared(layout, name):
        return True
    for idle in layout.idle_hooks:
        if found == <PyObject*>idle:
            return False
    return found != NULL and found != <PyObject*>None


cdef int fill_defaults(Layout layout) except -1:
    cdef Field field
    cdef Py_ssize_t index
    resize(&layout.defaults, layout.width, sizeof(Cell))
    for index, field in enumerate(layout.columns):
        layout.defaults[index].i = 0
        if field.default is not MISSING:
            try:
                to_cell(field.default, field.storage, &layout.defaults[index])
            except (TypeError, OverflowError) as error:
                where = f"The default of {layout.cls.__name__}.{field.name}"
                raise field_error(error, where, field.storage, field.default) from None
    return 0


cdef int fill_table(Layout layout) except -1:
    cdef Field field
    cdef size_t bucket, size = 16
    cdef int index, columns = 0, siblings = 0
    # Roomy, so that nearly every name is in the first bucket tried.
    while size < 8 * <size_t>(len(layout.fields) + len(BUILT_IN)):
        size *= 2
    resize(&layout.table, size, sizeof(Entry))
    memset(layout.table, 0, size * sizeof(Entry))
    layout.mask = size - 1
    for field in BUILT_IN + layout.fields:
        index = columns if field.storage <= BOOL else siblings
        columns += field.storage <= BOOL
        siblings += field.storage == SIBLING
        bucket = <size_t>text_hash(field.name) & layout.mask
        while layout.table[bucket].name != NULL:
            bucket = (bucket + 1) & layout.mask
        layout.table[bucket] = Entry(
            <PyObject*>field.name, text_hash(field.name), field.storage, index, NO_VERSION
        )
    return 0


cdef Layout layout_of(object cls):
    cdef PyObject* found = type_lookup(cls, "__layout__") if isinstance(cls, type) else NULL
    if found == NULL or type(<object>found) is not Layout:
        raise ArgumentError(f"{cls!r} is not a component class; subclass pe.Component")
    if (<Layout>found).cls is not cls:
        raise ArgumentError(
            f"{cls.__name__} was not set up as a component; "
            "call super().__init_subclass__(**options) in its base's __init_subclass__"
        )
    return <Layout>found


cdef int to_cell(object value, Storage storage, Cell* cell) except -1:
    """Convert for a column. May run the value's own code, so `cell` must not lie in a pool."""
    if storage == FLOAT:
        cell.f = PyFloat_AsDouble(value)
    elif storage == INT:
        cell.i = PyLong_AsLongLong(PyNumber_Index(value))
    elif value is True or value is False:
        cell.i = value is True
    elif type(value) is getattr(sys.modules.get("numpy"), "bool_", None):
        cell.i = bool(value)
    else:
        raise TypeError()
    return 0


cdef object field_error(object error, str where, Storage storage, object value):
    """Reword a failure of `to_cell`."""
    if isinstance(error, OverflowError):
        room = "a float" if storage == FLOAT else "a 64-bit int"
        return OverflowError(
            f"{where} cannot hold a number that large; it must fit {room}, or be annotated as 'object'"
        )
    wanted = ("a float", "an int", "a bool")[<int>storage]
    if value is None:
        fix = f"annotate it as '{wanted.split()[1]} | None' to allow that"
    else:
        fix = f"convert it with {wanted.split()[1]}(), or change the annotation"
    return TypeError(f"{where} must be {wanted}, not {type(value).__name__}; {fix}")
