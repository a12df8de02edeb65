cimport cython
from cpython.object cimport PyObject


cpdef enum Mode:
    ATOM     # never changes, or is not state; kept by reference
    VALUE    # immutable, but what `read` gives may be mutable
    TUPLE
    LIST
    DICT
    OBJECT   # attributes, in its __dict__ and its slots
    RECORD   # a component
    ADAPTED  # mutable; `read` gives its contents and `write` puts them back
    REFUSED  # cannot be captured


cdef class Form:
    cdef readonly Mode mode
    cdef readonly str name          # the class's name in a digest
    cdef readonly object read       # value -> a tuple; an atom's is only for a digest, and may be None
    cdef readonly object write      # (value, that tuple) -> None, for a restore
    cdef readonly dict slots        # name -> member descriptor
    cdef readonly dict transient    # keyed by the names of the attributes that are not state
    cdef readonly dict added        # name -> default, of fields that a digest omits while they have it
    cdef readonly bint has_objects  # whether a component keeps something outside its columns
    cdef readonly bint hashes_fields  # a dataclass whose hash is that of its fields


@cython.final
cdef class Forms:
    cdef dict known       # class -> Form
    cdef object classify  # class -> a new Form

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
