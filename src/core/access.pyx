"""The common cases of reading and writing a component's attributes.

They use bare pointers, to count no references, and leave all else to the methods in component.pyx.
"""

from pyengine._core.interpreter cimport cached_hash, class_of, instance_attribute, tuple_item, type_version
from pyengine._core.journal cimport journal, note_write
from pyengine._core.kind cimport Family
from pyengine._core.layout cimport ENTITY, OBJECT, SIBLING, TRANSFORM, Entry
from pyengine._core.pool cimport peek_record, row_of
from pyengine._core.store cimport Handle

cdef extern from "Python.h":
    ctypedef PyObject* (*getattrofunc)(PyObject* target, PyObject* name) noexcept
    ctypedef int (*setattrofunc)(PyObject* target, PyObject* name, PyObject* value) noexcept
    PyObject* generic_getattr "PyObject_GenericGetAttr"(PyObject* target, PyObject* name)
    PyObject* Py_NewRef(PyObject* value)
    PyObject* PyLong_FromLongLong(long long value)
    PyObject* PyBool_FromLong(long value)
    bint PyUnicode_CheckExact(PyObject* value)
    bint PyUnicode_CHECK_INTERNED(PyObject* text)

cdef extern from "floats.h":
    PyObject* recycled_float(double value)

cdef extern from "slots.h":
    getattrofunc replace_getter(object cls, getattrofunc getter)
    setattrofunc replace_setter(object cls, setattrofunc setter)

cdef str DICT = "__dict__"
cdef getattrofunc full_getter
cdef setattrofunc full_setter


cdef void install_accessors(object cls) noexcept:
    global full_getter, full_setter
    full_getter = replace_getter(cls, quick_getter)
    full_setter = replace_setter(cls, quick_setter)


cdef PyObject* quick_getter(PyObject* record, PyObject* name) noexcept:
    cdef PyObject* found
    cdef Cell* cell
    if not PyUnicode_CheckExact(name):
        return full_getter(record, name)
    cdef Entry* entry = entry_named(record, name)
    if entry == NULL:
        if PyUnicode_CHECK_INTERNED(name) and name != <PyObject*>DICT:  # as every field's name is
            return generic_getattr(record, name)
    elif is_confirmed(record, entry):
        if entry.storage <= BOOL:
            cell = cell_of(<Record>record, entry.index)
            if entry.storage == FLOAT:
                return recycled_float(cell.f)
            if entry.storage == INT:
                return PyLong_FromLongLong(cell.i)
            return PyBool_FromLong(cell.i != 0)
        if entry.storage == OBJECT:
            return instance_attribute(record, name)
        found = peek_relative(record, entry)
        if found != <PyObject*>None:
            return Py_NewRef(found)
    return full_getter(record, name)


cdef int quick_setter(PyObject* record, PyObject* name, PyObject* value) noexcept:
    cdef Cell cell
    cdef Entry* entry = entry_named(record, name) if value != NULL and PyUnicode_CheckExact(name) else NULL
    if entry != NULL and is_confirmed(record, entry) and to_plain_cell(value, entry.storage, &cell):
        if journal.pool == <PyObject*>(<Record>record).pool:
            note_write(record)
        put_cell(record, entry.index, cell)
        return 0
    return full_setter(record, name, value)


cdef inline Entry* entry_named(PyObject* record, PyObject* name) noexcept:
    """The field whose name is this very string, or NULL."""
    cdef Entry* table = (<Record>record).layout.table
    cdef size_t mask = (<Record>record).layout.mask
    cdef size_t bucket = <size_t>cached_hash(<object>name) & mask
    while table[bucket].name != name:
        if table[bucket].name == NULL:
            return NULL
        bucket = (bucket + 1) & mask
    return &table[bucket]


cdef inline bint is_confirmed(PyObject* record, Entry* entry) noexcept:
    """Whether it is known that no property has taken the field's name over."""
    return entry.version == type_version(class_of(record))


cdef inline PyObject* peek_relative(PyObject* record, Entry* entry) noexcept:
    """The object that a sibling, `transform` or `entity` stands for; None if that takes more finding."""
    cdef PyObject* handle = <PyObject*>(<Record>record).handle
    cdef PyObject* pool = <PyObject*>(<Record>record).pool
    cdef Py_ssize_t row
    if pool == <PyObject*>None:
        return pool
    if entry.storage == TRANSFORM:
        return <PyObject*>(<Handle>handle).placement
    if entry.storage == SIBLING:
        pool = <PyObject*>(<Family>tuple_item(<PyObject*>(<Pool>pool).links, entry.index)).exact
        if pool != <PyObject*>None:
            row = row_of(<Pool>pool, (<Handle>handle).slot)
            if row >= 0:
                return peek_record(<Pool>pool, row)
    return handle if entry.storage == ENTITY else <PyObject*>None
