# cython: cdivision=True
"""Quat, a rotation in 3D as a mutable quaternion of four doubles.

Wherever it is used as a rotation, its length does not matter, and all zeros mean no rotation.
compiler/ir/models/quaternions.py repeats the formulas for compiled code, and a test compares the two, so the
order of the operations in each formula matters.
"""

cimport cython
from cpython.object cimport Py_EQ, Py_NE, Py_TYPE, PyObject
from libc.math cimport M_PI, atan2, fabs, sin, sqrt

from pyengine._core.values.vec2 cimport (
    assign_items, is_game_subclass, is_near, iterate, place_of, read_number,
)
from pyengine._core.values.vec3 cimport (
    Triple, cross, dot, need_triple, new_vec3, plus, read_sequence, read_triple, sine_and_cosine, square,
    times,
)

import copyreg


cdef extern from "support/slots.h":
    void set_constructor(object cls, void* constructor)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    object new_as(object base, object cls, tuple no_arguments)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


cdef double HALF_RADIANS = M_PI / 360, DEGREES = 180 / M_PI
cdef double TINY = 1e-12  # a squared length this near to 1, or to 0, counts as that
cdef PyObject* linked_class = NULL  # LinkedQuat, which cannot be imported here: it depends on the ECS
cdef StoreLinkedQuat store_linked = NULL


