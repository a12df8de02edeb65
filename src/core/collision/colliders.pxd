cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport ABSENT, IDLE, SKIPPED, Pool, row_of
from pyengine._core.storage.store cimport X, Y, Store, pool_for
from pyengine._core.support.aabb cimport Aabb, box_at


cdef struct Point:
    double x, y


cdef struct Shape:  # one collider in world space
    Convex convex          # for a grid, a box around all its cells
    double x, y, half_width, half_height
    double last_x, last_y  # the position after the last move; kept only for shapes that block
    int64_t id, layer, mask
    int32_t slot
    int32_t leaf           # the position in the AABB tree of solids, or -1
    int32_t mover          # the index in `Motion.movers`, or -1
    int32_t grid           # for a grid, the index in `Colliders.grids`
    uint8_t blocks         # whether the shape is solid or one-way
    uint8_t one_way


cdef struct Lattice:  # as in physics/lattice.py
    Point origin, across, down, shift
    bint staggers_columns, staggers_odd


@cython.final
cdef class Grid:
    cdef double width, height  # the size of a cell
    cdef Aabb spread           # the bounds of every part in `table`, from a cell's top left
    cdef Aabb bounds           # the bounds of every part in the grid, from its origin
    cdef dict blocks           # (x, y) -> the cells of a square block, as bytes
    cdef dict table            # cell value -> its packed convex parts, as bytes
    cdef bint has_lattice      # if not, the cells are in plain rows and columns
    cdef Lattice lattice


@cython.final
cdef class Colliders:
    cdef Store store
    cdef Family family
    cdef Shape* shapes
    cdef Py_ssize_t count, capacity
    cdef Py_ssize_t blockers  # the number of shapes that block
    cdef list grids           # the Grid of each tile collider
    cdef int32_t* by_slot     # entity slot -> index in `shapes`, or -1
    cdef Py_ssize_t slot_capacity
    cdef uint64_t stamp       # `stamp_of` when the shapes last matched the world; 0 if out of date
    cdef uint64_t generation  # grows whenever the shapes may have changed

    cdef object gather(self)
    cdef bint reread(self, const int32_t* slots, Py_ssize_t count) except -1
    cdef void relocate(self, Shape* shape) noexcept
    cdef int close_move(self, bint current) except -1


cdef object not_finite(Store store, int32_t slot, str field, double value, str fix)
cdef object bad_position(Store store, int32_t slot)
cdef Point position_of_child(Store store, int32_t slot) noexcept


cdef inline bint in_use(Pool pool) noexcept:
    cdef Py_ssize_t row
    for row in range(pool.count):
        if not pool.flags[row] & ABSENT:
            return True
    return False


cdef inline bint takes_part(Store store, Family family, Pool pool, Py_ssize_t row) except -1:
    """Whether a row is started and enabled, and is the component that a look-up on its entity gives."""
    if pool.flags[row] & (SKIPPED | IDLE):
        return False
    return pool is family.exact or pool is pool_for(store, family, pool.slots[row])


cdef inline Shape* shape_in(Colliders colliders, int32_t slot) noexcept:
    cdef int32_t index = colliders.by_slot[slot]
    return NULL if index < 0 else &colliders.shapes[index]


cdef inline Point position_of(Store store, int32_t slot) noexcept:
    """The position from `world_pose`, in a form small enough to be inlined."""
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    if store.parents != NULL and store.parents[slot] >= 0:
        return position_of_child(store, slot)
    return Point(store.transforms.columns[<int>X][row].f, store.transforms.columns[<int>Y][row].f)


cdef inline Point lattice_point(const Lattice* lattice, double column, double row) noexcept:
    """The top left of a cell, before any stagger."""
    return Point(
        lattice.origin.x + column * lattice.across.x + row * lattice.down.x,
        lattice.origin.y + column * lattice.across.y + row * lattice.down.y,
    )


cdef inline bint interact(const Shape* a, const Shape* b) noexcept:
    return a.layer & b.mask != 0 and b.layer & a.mask != 0


cdef inline bint has_moved(const Shape* shape) noexcept:
    return shape.x != shape.last_x or shape.y != shape.last_y


cdef inline void place(Shape* shape, double x, double y) noexcept:
    """Move a shape's centre. Not for a grid, which needs `Colliders.relocate`."""
    shape.x, shape.y = x, y
    shape.convex.box = box_at(x, y, shape.half_width, shape.half_height)
