# The keys of `Store.named`, the index of entities by name.

from cpython.object cimport PyObject


cdef extern from "Python.h":
    object PyUnicode_FromObject(object text)


cdef inline object key_of(object name):
    """An exact str, or an enum member's address: hashing the member would run Python."""
    if isinstance(name, str):
        return PyUnicode_FromObject(name)
    return <size_t><PyObject*>name
