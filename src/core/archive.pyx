"""The compiler's states, flattened into one list.

A game's routines keep thousands of states, each of a dozen small containers. As objects, they would soon
bring on a full garbage collection, which takes longer than a frame.
"""

cimport cython

cdef object OPENING = object()  # followed by a container's class and length, and then by its items


@cython.final
cdef class Archive:
    """Holds copies of objects with `__slots__`, and of the containers in them. It runs no Python."""

    def __cinit__(self):
        self.items = []

    cpdef Py_ssize_t put(self, state) except -1:
        """Returns its place."""
        cdef Py_ssize_t place = len(self.items)
        self.items.append(type(state))
        for name in type(state).__slots__:
            flatten(self.items, getattr(state, name))
        return place

    cpdef get(self, Py_ssize_t place):
        """A new copy of what was put there."""
        cls = take(self.items, &place)
        state = object.__new__(cls)
        for name in cls.__slots__:
            setattr(state, name, restore(self.items, &place))
        return state


cdef int flatten(list items, object value) except -1:
    cls = type(value)
    if not (cls is list or cls is set or cls is dict or isinstance(value, tuple)):
        items.append(value)
        return 0
    items.append(OPENING)
    items.append(cls)
    items.append(len(value))
    for item in value:
        flatten(items, item)
    if cls is dict:
        for item in (<dict>value).values():
            flatten(items, item)
    return 0


@cython.boundscheck(True)
cdef object take(list items, Py_ssize_t* place):
    place[0] += 1
    return items[place[0] - 1]


cdef object restore(list items, Py_ssize_t* place):
    value = take(items, place)
    if value is not OPENING:
        return value
    cls = take(items, place)
    cdef list parts = [restore(items, place) for _ in range(<Py_ssize_t>take(items, place))]
    if cls is dict:
        return {key: restore(items, place) for key in parts}
    return parts if cls is list else set(parts) if cls is set else tuple.__new__(cls, parts)
