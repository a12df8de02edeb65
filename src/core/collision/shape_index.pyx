"""Keeps the shapes that spatial queries search in step with the world, at the cost of only what has changed.

queries.pyx calls `refresh` before each search. The journals of the collider pools say which entities' shapes
to read again, and that of the transform pool says which to move. If a journal has filled up, or has missed a
write, as in a restore, every collider is read. A journal holds about as many writes as there are colliders,
so that costs no more than the writes did. Even then the trees stay, with the shapes that have not gone far.
"""

cimport cython
from libc.math cimport isfinite
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport Point, Shape, position_of, shape_in
from pyengine._core.storage.pool cimport Pool, is_journal_complete
from pyengine._core.storage.store cimport Handle, Store
from pyengine._core.support.aabb cimport Aabb, is_finite

cdef enum:
    LEAST_JOURNAL = 64


@cython.final
cdef class ShapeIndex:
    """The shapes are valid only until Python next runs, so callers pause the garbage collector."""

    def __cinit__(self, Store store not None, collider_class):
        self.colliders = Colliders(store, collider_class)
        self.forest = AabbForest()

    cdef int refresh(self) except -1:
        """Raises if some collider has a bad position or size."""
        cdef Colliders colliders = self.colliders
        cdef uint64_t writes = colliders.store.transforms.writes
        for pool in colliders.family.pools:
            writes += (<Pool>pool).writes
        if self.built and writes == self.writes:
            return 0
        cdef bint can_follow = self.built and journals_tell_all(self)
        self.built = False
        if not can_follow or not follow_colliders(self) or not follow_transforms(self):
            read_all(self)
        colliders.store.transforms.open_journal(colliders.count + LEAST_JOURNAL)
        for pool in colliders.family.pools:
            (<Pool>pool).open_journal(colliders.count + LEAST_JOURNAL)
        self.built, self.writes = True, writes
        return 0

    cdef int validate(self) except -1:
        """Raise AssertionError unless the index holds just what reading every collider gives."""
        cdef Colliders fresh = Colliders(self.colliders.store, self.colliders.family.cls)
        cdef Py_ssize_t index
        cdef Shape* wanted
        cdef Shape* shape
        if fresh.gather() is not None:
            return 0
        self.refresh()
        self.forest.validate()
        cdef bint holds = fresh.count == self.colliders.count == self.forest.count - self.forest.removed
        for index in range(fresh.count if holds else 0):
            wanted = &fresh.shapes[index]
            shape = shape_in(self.colliders, wanted.slot)
            holds = (
                holds and shape != NULL and shape.id == wanted.id and shape.convex.form == wanted.convex.form
                and shape.blocks == wanted.blocks and shape.one_way == wanted.one_way
                and shape.layer == wanted.layer == self.forest.entries[shape.slot].layers
                and is_same(shape.convex.box, wanted.convex.box) and self.forest.entries[shape.slot].leaf >= 0
                and is_same(shape.convex.box, self.forest.leaves[self.forest.entries[shape.slot].leaf].box)
            )
        if not holds:
            raise AssertionError("it should be that the spatial index has each collider as it is now")
        return 0


cdef inline bint is_same(Aabb a, Aabb b) noexcept:
    return a.left == b.left and a.top == b.top and a.right == b.right and a.bottom == b.bottom


cdef bint journals_tell_all(ShapeIndex index) noexcept:
    """Whether the journals have every write since this index last looked."""
    cdef Pool transforms = index.colliders.store.transforms
    cdef uint64_t opened = transforms.journal.opened
    for pool in index.colliders.family.pools:
        if not is_journal_complete(<Pool>pool):
            return False
        opened += (<Pool>pool).journal.opened
    return opened == index.writes and is_journal_complete(transforms)


cdef int read_all(ShapeIndex index) except -1:
    cdef Colliders colliders = index.colliders
    cdef AabbForest forest = index.forest
    cdef Py_ssize_t place
    cdef Shape* shape
    colliders.stamp = 0
    fault = colliders.gather()
    if fault is not None:
        raise fault()
    index.visits += colliders.count
    forest.reserve(colliders.slot_capacity, colliders.count)
    for place in range(colliders.count):
        shape = &colliders.shapes[place]
        forest.put(shape.slot, shape.convex.box, shape.layer)
    place = forest.count
    while forest.count - forest.removed > colliders.count:  # downwards, as a removal moves leaves only down
        place = min(place, forest.count) - 1
        if forest.leaves[place].item >= 0 and shape_in(colliders, forest.leaves[place].item) == NULL:
            forest.remove(forest.leaves[place].item)
    return 0


cdef bint follow_colliders(ShapeIndex index) except -1:
    """Read again the shapes of the colliders that came, went or changed. False if all must be read."""
    cdef Colliders colliders = index.colliders
    cdef Py_ssize_t place
    cdef int32_t slot
    cdef Shape* shape
    cdef Pool pool
    if len(colliders.grids) > colliders.count + LEAST_JOURNAL:  # each rereading leaves the old one there
        return False
    for item in colliders.family.pools:
        pool = <Pool>item
        if not pool.journal.count:
            continue
        if not colliders.reread(pool.journal.slots, pool.journal.count):
            return False
        index.visits += pool.journal.count
        index.forest.reserve(colliders.slot_capacity, pool.journal.count)
        for place in range(pool.journal.count):
            slot = pool.journal.slots[place]
            shape = NULL if slot < 0 else shape_in(colliders, slot)
            if shape != NULL:
                index.forest.put(slot, shape.convex.box, shape.layer)
            elif slot >= 0:
                index.forest.remove(slot)
    return True


cdef bint follow_transforms(ShapeIndex index) except -1:
    """Move the shapes of the entities that moved, and of their descendants. False if all must be read."""
    cdef Store store = index.colliders.store
    cdef Py_ssize_t place, allowance = index.colliders.count + LEAST_JOURNAL
    cdef int32_t slot, previous = -1
    cdef list parents
    for place in range(store.transforms.journal.count):
        slot = store.transforms.journal.slots[place]
        if slot < 0 or slot == previous:
            continue
        previous = slot
        if not follow_move(index, slot):
            return False
        handle = None if store.parents == NULL else store.handle_by_slot[slot]
        if handle is None or not (<Handle>handle).child_handles:
            continue
        parents = [handle]
        while parents:
            for child in (<Handle>parents.pop()).child_handles:
                allowance -= 1
                if allowance < 0 or not follow_move(index, (<Handle>child).slot):
                    return False
                if (<Handle>child).child_handles:
                    parents.append(child)
    return True


cdef inline bint follow_move(ShapeIndex index, int32_t slot) except -1:
    """Move an entity's shape, if it has one, to its position. False if that is no longer finite."""
    cdef Shape* shape = shape_in(index.colliders, slot) if slot < index.colliders.slot_capacity else NULL
    if shape == NULL:
        return True
    cdef Point place = position_of(index.colliders.store, slot)
    if place.x == shape.x and place.y == shape.y:
        return True
    index.visits += 1
    index.colliders.relocate(shape)
    if not (isfinite(place.x) and isfinite(place.y) and is_finite(shape.convex.box)):
        return False
    index.forest.reserve(0, 1)
    index.forest.put(slot, shape.convex.box, shape.layer)
    return True
