"""The colliders of a world, gathered from their pools into one flat array of world-space shapes.

Motion and contacts call `gather` first, which does nothing if no collider or transform has changed. Spatial
queries have shapes of their own, which shape_index.pyx keeps up to date with `reread` and `relocate`.
A collider with a bad position or size is left out and reported as a fault: a callable that makes
the error later, since making an error may run Python while columns are being read.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport isfinite
from libc.string cimport memset

from pyengine._core.collision.narrowphase cimport CIRCLE, GRID, make_convex, usable_form
from pyengine._core.storage.column_map cimport ColumnMap, declared_by
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell, Storage
from pyengine._core.storage.pool cimport Record, mark_dirty
from pyengine._core.storage.pose cimport Pose, update_parent_frames, world_pose
from pyengine._core.storage.store cimport Handle, describe, id_of, record_at
from pyengine._core.support.aabb cimport hull, is_finite, shifted
from pyengine._core.support.interpreter cimport PyObject_GenericGetDict
from pyengine._core.support.memory cimport grown_capacity, resize

from functools import partial

from pyengine._core.support.errors import BadValueError


cdef ColumnMap roles_of(Pool pool):
    return declared_by(pool.layout.cls, "__collider_columns__")


cdef Cell* column(Pool pool, str role, Storage storage) except NULL:
    """A role's column, in a pool that is in use. Valid until Python next runs."""
    return pool.columns[roles_of(pool).column(pool, role, storage)]


cdef object not_finite(Store store, int32_t slot, str field, double value, str fix):
    """A fault for a bad number. Calling it may run Python, so call it once no column is being read."""
    return partial(error_for, store.handle(slot), field, value, fix)


def error_for(Handle handle not None, field, value, fix):
    return BadValueError(f"{field} on {describe(handle)} is {value}; {fix}")


cdef Point position_of_child(Store store, int32_t slot) noexcept:
    cdef Pose pose = world_pose(store, slot)
    return Point(pose.x, pose.y)


cdef object bad_position(Store store, int32_t slot):
    cdef Pose pose = world_pose(store, slot)
    fix = "give it a finite position, or destroy it"
    if isfinite(pose.x):
        return not_finite(store, slot, "Transform.y", pose.y, fix)
    return not_finite(store, slot, "Transform.x", pose.x, fix)


@cython.final
cdef class Grid:
    pass


