cimport cython

from pyengine._core.storage.selection cimport Selection
from pyengine._core.storage.store cimport Store


@cython.final
cdef class Query:
    cdef Store store
    cdef tuple classes, without
    cdef Selection latest  # the cached matches, or None

    cdef Selection select(self)
