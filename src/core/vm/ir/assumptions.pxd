cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint64_t

from pyengine._core.vm.ir.instructions cimport IrKeys


cdef struct ClassCheck:  # a guard on the attributes of one class
    PyObject* cls
    unsigned int version  # the class's version when its attributes were last as assumed

cdef struct NameCheck:  # a guard on one name in a globals or builtins dict
    PyObject* namespace
    PyObject* name
    PyObject* value  # NULL if the name must be absent
    IrKeys* keys     # with `usable`, the state of the namespace when the guard last held
    Py_ssize_t usable
    int32_t hint     # the dict entry to try first

cdef struct WordCheck:  # a guard on one pointer in a cell, a class or a function
    PyObject** place
    PyObject* value


@cython.final
cdef class Assumptions:
    cdef ClassCheck* class_checks
    cdef NameCheck* name_checks
    cdef WordCheck* word_checks
    cdef Py_ssize_t class_count, name_count, word_count
    cdef list attributes          # for each class check, its (name, value) pairs
    cdef list namespaces          # the dicts of the name checks, once each
    cdef list words               # for each word check, (holder, name)
    cdef dict values  # (id of the holder, name) -> (holder, name, value), which keeps all three alive
    cdef readonly bint broken
    cdef readonly object culprit  # the (holder, name, value) that broke them, if one did
    cdef uint64_t namespace_bits  # each namespace's `bit_of`, to rule most dicts out at once

    cdef bint hold(self) noexcept
    cdef bint is_namespace(self, PyObject* dict) noexcept


cdef inline uint64_t bit_of(PyObject* dict) noexcept:
    return <uint64_t>1 << (<size_t>dict >> 6 & 63)
