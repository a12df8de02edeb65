"""The compiler's states, flattened into one array of numbers.

A game's routines keep thousands of states, each of a dozen small containers. As objects, they would make
garbage collections more frequent, and longer than a frame can wait.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject

from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:  # the low bits of a code say what the rest is
    SMALL_INT
    OBJECT     # by its number
    CONTAINER  # the number of its class; its length and its items follow
    KINDS = 4
    SMALL = 1 << 28


@cython.final
cdef class Archive:
    """Holds copies of objects with `__slots__`, and of the containers in them. It runs no Python."""

    def __cinit__(self):
        self.objects, self.numbers = [], {}

    def __dealloc__(self):
        PyMem_Free(self.codes)

    cpdef Py_ssize_t put(self, state) except -1:
        """Store a copy of the state. Returns its position, for `get`."""
        cdef Py_ssize_t place = self.count
        flatten(self, type(state))
        for name in type(state).__slots__:
            flatten(self, getattr(state, name))
        return place

    cpdef get(self, Py_ssize_t place):
        """A new copy of what was put there."""
        cls = restore(self, &place)
        state = object.__new__(cls)
        for name in cls.__slots__:
            setattr(state, name, restore(self, &place))
        return state


cdef int add(Archive archive, Py_ssize_t code) except -1:
    if archive.count == archive.capacity:
        resize(&archive.codes, grown_capacity(archive.capacity, archive.count + 1), sizeof(int32_t))
        archive.capacity = grown_capacity(archive.capacity, archive.count + 1)
    archive.codes[archive.count] = <int32_t>code
    archive.count += 1
    return 0


cdef Py_ssize_t number_of(Archive archive, object value) except -1:
    key = <size_t><PyObject*>value
    number = archive.numbers.get(key)
    if number is None:
        archive.objects.append(value)
        number = archive.numbers[key] = len(archive.objects) - 1
    return number


cdef int flatten(Archive archive, object value) except -1:
    cls = type(value)
    if cls is int and -SMALL < value < SMALL:
        return add(archive, <Py_ssize_t>value * KINDS + SMALL_INT)
    if not (cls is list or cls is set or cls is dict or isinstance(value, tuple)):
        return add(archive, number_of(archive, value) * KINDS + OBJECT)
    add(archive, number_of(archive, cls) * KINDS + CONTAINER)
    add(archive, len(value))
    for item in value:
        flatten(archive, item)
    if cls is dict:
        for item in (<dict>value).values():
            flatten(archive, item)
    return 0


cdef int32_t take(Archive archive, Py_ssize_t* place) except? -1:
    if not 0 <= place[0] < archive.count:
        raise IndexError("the archive has nothing there")
    place[0] += 1
    return archive.codes[place[0] - 1]


@cython.boundscheck(True)
cdef object restore(Archive archive, Py_ssize_t* place):
    cdef int32_t code = take(archive, place)
    if code & (KINDS - 1) == SMALL_INT:
        return code >> 2
    value = archive.objects[code >> 2]
    if code & (KINDS - 1) == OBJECT:
        return value
    cdef list parts = [restore(archive, place) for _ in range(take(archive, place))]
    if value is dict:
        return {key: restore(archive, place) for key in parts}
    return parts if value is list else set(parts) if value is set else tuple.__new__(value, parts)
