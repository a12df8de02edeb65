cimport cython
from libc.stdint cimport uint8_t

from pyengine._core.collision.crowd cimport Crowd
from pyengine._core.collision.solids cimport Solids


cdef struct Shift:  # what separation knows of one member
    double from_x, from_y  # where its own move ended
    double wall_x[2]       # the normals of the solids that it was pushed against
    double wall_y[2]
    int wall_count


@cython.final
cdef class Separator:
    cdef Crowd crowd
    cdef Solids solids
    cdef Shift* shifts     # one for each member
    cdef uint8_t* may_overlap  # for each member, whether the next pass must look at its neighbours
    cdef uint8_t* is_stuck  # for each member, whether a solid holds it fast
    cdef Py_ssize_t capacity

    cdef int begin(self) except -1
    cdef int separate(self) except -1
