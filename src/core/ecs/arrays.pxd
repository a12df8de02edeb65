cimport cython

from pyengine._core.storage.selection cimport Selection
from pyengine._core.storage.store cimport Store


@cython.final
cdef class ArrayBlock:
    cdef Store store
    cdef tuple classes, without
    cdef Selection selection  # None unless open
    cdef list views