@cython.freelist(32)
cdef class Quat:
    """A rotation in 3D, as a mutable quaternion of the floats `x`, `y`, `z` and `w`. `Quat()` is none."""

    __floats_3d__ = "xyzw"  # how code that 2D games run knows it, without importing it

    def __init__(self, *values, **named):
        store(self, from_arguments(values, named))

    def update(self, *values, **named):
        """Set all four numbers, from whatever the constructor takes."""
        store(self, from_arguments(values, named))

    @staticmethod
    def from_axis_angle(axis, angle):
        """A turn by degrees about an axis: counterclockwise, when the axis points at you."""
        cdef double sine, cosine, degrees
        if read_number(axis, &degrees):
            raise TypeError("give the axis first and then the angle, as in ((0, 1, 0), 90)")
        cdef Triple a = need_triple(axis)
        degrees = angle
        if square(a) == 0:
            raise ValueError("cannot rotate about an axis of length zero")
        sine, cosine = sine_and_cosine(degrees * HALF_RADIANS)
        a = times(a, sine / sqrt(square(a)))
        return new_quat(Rotation(a.x, a.y, a.z, cosine))

    @staticmethod
    def from_euler(double yaw=0, double pitch=0, double roll=0):
        """Turn left by `yaw` degrees, then raise the nose by `pitch`, then bank left by `roll`."""
        cdef double sy, cy, sp, cp, sr, cr
        sy, cy = sine_and_cosine(yaw * HALF_RADIANS)
        sp, cp = sine_and_cosine(pitch * HALF_RADIANS)
        sr, cr = sine_and_cosine(roll * HALF_RADIANS)
        cdef double x = cy * sp, y = sy * cp, z = 0 - sy * sp, w = cy * cp
        return new_quat(Rotation(x * cr + y * sr, y * cr - x * sr, z * cr + w * sr, w * cr - z * sr))

    @staticmethod
    def look_rotation(forward, up=(0, 1, 0)):
        """The rotation that points -z along `forward`, with y as near to `up` as it can be."""
        cdef Triple back = need_triple(forward), above = need_triple(up)
        if square(back) == 0:
            raise ValueError("cannot look along a direction of length zero")
        back = times(back, -1 / sqrt(square(back)))
        cdef Triple right = cross(above, back)
        if square(right) <= TINY * TINY * square(above):  # straight up or down: any heading will do
            right = cross(cross(back, Triple(1, 0, 0) if fabs(back.x) < 0.9 else Triple(0, 0, 1)), back)
        right = times(right, 1 / sqrt(square(right)))
        return new_quat(from_axes(right, cross(back, right), back))

    @staticmethod
    def between(start, end):
        """The shortest turn that takes one direction to another."""
        cdef Triple a = need_triple(start), b = need_triple(end), axis = cross(a, b)
        cdef double lengths = sqrt(square(a) * square(b)), w = lengths + dot(a, b)
        if lengths == 0:
            raise ValueError("there is no turn to or from a direction of length zero")
        if w < 1e-15 * lengths:  # opposite: any axis across them will do
            axis, w = cross(a, Triple(0, 1, 0) if fabs(a.y) < fabs(a.x) + fabs(a.z) else Triple(1, 0, 0)), 0
            axis = cross(axis, a)
        return new_quat(unit_of(Rotation(axis.x, axis.y, axis.z, w)))

    def to_axis_angle(self):
        """Its (axis, degrees), with the degrees from 0 to 180."""
        cdef Rotation q = unit_of(rotation_of(self))
        cdef Triple axis = Triple(q.x, q.y, q.z)
        cdef double sine = sqrt(square(axis))
        if sine == 0:
            return new_vec3(Triple(0, 1, 0)), 0.0
        return new_vec3(times(axis, (-1 if q.w < 0 else 1) / sine)), 2 * atan2(sine, fabs(q.w)) * DEGREES

    def to_euler(self):
        """Its (yaw, pitch, roll) in degrees. The pitch is from -90 to 90, and the others from -180 to 180."""
        cdef Rotation q = unit_of(rotation_of(self))
        cdef double across = 2 * (q.x * q.z + q.w * q.y), along = 1 - 2 * (q.x * q.x + q.y * q.y)
        cdef double level = sqrt(across * across + along * along)
        cdef double pitch = atan2(2 * (q.w * q.x - q.y * q.z), level) * DEGREES
        if level < 1e-8:  # straight up or down, where yaw and roll are the same turn
            return atan2(2 * (q.w * q.y - q.x * q.z), 1 - 2 * (q.y * q.y + q.z * q.z)) * DEGREES, pitch, 0.0
        cdef double roll = atan2(2 * (q.x * q.y + q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z))
        return atan2(across, along) * DEGREES, pitch, roll * DEGREES

    def copy(self):
        """A new quaternion with the same numbers."""
        return quat_like(self, rotation_of(self))

    def __copy__(self):
        return quat_like(self, rotation_of(self))

    def __reduce__(self):
        numbers = self.x, self.y, self.z, self.w
        if is_game_subclass(self, Quat):  # whose constructor may take anything
            return copyreg._reconstructor, (type(self), Quat, numbers), self.__getstate__()
        return Quat, numbers

    def __repr__(self):
        name = type(self).__name__ if is_game_subclass(self, Quat) else "Quat"
        return f"{name}({self.x!r}, {self.y!r}, {self.z!r}, {self.w!r})"

    def __len__(self):
        return 4

    def __iter__(self):
        return iterate(&self.x, 4)

    def __getitem__(self, key):
        if isinstance(key, slice):
            return [self.x, self.y, self.z, self.w][key]
        return (&self.x)[place_of(key, 4)]

    def __setitem__(self, key, value):
        cdef Rotation q = rotation_of(self)
        if <PyObject*>Py_TYPE(self) == linked_class and not isinstance(key, slice):
            setattr(self, "xyzw"[place_of(key, 4)], value)  # which checks it
            return
        assign_items(&q.x, 4, key, value)
        store(self, q)

    def __delitem__(self, key):
        raise TypeError("a Quat always has four items")

    def __richcmp__(self, other, int op):
        cdef Rotation b
        if (op != Py_EQ and op != Py_NE) or not read_rotation(other, &b):
            return NotImplemented
        same = is_near(self.x, b.x) and is_near(self.y, b.y) and is_near(self.z, b.z) and is_near(self.w, b.w)
        return same == (op == Py_EQ)

    def __neg__(self):
        return quat_like(self, Rotation(-self.x, -self.y, -self.z, -self.w))

    def __mul__(self, other):
        cdef Triple vector
        if isinstance(other, Quat):
            return quat_like(self, product(rotation_of(self), rotation_of(<Quat>other)))
        if not read_triple(other, &vector):
            return NotImplemented
        return new_vec3(rotated(unit_of(rotation_of(self)), vector))

    def __imul__(self, other):
        if not isinstance(other, Quat):
            return NotImplemented
        return store(self, product(rotation_of(self), rotation_of(<Quat>other)))

    def length(self):
        """Its length as four numbers, which is 1 for all that this class makes."""
        return sqrt(inner(rotation_of(self), rotation_of(self)))

    def dot(self, other, /):
        """The dot product of the four numbers."""
        cdef Rotation b = need_rotation(other)
        return inner(rotation_of(self), b)

    def normalize(self):
        """The same rotation with a length of 1. All zeros give `Quat()`."""
        return quat_like(self, unit_of(rotation_of(self)))

    def normalize_ip(self):
        """`normalize()`, in place."""
        store(self, unit_of(rotation_of(self)))

    def inverse(self):
        """The rotation that undoes it."""
        cdef Rotation q = unit_of(rotation_of(self))
        return quat_like(self, Rotation(0 - q.x, 0 - q.y, 0 - q.z, q.w))

    def angle_to(self, other, /):
        """The degrees of the shortest turn to another rotation, from 0 to 180."""
        cdef Rotation end = unit_of(need_rotation(other))
        return 2 * arc(unit_of(rotation_of(self)), end) * DEGREES

    def slerp(self, other, double t, /):
        """The rotation a fraction `t` of the way to another, by the shortest turn and at a steady rate."""
        cdef Rotation end = unit_of(need_rotation(other)), start = unit_of(rotation_of(self))
        return quat_like(self, along_arc(start, end, arc(start, end), t))

    def rotate_towards(self, target, double max_angle, /):
        """The rotation at most this many degrees towards a target. It never overshoots."""
        cdef Rotation end = unit_of(need_rotation(target)), start = unit_of(rotation_of(self))
        cdef double angle = arc(start, end), step = max_angle * HALF_RADIANS
        if angle <= step or angle == 0:
            return quat_like(self, end)
        return quat_like(self, along_arc(start, end, angle, step / angle))


cdef Quat new_quat(Rotation value):
    cdef Quat made = Quat.__new__(Quat)
    made.x, made.y, made.z, made.w = value.x, value.y, value.z, value.w
    return made


