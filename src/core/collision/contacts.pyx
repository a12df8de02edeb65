# cython: cdivision=True
"""Contact generation: which colliders overlap now, and which crossed during this tick's move.

space.pyx calls `find`, which runs the broadphase and then tests each candidate pair with the narrowphase. A
swept search is continuous collision detection: it follows the paths that motion.pyx recorded, so a fast body
cannot tunnel through a trigger. Contacts are sorted by entity ids, so the broadphase's order never shows.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport INFINITY, fabs
from libc.string cimport memset

from pyengine._core.collision.broadphase_sweep cimport add_box, sort_keys
from pyengine._core.collision.broadphase_tree cimport find_pairs_in_tree
from pyengine._core.collision.colliders cimport interact, shape_in
from pyengine._core.collision.crowd cimport Member
from pyengine._core.collision.motion cimport Path, path_of
from pyengine._core.collision.move_and_slide cimport Waypoint
from pyengine._core.collision.narrowphase cimport GRID, SweepHit, are_boxes, penetrates, sweep
from pyengine._core.storage.pool cimport row_of
from pyengine._core.storage.store cimport Store
from pyengine._core.support.aabb cimport (
    Aabb, Span, box_at, hull, meets, overlaps, padded, skin_of, span_x, span_y,
)
from pyengine._core.support.interpreter cimport list_item, tuple_item
from pyengine._core.support.memory cimport grown_capacity, resize


cdef extern from "support/prefetch.h":
    void prefetch(const void* address)

cdef enum:
    AHEAD = 20  # the prefetch distance, in pairs; in a large world no shape is in the cache


@cython.final
cdef class Contacts:
    def __cinit__(self, Motion motion not None):
        self.colliders = motion.colliders
        self.motion = motion
        self.sweep = BroadphaseSweep()
        self.parts = ConvexParts(self.colliders)
        self.listed = []

    def __dealloc__(self):
        PyMem_Free(self.contacts)
        PyMem_Free(self.spare)
        PyMem_Free(self.keys)
        PyMem_Free(self.outsiders)
        PyMem_Free(self.listed_ids)
        PyMem_Free(self.spare_ids)

    cdef object find(self, bint swept):
        """Fill `contacts`. Returns None, or the fault for a collider that was left out."""
        fault = self.colliders.gather()
        if not swept and self.generation == self.colliders.generation and not self.skipped_crowd:
            return fault
        self.count = self.generation = self.skipped_crowd = 0
        self.parts.batch += 1
        if self.colliders.count > 1:
            if not (swept and find_with_crowd(self)):
                find_all(self, swept)
            sort_by_id(self, False)
            sort_by_id(self, True)
        self.generation = self.colliders.generation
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
            if contact.is_apart:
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


cdef int begin_sweep(Contacts contacts, Py_ssize_t boxes) except -1:
    cdef const Shape* shapes = contacts.colliders.shapes
    cdef Py_ssize_t count = contacts.colliders.count
    return contacts.sweep.begin(
        boxes, median(shapes[0].x, shapes[count // 2].x, shapes[count - 1].x),
        median(shapes[0].y, shapes[count // 2].y, shapes[count - 1].y),
    )


cdef int find_all(Contacts contacts, bint swept) except -1:
    cdef Motion motion = contacts.motion
    cdef BroadphaseSweep broadphase = contacts.sweep
    cdef Shape* shapes = contacts.colliders.shapes
    cdef Py_ssize_t index
    cdef bint cached = swept and motion.generation == contacts.colliders.generation
    begin_sweep(contacts, contacts.colliders.count)
    for index in range(contacts.colliders.count):
        if cached and motion.has_swept_box[index]:
            add_box(broadphase, motion.swept_boxes[index])
        elif swept:
            add_box(broadphase, swept_box(motion, &shapes[index]))
        else:
            add_box(broadphase, shapes[index].convex.box)
    if broadphase.find_pairs():
        find_pairs_in_tree(broadphase, contacts.colliders)
    candidates = broadphase.candidates
    for index in range(broadphase.pair_count):
        if index + AHEAD < broadphase.pair_count:
            prefetch_shape(&shapes[candidates[index + AHEAD].first])
            prefetch_shape(&shapes[candidates[index + AHEAD].second])
        if index + AHEAD // 2 < broadphase.pair_count:
            prefetch_path(motion, &shapes[candidates[index + AHEAD // 2].first])
            prefetch_path(motion, &shapes[candidates[index + AHEAD // 2].second])
        test_pair(contacts, &shapes[candidates[index].first], &shapes[candidates[index].second], swept)
    return 0


cdef bint find_with_crowd(Contacts contacts) except -1:
    """A swept search that pairs only the other shapes, and looks each up in the crowd's own spatial hash.

    Returns False, having found nothing, if the crowd is too small for that to pay, or the others too dense.
    """
    cdef Motion motion = contacts.motion
    cdef Colliders colliders = contacts.colliders
    cdef Shape* shapes = colliders.shapes
    cdef Py_ssize_t index, count = 0
    if 4 * motion.crowd.count < colliders.count or motion.tick != colliders.store.tick:
        return False
    if colliders.capacity > contacts.outsider_capacity:
        resize(&contacts.outsiders, colliders.capacity, sizeof(int32_t))
        contacts.outsider_capacity = colliders.capacity
    memset(contacts.outsiders, 0, colliders.count * sizeof(int32_t))
    for index in range(motion.crowd.count):
        if shape_of_member(motion, index) != NULL:
            contacts.outsiders[colliders.by_slot[motion.crowd.members[index].slot]] = -1
    for index in range(colliders.count):
        if contacts.outsiders[index] == 0:
            contacts.outsiders[count] = <int32_t>index
            count += 1
    if count:
        motion.crowd.measure_reach()
    if count > 1:
        begin_sweep(contacts, count)
        for index in range(count):
            add_box(contacts.sweep, swept_box(motion, &shapes[contacts.outsiders[index]]))
        if contacts.sweep.find_pairs():
            return False
        for index in range(contacts.sweep.pair_count):
            pair = contacts.sweep.candidates[index]
            first, second = contacts.outsiders[pair.first], contacts.outsiders[pair.second]
            test_pair(contacts, &shapes[first], &shapes[second], True)
    for index in range(count):
        test_members(contacts, &shapes[contacts.outsiders[index]])
    contacts.skipped_crowd = True
    return True


cdef inline Shape* shape_of_member(Motion motion, Py_ssize_t index) noexcept:
    """A member's shape; or NULL if a handler has since changed it, so that the hash may not find it."""
    cdef const Member* member = &motion.crowd.members[index]
    cdef Shape* shape = shape_in(motion.colliders, member.slot)
    if shape == NULL or not shape.blocks or fabs(shape.x - member.x) + fabs(shape.y - member.y) > 1e-4:
        return NULL  # a child's position is a rounded sum, so it is not compared exactly
    if shape.half_width != member.half_width or shape.half_height != member.half_height:
        return NULL
    return NULL if shape.convex.form == GRID else shape


