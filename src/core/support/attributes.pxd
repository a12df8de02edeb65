# Access to an instance's attributes without creating its __dict__. attributes.h documents each function.

from cpython.object cimport PyObject


cdef extern from "support/attributes.h":
    ctypedef struct ValueRoom:
        pass
    void use_value_room(PyObject* cls)

    bint has_managed_dict(PyObject* cls)
    Py_ssize_t shared_key_count(PyObject* cls)
    bint shared_keys_are_full(PyObject* cls)
    PyObject* shared_key(PyObject* cls, Py_ssize_t index)
    Py_ssize_t shared_key_index(PyObject* cls, PyObject* name)

    PyObject* existing_dict(PyObject* instance)
    PyObject** inline_values(PyObject* instance)
    void give_inline_values(PyObject* instance)
    bint has_attributes(PyObject* instance)
    bint next_attribute(PyObject* instance, Py_ssize_t* position, PyObject** name, PyObject** value)
    PyObject** attribute_place(PyObject* instance, PyObject* name)
    PyObject* own_attribute(PyObject* instance, PyObject* name)
    int put_attribute(object instance, object name, object value) except -1
    int drop_attribute(object instance, object name) except -1
