"""What drawn components inherit from widgets above them in the hierarchy: opacity, order and clipping.

drawlist.pyx asks `find` for each component that it draws. A group is a component whose class was given to
`DrawList.add_group`; its `passes` role says what goes down. Each ancestor is worked out once a view.
ui/tree.py has the same rules, for the mouse.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from libc.string cimport memset

from pyengine._core.render.brush cimport place_in_view
from pyengine._core.render.draw_columns cimport NOT_DRAWN, DrawColumns, cell
from pyengine._core.render.interpolation cimport is_remembered, rewind
from pyengine._core.render.quads cimport Affine
from pyengine._core.storage.pool cimport row_of
from pyengine._core.storage.pose cimport Pose, world_pose
from pyengine._core.storage.store cimport id_of
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:  # the values of the role `passes`
    OPACITY = 1  # `visible` and `alpha`
    ORDER        # also `screen`, `layer` and the place in that layer
    CLIP         # also a rectangle, outside which nothing shows
    LIFT         # instead: while `visible`, the entity and its descendants are over all else, unclipped


@cython.final
cdef class Inheritance:
    def __cinit__(self, Store store not None, Quads quads not None, PoseHistory history):
        self.store, self.quads, self.history, self.groups, self.lifted = store, quads, history, [], -1

    def __dealloc__(self):
        PyMem_Free(self.marks)
        PyMem_Free(self.chain)
        PyMem_Free(self.table)

    cdef int begin(self, list groups, View view, View screen_view, double leap) except -1:
        cdef DrawColumns group
        cdef Py_ssize_t row
        self.view, self.screen_view, self.leap = view, screen_view, leap
        self.groups, self.lifted, self.count, self.has_clips = [], -1, 0, False
        self.stamp += 1
        if self.stamp == 0:
            self.stamp, self.mark_count = 1, 0
        for group in groups:
            if group.passes.constant.i != LIFT:
                self.groups.append(group)
                self.has_clips |= group.passes.constant.i == CLIP
                continue
            for row in range(group.pool.count):
                if cell(group, group.visible, row).i and not group.pool.flags[row] & NOT_DRAWN:
                    self.lifted = group.pool.slots[row]
        append(self, nothing())
        return 0

    cdef int find(self, int32_t slot, Inherited* found) except -1:
        cdef int32_t index, parent = -1 if self.store.parents == NULL else self.store.parents[slot]
        found[0] = nothing()
        if parent >= 0 and (self.groups or self.lifted >= 0):
            index = passed_down(self, parent)  # first, since it may move the table
            found[0] = self.table[index]
        if slot == self.lifted:
            lift(found, id_of(self.store, slot))
        return 0


cdef inline void lift(Inherited* inherited, int64_t entity_id) noexcept:
    inherited.is_lifted, inherited.clip, inherited.depth, inherited.layer = True, 0, 1, INT64_MAX - 1
    inherited.root_id, inherited.newest_id, inherited.y = entity_id, entity_id, -INFINITY


cdef int32_t append(Inheritance tree, Inherited inherited) except -1:
    cdef Py_ssize_t capacity
    if tree.count == tree.capacity:
        capacity = grown_capacity(tree.capacity, 0)
        resize(&tree.table, capacity, sizeof(Inherited))
        tree.capacity = capacity
    tree.table[tree.count] = inherited
    tree.count += 1
    return <int32_t>tree.count - 1


cdef int32_t passed_down(Inheritance tree, int32_t slot) except -1:
    """The table's entry for this entity's children. It climbs to the nearest known ancestor, and comes back.
    """
    cdef Py_ssize_t length = 0, slots = len(tree.store.archetype_by_slot)
    if slots > tree.mark_count:
        resize(&tree.marks, slots, sizeof(Mark))
        resize(&tree.chain, slots, sizeof(int32_t))
        memset(&tree.marks[tree.mark_count], 0, (slots - tree.mark_count) * sizeof(Mark))
        tree.mark_count = slots
    while slot >= 0 and tree.marks[slot].stamp != tree.stamp:
        tree.chain[length] = slot
        length += 1
        slot = tree.store.parents[slot]
    cdef int32_t index = 0 if slot < 0 else tree.marks[slot].index
    while length:
        length -= 1
        index = with_groups_of(tree, tree.chain[length], index)
        tree.marks[tree.chain[length]] = Mark(tree.stamp, index)
    return index


cdef int32_t with_groups_of(Inheritance tree, int32_t slot, int32_t above) except -1:
    cdef Inherited own = tree.table[above]
    cdef bint differs = own.depth > 0 or slot == tree.lifted
    cdef DrawColumns group
    cdef Py_ssize_t row
    if slot == tree.lifted:
        lift(&own, id_of(tree.store, slot))
    if own.depth:
        own.depth += 1
        own.newest_id = max(own.newest_id, id_of(tree.store, slot))
    for group in tree.groups:
        row = row_of(group.pool, slot)
        if row >= 0 and group.layout is group.pool.layout and not group.pool.flags[row] & NOT_DRAWN:
            differs = True
            add_group(tree, group, row, slot, tree.table[above].alpha, &own)
    return append(tree, own) if differs else above


cdef int add_group(
    Inheritance tree, DrawColumns group, Py_ssize_t row, int32_t slot, double outer_alpha, Inherited* own
) except -1:
    cdef double alpha = cell(group, group.alpha, row).f
    cdef int64_t layer = cell(group, group.layer, row).i, entity_id = id_of(tree.store, slot)
    cdef bint is_shown = cell(group, group.visible, row).i and not cell(group, group.culled, row).i
    # The least, since the containers of one entity share their alpha.
    own.alpha = min(own.alpha, alpha * outer_alpha if is_shown and alpha > 0 else 0.0)
    if group.passes.constant.i == OPACITY or own.alpha == 0:
        return 0
    if own.screen < 0:
        own.screen = cell(group, group.screen, row).i != 0
    cdef View* view = &tree.screen_view if own.screen else &tree.view
    cdef Pose pose = world_pose(tree.store, slot)
    if tree.history is not None and is_remembered(tree.history, slot, entity_id):
        rewind(tree.history, slot, &pose, tree.leap / view.zoom)
    if own.depth == 0:
        own.depth, own.layer, own.root_id, own.newest_id = 1, layer, entity_id, entity_id
        own.y = pose.y + cell(group, group.sort_offset, row).f
        if not cell(group, group.y_sort, row).i or own.y != own.y:
            own.y = -INFINITY
    own.layer = max(own.layer, layer)
    cdef Affine at
    if group.passes.constant.i == CLIP:
        place_in_view(&at, view, &pose)
        own.clip = tree.quads.add_clip(
            own.clip, &at, cell(group, group.clip_left, row).f, cell(group, group.clip_top, row).f,
            cell(group, group.clip_right, row).f, cell(group, group.clip_bottom, row).f,
        )
    return 0
