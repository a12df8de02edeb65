from cpython.object cimport PyObject

from pyengine._core.interpreter cimport (
    PyFunction_Check, PyObject_Vectorcall, PyObject_VectorcallMethod, type_lookup,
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
            function = <object>found  # held, in case the call replaces it
            return PyObject_Vectorcall(function, args, count + 1, NULL)
    return PyObject_VectorcallMethod(name, args, count + 1, NULL)
