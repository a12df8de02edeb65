cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.move_and_slide cimport Turn
from pyengine._core.collision.solids cimport Face, Solids
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.store cimport Store
from pyengine._core.support.aabb cimport Aabb


cdef struct Path:
    double from_x, from_y, to_x, to_y
    int64_t round  # of the move that made it
    int32_t first_turn, turn_count


cdef struct Mover:
    double vx, vy   # before anything stopped it
    double upright  # as in a Slide
    Shape* shape
    int32_t slot, row
    uint8_t begun


cdef struct Outcome:
    double vx, vy, lost
    Face wall, level, ground


@cython.final
cdef class Motion:
    cdef Store store
    cdef Family family
    cdef Colliders colliders
    cdef Solids solids
    cdef Mover* movers      # pool by pool
    cdef Outcome* outcomes  # for each mover
    cdef int64_t* grounds   # for each mover, the id of what it stood on before, or 0
    cdef Py_ssize_t count, capacity
    cdef Path* paths        # by entity slot
    cdef Py_ssize_t path_capacity
    cdef Turn* turns        # of all paths
    cdef Py_ssize_t turn_count, turn_capacity
    cdef Aabb* trails        # by shape: around a straight path, so that contacts need read nothing else
    cdef uint8_t* trailed   # by shape: whether it has one
    cdef Py_ssize_t trail_capacity
    cdef uint64_t edition   # of the colliders, for which the trails hold
    cdef int64_t round      # counts the moves
    cdef int64_t tick       # of the latest

    cdef tuple advance(self, double dt)


cdef inline Path* path_of(Motion motion, const Shape* shape) noexcept:
    """The way that its body went in this tick, or NULL."""
    if shape.slot >= motion.path_capacity or motion.tick != motion.store.tick:
        return NULL
    cdef Path* path = &motion.paths[shape.slot]
    return path if path.round == motion.round else NULL
