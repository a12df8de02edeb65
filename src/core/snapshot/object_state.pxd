cimport cython
from cpython.object cimport PyObject


cpdef enum Mode:
    ATOM     # never changes, or is not state; kept by reference
    VALUE    # never changes, but what `read` gives may
    TUPLE
    LIST
    DICT
    OBJECT   # attributes, in its __dict__ and its slots
    RECORD   # a component
    ADAPTED  # changes; `read` gives its contents and `write` puts them back
    REFUSED


cdef class Form:
    cdef readonly Mode mode
    cdef readonly str name          # what a digest knows the class by
    cdef readonly object read       # value -> a tuple; an atom's is only for a digest, and may be None
    cdef readonly object write      # (value, that tuple)
    cdef readonly dict slots        # name -> member descriptor
    cdef readonly dict transient    # by the names of attributes that are not state
    cdef readonly bint has_objects  # a component that keeps something outside its columns


@cython.final
cdef class Forms:
    cdef dict known       # class -> Form
    cdef object classify  # makes a class's

    cpdef Form of(self, object cls)


cpdef list attributes_of(object value, Form form)


cdef extern from "Python.h":
    bint PyFloat_CheckExact(PyObject* value)
    bint PyLong_CheckExact(PyObject* value)
    bint PyUnicode_CheckExact(PyObject* value)
    bint PyBytes_CheckExact(PyObject* value)
    bint PyBool_Check(PyObject* value)


cdef inline bint is_scalar(PyObject* value) noexcept:
    return (
        value == <PyObject*>None or PyFloat_CheckExact(value) or PyUnicode_CheckExact(value)
        or PyLong_CheckExact(value) or PyBool_Check(value) or PyBytes_CheckExact(value)
    )
