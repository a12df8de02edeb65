"""LinkedVec3 and LinkedQuat, the values of a Transform3D's `position`, `scale` and `rotation`.

They follow the rules of linked_vec2.pyx: a copy that also writes to its component until the world next begins
or ends a tick, and raises where that would undo another change. Each is linked to one property, and not to
fields, so that it can also stand for what is computed, such as `world_position`.

compiler/ir/models/linked3d.py repeats this for compiled code.
"""

cimport cython
from cpython.object cimport PyObject, PyTypeObject
from libc.math cimport fabs
from libc.stdint cimport int64_t

from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle
from pyengine._core.values.quat cimport Quat, Rotation, new_quat, rotation_of, set_linked_quat, unit_of
from pyengine._core.values.vec2 cimport number_of
from pyengine._core.values.vec3 cimport X, Y, Z, Triple, Vec3, need_triple, new_vec3, set_linked_vec3

from pyengine._core.support.errors import BadValueError, StateError


cdef extern from "support/slots.h":
    void set_constructor(object cls, void* constructor)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


@cython.final
cdef class LinkedVec3(Vec3):
    """A Vec3 that was read from a property of a component, and for the rest of that tick writes to it."""

    cdef readonly Record owner
    cdef readonly str name
    cdef int64_t moment

    def __init__(self, double x, double y, double z, Record owner not None, str name not None):
        self.x, self.y, self.z, self.owner, self.name, self.moment = x, y, z, owner, name, moment_of(owner)

    @property
    def is_linked(self):
        """Whether changing it still changes its component."""
        return is_live(self.owner, self.moment)

    @property
    def x(self):
        return self.x

    @x.setter
    def x(self, double value):
        store_vector(self, Triple(value, 0, 0), X)

    @property
    def y(self):
        return self.y

    @y.setter
    def y(self, double value):
        store_vector(self, Triple(0, value, 0), Y)

    @property
    def z(self):
        return self.z

    @z.setter
    def z(self, double value):
        store_vector(self, Triple(0, 0, value), Z)


@cython.final
cdef class LinkedQuat(Quat):
    """A Quat that was read from a property of a component, and for the rest of that tick writes to it."""

    cdef readonly Record owner
    cdef readonly str name
    cdef int64_t moment

    def __init__(self, double x, double y, double z, double w, Record owner not None, str name not None):
        self.x, self.y, self.z, self.w = x, y, z, w
        self.owner, self.name, self.moment = owner, name, moment_of(owner)

    @property
    def is_linked(self):
        """Whether changing it still changes its component."""
        return is_live(self.owner, self.moment)

    @property
    def x(self):
        return self.x

    @x.setter
    def x(self, double value):
        store_quat(self, Rotation(checked_part(self, value), self.y, self.z, self.w))

    @property
    def y(self):
        return self.y

    @y.setter
    def y(self, double value):
        store_quat(self, Rotation(self.x, checked_part(self, value), self.z, self.w))

    @property
    def z(self):
        return self.z

    @z.setter
    def z(self, double value):
        store_quat(self, Rotation(self.x, self.y, checked_part(self, value), self.w))

    @property
    def w(self):
        return self.w

    @w.setter
    def w(self, double value):
        store_quat(self, Rotation(self.x, self.y, self.z, checked_part(self, value)))


cdef inline int64_t moment_of(Record owner) noexcept:
    """A number that changes when a tick begins and when it ends."""
    if owner.handle is None or (<Handle>owner.handle).store is None:
        return -1
    return 2 * (<Handle>owner.handle).store.tick + (<Handle>owner.handle).store.stepping


cdef inline bint is_live(Record owner, int64_t moment) noexcept:
    return owner is not None and moment == moment_of(owner)


cdef inline bint agree(double a, double b) noexcept:
    return a == b or (a != a and b != b)


cdef object changed_meanwhile(Record owner, str name, object held, object present):
    return StateError(
        f"{type(owner).__name__}.{name} has changed from {held!r} to {present!r} since this value was read "
        "from it, and changing the value would undo that; read it again, or change a copy()"
    )


cdef int store_vector(Vec3 vector, Triple value, int places) except -1:
    cdef LinkedVec3 linked = <LinkedVec3>vector
    cdef Record owner = linked.owner
    cdef Triple present
    cdef int place
    cdef int current = 0  # the coordinates in which the vector is up to date
    if is_live(owner, linked.moment):
        present = need_triple(getattr(owner, linked.name))
        for place in range(3):
            if agree((&present.x)[place], (&vector.x)[place]):
                current |= 1 << place
            elif places >> place & 1:
                name = f"{linked.name}.{'xyz'[place]}"
                raise changed_meanwhile(owner, name, (&vector.x)[place], (&present.x)[place])
            if places >> place & 1:
                (&present.x)[place] = (&value.x)[place]
        setattr(owner, linked.name, new_vec3(present))
        # A computed property may round what it is given. The next write must not take that for a change.
        value, places = need_triple(getattr(owner, linked.name)), current
    for place in range(3):
        if places >> place & 1:
            (&vector.x)[place] = (&value.x)[place]
    return 0


cdef double checked_part(LinkedQuat quat, double value) except? -2:
    """In other engines `rotation.y` is an angle. Here it would give some other turn, with no warning."""
    if fabs(value) > 1 + 1e-6 and is_live(quat.owner, quat.moment):
        raise BadValueError(
            f"{type(quat.owner).__name__}.{quat.name} is a quaternion, whose numbers are from -1 to 1, "
            f"not angles, so one cannot be {value:g}; change yaw, pitch or roll, or call rotate_y()"
        )
    return value


cdef int store_quat(Quat quat, Rotation value) except -1:
    """The property normalizes what it gives, so this compares in that form, and writes all four."""
    cdef LinkedQuat linked = <LinkedQuat>quat
    cdef Record owner = linked.owner
    cdef Rotation held, present
    cdef int place
    if is_live(owner, linked.moment):
        present = rotation_of(Quat(getattr(owner, linked.name)))
        held = unit_of(rotation_of(quat))
        for place in range(4):
            if not agree((&present.x)[place], (&held.x)[place]):
                if not agree((&present.x)[place], (&quat.x)[place]):
                    raise changed_meanwhile(owner, linked.name, quat, new_quat(present))
        setattr(owner, linked.name, new_quat(value))
    quat.x, quat.y, quat.z, quat.w = value.x, value.y, value.z, value.w
    return 0


cdef object construct(object cls, PyObject** values, size_t flags, PyObject* names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(flags)
    if (
        names != NULL or count != 5
        or not isinstance(<object>values[3], Record) or type(<object>values[4]) is not str
    ):
        return call_class(cls, values, count, names)
    cdef LinkedVec3 made = LinkedVec3.__new__(LinkedVec3)
    cdef Py_ssize_t place
    for place in range(3):
        (&made.x)[place] = number_of(<object>values[place])
    made.owner, made.name, made.moment = <Record>values[3], <str>values[4], moment_of(<Record>values[3])
    return made


# What Python's own error messages call them.
(<PyTypeObject*>LinkedVec3).tp_name = b"pyengine.Vec3"
(<PyTypeObject*>LinkedQuat).tp_name = b"pyengine.Quat"
set_constructor(LinkedVec3, <void*>construct)
set_linked_vec3(LinkedVec3, store_vector)
set_linked_quat(LinkedQuat, store_quat)
