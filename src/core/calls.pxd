from cpython.object cimport PyObject

from pyengine._core.interpreter cimport (
    PyFunction_Check, PyObject_VectorcallMethod, call_function, class_of, type_lookup, type_version,
)
from pyengine._core.layout cimport refresh
from pyengine._core.pool cimport LOOSE, Record


cdef int blame(object error, object owner, object method, Record record) except -1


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


cdef inline object call_update(Record record, PyObject* dt):
    cdef (PyObject*)[2] args = [<PyObject*>record, dt]
    if record.layout.version == type_version(class_of(<PyObject*>record)) and record.layout.updater != NULL:
        return call_function(record.layout.updater, args, 2)
    return call_method(record, "update", 1, dt, NULL)