@cython.final
cdef class Colliders:
    """The gathered shapes are valid only until Python next runs, so callers pause the garbage collector."""

    def __cinit__(self, Store store not None, collider_class):
        self.store = store
        self.family = store.family(collider_class)
        self.grids = []

    def __dealloc__(self):
        PyMem_Free(self.shapes)
        PyMem_Free(self.by_slot)

    cdef object gather(self):
        """Update the shapes. Returns None, or the fault for the first collider left out for a bad number."""
        cdef Py_ssize_t capacity, slots = len(self.store.archetype_by_slot)
        if self.stamp == stamp_of(self):
            return None
        self.stamp = self.count = self.blockers = 0
        self.generation += 1
        self.grids.clear()
        if slots > self.slot_capacity:
            resize(&self.by_slot, slots, sizeof(int32_t))
            self.slot_capacity = slots
        if slots:
            memset(self.by_slot, 0xFF, slots * sizeof(int32_t))
        if self.family.rows() > self.capacity:
            capacity = grown_capacity(self.capacity, self.family.rows())
            resize(&self.shapes, capacity, sizeof(Shape))
            self.capacity = capacity
        fault = None
        for pool in self.family.pools:
            if in_use(<Pool>pool):
                update_parent_frames(self.store, (<Pool>pool).slots, (<Pool>pool).count)
                fault = gather_pool(self, <Pool>pool, NULL, (<Pool>pool).count, fault)
        if fault is None:
            self.stamp = stamp_of(self)
        return fault

    cdef bint reread(self, const int32_t* slots, Py_ssize_t count) except -1:
        """After a `gather`, update the shapes of just these slots, which may repeat or be -1.

        That changes the order of the shapes. Returns False for a bad number, which only `gather` reports.
        """
        cdef Py_ssize_t index, capacity = len(self.store.archetype_by_slot)
        self.stamp = 0
        if capacity > self.slot_capacity:
            resize(&self.by_slot, capacity, sizeof(int32_t))
            memset(self.by_slot + self.slot_capacity, 0xFF, (capacity - self.slot_capacity) * sizeof(int32_t))
            self.slot_capacity = capacity
        if self.count + count > self.capacity:
            capacity = grown_capacity(self.capacity, self.count + count)
            resize(&self.shapes, capacity, sizeof(Shape))
            self.capacity = capacity
        for index in range(count):
            if slots[index] >= 0 and self.by_slot[slots[index]] >= 0:
                drop_shape(self, shape_in(self, slots[index]))
        for pool in self.family.pools:
            if has_any(<Pool>pool, slots, count):
                if gather_pool(self, <Pool>pool, slots, count, None) is not None:
                    return False
        return True

    cdef void relocate(self, Shape* shape) noexcept:
        """Put a shape where its entity now is."""
        cdef Pose pose = world_pose(self.store, shape.slot)
        if not isfinite(pose.x) or not isfinite(pose.y):
            return
        place(shape, pose.x, pose.y)
        if shape.convex.form == GRID:
            shape.convex.box = shifted((<Grid>self.grids[shape.grid]).bounds, pose.x, pose.y)

    cdef int close_move(self, bint current) except -1:
        """Note where each solid is, so that the next tick knows how far a platform has come.

        `current` says that the shapes have been kept in step with the transforms.
        """
        cdef Pool pool
        cdef Py_ssize_t row
        cdef Shape* shape
        for pool in self.family.pools:
            if not in_use(pool):
                continue
            last_x, last_y = column(pool, "last_x", FLOAT), column(pool, "last_y", FLOAT)
            placed = column(pool, "placed", BOOL)
            solid, one_way = column(pool, "solid", BOOL), column(pool, "one_way", BOOL)
            for row in range(pool.count):
                if not (solid[row].i or one_way[row].i or placed[row].i):
                    continue
                shape = shape_in(self, pool.slots[row]) if pool.slots[row] >= 0 else NULL
                placed[row].i = shape != NULL and shape.blocks
                if shape != NULL:
                    last_x[row].f = shape.last_x = shape.x
                    last_y[row].f = shape.last_y = shape.y
                mark_dirty(pool, row)
        self.generation += 1
        self.stamp = stamp_of(self) if current else 0
        return 0


cdef uint64_t stamp_of(Colliders colliders) noexcept:
    """A number that grows with every change that could show in a shape."""
    cdef uint64_t stamp = 1 + colliders.store.version + colliders.store.transforms.writes
    for pool in colliders.family.pools:
        stamp += (<Pool>pool).version + (<Pool>pool).writes
    return stamp


cdef void drop_shape(Colliders colliders, Shape* shape) noexcept:
    cdef int32_t slot = shape.slot
    colliders.blockers -= shape.blocks
    colliders.count -= 1
    shape[0] = colliders.shapes[colliders.count]
    colliders.by_slot[shape.slot] = <int32_t>(shape - colliders.shapes)
    colliders.by_slot[slot] = -1