cdef Quat quat_like(Quat original, Rotation value):
    if not is_game_subclass(original, Quat):
        return new_quat(value)
    return store(new_as(Quat, type(original), ()), value)


cdef inline Quat store(Quat quat, Rotation value):
    """Every change to a quaternion comes through here, so that a linked one sees it."""
    if <PyObject*>Py_TYPE(quat) == linked_class:
        store_linked(quat, value)
    else:
        quat.x, quat.y, quat.z, quat.w = value.x, value.y, value.z, value.w
    return quat


cdef void set_linked_quat(object cls, StoreLinkedQuat function) noexcept:
    global linked_class, store_linked
    linked_class, store_linked = <PyObject*>cls, function


cdef object construct(object cls, PyObject** values, size_t flags, PyObject* names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(flags)
    if names != NULL or count != 4:
        return call_class(cls, values, count, names)
    return new_quat(from_four(<object>values[0], <object>values[1], <object>values[2], <object>values[3]))


set_constructor(Quat, <void*>construct)


cdef Rotation from_arguments(tuple values, dict named) except *:
    cdef Rotation made
    if len(values) > 4 or not named.keys() <= set("xyzw"[len(values):]):
        raise TypeError("a Quat takes x, y, z and w, each at most once")
    if len(values) == 1 and not named and read_rotation(values[0], &made):
        return made
    if 0 < len(values) < 4 and not named:
        raise bad_arguments(values)
    x, y, z, w = values + tuple([named.get(name, name == "w") for name in "xyzw"[len(values):]])
    return from_four(x, y, z, w)


cdef inline Rotation from_four(object x, object y, object z, object w) except *:
    cdef Rotation q
    if not (read_number(x, &q.x) and read_number(y, &q.y) and read_number(z, &q.z) and read_number(w, &q.w)):
        raise bad_arguments((x, y, z, w))
    return q


cdef object bad_arguments(tuple values):
    return ValueError(
        f"a Quat is made of the four numbers x, y, z and w, not {', '.join(map(repr, values))}; "
        "for angles, use Quat.from_euler(yaw, pitch, roll) or Quat.from_axis_angle(axis, angle)"
    )


cdef inline bint read_rotation(object value, Rotation* q) except -1:
    if not isinstance(value, Quat):
        return read_sequence(value, &q.x, 4)
    q[0] = rotation_of(<Quat>value)
    return True


cdef Rotation need_rotation(object value) except *:
    cdef Rotation q
    if not read_rotation(value, &q):
        raise TypeError(f"expected a Quat or four numbers, not {value!r}")
    return q


cdef inline double inner(Rotation a, Rotation b) noexcept:
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w


cdef Rotation unit_of(Rotation q) noexcept:
    """What already has length 1, within rounding, is left as it is: doing this twice changes nothing."""
    cdef double squared = inner(q, q)
    if fabs(squared - 1) < TINY:
        return q
    if squared == 0:
        return Rotation(0, 0, 0, 1)
    cdef double length = sqrt(squared)
    return Rotation(q.x / length, q.y / length, q.z / length, q.w / length)


cdef inline Rotation product(Rotation a, Rotation b) noexcept:
    return Rotation(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )


cdef inline Triple rotated(Rotation unit, Triple vector) noexcept:
    cdef Triple axis = Triple(unit.x, unit.y, unit.z), twice = times(cross(axis, vector), 2)
    return plus(plus(vector, times(twice, unit.w)), cross(axis, twice))


cdef Rotation from_axes(Triple right, Triple up, Triple back) noexcept:
    """Shepperd's method: start from the largest of the four numbers, which rounding harms least."""
    cdef double trace = right.x + up.y + back.z
    if trace > 0:
        return unit_of(Rotation(up.z - back.y, back.x - right.z, right.y - up.x, 1 + trace))
    if right.x > up.y and right.x > back.z:
        return unit_of(Rotation(1 + 2 * right.x - trace, up.x + right.y, back.x + right.z, up.z - back.y))
    if up.y > back.z:
        return unit_of(Rotation(up.x + right.y, 1 + 2 * up.y - trace, back.y + up.z, back.x - right.z))
    return unit_of(Rotation(back.x + right.z, back.y + up.z, 1 + 2 * back.z - trace, right.y - up.x))


cdef double arc(Rotation a, Rotation b) noexcept:
    """Half the shortest turn between two unit rotations, in radians. Unlike acos, it suits small turns."""
    cdef Rotation turn = product(Rotation(-a.x, -a.y, -a.z, a.w), b)
    return atan2(sqrt(square(Triple(turn.x, turn.y, turn.z))), fabs(turn.w))


cdef Rotation along_arc(Rotation a, Rotation b, double angle, double t) noexcept:
    cdef double first = 1 - t, last = t
    if angle > 1e-8:
        first, last = sin(angle * first) / sin(angle), sin(angle * last) / sin(angle)
    if inner(a, b) < 0:
        last = -last
    return Rotation(
        a.x * first + b.x * last, a.y * first + b.y * last, a.z * first + b.z * last, a.w * first + b.w * last
    )