cdef int test_members(Contacts contacts, Shape* outsider) except -1:
    cdef Motion motion = contacts.motion
    cdef Py_ssize_t index, found = motion.crowd.count
    cdef Shape* shape
    cdef Aabb box = swept_box(motion, outsider)
    cdef bint meets_most = outsider.convex.form == GRID  # so go through them in the order of their memory
    if not meets_most:
        found = motion.crowd.search(box)
    for index in range(found):
        shape = shape_of_member(motion, index if meets_most else motion.crowd.found[index])
        if shape != NULL and interact(shape, outsider) and meets(box, swept_box(motion, shape)):
            test_pair(contacts, shape, outsider, True)
    return 0


cdef inline bint comes_before(Ids ids, const Contact* contact) noexcept:
    return ids.first < contact.first or (ids.first == contact.first and ids.second < contact.second)


cdef inline void prefetch_shape(const Shape* shape) noexcept:
    prefetch(shape)
    prefetch(&shape.last_x)
    prefetch(&shape.one_way)


cdef inline void prefetch_path(Motion motion, const Shape* shape) noexcept:
    if shape.slot < motion.path_capacity:
        prefetch(&motion.paths[shape.slot])
        prefetch(&motion.paths[shape.slot].waypoint_count)


cdef inline double median(double a, double b, double c) noexcept:
    return max(min(a, b), min(max(a, b), c))


