"""LinkedVec2, the value of `transform.position` and `body.velocity`.

It is a Vec2 with its own copy of two fields, so it does not change when they do. Until its component's
world next begins or ends a tick, setting a coordinate sets the field too. If the field has changed since it
was read, one of the two changes would be lost, so that raises instead. Afterwards it is an ordinary vector,
which is why a snapshot, a save or a digest need not know of the link.

compiler/ir/models/linked.py repeats this for compiled code.
"""

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle
from pyengine._core.values.vec2 cimport Vec2, number_of, set_linked_class

from pyengine._core.support.errors import StateError


cdef extern from "support/slots.h":
    void set_constructor(object cls, void* constructor)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


@cython.final
cdef class LinkedVec2(Vec2):
    """A Vec2 that was read from two fields of a component, and for the rest of that tick writes to them."""

    cdef readonly Record owner
    cdef readonly str x_name, y_name
    cdef int64_t moment

    def __init__(self, double x, double y, Record owner not None, str x_name not None, str y_name not None):
        link(self, x, y, owner, x_name, y_name)

    @property
    def is_linked(self):
        """Whether changing it still changes its component."""
        return is_live(self)

    @property
    def x(self):
        return self.x

    @x.setter
    def x(self, double value):
        write_through(self, 0, value)
        self.x = value

    @property
    def y(self):
        return self.y

    @y.setter
    def y(self, double value):
        write_through(self, 1, value)
        self.y = value


cdef inline void link(LinkedVec2 vector, double x, double y, Record owner, str x_name, str y_name) noexcept:
    vector.x, vector.y, vector.moment = x, y, moment_of(owner)
    vector.owner, vector.x_name, vector.y_name = owner, x_name, y_name


cdef inline int64_t moment_of(Record owner) noexcept:
    """A number that changes when a tick begins and when it ends."""
    if owner.handle is None or (<Handle>owner.handle).store is None:
        return -1
    return 2 * (<Handle>owner.handle).store.tick + (<Handle>owner.handle).store.stepping


cdef inline bint is_live(LinkedVec2 vector) noexcept:
    return vector.owner is not None and vector.moment == moment_of(vector.owner)


cdef int write_through(Vec2 vector, Py_ssize_t place, double value) except -1:
    cdef LinkedVec2 linked = <LinkedVec2>vector
    cdef Record owner = linked.owner
    if not is_live(linked):
        return 0
    name = linked.y_name if place else linked.x_name
    cdef double held = (&vector.x)[place], present = number_of(getattr(owner, name))
    if present != held and (present == present or held == held):
        raise StateError(
            f"{type(owner).__name__}.{name} has changed from {held!r} to {present!r} since this vector was "
            "read from it, and changing the vector would undo that; read it again, or change a copy()"
        )
    setattr(owner, name, value)
    return 0


cdef object construct(object cls, PyObject** values, size_t flags, PyObject* names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(flags)
    if (
        names != NULL or count != 5 or not isinstance(<object>values[2], Record)
        or type(<object>values[3]) is not str or type(<object>values[4]) is not str
    ):
        return call_class(cls, values, count, names)
    cdef double x = number_of(<object>values[0]), y = number_of(<object>values[1])
    cdef LinkedVec2 made = LinkedVec2.__new__(LinkedVec2)
    link(made, x, y, <Record>values[2], <str>values[3], <str>values[4])
    return made


set_constructor(LinkedVec2, <void*>construct)
set_linked_class(LinkedVec2, write_through)
