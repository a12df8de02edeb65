"""Broadphase for dense clusters: finds candidate pairs with an AABB tree.

contacts.pyx falls back on this when sweep and prune gives up. The tree is tested against itself, and each
node has the union of its colliders' layers and masks, so that subtrees which ignore each other are skipped
whole. The cluster is usually a horde whose members ignore each other. It is then left out of the tree, which
is the costly part, and each member is only looked up.
"""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport int32_t, int64_t

from pyengine._core.collision.aabb_tree cimport AabbTree
from pyengine._core.collision.broadphase_sweep cimport CandidatePair, CoarseBox
from pyengine._core.collision.colliders cimport Shape
from pyengine._core.storage.store cimport describe
from pyengine._core.support.aabb cimport Aabb, hull, meets
from pyengine._core.support.memory cimport grown_capacity, resize

from pyengine._core.support.errors import LimitError

cdef enum:
    MOST_PAIRS = 10000000


cdef struct Branch:  # a tree node; the root is 1, and the children of n are 2n and 2n + 1
    Aabb box
    int64_t layers, masks  # the unions over all the colliders below
    int32_t item           # a leaf's collider index; -1 for an inner node


cdef int find_pairs_in_tree(BroadphaseSweep sweep, Colliders colliders) except -1:
    """Fill `sweep.candidates` from `sweep.boxes`, which match the colliders' shapes by index."""
    cdef AabbTree tree = AabbTree()
    cdef Branch* branches = NULL
    cdef const Shape* shapes = colliders.shapes
    cdef const Shape* usual = commonest(shapes, sweep.count)
    cdef Py_ssize_t index, count = 0
    cdef Branch member
    tree.begin(sweep.count)
    for index in range(sweep.count):
        if not in_horde(&shapes[index], usual):
            tree.add(box_of(sweep, index), <int32_t>index)
            count += 1
    sweep.pair_count = 0
    if 4 * count > sweep.count:  # so large a tree costs more than trying the sweep again
        sweep.rests = 0
    if count == 0:
        return 0
    tree.build()
    resize(&branches, 4 * count, sizeof(Branch))
    try:
        grow(branches, tree, shapes, 1, 0, count)
        pair_within(sweep, colliders, branches, 1)
        member.layers, member.masks = usual.layer, usual.mask
        for index in range(sweep.count if count < sweep.count else 0):
            if in_horde(&shapes[index], usual):
                member.box, member.item = box_of(sweep, index), <int32_t>index
                pair_member(sweep, colliders, branches, 1, &member)
    finally:
        PyMem_Free(branches)
    return 0


cdef inline Aabb box_of(BroadphaseSweep sweep, Py_ssize_t index) noexcept:
    cdef CoarseBox box = sweep.boxes[index]
    return Aabb(box.left, box.top, box.right, box.bottom)


cdef const Shape* commonest(const Shape* shapes, Py_ssize_t count) noexcept:
    """A shape with the layer and mask that most have, if most do (the Boyer-Moore majority vote)."""
    cdef const Shape* leader = shapes
    cdef Py_ssize_t index, lead = 0
    for index in range(count):
        if lead == 0:
            leader = &shapes[index]
        lead += 1 if shapes[index].layer == leader.layer and shapes[index].mask == leader.mask else -1
    return leader


cdef inline bint in_horde(const Shape* shape, const Shape* usual) noexcept:
    return shape.layer == usual.layer and shape.mask == usual.mask and not shape.layer & shape.mask


cdef int pair_member(
    BroadphaseSweep sweep, Colliders colliders, const Branch* branches, Py_ssize_t node, const Branch* member
) except -1:
    cdef const Branch* branch = &branches[node]
    if not (branch.layers & member.masks and member.layers & branch.masks and meets(branch.box, member.box)):
        return 0
    if branch.item >= 0:
        return add_pair(sweep, colliders, member.item, branch.item)
    pair_member(sweep, colliders, branches, 2 * node, member)
    return pair_member(sweep, colliders, branches, 2 * node + 1, member)


cdef void grow(
    Branch* branches, AabbTree tree, const Shape* shapes, Py_ssize_t node, Py_ssize_t low, Py_ssize_t high
) noexcept:
    cdef int32_t item = tree.leaves[low].item
    cdef Branch* branch = &branches[node]
    if high - low == 1:
        branch.box, branch.item = tree.leaves[low].box, item
        branch.layers, branch.masks = shapes[item].layer, shapes[item].mask
        return
    grow(branches, tree, shapes, 2 * node, low, (low + high) >> 1)
    grow(branches, tree, shapes, 2 * node + 1, (low + high) >> 1, high)
    cdef const Branch* one = &branches[2 * node]
    cdef const Branch* two = one + 1
    branch.box, branch.item = hull(one.box, two.box), -1
    branch.layers, branch.masks = one.layers | two.layers, one.masks | two.masks


cdef int pair_within(
    BroadphaseSweep sweep, Colliders colliders, const Branch* branches, Py_ssize_t node
) except -1:
    if branches[node].item < 0 and branches[node].layers & branches[node].masks:
        pair_within(sweep, colliders, branches, 2 * node)
        pair_within(sweep, colliders, branches, 2 * node + 1)
        pair_across(sweep, colliders, branches, 2 * node, 2 * node + 1)
    return 0


cdef int pair_across(
    BroadphaseSweep sweep, Colliders colliders, const Branch* branches, Py_ssize_t one, Py_ssize_t two
) except -1:
    cdef const Branch* a = &branches[one]
    cdef const Branch* b = &branches[two]
    if not (a.layers & b.masks and b.layers & a.masks and meets(a.box, b.box)):
        return 0
    if a.item >= 0 and b.item >= 0:
        return add_pair(sweep, colliders, a.item, b.item)
    if a.item >= 0 or (b.item < 0 and two < one):  # descend into the larger subtree
        one, two = two, one
    pair_across(sweep, colliders, branches, 2 * one, two)
    return pair_across(sweep, colliders, branches, 2 * one + 1, two)


cdef inline int add_pair(BroadphaseSweep sweep, Colliders colliders, int32_t first, int32_t second) except -1:
    if sweep.pair_count == MOST_PAIRS:
        raise LimitError(
            f"over {<int>MOST_PAIRS:,} pairs of colliders meet at once, as around "
            f"{describe(colliders.store.handle(colliders.shapes[first].slot))}; "
            "spread them out, or give them layers and masks that ignore each other"
        )
    if sweep.pair_count == sweep.pair_capacity:
        resize(&sweep.candidates, grown_capacity(sweep.pair_capacity, 0), sizeof(CandidatePair))
        sweep.pair_capacity = grown_capacity(sweep.pair_capacity, 0)
    sweep.candidates[sweep.pair_count] = CandidatePair(first, second)
    sweep.pair_count += 1
    return 0
