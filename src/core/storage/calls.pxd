from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF

from pyengine._core.storage.layout cimport is_fresh, refresh
from pyengine._core.storage.pool cimport Pool, Record, peek_record
from pyengine._core.storage.store cimport Handle
from pyengine._core.support.attributes cimport attribute_place, existing_dict, inline_values
from pyengine._core.support.interpreter cimport (
    PyFunction_Check, PyObject_VectorcallMethod, call_function, try_function, type_lookup,
)


cdef extern from "support/prefetch.h":
    void prefetch(const void* address)


cdef class Tier:
    cdef int run_handler(
        self, Record record, object name, PyObject* function, size_t count, PyObject* first, PyObject* second
    ) except -1


cdef int blame(object error, object owner, object method, Record record) except -1
cdef int finish_call(
    Record record, object name, bint failed, size_t count, PyObject* first, PyObject* second
) except -1


cdef inline bint hides_method(Record record, object name) noexcept:
    """Whether an instance attribute may shadow the method `name`. The layout must be fresh."""
    if existing_dict(<PyObject*>record) != NULL:
        return True
    return record.layout.shadows and attribute_place(<PyObject*>record, <PyObject*>name) != NULL


cdef inline object call_method(Record record, object name, size_t count, PyObject* first, PyObject* second):
    """`getattr(record, name)(...)` with `count` arguments, skipping the bound method where it can."""
    cdef (PyObject*)[3] args = [<PyObject*>record, first, second]
    cdef PyObject* found
    refresh(record.layout)
    if not (record.layout.intercepts or hides_method(record, name)):
        found = type_lookup(record.layout.cls, name)
        if found != NULL and PyFunction_Check(found):
            return call_function(found, args, count + 1)
    return PyObject_VectorcallMethod(name, args, count + 1, NULL)


cdef inline int call_or_blame(
    Record record, object name, PyObject* function, size_t count, PyObject* first, PyObject* second
) except -1:
    """Call a method, and `blame` any error. `function` is the layout's `plain_method`, or NULL."""
    cdef (PyObject*)[3] args = [<PyObject*>record, first, second]
    cdef PyObject* result = NULL
    if existing_dict(<PyObject*>record) != NULL:
        function = NULL
    if function != NULL:
        result = try_function(function, args, count + 1)
        if result != NULL:
            Py_XDECREF(result)
            return 0
    return finish_call(record, name, function != NULL, count, first, second)


cdef inline void prefetch_record(PyObject* record) noexcept:
    if record != <PyObject*>None:
        prefetch(record)
        prefetch(&(<Record>record).cells)


cdef inline void prefetch_attributes(Pool pool, Py_ssize_t row) noexcept:
    """Prefetch the components of the next rows, one pointer deeper for each row nearer."""
    if row + 3 >= pool.count:
        return
    cdef PyObject* record = peek_record(pool, row + 3)
    prefetch_record(record)
    prefetch(<char*>record - 24)  # CPython's pointer to its attributes
    record = peek_record(pool, row + 2)
    if record != <PyObject*>None:
        prefetch(inline_values(record))


cdef inline void prefetch_after(Pool pool, Py_ssize_t row) noexcept:
    """`prefetch_attributes`, plus the entity and transform objects of the next rows."""
    prefetch_attributes(pool, row)
    if row + 3 >= pool.count:
        return
    cdef PyObject* record = peek_record(pool, row + 2)
    if record != <PyObject*>None:
        prefetch(<char*><PyObject*>(<Record>record).handle + 32)
    record = peek_record(pool, row + 1)
    if record != <PyObject*>None and (<Record>record).handle is not None:
        prefetch_record(<PyObject*>(<Handle>(<Record>record).handle).transform_record)


cdef inline int call_update(Record record, PyObject* dt) except -1:
    cdef PyObject* function = record.layout.updater if is_fresh(record.layout) else NULL
    return call_or_blame(record, "update", function, 1, dt, NULL)
