cimport cython

from pyengine._core.selection cimport Selection
from pyengine._core.store cimport Store


@cython.final
cdef class Query:
    cdef Store store
    cdef tuple classes, without
    cdef Selection latest

    cdef Selection select(self)
