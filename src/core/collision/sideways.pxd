cimport cython
from libc.stdint cimport int32_t

from pyengine._core.collision.hit_events cimport HitEvents
from pyengine._core.collision.movers cimport Mover
from pyengine._core.collision.solids cimport Solids


cdef struct Coupling:  # two movers that stand side by side
    int32_t left, right
    double room     # the closing speed that would just use up the gap between them
    double pressed  # the closing speed that the solver has taken away so far


@cython.final
cdef class SidewaysPushes:
    cdef Coupling* couplings
    cdef Py_ssize_t count, capacity

    cdef int solve(
        self, Solids solids, HitEvents events, Mover* movers, Py_ssize_t count, double dt
    ) except -1
