from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF

from pyengine._core.interpreter cimport (
    PyFunction_Check, PyObject_VectorcallMethod, call_function, class_of, try_function, type_lookup,
    type_version,
)
from pyengine._core.layout cimport refresh
from pyengine._core.pool cimport LOOSE, Record


cdef int blame(object error, object owner, object method, Record record) except -1
cdef int finish_call(
    Record record, object name, bint failed, size_t count, PyObject* first, PyObject* second
) except -1


cdef inline object call_method(Record record, object name, size_t count, PyObject* first, PyObject* second):
    """`getattr(record, name)(...)` with `count` arguments, skipping the bound method where it can."""
    cdef (PyObject*)[3] args = [<PyObject*>record, first, second]
    cdef PyObject* found
    refresh(record.layout)
    if not (record.layout.intercepts or (record.layout.shadows and record.marks & LOOSE)):
        found = type_lookup(record.layout.cls, name)
        if found != NULL and PyFunction_Check(found):
            return call_function(found, args, count + 1)
    return PyObject_VectorcallMethod(name, args, count + 1, NULL)


cdef inline int call_or_blame(
    Record record, object name, PyObject* function, size_t count, PyObject* first, PyObject* second
) except -1:
    """`call_method` and `blame`. `function` is what the name is known to mean, or NULL."""
    cdef (PyObject*)[3] args = [<PyObject*>record, first, second]
    cdef PyObject* result = NULL
    if function != NULL:
        result = try_function(function, args, count + 1)
        if result != NULL:
            Py_XDECREF(result)
            return 0
    return finish_call(record, name, function != NULL, count, first, second)


cdef inline int call_update(Record record, PyObject* dt) except -1:
    cdef bint known = record.layout.version == type_version(class_of(<PyObject*>record))
    return call_or_blame(record, "update", record.layout.updater if known else NULL, 1, dt, NULL)
