"""Finds which 3D triggers overlap: a BVH as the broadphase, then exact tests of spheres and boxes.

A box follows its whole world matrix, so it may be sheared; two boxes are tested by separating axes. A swept
sphere is the capsule from where it was last tick.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, isfinite
from libc.stdint cimport int32_t, int64_t

from pyengine._core.spatial3d.affine3 cimport (
    Affine, Point3, column_of, cross, dot, length, minus, moved, part_of, plus, scaled,
)
from pyengine._core.spatial3d.bvh cimport Box3, Bvh, Node, box_of, boxes_meet, union_of
from pyengine._core.spatial3d.placements cimport Placements, world_matrix
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.column_map cimport ColumnMap, declared_by
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell
from pyengine._core.storage.pool cimport IDLE, SKIPPED, Pool, mark_dirty
from pyengine._core.storage.store cimport Store, id_of
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.support.memory cimport resize

cdef enum:
    SEARCH_STEPS = 60

cdef double ROUNDING = 1e-9  # so that a sphere with no radius can be found inside a box


cdef struct Shape:
    Point3 center
    Point3 back      # from the center to where a swept sphere was; else zero
    Point3[3] halves  # a box's half edges
    double radius    # below 0 for a box
    int64_t layer, mask, entity_id
    int32_t slot


def overlapping(Placements placements not None, cls):
    """By the ids of each overlapping pair, lower first: when in the tick it met, and its entities.

    It moves the sweeps on.
    """
    cdef Store store = placements.store
    cdef Family family = store.family(cls)
    cdef Bvh tree = Bvh()
    cdef Shape* shapes = NULL
    cdef int32_t count = 0
    cdef Py_ssize_t rows = 0
    cdef Pool pool
    cdef int gc = pause_gc()
    try:
        for pool in family.pools:
            rows += pool.count
        tree.reserve(rows)
        resize(&shapes, rows + 1, sizeof(Shape))
        placements.prepare()
        for pool in family.pools:
            count += read_shapes(placements, pool, shapes + count, tree.boxes + count)
        tree.build(count)
        return pairs_of(store, tree, shapes, count)
    finally:
        PyMem_Free(shapes)
        resume_gc(gc)


cdef int32_t read_shapes(Placements placements, Pool pool, Shape* shapes, Box3* boxes) except -1:
    cdef ColumnMap roles = declared_by(pool.layout.cls, "__trigger_columns__")
    cdef bint is_sphere = "radius" in roles.by_role
    cdef Cell** columns = pool.columns
    cdef int[3] sizes, lasts, offsets
    cdef int layer = roles.column(pool, "layer", INT), mask = roles.column(pool, "mask", INT)
    cdef int swept = 0, placed = 0, axis
    cdef int32_t count = 0
    cdef Py_ssize_t row
    cdef Affine matrix
    cdef Shape* shape
    cdef Point3 reach, half, offset
    if is_sphere:
        sizes[0] = roles.column(pool, "radius", FLOAT)
        swept, placed = roles.column(pool, "swept", BOOL), roles.column(pool, "placed", BOOL)
    for axis in range(3):
        offsets[axis] = roles.column(pool, ("offset_x", "offset_y", "offset_z")[axis], FLOAT)
        if is_sphere:
            lasts[axis] = roles.column(pool, ("last_x", "last_y", "last_z")[axis], FLOAT)
        else:
            sizes[axis] = roles.column(pool, ("width", "height", "depth")[axis], FLOAT)
    for row in range(pool.count):
        if is_sphere and columns[placed][row].i:
            if pool.flags[row] & (SKIPPED | IDLE) or not columns[swept][row].i:
                columns[placed][row].i = False
                mark_dirty(pool, row)
        if pool.flags[row] & (SKIPPED | IDLE):
            continue
        shape = &shapes[count]
        stretch = world_matrix(placements, pool.slots[row], &matrix)
        offset = Point3(columns[offsets[0]][row].f, columns[offsets[1]][row].f, columns[offsets[2]][row].f)
        shape.center, shape.back, shape.slot = moved(&matrix, offset), Point3(0, 0, 0), pool.slots[row]
        shape.layer, shape.mask = columns[layer][row].i, columns[mask][row].i
        shape.entity_id = id_of(placements.store, shape.slot)
        if is_sphere:
            shape.radius = fabs(columns[sizes[0]][row].f) * stretch
            reach = Point3(shape.radius, shape.radius, shape.radius)
            if columns[swept][row].i:
                sweep(pool, row, shape, lasts, placed)
        else:
            shape.radius, reach = -1, Point3(0, 0, 0)
            for axis in range(3):
                half = shape.halves[axis] = scaled(column_of(&matrix, axis), columns[sizes[axis]][row].f / 2)
                reach = plus(reach, Point3(fabs(half.x), fabs(half.y), fabs(half.z)))
        if isfinite(length(shape.center) + length(shape.back) + length(reach)):
            boxes[count] = around(plus(shape.center, shape.back), reach)
            boxes[count] = union_of(boxes[count], around(shape.center, reach))
            count += 1
    return count


cdef inline Box3 around(Point3 center, Point3 reach) noexcept:
    return box_of(minus(center, reach), plus(center, reach))


cdef void sweep(Pool pool, Py_ssize_t row, Shape* shape, const int* lasts, int placed) noexcept:
    cdef Cell** columns = pool.columns
    cdef Point3 last = Point3(columns[lasts[0]][row].f, columns[lasts[1]][row].f, columns[lasts[2]][row].f)
    cdef int axis
    if columns[placed][row].i and isfinite(length(last)):
        shape.back = minus(last, shape.center)
    for axis in range(3):
        columns[lasts[axis]][row].f = part_of(shape.center, axis)
    columns[placed][row].i = True
    mark_dirty(pool, row)


cdef dict pairs_of(Store store, Bvh tree, const Shape* shapes, int32_t count):
    cdef dict found = {}
    cdef const Node* node
    cdef const Shape* a
    cdef const Shape* b
    cdef int32_t place, own, at, index
    cdef double time
    for place in range(count):
        own, at = tree.order[place], 0
        while at < tree.node_count:
            node = &tree.nodes[at]
            if not boxes_meet(&node.box, &tree.boxes[own]):
                at = node.after
                continue
            at += 1
            for index in range(max(node.first, place + 1), node.first + node.count):
                a, b = &shapes[own], &shapes[tree.order[index]]
                if a.entity_id > b.entity_id:
                    a, b = b, a
                if a.slot == b.slot or not (a.layer & b.mask and b.layer & a.mask):
                    continue
                if not boxes_meet(&tree.boxes[own], &tree.boxes[tree.order[index]]):
                    continue
                time = time_of_meeting(a, b)
                if time >= 0:
                    found[a.entity_id, b.entity_id] = time, store.handle(a.slot), store.handle(b.slot)
    return found


cdef double time_of_meeting(const Shape* a, const Shape* b) noexcept:
    """From 0, where the sweeps begin, to 1, which is now; or -1 for never."""
    cdef double low = 0, high = 1, early, late
    cdef int _
    if a.radius < 0 and b.radius < 0:
        return 1 if boxes_overlap(a, b) else -1
    if a.radius < 0:
        a, b = b, a
    if length(minus(a.back, b.back)) == 0:
        return 1 if gap_at(a, b, 1) < 0 else -1
    # The gap is convex in time, so a ternary search finds the least, and a bisection its first zero.
    for _ in range(SEARCH_STEPS):
        early, late = (2 * low + high) / 3, (low + 2 * high) / 3
        if gap_at(a, b, early) <= gap_at(a, b, late):
            high = late
        else:
            low = early
    if not gap_at(a, b, high) < 0:
        return -1
    low = 0
    for _ in range(SEARCH_STEPS):
        early = (low + high) / 2
        if gap_at(a, b, early) < 0:
            high = early
        else:
            low = early
    return high


cdef inline double gap_at(const Shape* sphere, const Shape* other, double time) noexcept:
    """Below 0 if they overlap then."""
    cdef Point3 offset = minus(sphere.center, other.center)
    offset = plus(offset, scaled(minus(sphere.back, other.back), 1 - time))
    if other.radius >= 0:
        return length(offset) - (sphere.radius + other.radius)
    return point_gap(other, offset) - max(sphere.radius, ROUNDING)


@cython.cdivision(True)
cdef double point_gap(const Shape* box, Point3 point) noexcept:
    """By coordinate descent, which is exact after one round unless the box is sheared."""
    cdef double[3] shares = [0, 0, 0]
    cdef double span, share, change
    cdef int axis
    for _ in range(32):
        change = 0
        for axis in range(3):
            span = dot(box.halves[axis], box.halves[axis])
            if span > 0:
                share = min(max(shares[axis] + dot(point, box.halves[axis]) / span, -1.0), 1.0)
                point = minus(point, scaled(box.halves[axis], share - shares[axis]))
                change += fabs(share - shares[axis])
                shares[axis] = share
        if change < 1e-9:
            break
    return length(point)


cdef bint boxes_overlap(const Shape* a, const Shape* b) noexcept:
    """Any separating axis is the cross product of two of their six edges. A shared face is no overlap."""
    cdef Point3[6] edges
    cdef Point3 axis, offset = minus(b.center, a.center)
    cdef int first, second, edge
    cdef double reach, gap
    for edge in range(3):
        edges[edge], edges[3 + edge] = a.halves[edge], b.halves[edge]
    for first in range(6):
        for second in range(first):
            axis, reach = cross(edges[first], edges[second]), 0
            for edge in range(6):
                reach += fabs(dot(edges[edge], axis))
            gap = fabs(dot(offset, axis))
            if gap >= reach and gap > 0:
                return False
    return True
