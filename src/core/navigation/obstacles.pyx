# cython: cdivision=True
"""The solid colliders that a navigation grid follows, and the areas in which they have changed.

Changes are found by comparing the colliders with a copy, so an edit, a restore and a reload all look alike.
Call `changes` before any other method, and let no Python run between them.
"""

cimport cython
from cpython.mem cimport PyMem_Free

from pyengine._core.collision.colliders cimport Grid, Point, in_use, lattice_point, position_of
from pyengine._core.collision.narrowphase cimport GRID, SweepHit, penetrates, sweep
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.column_map cimport declared_by
from pyengine._core.storage.layout cimport BOOL, INT, Cell
from pyengine._core.storage.pool cimport ABSENT, Pool
from pyengine._core.storage.store cimport pool_for
from pyengine._core.support.aabb cimport hull, meets, padded, shifted, skin_of
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    SIDE = 32  # of a grid collider's block, in cells


@cython.final
cdef class Obstacles:
    """The solids on the layers of `mask`, but for those whose entity has one of the `mover_classes`."""

    def __cinit__(self, WorldCore world not None, collider_class, tuple mover_classes not None, int64_t mask):
        self.colliders, self.mask, self.seen = Colliders(world.store, collider_class), mask, {}
        self.movers = tuple([world.store.family(cls) for cls in mover_classes])
        self.parts = ConvexParts(self.colliders)

    def __dealloc__(self):
        PyMem_Free(self.slots)
        PyMem_Free(self.shapes)

    cdef list changes(self):
        """The (left, top, right, bottom) of each area of the world that may differ since the last call."""
        cdef uint64_t stamp = 1, moves = self.colliders.store.transforms.writes
        cdef Py_ssize_t index
        cdef list areas = []
        for pool in self.colliders.family.pools:
            stamp += (<Pool>pool).version + (<Pool>pool).writes
        for family in self.movers:
            stamp += (<Family>family).version()
        if stamp == self.stamp and (moves == self.moves or not any_moved(self)):
            self.moves = moves
            return areas
        cdef bint is_whole = self.stamp != 0
        self.stamp, self.moves = 0, moves
        if not read_shapes(self):
            stamp = 0  # a bad position may be mended without any change to a collider
        if not copy_shapes(self) and is_whole and not any_grid_changed(self):
            self.stamp = stamp
            return areas
        cdef dict seen = {}
        for index in range(self.count):
            now, before = describe(self, &self.shapes[index]), self.seen.get(self.shapes[index].id)
            seen[self.shapes[index].id] = now
            if now != before:
                add_differences(self, &self.shapes[index], before, now, areas)
        areas += [before[0] for entity_id, before in self.seen.items() if entity_id not in seen]
        self.seen, self.stamp = seen, stamp
        return areas

    cdef Py_ssize_t near(self, Aabb box, double dx, double dy) except -1:
        """Fill `parts` with at least the solid parts that a moving box meets. Returns how many."""
        cdef Py_ssize_t index, kept = 0
        cdef Aabb reach = hull(box, shifted(box, dx, dy))
        self.parts.count = 0
        for index in range(self.count):
            if meets(reach, self.shapes[index].convex.box):
                self.parts.add(&self.shapes[index], box, dx, dy)
        for index in range(self.parts.count):
            if self.parts.items[index].blocks:
                self.parts.items[kept] = self.parts.items[index]
                kept += 1
        self.parts.count = kept
        return kept

    cdef bint stop(self, Convex convex, double dx, double dy) except -1:
        """Whether a shape is inside an obstacle at any point of a move."""
        cdef Py_ssize_t index
        cdef SweepHit hit
        cdef const Convex* solid
        for index in range(self.near(padded(convex.box, skin_of(convex.box)), dx, dy)):
            solid = &self.parts.items[index].convex
            if penetrates(&convex, solid):
                return True
            if (dx != 0 or dy != 0) and sweep(&convex, solid, dx, dy, skin_of(convex.box), &hit):
                return True
        return False


cdef inline bint is_mover(Obstacles obstacles, int32_t slot) except -1:
    for family in obstacles.movers:
        if pool_for(obstacles.colliders.store, <Family>family, slot) is not None:
            return True
    return False


cdef bint any_moved(Obstacles obstacles) noexcept:
    cdef Py_ssize_t index
    cdef Point place
    for index in range(obstacles.count):
        place = position_of(obstacles.colliders.store, obstacles.shapes[index].slot)
        if place.x != obstacles.shapes[index].x or place.y != obstacles.shapes[index].y:
            return True
    return False


