cimport cython

from pyengine._core.storage.store cimport Handle, Store


@cython.final
cdef class Entity(Handle):
    cdef object __weakref__


@cython.final
cdef class Entities:
    cdef Store store
    cdef object ids  # a range
