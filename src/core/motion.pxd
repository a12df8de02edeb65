cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.colliders cimport Colliders, Shape
from pyengine._core.kind cimport Family
from pyengine._core.solids cimport Slide, Solids
from pyengine._core.store cimport Store


cdef struct Path:
    double from_x, from_y, to_x, to_y
    double stop_x, stop_y  # the fraction of the tick at which each axis arrived
    int64_t id, tick       # whose path it is, and when


cdef struct Mover:
    double vx, vy   # before anything stopped it
    Shape* shape    # NULL if it has no collider
    Shape* ground   # what it stands on after its move
    Slide slide
    int32_t slot, row
    bint begun, stuck


@cython.final
cdef class Motion:
    cdef Store store
    cdef Family family
    cdef Colliders colliders
    cdef Solids solids
    cdef Mover* movers     # pool by pool
    cdef int64_t* grounds  # for each mover, the id of what it stood on before, or 0
    cdef Py_ssize_t count, capacity
    cdef Path* paths       # by entity slot
    cdef Py_ssize_t path_capacity

    cdef tuple advance(self, double dt)


cdef inline Path* path_of(Motion motion, const Shape* shape) noexcept:
    """The way that its body went in this tick, or NULL."""
    if shape.slot >= motion.path_capacity:
        return NULL
    cdef Path* path = &motion.paths[shape.slot]
    return path if path.id == shape.id and path.tick == motion.store.tick else NULL