cdef void sort_by_id(Contacts contacts, bint of_first) noexcept:
    """Stable sort by one entity of each pair. The key is its transform's row: in id order, with fewer bits.
    """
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


cdef inline Aabb swept_box(Motion motion, const Shape* shape) noexcept:
    """The box around everywhere that the shape has been in this tick."""
    cdef Path* path = path_of(motion, shape)
    cdef Py_ssize_t index
    if path == NULL:
        return shape.convex.box
    cdef Aabb box = hull(shape.convex.box, box_around(shape, path.from_x, path.from_y))
    if path.to_x != shape.x or path.to_y != shape.y:
        box = hull(box, box_around(shape, path.to_x, path.to_y))
    for index in range(path.first_waypoint - path.was_pushed, path.first_waypoint + path.waypoint_count):
        box = hull(box, box_around(shape, motion.waypoints[index].x, motion.waypoints[index].y))
    return box


cdef inline Aabb box_around(const Shape* shape, double x, double y) noexcept:
    return box_at(x, y, shape.half_width, shape.half_height)


cdef bint overlap(const Convex* a, const Convex* b) noexcept:
    """Whether two shapes overlap: exactly for boxes, and by more than rounding for slopes and circles."""
    return overlaps(a.box, b.box) if are_boxes(a, b) else penetrates(a, b)


cdef bint overlap_now(Contacts contacts, Shape* a, Shape* b) except -1:
    """Whether the two overlap where they are now. `b` may be a grid."""
    cdef Py_ssize_t index
    cdef int32_t* parents = contacts.colliders.store.parents
    # A child cannot be put exactly against a solid, since its position is a rounded sum.
    cdef bint loose = parents != NULL and max(parents[a.slot], parents[b.slot]) >= 0
    if b.convex.form != GRID:
        if loose and (a.blocks or b.blocks):
            return penetrates(&a.convex, &b.convex)
        return overlap(&a.convex, &b.convex)
    contacts.parts.count = 0
    contacts.parts.add(b, a.convex.box, 0, 0)
    for index in range(contacts.parts.count):
        if penetrates(&a.convex, &contacts.parts.items[index].convex):
            return True
    return False


cdef inline bint in_crowd(Motion motion, const Shape* shape) noexcept:
    cdef const Path* path = path_of(motion, shape)
    return path != NULL and path.in_crowd and shape.blocks


cdef bint is_pushing(Motion motion, const Shape* member, const Shape* trigger) noexcept:
    """Whether a member of the crowd walked into a body that is not solid, and moved it out of the way."""
    cdef const Path* path = path_of(motion, trigger)
    if path == NULL or not path.was_pushed or trigger.blocks or not in_crowd(motion, member):
        return False
    cdef Waypoint start = motion.waypoints[path.first_waypoint - 1]
    cdef Convex before = trigger.convex
    before.box = box_around(trigger, start.x, start.y)
    return penetrates(&before, &member.convex)


cdef inline bint has_parts_near(Contacts contacts, const Shape* shape, Shape* grid, bint swept) except -1:
    """Most bodies are in the open, which one search settles. A long move is left to the exact tests."""
    cdef Aabb box = swept_box(contacts.motion, shape) if swept else shape.convex.box
    if box.right - box.left > 6 * shape.half_width and box.bottom - box.top > 6 * shape.half_height:
        return True
    contacts.parts.count = 0
    contacts.parts.add(grid, box, 0, 0)
    return contacts.parts.count > 0


