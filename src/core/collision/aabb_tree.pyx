"""A static AABB tree (a bounding volume hierarchy), which suits any mix of sizes and distances.

solids.pyx and broadphase_tree.pyx each build one. The build is top-down: split at the median
centre along the wider axis, so the tree is balanced and lives in an implicit array. Every node's box contains
its leaves. `move` only enlarges boxes, so searches stay right but get slower until the next build.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memcmp

from pyengine._core.support.aabb cimport hull, meets
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    MOST_IN_A_RANGE = 8  # a node with more leaves than this is split


@cython.final
cdef class AabbTree:
    """Call `begin`, `add` for each box, `build`, then `search`. Unchanged boxes skip the rebuild."""

    def __dealloc__(self):
        PyMem_Free(self.added)
        PyMem_Free(self.leaves)
        PyMem_Free(self.places)
        PyMem_Free(self.nodes)
        PyMem_Free(self.found)

    cdef int begin(self, Py_ssize_t most) except -1:
        cdef Py_ssize_t capacity = grown_capacity(self.capacity, most)
        self.count = 0
        if most > self.capacity:
            resize(&self.added, capacity, sizeof(Leaf))
            resize(&self.leaves, capacity, sizeof(Leaf))
            resize(&self.places, capacity, sizeof(int32_t))
            resize(&self.found, capacity, sizeof(int32_t))
            resize(&self.nodes, 4 * (capacity // MOST_IN_A_RANGE + 1), sizeof(Aabb))
            self.capacity = capacity
        return 0

    cdef int32_t add(self, Aabb box, int32_t item) noexcept:
        """Add a box. Returns its position, for `move`."""
        cdef Leaf* leaf = &self.added[self.count]
        if self.count >= self.built or leaf.item != item or memcmp(&leaf.box, &box, sizeof(box)):
            leaf.box, leaf.item = box, item
            self.built = -1
        self.count += 1
        return <int32_t>self.count - 1

    cdef void build(self) noexcept:
        cdef Py_ssize_t index
        if self.built == self.count:
            return
        for index in range(self.count):
            self.leaves[index].box = self.added[index].box
            self.leaves[index].item = <int32_t>index
        if self.count:
            split(self, 1, 0, self.count)
        for index in range(self.count):
            self.places[self.leaves[index].item] = <int32_t>index
            self.leaves[index].item = self.added[self.leaves[index].item].item
        self.built = self.count

    cdef void move(self, int32_t position, Aabb box) noexcept:
        """Change one box of a built tree. The nodes' boxes only grow, until the next build."""
        cdef Py_ssize_t middle, node = 1, low = 0, high = self.count, place = self.places[position]
        self.leaves[place].box = box
        self.built = -1
        while True:
            self.nodes[node] = hull(self.nodes[node], box)
            if high - low <= MOST_IN_A_RANGE:
                return
            middle = (low + high) >> 1
            if place < middle:
                node, high = 2 * node, middle
            else:
                node, low = 2 * node + 1, middle

    cdef Py_ssize_t search(self, Aabb box, Py_ssize_t first=0) noexcept:
        """Fill `found` with the items that meet the box, from leaf `first` on. Returns how many."""
        return collect(self, &box, first, 1, 0, self.count, 0)


cdef Py_ssize_t collect(
    AabbTree tree, const Aabb* box, Py_ssize_t first, Py_ssize_t node, Py_ssize_t low, Py_ssize_t high,
    Py_ssize_t count,
) noexcept:
    cdef Py_ssize_t index, middle = (low + high) >> 1
    if high <= first or not meets(tree.nodes[node], box[0]):
        return count
    if high - low > MOST_IN_A_RANGE:
        count = collect(tree, box, first, 2 * node, low, middle, count)
        return collect(tree, box, first, 2 * node + 1, middle, high, count)
    for index in range(max(low, first), high):
        if meets(tree.leaves[index].box, box[0]):
            tree.found[count] = tree.leaves[index].item
            count += 1
    return count


cdef inline double centre(const Leaf* leaf, bint across) noexcept:
    """Twice the centre's x if `across`, else twice its y. Only the order matters."""
    return leaf.box.left + leaf.box.right if across else leaf.box.top + leaf.box.bottom


cdef void split(AabbTree tree, Py_ssize_t node, Py_ssize_t low, Py_ssize_t high) noexcept:
    cdef Py_ssize_t index, middle
    if high - low <= MOST_IN_A_RANGE:
        tree.nodes[node] = tree.leaves[low].box
        for index in range(low + 1, high):
            tree.nodes[node] = hull(tree.nodes[node], tree.leaves[index].box)
        return
    middle = halve(tree.leaves, low, high)
    split(tree, 2 * node, low, middle)
    split(tree, 2 * node + 1, middle, high)
    tree.nodes[node] = hull(tree.nodes[2 * node], tree.nodes[2 * node + 1])


cdef Py_ssize_t halve(Leaf* leaves, Py_ssize_t low, Py_ssize_t high) noexcept:
    """Split a range of leaves at the median centre along its wider axis. Returns the second half's start."""
    cdef Py_ssize_t middle = (low + high) >> 1
    partition(leaves, low, high - 1, middle, spread_across(leaves, low, high))
    return middle


cdef bint spread_across(const Leaf* leaves, Py_ssize_t low, Py_ssize_t high) noexcept:
    """Whether the centres vary more in x than in y."""
    cdef Py_ssize_t index
    cdef double x = centre(&leaves[low], True), y = centre(&leaves[low], False)
    cdef Aabb centres = Aabb(x, y, x, y)
    for index in range(low + 1, high):
        x, y = centre(&leaves[index], True), centre(&leaves[index], False)
        centres = hull(centres, Aabb(x, y, x, y))
    return centres.right - centres.left >= centres.bottom - centres.top


cdef void partition(Leaf* leaves, Py_ssize_t low, Py_ssize_t last, Py_ssize_t middle, bint across) noexcept:
    """Put the lower centres before `middle` and the higher ones after it (Hoare's selection)."""
    cdef Py_ssize_t up, down
    cdef double pivot
    while low < last:
        pivot = centre(&leaves[middle], across)
        up, down = low, last
        while up <= down:
            while centre(&leaves[up], across) < pivot:
                up += 1
            while pivot < centre(&leaves[down], across):
                down -= 1
            if up <= down:
                leaves[up], leaves[down] = leaves[down], leaves[up]
                up += 1
                down -= 1
        if down < middle:
            low = up
        if middle < up:
            last = down
