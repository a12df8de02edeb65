"""A dynamic spatial index: a few static AABB trees of falling size, and a list of loose boxes.

This is the logarithmic method (Bentley and Saxe). A new box is loose, and searches scan it. Once the scans
have cost as much as a tree would, the loose boxes become one, together with every tree that is not much
larger. So a change costs little if nobody searches, and every tree is as good as a top-down build makes it.

A tree's buckets are padded. A box may move freely inside its bucket, and becomes loose when it leaves. Each
node also knows the layers below it, so a search skips other layers, and regions that have been emptied.
shape_index.pyx makes the changes, and queries.pyx walks the trees.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memset

from pyengine._core.collision.aabb_tree cimport halve
from pyengine._core.support.aabb cimport hull, padded
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    BUCKET = 8        # the most leaves in a node with no children; one that was split off has at least half
    FEW_LOOSE = 16    # no tree is built for so few
    SCANS_A_BUILD = 32  # this many scans of some leaves cost about as much as building their tree

cdef double SLACK = 0.25  # a bucket's padding, as a share of the spread of its leaves' corners


@cython.final
cdef class AabbForest:
    """Boxes with layers, each under a small number, its item. Call `reserve` before `put`."""

    def __dealloc__(self):
        PyMem_Free(self.leaves)
        PyMem_Free(self.nodes)
        PyMem_Free(self.entries)

    cdef int reserve(self, Py_ssize_t items, Py_ssize_t extra) except -1:
        """Make room for items below `items`, and for `extra` calls of `put`."""
        cdef Py_ssize_t capacity
        if items > self.item_capacity:
            resize(&self.entries, items, sizeof(Entry))
            memset(self.entries + self.item_capacity, 0xFF, (items - self.item_capacity) * sizeof(Entry))
            self.item_capacity = items
        if self.count + extra > self.capacity:
            capacity = grown_capacity(self.capacity, self.count + extra)
            resize(&self.leaves, capacity, sizeof(Leaf))
            resize(&self.nodes, 4 * capacity // BUCKET + MOST_TREES, sizeof(Node))
            self.capacity = capacity
        return 0

    cdef void put(self, int32_t item, Aabb box, int64_t layers) noexcept:
        """Add an item, or change its box and layers."""
        cdef Entry* entry = &self.entries[item]
        if entry.leaf >= 0 and entry.bucket != NO_NODE:
            if layers != entry.layers or not covers(self.nodes[entry.bucket].box, box):
                self.remove(item)
        if entry.leaf < 0:
            entry.leaf, entry.bucket = <int32_t>self.count, NO_NODE
            self.leaves[self.count].item = item
            self.count += 1
        self.leaves[entry.leaf].box, entry.layers = box, layers

    cdef void remove(self, int32_t item) noexcept:
        """Take an item out, if it is in."""
        cdef Entry* entry = &self.entries[item]
        cdef int32_t leaf = entry.leaf
        if leaf < 0:
            return
        if entry.bucket == NO_NODE:
            self.count -= 1
            self.leaves[leaf] = self.leaves[self.count]
            self.entries[self.leaves[leaf].item].leaf = leaf
            entry.leaf = -1
            return
        self.leaves[leaf].item = entry.leaf = -1
        self.removed += 1
        if 2 * self.removed > self.first_loose:
            loosen(self, 0)
        else:
            refresh_layers(self, entry.bucket)

    cdef void before_search(self) noexcept:
        """Build a tree of the loose leaves, if scanning them has come to cost more."""
        cdef Py_ssize_t low = self.first_loose
        cdef int kept = self.tree_count
        if self.count - low <= FEW_LOOSE:
            return
        self.scanned += self.count - low
        if self.scanned < SCANS_A_BUILD * (self.count - low):
            return
        while kept and low - self.nodes[self.roots[kept - 1]].low <= 2 * (self.count - low):
            kept -= 1
            low = self.nodes[self.roots[kept]].low
        loosen(self, kept)
        self.roots[kept] = build(self, NO_NODE, low, self.count)
        self.tree_count, self.first_loose, self.scanned = kept + 1, self.count, 0
        self.planted += self.count - low

    cdef int validate(self) except -1:
        """Raise AssertionError if an invariant is broken."""
        cdef Py_ssize_t index, present = 0
        cdef int32_t node
        cdef Entry* entry
        cdef bint holds = self.node_count <= 4 * self.capacity // BUCKET + MOST_TREES
        for index in range(self.item_capacity):
            entry = &self.entries[index]
            if entry.leaf < 0:
                continue
            present += 1
            holds &= entry.leaf < self.count and self.leaves[entry.leaf].item == index
            holds &= (entry.bucket == NO_NODE) == (entry.leaf >= self.first_loose)
            node = entry.bucket
            while node != NO_NODE:
                holds &= node < self.node_count and self.nodes[node].low <= entry.leaf < self.nodes[node].high
                holds &= covers(self.nodes[node].box, self.leaves[entry.leaf].box)
                holds &= entry.layers & ~self.nodes[node].layers == 0
                node = self.nodes[node].parent
        if not holds or present != self.count - self.removed:
            raise AssertionError("it should be that each box has one leaf, which the nodes above it contain")
        return 0


cdef inline bint covers(Aabb a, Aabb b) noexcept:
    return a.left <= b.left and a.top <= b.top and a.right >= b.right and a.bottom >= b.bottom


cdef void loosen(AabbForest forest, int kept) noexcept:
    """Take apart all but the first trees, and drop the leaves that were removed from them."""
    cdef Py_ssize_t index, count
    cdef Entry* entry
    if kept == forest.tree_count:
        return
    forest.tree_count, forest.node_count = kept, forest.roots[kept]
    forest.first_loose = count = forest.nodes[forest.roots[kept]].low
    for index in range(forest.first_loose, forest.count):
        if forest.leaves[index].item >= 0:
            forest.leaves[count] = forest.leaves[index]
            entry = &forest.entries[forest.leaves[count].item]
            entry.leaf, entry.bucket = <int32_t>count, NO_NODE
            count += 1
    forest.removed -= forest.count - count
    forest.count = count


cdef void refresh_layers(AabbForest forest, int32_t index) noexcept:
    """Work out the layers of a bucket again, and those of its ancestors."""
    cdef Node* nodes = forest.nodes
    cdef int64_t layers = 0
    cdef int32_t leaf
    for leaf in range(nodes[index].low, nodes[index].high):
        if forest.leaves[leaf].item >= 0:
            layers |= forest.entries[forest.leaves[leaf].item].layers
    while layers != nodes[index].layers:
        nodes[index].layers = layers
        index = nodes[index].parent
        if index == NO_NODE:
            return
        layers = nodes[index + 1].layers | nodes[nodes[index].second].layers


cdef int32_t build(AabbForest forest, int32_t parent, Py_ssize_t low, Py_ssize_t high) noexcept:
    """Make the node for a range of leaves, and those below it. Returns its index."""
    cdef int32_t index = <int32_t>forest.node_count
    cdef Node* node = &forest.nodes[index]
    cdef Py_ssize_t middle
    forest.node_count += 1
    node.parent, node.second, node.low, node.high = parent, NO_NODE, <int32_t>low, <int32_t>high
    if high - low <= BUCKET:
        fill_bucket(forest, index)
        return index
    middle = halve(forest.leaves, low, high)
    build(forest, index, low, middle)
    node.second = build(forest, index, middle, high)
    node.box = hull(node[1].box, forest.nodes[node.second].box)
    node.layers = node[1].layers | forest.nodes[node.second].layers
    return index


cdef void fill_bucket(AabbForest forest, int32_t index) noexcept:
    cdef Node* node = &forest.nodes[index]
    cdef Aabb box = forest.leaves[node.low].box
    cdef Aabb corners = Aabb(box.left, box.top, box.left, box.top)
    cdef Entry* entry
    cdef int32_t leaf
    node.box, node.layers = box, 0
    for leaf in range(node.low, node.high):
        box, entry = forest.leaves[leaf].box, &forest.entries[forest.leaves[leaf].item]
        entry.leaf, entry.bucket = leaf, index
        node.box, node.layers = hull(node.box, box), node.layers | entry.layers
        corners = hull(corners, Aabb(box.left, box.top, box.left, box.top))
    node.box = padded(node.box, SLACK * max(corners.right - corners.left, corners.bottom - corners.top))