cdef int test_pair(Contacts contacts, Shape* a, Shape* b, bint swept) except -1:
    """Test a candidate pair, and add a contact if the two overlap or, with `swept`, have crossed."""
    cdef Py_ssize_t capacity
    if a.convex.form == GRID or (a.id > b.id and b.convex.form != GRID):
        a, b = b, a
    if a.convex.form == GRID or not interact(a, b):
        return 0
    if b.convex.form == GRID and not has_parts_near(contacts, a, b, swept):
        return 0
    cdef bint pushes = False
    if swept and (a.blocks or b.blocks) and contacts.motion.crowd.count:
        if in_crowd(contacts.motion, a) and in_crowd(contacts.motion, b):  # they hit, and never touch
            contacts.skipped_crowd = True
            return 0
        pushes = is_pushing(contacts.motion, a, b) or is_pushing(contacts.motion, b, a)
    cdef bint apart = not overlap_now(contacts, a, b)
    cdef double time = 0 if pushes else time_of_impact(contacts, a, b) if swept else INFINITY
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
    contacts.contacts[contacts.count] = Contact(
        min(time, 1.0), a.id, b.id, a.slot, b.slot, apart, apart and not pushes
    )
    contacts.count += 1
    return 0


cdef struct Segment:  # the straight part of a path from some time on
    Convex convex   # the shape at that time
    double vx, vy   # the velocity, in distance per tick
    double end  # the fraction of the tick at which the segment ends


cdef inline Segment segment_at(Motion motion, const Shape* shape, const Path* path, double time) noexcept:
    cdef Segment segment
    segment.convex, segment.vx, segment.vy, segment.end = shape.convex, 0, 0, 1
    if path == NULL:
        return segment
    cdef Waypoint before = Waypoint(0, path.from_x, path.from_y), after = Waypoint(1, path.to_x, path.to_y)
    cdef Py_ssize_t index
    for index in range(path.first_waypoint, path.first_waypoint + path.waypoint_count):
        if motion.waypoints[index].time > time:
            after = motion.waypoints[index]
            break
        before = motion.waypoints[index]
    cdef double rate = 1 / (after.time - before.time)
    segment.vx, segment.vy, segment.end = (after.x - before.x) * rate, (after.y - before.y) * rate, after.time
    time -= before.time
    segment.convex.box = box_around(shape, before.x + segment.vx * time, before.y + segment.vy * time)
    return segment


cdef inline bint is_straight(const Path* path) noexcept:
    return path == NULL or path.waypoint_count == 0


cdef inline double box_time_of_impact(
    const Shape* a, const Path* path_a, const Shape* b, const Path* path_b, double skin
) noexcept:
    """`time_of_impact` in the commonest case: two boxes on straight paths."""
    cdef Aabb from_a = a.convex.box, from_b = b.convex.box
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


cdef double time_of_impact(Contacts contacts, Shape* a, Shape* b) except -1:
    """The fraction of the tick at which the two first overlapped, or infinity. `b` may be a grid."""
    cdef Motion motion = contacts.motion
    cdef Path* path_a = path_of(motion, a)
    cdef Path* path_b = NULL if b.convex.form == GRID else path_of(motion, b)
    cdef Segment seg_a, seg_b
    cdef SweepHit hit
    cdef Py_ssize_t index
    cdef double dx, dy, end, start = 0, enter = INFINITY, skin = 1.5 * skin_of(a.convex.box)
    # A body was moved among the solids at their final positions, so test it against those.
    path_a, path_b = (
        NULL if a.blocks and path_b != NULL else path_a, NULL if b.blocks and path_a != NULL else path_b
    )
    if are_boxes(&a.convex, &b.convex) and is_straight(path_a) and is_straight(path_b):
        return box_time_of_impact(a, path_a, b, path_b, skin)
    while start < 1:  # between waypoints, both move straight
        seg_a, seg_b = segment_at(motion, a, path_a, start), segment_at(motion, b, path_b, start)
        end = min(seg_a.end, seg_b.end)
        dx, dy = (seg_a.vx - seg_b.vx) * (end - start), (seg_a.vy - seg_b.vy) * (end - start)
        if b.convex.form == GRID:
            contacts.parts.count = 0
            contacts.parts.add(b, seg_a.convex.box, dx, dy)
            for index in range(contacts.parts.count):
                if sweep(&seg_a.convex, &contacts.parts.items[index].convex, dx, dy, skin, &hit):
                    enter = min(enter, hit.time)
        elif sweep(&seg_a.convex, &seg_b.convex, dx, dy, skin, &hit):
            enter = hit.time
        if enter < INFINITY:
            return start + (end - start) * max(enter, 0.0)
        start = end
    return INFINITY
