# cython: cdivision=True
"""Which colliders overlap now, and which crossed each other during this tick's move."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY
from libc.stdlib cimport qsort

from pyengine._core.box cimport Box, Span, box_at, hull, is_finite, overlaps, skin_of, span_x, span_y
from pyengine._core.colliders cimport Shape
from pyengine._core.memory cimport grown_capacity, resize
from pyengine._core.motion cimport Path, path_of
from pyengine._core.store cimport Store


@cython.final
cdef class Contacts:
    def __cinit__(self, Motion motion not None):
        self.colliders = motion.colliders
        self.motion = motion
        self.tree = BoxTree()

    def __dealloc__(self):
        PyMem_Free(self.contacts)

    cdef tuple find(self, bint swept):
        """Returns the pairs of entities that met, by time and then id; those now apart; an error or None."""
        cdef Store store = self.colliders.store
        cdef Py_ssize_t index, other
        cdef Contact contact
        cdef list met = [], passed = []
        fault = self.colliders.gather()
        cdef Shape* shapes = self.colliders.shapes
        self.tree.begin(self.colliders.count)
        for index in range(self.colliders.count):
            self.tree.add(reach(self.motion, &shapes[index]) if swept else shapes[index].box, <int32_t>index)
        self.tree.build()
        self.count = 0
        for index in range(self.tree.count):
            for other in range(self.tree.search(self.tree.leaves[index].box, index + 1)):
                examine(self, &shapes[self.tree.leaves[index].item], &shapes[self.tree.found[other]], swept)
        if self.count:
            qsort(self.contacts, self.count, sizeof(Contact), compare)
        for index in range(self.count):
            contact = self.contacts[index]
            pair = store.handle(contact.first_slot), store.handle(contact.second_slot)
            met.append(pair)
            if contact.passed:
                passed.append(pair)
        return met, passed, fault


cdef int compare(const void* one, const void* two) noexcept nogil:
    cdef const Contact* a = <const Contact*>one
    cdef const Contact* b = <const Contact*>two
    if a.time != b.time:
        return -1 if a.time < b.time else 1
    if a.first != b.first:
        return -1 if a.first < b.first else 1
    return (a.second > b.second) - (a.second < b.second)


cdef Box reach(Motion motion, const Shape* shape) noexcept:
    """All that it has covered in this tick."""
    cdef Path* path = path_of(motion, shape)
    cdef Box box = hull(shape.box, hull(box_during(shape, path, 0), box_during(shape, path, 1)))
    return box if is_finite(box) else shape.box


cdef int examine(Contacts contacts, Shape* a, Shape* b, bint swept) except -1:
    if a.id > b.id:
        a, b = b, a
    cdef bint apart = not overlaps(a.box, b.box)
    cdef double time = meeting_time(contacts.motion, a, b) if swept else INFINITY
    if apart and time == INFINITY:
        return 0
    if contacts.count == contacts.capacity:
        resize(&contacts.contacts, grown_capacity(contacts.capacity, 0), sizeof(Contact))
        contacts.capacity = grown_capacity(contacts.capacity, 0)
    contacts.contacts[contacts.count] = Contact(min(time, 1.0), a.id, b.id, a.slot, b.slot, apart)
    contacts.count += 1
    return 0


cdef inline double along(double start, double end, double stop, double time) noexcept:
    if time >= stop:
        return end
    return start + (end - start) * (time / stop)


cdef inline Box box_during(const Shape* shape, const Path* path, double time) noexcept:
    if path == NULL:
        return shape.box
    return box_at(
        along(path.from_x, path.to_x, path.stop_x, time), along(path.from_y, path.to_y, path.stop_y, time),
        shape.half_width, shape.half_height,
    )


cdef inline double next_turn(const Path* path, double time) noexcept:
    if path == NULL:
        return 1
    return min(path.stop_x if path.stop_x > time else 1.0, path.stop_y if path.stop_y > time else 1.0, 1.0)


cdef double meeting_time(Motion motion, const Shape* a, const Shape* b) noexcept:
    """The fraction of the tick at which they first overlapped, or infinity."""
    cdef Path* path_a = path_of(motion, a)
    cdef Path* path_b = path_of(motion, b)
    cdef Box from_a, from_b, to_a, to_b
    cdef Span across, down
    cdef double enter, end, start = 0, skin = skin_of(a.box)
    # A body was moved among the solids as they ended up, so it is judged against those.
    path_a, path_b = (
        NULL if a.blocks and path_b != NULL else path_a, NULL if b.blocks and path_a != NULL else path_b
    )
    while start < 1:  # between turns, each goes straight
        end = min(next_turn(path_a, start), next_turn(path_b, start))
        from_a, to_a = box_during(a, path_a, start), box_during(a, path_a, end)
        from_b, to_b = box_during(b, path_b, start), box_during(b, path_b, end)
        across = span_x(from_a, from_b, (to_a.left - from_a.left) - (to_b.left - from_b.left), skin)
        down = span_y(from_a, from_b, (to_a.top - from_a.top) - (to_b.top - from_b.top), skin)
        enter = max(across.enter, down.enter, 0.0)
        if enter < min(across.leave, down.leave, 1.0):
            return start + (end - start) * enter
        start = end
    return INFINITY