cdef bint has_any(Pool pool, const int32_t* slots, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index, row
    for index in range(count):
        row = row_of(pool, slots[index])
        if row >= 0 and not pool.flags[row] & ABSENT:
            return True
    return False


cdef object gather_pool(Colliders colliders, Pool pool, const int32_t* slots, Py_ssize_t count, object fault):
    """Add the shapes of these slots that have none; or, if `slots` is NULL, those of the first rows."""
    cdef Store store = colliders.store
    cdef Py_ssize_t index, row
    cdef Shape* shape
    cdef Point pose
    cdef bint of_grids = "grid_blocks" in roles_of(pool).by_role
    width, height = column(pool, "width", FLOAT), column(pool, "height", FLOAT)
    solid, one_way = column(pool, "solid", BOOL), column(pool, "one_way", BOOL)
    form, layer, mask = column(pool, "shape", INT), column(pool, "layer", INT), column(pool, "mask", INT)
    last_x, last_y = column(pool, "last_x", FLOAT), column(pool, "last_y", FLOAT)
    placed = column(pool, "placed", BOOL)
    for index in range(count):
        row = index if slots == NULL else row_of(pool, slots[index])
        if slots != NULL and (row < 0 or colliders.by_slot[slots[index]] >= 0):
            continue
        if not takes_part(store, colliders.family, pool, row):
            continue
        shape = &colliders.shapes[colliders.count]
        shape.slot = pool.slots[row]
        pose = position_of(store, shape.slot)
        shape.half_width, shape.half_height = width[row].f / 2, height[row].f / 2
        shape.convex.form = usable_form(form[row].i, width[row].f, height[row].f)
        if form[row].i == CIRCLE and shape.half_width >= 0 and shape.half_height >= 0:
            shape.half_width = shape.half_height = min(shape.half_width, shape.half_height)
        place(shape, pose.x, pose.y)
        if of_grids:
            read_grid(colliders, shape, record_at(store, pool, row), width[row].f, height[row].f)
        if not is_finite(shape.convex.box) or not (width[row].f >= 0 and height[row].f >= 0):
            if fault is None:
                fault = bad_shape(store, pool, shape, width[row].f, height[row].f)
            continue
        shape.id, shape.layer, shape.mask = id_of(store, shape.slot), layer[row].i, mask[row].i
        shape.leaf = shape.mover = -1
        shape.one_way = one_way[row].i != 0
        shape.blocks = solid[row].i or one_way[row].i
        if shape.blocks:
            shape.last_x = last_x[row].f if placed[row].i else pose.x
            shape.last_y = last_y[row].f if placed[row].i else pose.y
            colliders.blockers += 1
        colliders.by_slot[shape.slot] = <int32_t>colliders.count
        colliders.count += 1
    return fault


cdef int read_grid(Colliders colliders, Shape* shape, object record, double width, double height) except -1:
    cdef dict attributes = PyObject_GenericGetDict(record, NULL)
    cdef ColumnMap roles = roles_of((<Record>record).pool)
    cdef Grid grid = Grid.__new__(Grid)
    cdef Aabb cells
    grid.width, grid.height = width, height
    grid.blocks = attributes[roles.field("grid_blocks")] or {}
    grid.table = attributes[roles.field("grid_table")] or {}
    spread = attributes[roles.field("grid_spread")]
    grid.spread.left, grid.spread.top, grid.spread.right, grid.spread.bottom = spread
    cells.left, cells.top, cells.right, cells.bottom = attributes[roles.field("grid_extent")]
    grid.bounds = Aabb(
        cells.left * width + grid.spread.left, cells.top * height + grid.spread.top,
        cells.right * width + grid.spread.right, cells.bottom * height + grid.spread.bottom,
    )
    if (lattice := attributes.get("_lattice")) is not None:  # not a field, so it has no role
        read_lattice(grid, lattice, cells)
    shape.convex = make_convex(shifted(grid.bounds, shape.x, shape.y), GRID)
    shape.grid = <int32_t>len(colliders.grids)
    colliders.grids.append(grid)
    return 0


cdef int read_lattice(Grid grid, tuple values, Aabb cells) except -1:
    cdef Lattice* lattice = &grid.lattice
    cdef Point corner
    cdef int index
    grid.has_lattice = True
    (lattice.origin.x, lattice.origin.y), (lattice.across.x, lattice.across.y) = values[:2]
    (lattice.down.x, lattice.down.y), (lattice.shift.x, lattice.shift.y) = values[2:4]
    lattice.staggers_columns, lattice.staggers_odd = values[5:]
    for index in range(4):
        corner = lattice_point(
            lattice, cells.right if index & 1 else cells.left, cells.bottom if index & 2 else cells.top
        )
        box = shifted(grid.spread, corner.x, corner.y)
        grid.bounds = hull(grid.bounds, box) if index else box
    grid.bounds = hull(grid.bounds, shifted(grid.bounds, lattice.shift.x, lattice.shift.y))
    return 0


cdef object bad_shape(Store store, Pool pool, Shape* shape, double width, double height):
    if not isfinite(shape.x) or not isfinite(shape.y):
        return bad_position(store, shape.slot)
    name, fix = pool.layout.cls.__name__, "give it a finite size of 0 or more"
    if width >= 0 and isfinite(shape.convex.box.left) and isfinite(shape.convex.box.right):
        return not_finite(store, shape.slot, f"{name}.height", height, fix)
    return not_finite(store, shape.slot, f"{name}.width", width, fix)
