# cython: cdivision=True
"""Which colliders overlap now, and which crossed each other during this tick's move."""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport INFINITY

from pyengine._core.collision.broadphase_sweep cimport add_box, sort_keys
from pyengine._core.collision.broadphase_tree cimport pair_crowd
from pyengine._core.collision.colliders cimport interact
from pyengine._core.collision.motion cimport Path, path_of
from pyengine._core.collision.move_and_slide cimport Turn
from pyengine._core.collision.narrowphase cimport GRID, Meeting, are_boxes, is_buried, sweep
from pyengine._core.storage.pool cimport row_of
from pyengine._core.storage.store cimport Store
from pyengine._core.support.aabb cimport Aabb, Span, box_at, hull, overlaps, padded, skin_of, span_x, span_y
from pyengine._core.support.interpreter cimport list_item, tuple_item
from pyengine._core.support.memory cimport grown_capacity, resize


cdef extern from "support/prefetch.h":
    void prefetch(const void* address)

cdef enum:
    AHEAD = 20  # how many pairs early their memory is asked for; in a large world, none of it is in the cache


@cython.final
cdef class Contacts:
    def __cinit__(self, Motion motion not None):
        self.colliders = motion.colliders
        self.motion = motion
        self.sweep = BroadphaseSweep()
        self.pieces = Pieces(self.colliders)
        self.listed = []

    def __dealloc__(self):
        PyMem_Free(self.contacts)
        PyMem_Free(self.spare)
        PyMem_Free(self.keys)
        PyMem_Free(self.listed_ids)
        PyMem_Free(self.spare_ids)

    cdef object find(self, bint swept):
        """Fill `contacts`. Returns None, or the fault for a collider that was left out."""
        cdef Py_ssize_t index
        cdef bint trails
        fault = self.colliders.gather()
        if not swept and self.edition == self.colliders.edition:
            return fault
        cdef Shape* shapes = self.colliders.shapes
        cdef Py_ssize_t count = self.colliders.count
        self.count = self.edition = 0
        if count > 1:
            self.sweep.begin(
                count, median(shapes[0].x, shapes[count // 2].x, shapes[count - 1].x),
                median(shapes[0].y, shapes[count // 2].y, shapes[count - 1].y),
            )
            trails = swept and self.motion.edition == self.colliders.edition
            for index in range(count):
                if trails and self.motion.trailed[index]:
                    add_box(self.sweep, self.motion.trails[index])
                elif swept:
                    add_box(self.sweep, reach(self.motion, &shapes[index]))
                else:
                    add_box(self.sweep, shapes[index].figure.box)
            if self.sweep.pair_up():
                pair_crowd(self.sweep, self.colliders)
            candidates = self.sweep.candidates
            for index in range(self.sweep.pair_count):
                if index + AHEAD < self.sweep.pair_count:
                    expect(&shapes[candidates[index + AHEAD].first])
                    expect(&shapes[candidates[index + AHEAD].second])
                if index + AHEAD // 2 < self.sweep.pair_count:
                    expect_path(self.motion, &shapes[candidates[index + AHEAD // 2].first])
                    expect_path(self.motion, &shapes[candidates[index + AHEAD // 2].second])
                examine(self, &shapes[candidates[index].first], &shapes[candidates[index].second], swept)
            sort_by_id(self, False)
            sort_by_id(self, True)
        self.edition = self.colliders.edition
        return fault

    cdef list pairs(self):
        """The entities of the contacts that still overlap. A pair listed last time keeps its tuple."""
        cdef Store store = self.colliders.store
        cdef PyObject* handles = <PyObject*>store.handle_by_slot
        cdef PyObject* pair
        cdef const Contact* contact
        cdef Py_ssize_t index, old = 0, old_count = len(self.listed)
        cdef list pairs = []
        resize(&self.spare_ids, self.count + 1, sizeof(Ids))
        for index in range(self.count):
            contact = &self.contacts[index]
            if contact.passed:
                continue
            while old < old_count and comes_before(self.listed_ids[old], contact):
                old += 1
            if old + AHEAD < old_count:
                prefetch(list_item(<PyObject*>self.listed, old + AHEAD))
            self.spare_ids[len(pairs)] = Ids(contact.first, contact.second)
            pair = list_item(<PyObject*>self.listed, old) if old < old_count else NULL
            if pair != NULL and tuple_item(pair, 0) == list_item(handles, contact.first_slot) and (
                tuple_item(pair, 1) == list_item(handles, contact.second_slot)
            ):
                pairs.append(<object>pair)
            else:
                pairs.append((store.handle(contact.first_slot), store.handle(contact.second_slot)))
        self.listed_ids, self.spare_ids = self.spare_ids, self.listed_ids
        self.listed = pairs  # last, since the old list may hold the last reference to something
        return pairs[:]


cdef inline bint comes_before(Ids ids, const Contact* contact) noexcept:
    return ids.first < contact.first or (ids.first == contact.first and ids.second < contact.second)


cdef inline void expect(const Shape* shape) noexcept:
    prefetch(shape)
    prefetch(&shape.last_x)
    prefetch(&shape.one_way)


cdef inline void expect_path(Motion motion, const Shape* shape) noexcept:
    if shape.slot < motion.path_capacity:
        prefetch(&motion.paths[shape.slot])
        prefetch(&motion.paths[shape.slot].turn_count)


cdef inline double median(double a, double b, double c) noexcept:
    return max(min(a, b), min(max(a, b), c))


cdef void sort_by_id(Contacts contacts, bint of_first) noexcept:
    """Stable. Transforms' rows are in the order of their ids, and have fewer bits."""
    cdef Store store = contacts.colliders.store
    cdef Py_ssize_t index
    cdef int32_t slot
    cdef int bits = 1
    while store.transforms.count >> bits:
        bits += 1
    for index in range(contacts.count):
        slot = contacts.contacts[index].first_slot if of_first else contacts.contacts[index].second_slot
        contacts.keys[index] = <uint64_t>row_of(store.transforms, slot) << 32 | <uint64_t>index
    keys = sort_keys(contacts.keys, contacts.keys + contacts.capacity, contacts.count, 32, 32 + bits)
    for index in range(contacts.count):
        contacts.spare[index] = contacts.contacts[<int32_t>keys[index]]
    contacts.contacts, contacts.spare = contacts.spare, contacts.contacts


cdef inline Aabb reach(Motion motion, const Shape* shape) noexcept:
    """All that it has covered in this tick."""
    cdef Path* path = path_of(motion, shape)
    cdef Py_ssize_t index
    if path == NULL:
        return shape.figure.box
    cdef Aabb box = hull(shape.figure.box, box_around(shape, path.from_x, path.from_y))
    if path.to_x != shape.x or path.to_y != shape.y:
        box = hull(box, box_around(shape, path.to_x, path.to_y))
    for index in range(path.first_turn, path.first_turn + path.turn_count):
        box = hull(box, box_around(shape, motion.turns[index].x, motion.turns[index].y))
    return box


cdef inline Aabb box_around(const Shape* shape, double x, double y) noexcept:
    return box_at(x, y, shape.half_width, shape.half_height)


cdef bint overlap(const Figure* a, const Figure* b) noexcept:
    """Boxes are compared exactly. A slant or a curve cannot be, so there rounding is allowed for."""
    return overlaps(a.box, b.box) if are_boxes(a, b) else is_buried(a, b)


cdef bint overlap_now(Contacts contacts, Shape* a, Shape* b) except -1:
    """`b` may be a grid."""
    cdef Py_ssize_t index
    cdef int32_t* parents = contacts.colliders.store.parents
    # A child cannot be put exactly against a solid: its place is a sum.
    cdef bint loose = parents != NULL and max(parents[a.slot], parents[b.slot]) >= 0
    if b.figure.form != GRID:
        if loose and (a.blocks or b.blocks):
            return is_buried(&a.figure, &b.figure)
        return overlap(&a.figure, &b.figure)
    contacts.pieces.count = 0
    contacts.pieces.add(b, a.figure.box, 0, 0)
    for index in range(contacts.pieces.count):
        if is_buried(&a.figure, &contacts.pieces.items[index].figure):
            return True
    return False


cdef int examine(Contacts contacts, Shape* a, Shape* b, bint swept) except -1:
    cdef Py_ssize_t capacity
    if a.figure.form == GRID or (a.id > b.id and b.figure.form != GRID):
        a, b = b, a
    if a.figure.form == GRID or not interact(a, b):
        return 0
    cdef bint apart = not overlap_now(contacts, a, b)
    cdef double time = meeting_time(contacts, a, b) if swept else INFINITY
    if apart and time == INFINITY:
        return 0
    if contacts.count == contacts.capacity:
        capacity = grown_capacity(contacts.capacity, 0)
        if capacity >> 31:
            raise MemoryError()
        resize(&contacts.contacts, capacity, sizeof(Contact))
        resize(&contacts.spare, capacity, sizeof(Contact))
        resize(&contacts.keys, 2 * capacity, sizeof(uint64_t))
        contacts.capacity = capacity
    if a.id > b.id:
        a, b = b, a
    contacts.contacts[contacts.count] = Contact(min(time, 1.0), a.id, b.id, a.slot, b.slot, apart)
    contacts.count += 1
    return 0


cdef struct Leg:  # the straight stretch of a path that begins at some time
    Figure figure   # where it is then
    double vx, vy   # for a whole tick
    double end


cdef inline Leg leg_at(Motion motion, const Shape* shape, const Path* path, double time) noexcept:
    cdef Leg leg
    leg.figure, leg.vx, leg.vy, leg.end = shape.figure, 0, 0, 1
    if path == NULL:
        return leg
    cdef Turn before = Turn(0, path.from_x, path.from_y), after = Turn(1, path.to_x, path.to_y)
    cdef Py_ssize_t index
    for index in range(path.first_turn, path.first_turn + path.turn_count):
        if motion.turns[index].time > time:
            after = motion.turns[index]
            break
        before = motion.turns[index]
    cdef double rate = 1 / (after.time - before.time)
    leg.vx, leg.vy, leg.end = (after.x - before.x) * rate, (after.y - before.y) * rate, after.time
    time -= before.time
    leg.figure.box = box_around(shape, before.x + leg.vx * time, before.y + leg.vy * time)
    return leg


cdef inline bint is_straight(const Path* path) noexcept:
    return path == NULL or path.turn_count == 0


cdef inline double straight_meeting(
    const Shape* a, const Path* path_a, const Shape* b, const Path* path_b, double skin
) noexcept:
    """`meeting_time` in the commonest case."""
    cdef Aabb from_a = a.figure.box, from_b = b.figure.box
    cdef double dx = 0, dy = 0
    if path_a != NULL:
        from_a = box_around(a, path_a.from_x, path_a.from_y)
        dx, dy = path_a.to_x - path_a.from_x, path_a.to_y - path_a.from_y
    if path_b != NULL:
        from_b = box_around(b, path_b.from_x, path_b.from_y)
        dx, dy = dx - (path_b.to_x - path_b.from_x), dy - (path_b.to_y - path_b.from_y)
    if overlaps(from_a, padded(from_b, -skin)):
        return 0
    cdef Span across = span_x(from_a, from_b, dx, skin), down = span_y(from_a, from_b, dy, skin)
    cdef double enter = max(across.enter, down.enter, 0.0)
    return enter if enter < min(across.leave, down.leave, 1.0) else INFINITY


cdef double meeting_time(Contacts contacts, Shape* a, Shape* b) except -1:
    """The fraction of the tick at which they first overlapped, or infinity. `b` may be a grid."""
    cdef Motion motion = contacts.motion
    cdef Path* path_a = path_of(motion, a)
    cdef Path* path_b = NULL if b.figure.form == GRID else path_of(motion, b)
    cdef Leg leg_a, leg_b
    cdef Meeting met
    cdef Py_ssize_t index
    cdef double dx, dy, end, start = 0, enter = INFINITY, skin = 1.5 * skin_of(a.figure.box)
    # A body was moved among the solids as they ended up, so it is judged against those.
    path_a, path_b = (
        NULL if a.blocks and path_b != NULL else path_a, NULL if b.blocks and path_a != NULL else path_b
    )
    if are_boxes(&a.figure, &b.figure) and is_straight(path_a) and is_straight(path_b):
        return straight_meeting(a, path_a, b, path_b, skin)
    while start < 1:  # between turns, each goes straight
        leg_a, leg_b = leg_at(motion, a, path_a, start), leg_at(motion, b, path_b, start)
        end = min(leg_a.end, leg_b.end)
        dx, dy = (leg_a.vx - leg_b.vx) * (end - start), (leg_a.vy - leg_b.vy) * (end - start)
        if b.figure.form == GRID:
            contacts.pieces.count = 0
            contacts.pieces.add(b, leg_a.figure.box, dx, dy)
            for index in range(contacts.pieces.count):
                if sweep(&leg_a.figure, &contacts.pieces.items[index].figure, dx, dy, skin, &met):
                    enter = min(enter, met.time)
        elif sweep(&leg_a.figure, &leg_b.figure, dx, dy, skin, &met):
            enter = met.time
        if enter < INFINITY:
            return start + (end - start) * max(enter, 0.0)
        start = end
    return INFINITY
