"""A bounding volume hierarchy of boxes: over triangles for ray casts, and as the triggers' broadphase.

Each node splits its items at the middle of its centers' longest side. Past `DEEPEST` levels, or where that
leaves one side empty, it halves the list instead, so the depth is bounded whatever the boxes are.
"""

cimport cython
from cpython.mem cimport PyMem_Free

from pyengine._core.spatial3d.affine3 cimport minus, part_of, plus
from pyengine._core.support.memory cimport resize

cdef enum:
    LEAF = 6
    DEEPEST = 48


@cython.final
cdef class Bvh:
    def __dealloc__(self):
        PyMem_Free(self.boxes)
        PyMem_Free(self.order)
        PyMem_Free(self.nodes)

    cdef int reserve(self, Py_ssize_t count) except -1:
        if count >= 1 << 30:
            raise MemoryError()
        self.node_count = 0
        resize(&self.boxes, count + 1, sizeof(Box3))
        resize(&self.order, count + 1, sizeof(int32_t))
        resize(&self.nodes, 2 * count + 1, sizeof(Node))
        return 0

    cdef void build(self, int32_t count) noexcept:
        cdef int32_t index
        for index in range(count):
            self.order[index] = index
        self.node_count = 0
        if count:
            split(self, 0, count, 0)


cdef inline Point3 doubled_center(const Box3* box) noexcept:
    return plus(box.low, box.high)


cdef void split(Bvh self, int32_t first, int32_t count, int depth) noexcept:
    cdef Node* node = &self.nodes[self.node_count]
    cdef int32_t* order = self.order + first
    cdef int32_t index, left = 0
    cdef Box3 box = self.boxes[order[0]]
    cdef Point3 center = doubled_center(&box)
    cdef Box3 centers = box_of(center, center)
    self.node_count += 1
    for index in range(1, count):
        center = doubled_center(&self.boxes[order[index]])
        box, centers = union_of(box, self.boxes[order[index]]), union_of(centers, box_of(center, center))
    node.box, node.after, node.first, node.count = box, self.node_count, first, count
    if count <= LEAF:
        return
    cdef Point3 size = minus(centers.high, centers.low)
    cdef int axis = 0 if size.x >= max(size.y, size.z) else 1 if size.y >= size.z else 2
    cdef double middle = part_of(doubled_center(&centers), axis) / 2
    for index in range(count if depth < DEEPEST else 0):
        if part_of(doubled_center(&self.boxes[order[index]]), axis) < middle:
            order[index], order[left] = order[left], order[index]
            left += 1
    if left == 0 or left == count:
        left = count // 2
    split(self, first, left, depth + 1)
    split(self, first + left, count - left, depth + 1)
    node.after, node.count = self.node_count, 0
