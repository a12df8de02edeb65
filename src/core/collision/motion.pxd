cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.crowd cimport Crowd
from pyengine._core.collision.hit_events cimport HitEvents
from pyengine._core.collision.move_and_slide cimport Waypoint
from pyengine._core.collision.movers cimport Mover, Outcome
from pyengine._core.collision.separation cimport Separator
from pyengine._core.collision.sideways cimport SidewaysPushes
from pyengine._core.collision.solids cimport Solids
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport mark_dirty, row_of
from pyengine._core.storage.store cimport X, Y, Store
from pyengine._core.support.aabb cimport Aabb


cdef struct Path:  # the way that one body went in one tick
    double from_x, from_y, to_x, to_y
    int64_t move_id  # the move that made the path; the path is stale unless that is the latest
    int32_t first_waypoint  # the path's waypoints are a range of `Motion.waypoints`
    int16_t waypoint_count
    uint8_t in_crowd        # whether the body is a member of the crowd
    uint8_t was_pushed      # whether a member pushed it first; the waypoint before its range says from where


@cython.final
cdef class Motion:
    cdef Store store
    cdef Family family
    cdef Colliders colliders
    cdef Solids solids
    cdef Crowd crowd
    cdef Separator separator
    cdef SidewaysPushes sideways
    cdef HitEvents hits
    cdef bint is_version_1       # whether an old recording is playing, in which no body pushes or is crushed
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


cdef int move_crowd(Motion motion, double dt) except -1
cdef int move(Motion motion, Py_ssize_t index, double dt, int waiting) except -1
cdef void shift_child(Store store, int32_t slot, Cell* x, Cell* y, double dx, double dy) noexcept


cdef inline void put(Store store, int32_t slot, double from_x, double from_y, double x, double y) noexcept:
    """Move an entity between two places in the world. A child moves by that much within its parent."""
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    cdef Cell* own_x = &store.transforms.columns[<int>X][row]
    cdef Cell* own_y = &store.transforms.columns[<int>Y][row]
    if store.parents == NULL or store.parents[slot] < 0:
        own_x.f, own_y.f = x, y
    else:
        shift_child(store, slot, own_x, own_y, x - from_x, y - from_y)
    mark_dirty(store.transforms, row)


cdef inline Path* path_of(Motion motion, const Shape* shape) noexcept:
    """The path of the shape's body in this tick, or NULL."""
    if shape.slot >= motion.path_capacity or motion.tick != motion.store.tick:
        return NULL
    cdef Path* path = &motion.paths[shape.slot]
    return path if path.move_id == motion.move_id else NULL
