from cpython.object cimport PyObject


cdef extern from "Python.h":
    object PyUnicode_FromObject(object text)


cdef inline object key_of(object name):
    """What a name is filed under. An enum member hashes in Python, during which the world could change."""
    if isinstance(name, str):
        return PyUnicode_FromObject(name)
    return <size_t><PyObject*>name
