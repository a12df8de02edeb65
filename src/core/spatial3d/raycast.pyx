"""Ray casts against meshes: first each mesh's bounding sphere, then its triangles, nearest mesh first."""

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcpy

from pyengine._core.spatial3d.affine3 cimport (
    Affine, Point3, cross, dot, invert, length, minus, moved, part_of, product, read_affine, read_point,
    scaled, turned,
)
from pyengine._core.spatial3d.bvh cimport Box3, Bvh, Node, box_of, union_of
from pyengine._core.spatial3d.mesh_table cimport FACING, ON_SCREEN, Item, Look, MeshTable, PoolItems
from pyengine._core.spatial3d.placements cimport world_matrix
from pyengine._core.storage.pool cimport row_of
from pyengine._core.storage.store cimport id_of, pool_for, record_at
from pyengine._core.support.interpreter cimport pause_gc, resume_gc

cdef double SEAM = 1e-9  # triangles overlap by this share, so that no ray slips between two


def candidates(MeshTable table not None, origin, direction, double reach, int64_t mask):
    """(least distance, id, component, look, world matrix) for each mesh that a unit ray may meet."""
    cdef Point3 start = read_point(origin), way = read_point(direction), to_center
    cdef Affine matrix
    cdef PoolItems items
    cdef const Item* item
    cdef Py_ssize_t index
    cdef double radius, along, entry
    cdef list found = []
    cdef bint has_animators = table.animators.rows() > 0
    store = table.placements.store
    cdef int gc = pause_gc()
    try:
        for items in table.prepare():
            for index in range(items.count):
                item = &items.items[index]
                if not item.layer & mask or item.traits & (ON_SCREEN | FACING):
                    continue
                radius, entry = world_matrix(table.placements, item.slot, &matrix), 0
                if not has_animators or pool_for(store, table.animators, item.slot) is None:
                    radius *= (<Look>item.look).radius * (1 + SEAM)
                    to_center = minus(moved(&matrix, (<Look>item.look).center), start)
                    along = dot(to_center, way)
                    entry = along - radius
                    if not (length(minus(to_center, scaled(way, along))) <= radius and along + radius >= 0):
                        continue
                if entry <= reach:
                    record = record_at(store, items.pool, row_of(items.pool, item.slot))
                    numbers = tuple([number for number in matrix.m])
                    found.append((entry, id_of(store, item.slot), record, <object>item.look, numbers))
    finally:
        resume_gc(gc)
    return found


