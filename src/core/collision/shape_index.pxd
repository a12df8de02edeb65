cimport cython
from libc.stdint cimport uint64_t

from pyengine._core.collision.aabb_forest cimport AabbForest
from pyengine._core.collision.colliders cimport Colliders


@cython.final
cdef class ShapeIndex:
    cdef Colliders colliders  # its own, and not those that motion and contacts work on
    cdef AabbForest forest    # each shape's box and layer, under its entity's slot
    cdef bint built           # whether both matched the world when the journals were last opened
    cdef uint64_t writes      # the sum of the `writes` of the transform and collider pools then
    cdef Py_ssize_t visits    # how many shapes have ever been read or moved

    cdef int refresh(self) except -1
    cdef int validate(self) except -1
