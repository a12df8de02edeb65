from cpython.object cimport PyObject

from pyengine._core.ecs.access cimport KeyCache


cdef class ConvertingField:
    cdef str kept               # the name of the private field
    cdef readonly object _show  # turns the stored value into the one that is read; or None
    cdef bint revises           # whether a change adds one to the component's `_revision`
    cdef object as_is           # the class whose instances need no converting, or None
    cdef KeyCache key           # caches the private field's place, for a class with plain attribute access


cdef bint assign_quickly(ConvertingField field, PyObject* component, PyObject* value) noexcept
