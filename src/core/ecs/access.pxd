cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport (
    BOOL, ENTITY, FLOAT, INT, SIBLING, TRANSFORM, Cell, Descriptor, Entry, Storage,
)
from pyengine._core.storage.pool cimport Pool, Record, cell_of, peek_record, put_cell, row_of
from pyengine._core.storage.store cimport Handle
from pyengine._core.support.attributes cimport inline_values, shared_key_index
from pyengine._core.support.interpreter cimport cached_hash, class_of, tuple_item, type_version


cdef extern from "Python.h":
    PyObject* Py_True
    PyObject* Py_False
    bint PyFloat_CheckExact(PyObject* value)
    bint PyLong_CheckExact(PyObject* value)
    double PyFloat_AS_DOUBLE(PyObject* value)
    long long PyLong_AsLongLongAndOverflow(PyObject* value, int* overflow)


cdef struct KeyCache:  # caches one name's index among a class's shared keys
    unsigned int version  # the class's version; 0 if nothing is cached
    Py_ssize_t index


cdef class ClassBound(Descriptor):
    cdef object owner  # the class that has the descriptor, or None


@cython.final
cdef class FieldDescriptor(ClassBound):
    # An inline cache: the entry last found, which is valid for records of this class version and layout.
    cdef unsigned int version
    cdef PyObject* layout  # borrowed, and only compared
    cdef Entry entry


@cython.final
cdef class WatchedField(ClassBound):
    cdef KeyCache key


cdef object read(Record record, Entry* entry)
cdef int write(Record record, Entry* entry, object value) except -1
cdef int write_watched(Record record, str name, object value) except -1
cdef PyObject* quick_getter(PyObject* record, PyObject* name) noexcept
cdef object unattached(Record record, object wanted)
cdef str where(Record record, object name)


cdef inline bint to_plain_cell(PyObject* value, Storage storage, Cell* cell) noexcept:
    """Convert a built-in number that the column holds exactly. False for any other value."""
    cdef int overflow
    cdef int64_t whole
    if storage == FLOAT and PyFloat_CheckExact(value):
        cell.f = PyFloat_AS_DOUBLE(value)
        return True
    if storage <= INT and PyLong_CheckExact(value):
        whole = PyLong_AsLongLongAndOverflow(value, &overflow)
        if storage == INT:
            cell.i = whole
            return not overflow
        cell.f = <double>whole
        return not overflow and <int>whole == whole
    cell.i = value == Py_True
    return storage == BOOL and (cell.i or value == Py_False)


cdef inline bint write_plain(PyObject* record, Entry* entry, PyObject* value) noexcept:
    """Assign a column, running no Python. False, with nothing done, unless the value fits exactly."""
    cdef Cell cell
    if not to_plain_cell(value, entry.storage, &cell):
        return False
    put_cell(record, entry.index, cell)
    return True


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


cdef inline bint is_of_version(PyObject* instance, unsigned int version) noexcept:
    return version != 0 and version == type_version(class_of(instance))


cdef inline bint learn_key(KeyCache* key, PyObject* instance, PyObject* name) noexcept:
    key.index = shared_key_index(class_of(instance), name)
    key.version = 0 if key.index < 0 else type_version(class_of(instance))
    return key.index >= 0


cdef inline PyObject** cached_place(KeyCache* key, PyObject* instance) noexcept:
    """`attribute_place`, for an instance whose class is the cached one."""
    cdef PyObject** values = inline_values(instance)
    return NULL if values == NULL or values[key.index] == NULL else &values[key.index]


cdef inline PyObject* peek_relative(PyObject* record, Entry* entry) noexcept:
    """The object for a sibling, `transform` or `entity` field; None if the slow path is needed."""
    cdef PyObject* handle = <PyObject*>(<Record>record).handle
    cdef PyObject* pool = <PyObject*>(<Record>record).pool
    cdef Py_ssize_t row
    if pool == <PyObject*>None:
        return pool
    if entry.storage == TRANSFORM:
        return <PyObject*>(<Handle>handle).transform_record
    if entry.storage == SIBLING:
        pool = <PyObject*>(<Family>tuple_item(<PyObject*>(<Pool>pool).sibling_families, entry.index)).exact
        if pool != <PyObject*>None:
            row = row_of(<Pool>pool, (<Handle>handle).slot)
            if row >= 0:
                return peek_record(<Pool>pool, row)
    return handle if entry.storage == ENTITY else <PyObject*>None