@cython.final
cdef class Triangles:
    """A primitive's triangles. With `is_kept`, a tree is built, which repays many casts."""

    cdef bytes positions, indices
    cdef Py_ssize_t count
    cdef Bvh tree

    def __cinit__(self, bytes positions not None, bytes indices not None, bint is_kept):
        cdef Point3[3] corners
        cdef Py_ssize_t index
        cdef uint32_t vertex
        cdef Bvh tree
        for index in range(len(indices) // 4):
            memcpy(&vertex, <const char*>indices + 4 * index, 4)
            if vertex >= <size_t>(len(positions) // 12):
                raise ValueError("an index is past the last vertex")
        self.positions, self.indices, self.count = positions, indices, len(indices) // 12
        if is_kept:
            tree = Bvh()
            tree.reserve(self.count)
            for index in range(self.count):
                read_corners(self, index, corners)
                tree.boxes[index] = union_of(
                    union_of(box_of(corners[0], corners[0]), box_of(corners[1], corners[1])),
                    box_of(corners[2], corners[2]),
                )
            tree.build(<int32_t>self.count)
            self.tree = tree

    def cast(self, outer, inner, origin, direction, double reach):
        """(distance, normal) of the nearest triangle under the product of two matrices, or None.

        Either side of a triangle counts, and the normal points against the ray.
        """
        cdef Affine first, second, inverse
        cdef Point3[3] corners
        cdef Point3 start = read_point(origin), way = read_point(direction), normal
        read_affine(outer, &first)
        read_affine(inner, &second)
        cdef Affine matrix = product(&first, &second)
        cdef Py_ssize_t hit
        if self.tree is not None and invert(&matrix, &inverse):
            hit = nearest_in_tree(self, moved(&inverse, start), turned(&inverse, way), &reach)
        else:
            hit = nearest_of_all(self, &matrix, start, way, &reach)
        if hit < 0:
            return None
        read_corners(self, hit, corners)
        normal = cross(
            turned(&matrix, minus(corners[1], corners[0])), turned(&matrix, minus(corners[2], corners[0]))
        )
        normal = scaled(normal, (-1 if dot(normal, way) > 0 else 1) / (sqrt(dot(normal, normal)) or 1))
        return reach, (normal.x + 0.0, normal.y + 0.0, normal.z + 0.0)


cdef inline void read_corners(Triangles self, Py_ssize_t triangle, Point3* corners) noexcept:
    cdef uint32_t[3] vertices
    cdef float[3] numbers
    cdef int corner
    memcpy(vertices, <const char*>self.indices + 12 * triangle, 12)
    for corner in range(3):
        memcpy(numbers, <const char*>self.positions + <size_t>12 * vertices[corner], 12)
        corners[corner] = Point3(numbers[0], numbers[1], numbers[2])


@cython.cdivision(True)
cdef inline bint meets(const Point3* corners, Point3 start, Point3 way, double* reach) noexcept:
    """The Möller-Trumbore test. A hit shortens `reach`."""
    cdef Point3 first = minus(corners[1], corners[0]), second = minus(corners[2], corners[0])
    cdef Point3 across = cross(way, second), offset = minus(start, corners[0])
    cdef double share = 1 / dot(first, across)
    cdef double u = dot(offset, across) * share
    if not -SEAM <= u <= 1 + SEAM:
        return False
    across = cross(offset, first)
    cdef double v = dot(way, across) * share, distance = dot(second, across) * share
    if not (v >= -SEAM and u + v <= 1 + SEAM and 0 <= distance <= reach[0] and distance < INFINITY):
        return False
    reach[0] = distance
    return True


@cython.cdivision(True)
cdef inline bint enters(const Box3* box, Point3 start, Point3 way, double reach) noexcept:
    cdef double near = 0, low, high, step, slack
    cdef int axis
    for axis in range(3):
        low, high = part_of(minus(box.low, start), axis), part_of(minus(box.high, start), axis)
        slack, step = SEAM * (fabs(low) + fabs(high)), part_of(way, axis)
        low, high = low - slack, high + slack
        if step == 0:
            if low > 0 or high < 0:
                return False
        else:
            near, reach = max(near, min(low / step, high / step)), min(reach, max(low / step, high / step))
    return near <= reach


cdef Py_ssize_t nearest_in_tree(Triangles self, Point3 start, Point3 way, double* reach) noexcept:
    cdef Point3[3] corners
    cdef const Node* node
    cdef int32_t at = 0, index
    cdef Py_ssize_t hit = -1
    while at < self.tree.node_count:
        node = &self.tree.nodes[at]
        if not enters(&node.box, start, way, reach[0]):
            at = node.after
            continue
        for index in range(node.first, node.first + node.count):
            read_corners(self, self.tree.order[index], corners)
            if meets(corners, start, way, reach):
                hit = self.tree.order[index]
        at += 1
    return hit


cdef Py_ssize_t nearest_of_all(
    Triangles self, const Affine* matrix, Point3 start, Point3 way, double* reach
) noexcept:
    cdef Point3[3] corners
    cdef Py_ssize_t index, hit = -1
    cdef int corner
    for index in range(self.count):
        read_corners(self, index, corners)
        for corner in range(3):
            corners[corner] = moved(matrix, corners[corner])
        if meets(corners, start, way, reach):
            hit = index
    return hit