cdef Py_ssize_t list_slots(Obstacles obstacles) except -1:
    """Fill `slots`, by a scan that reads no more than two flags of most colliders. Returns how many."""
    cdef Py_ssize_t row, count = 0, most = obstacles.colliders.family.rows()
    cdef const Cell* solid
    cdef const Cell* one_way
    cdef const Cell* layer
    cdef Pool pool
    if most > obstacles.slot_capacity:
        resize(&obstacles.slots, 2 * most, sizeof(int32_t))
        obstacles.slot_capacity = 2 * most
    for pool in obstacles.colliders.family.pools:
        if not in_use(pool):
            continue
        roles = declared_by(pool.layout.cls, "__collider_columns__")
        solid = pool.columns[roles.column(pool, "solid", BOOL)]
        one_way = pool.columns[roles.column(pool, "one_way", BOOL)]
        layer = pool.columns[roles.column(pool, "layer", INT)]
        for row in range(pool.count):
            if solid[row].i | one_way[row].i and layer[row].i & obstacles.mask:
                if not pool.flags[row] & ABSENT and not is_mover(obstacles, pool.slots[row]):
                    obstacles.slots[count] = pool.slots[row]
                    count += 1
    return count


cdef bint read_shapes(Obstacles obstacles) except -1:
    """Read the obstacles into `colliders`. False if one was left out for a bad number."""
    cdef Colliders colliders = obstacles.colliders
    cdef Py_ssize_t index, count = list_slots(obstacles)
    for index in range(colliders.count):
        colliders.by_slot[colliders.shapes[index].slot] = -1
    colliders.count = colliders.blockers = 0
    colliders.grids.clear()
    if count == 0 or colliders.reread(obstacles.slots, count):
        return True
    for index in range(count):  # collision reports the bad one, and the others still count
        colliders.reread(&obstacles.slots[index], 1)
    return False


cdef inline bint are_alike(const Shape* a, const Shape* b) noexcept:
    cdef Aabb one = a.convex.box, other = b.convex.box
    return (
        a.id == b.id and a.convex.form == b.convex.form and one.left == other.left and one.top == other.top
        and one.right == other.right and one.bottom == other.bottom
    )


cdef bint copy_shapes(Obstacles obstacles) except -1:
    """Returns whether any obstacle has come, gone, moved or changed its outline."""
    cdef Colliders colliders = obstacles.colliders
    cdef Py_ssize_t index, capacity, count = 0
    cdef const Shape* shape
    cdef bint changed = False
    for index in range(colliders.count):
        shape = &colliders.shapes[index]
        if not shape.blocks or not shape.layer & obstacles.mask:  # it is another collider of the same entity
            continue
        if count == obstacles.capacity:
            capacity = grown_capacity(obstacles.capacity, 0)
            resize(&obstacles.shapes, capacity, sizeof(Shape))
            obstacles.capacity = capacity
        changed = changed or count >= obstacles.count or not are_alike(shape, &obstacles.shapes[count])
        obstacles.shapes[count] = shape[0]
        count += 1
    changed, obstacles.count = changed or count != obstacles.count, count
    return changed


cdef bint any_grid_changed(Obstacles obstacles) except -1:
    cdef Py_ssize_t index
    cdef const Shape* shape
    cdef Grid grid
    for index in range(obstacles.count):
        shape = &obstacles.shapes[index]
        if shape.convex.form == GRID:
            grid = obstacles.colliders.grids[shape.grid]
            if obstacles.seen[shape.id][1:] != (placement(shape, grid), grid.table, grid.blocks):
                return True
    return False


cdef tuple placement(const Shape* shape, Grid grid):
    return shape.x, shape.y, shape.one_way, grid.width, grid.height, grid.has_lattice and grid.lattice


cdef tuple describe(Obstacles obstacles, const Shape* shape):
    """(edges, form) for a plain collider, and (edges, placement, table, blocks) for a grid."""
    cdef Aabb box = shape.convex.box
    edges = box.left, box.top, box.right, box.bottom
    if shape.convex.form != GRID:
        return edges, <int>shape.convex.form
    cdef Grid grid = obstacles.colliders.grids[shape.grid]
    return edges, placement(shape, grid), grid.table.copy(), grid.blocks.copy()


cdef int add_differences(
    Obstacles obstacles, const Shape* shape, tuple before, tuple now, list areas
) except -1:
    if before is None or shape.convex.form != GRID or before[1:3] != now[1:3]:
        areas += [now[0]] if before is None else [before[0], now[0]]
        return 0
    cdef Grid grid = obstacles.colliders.grids[shape.grid]
    cdef dict old = before[3], new = now[3]
    cdef Aabb box
    for key in old | new:
        if old.get(key) != new.get(key):
            box = shifted(block_area(grid, key[0], key[1]), shape.x, shape.y)
            areas.append((box.left, box.top, box.right, box.bottom))
    return 0


cdef Aabb block_area(Grid grid, double x, double y) noexcept:
    """The box around whatever one block of a grid collider may hold, from the grid's origin."""
    cdef Aabb box, area = grid.spread
    cdef Point corner
    cdef double column, row
    cdef int index
    for index in range(4):
        column, row = x * SIDE + (SIDE - 1) * (index & 1), y * SIDE + (SIDE - 1) * (index >> 1)
        corner = Point(column * grid.width, row * grid.height)
        if grid.has_lattice:
            corner = lattice_point(&grid.lattice, column, row)
        box = shifted(grid.spread, corner.x, corner.y)
        area = hull(area, box) if index else box
    if grid.has_lattice:
        area = hull(area, shifted(area, grid.lattice.shift.x, grid.lattice.shift.y))
    return area
