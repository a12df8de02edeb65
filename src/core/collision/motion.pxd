cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.move_and_slide cimport Waypoint
from pyengine._core.collision.solids cimport Solids, Surface
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.store cimport Store
from pyengine._core.support.aabb cimport Aabb


cdef struct Path:  # the way that one body went in one tick
    double from_x, from_y, to_x, to_y
    int64_t move_id  # the move that made the path; the path is stale unless that is the latest
    int32_t first_waypoint, waypoint_count  # the path's waypoints, as a range of `Motion.waypoints`


cdef struct Mover:  # a body that a solid could stop
    double vx, vy      # the velocity before any collision
    double slope_cos   # the cosine of the steepest slope that counts as ground
    Shape* shape
    int32_t slot, row  # the entity's slot, and the body's row in its pool
    uint8_t begun      # whether the body's move has begun in this tick


cdef struct Outcome:  # the result of a mover's Slide; the fields are as there
    double vx, vy, lost
    Surface wall, level, ground


@cython.final
cdef class Motion:
    cdef Store store
    cdef Family family
    cdef Colliders colliders
    cdef Solids solids
    cdef Mover* movers           # grouped by pool
    cdef Outcome* outcomes       # one for each mover
    cdef int64_t* grounds        # for each mover, the id of the solid that it stood on before, or 0
    cdef Py_ssize_t count, capacity
    cdef Path* paths             # by entity slot
    cdef Py_ssize_t path_capacity
    cdef Waypoint* waypoints     # those of all paths, one after another
    cdef Py_ssize_t waypoint_count, waypoint_capacity
    cdef Aabb* swept_boxes       # by shape: the box around a straight path, cached for the broadphase
    cdef uint8_t* has_swept_box  # by shape: whether `swept_boxes` has an entry
    cdef Py_ssize_t swept_capacity
    cdef uint64_t generation     # the colliders' generation for which `swept_boxes` is valid
    cdef int64_t move_id         # the number of the latest move
    cdef int64_t tick            # the tick of the latest move

    cdef tuple advance(self, double dt)


cdef inline Path* path_of(Motion motion, const Shape* shape) noexcept:
    """The path of the shape's body in this tick, or NULL."""
    if shape.slot >= motion.path_capacity or motion.tick != motion.store.tick:
        return NULL
    cdef Path* path = &motion.paths[shape.slot]
    return path if path.move_id == motion.move_id else NULL
