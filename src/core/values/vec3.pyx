# cython: cdivision=True
"""Vec3, a mutable vector of three doubles with the interface of pygame-ce's Vector3.

compiler/ir/models/vectors3d.py repeats the formulas for compiled code, and a test compares the two, so the
order of the operations in each formula matters.
"""

cimport cython
from cpython.number cimport PyNumber_AsSsize_t
from cpython.object cimport Py_EQ, Py_NE, Py_TYPE, PyObject
from cpython.sequence cimport PySequence_Check
from libc.math cimport M_PI, acos, atan2, cos, fabs, floor, pow, round, sin, sqrt

from pyengine._core.values.vec2 cimport (
    Point, assign_items, is_game_subclass, is_near, iterate, need_point, new_vec2, number_of, place_of,
)

import copyreg


cdef extern from "support/slots.h":
    void set_constructor(object cls, void* constructor)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    object new_as(object base, object cls, tuple no_arguments)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


cdef double EPSILON = 1e-6
cdef object Elementwise = None  # imported when first used, because its module needs this one
cdef PyObject* linked_class = NULL  # LinkedVec3, which cannot be imported here: it depends on the ECS
cdef StoreLinked store_linked = NULL


@cython.freelist(64)
cdef class Vec3:
    """A mutable 3D vector of the floats `x`, `y` and `z`, with the interface of `pygame.Vector3`."""

    __floats_3d__ = "xyz"  # how code that 2D games run knows it, without importing it

    def __init__(self, *values, **named):
        store(self, from_arguments(values, named))

    def update(self, *values, **named):
        """Set all three coordinates, from whatever the constructor takes."""
        store(self, from_arguments(values, named))

    def copy(self):
        """A new vector with the same coordinates."""
        return vec3_like(self, triple_of(self))

    def __copy__(self):
        return vec3_like(self, triple_of(self))

    def __reduce__(self):
        if is_game_subclass(self, Vec3):  # whose constructor may take anything
            return copyreg._reconstructor, (type(self), Vec3, (self.x, self.y, self.z)), self.__getstate__()
        return Vec3, (self.x, self.y, self.z)

    def __repr__(self):
        name = type(self).__name__ if is_game_subclass(self, Vec3) else "Vec3"
        return f"{name}({self.x!r}, {self.y!r}, {self.z!r})"

    def __str__(self):
        return f"[{self.x:g}, {self.y:g}, {self.z:g}]"

    def __len__(self):
        return 3

    def __iter__(self):
        return iterate(&self.x, 3)

    def __contains__(self, double value):
        return self.x == value or self.y == value or self.z == value

    def __getitem__(self, key):
        if isinstance(key, slice):
            return [self.x, self.y, self.z][key]
        return (&self.x)[place_of(key, 3)]

    def __setitem__(self, key, value):
        cdef Triple triple = triple_of(self)
        assign_items(&triple.x, 3, key, value)
        places = range(3)[key] if isinstance(key, slice) else [place_of(key, 3)]
        store(self, triple, sum([1 << place for place in places]))

    def __delitem__(self, key):
        raise TypeError("a Vec3 always has three items")

    def __richcmp__(self, other, int op):
        cdef Triple b
        if (op != Py_EQ and op != Py_NE) or not read_triple(other, &b):
            return NotImplemented
        return (is_near(self.x, b.x) and is_near(self.y, b.y) and is_near(self.z, b.z)) == (op == Py_EQ)

    def __bool__(self):
        return self.x != 0 or self.y != 0 or self.z != 0

    def __neg__(self):
        return vec3_like(self, Triple(-self.x, -self.y, -self.z))

    def __pos__(self):
        return vec3_like(self, triple_of(self))

    def __round__(self, ndigits=None, /):
        cdef double unit = 1 if ndigits is None else pow(10, PyNumber_AsSsize_t(ndigits, OverflowError))
        cdef Triple a = times(triple_of(self), unit)
        return vec3_like(self, Triple(round(a.x) / unit, round(a.y) / unit, round(a.z) / unit))

    def __add__(self, other):
        return add(self, other)

    def __radd__(self, other):
        return add(self, other)

    def __iadd__(self, other):
        cdef Triple b
        return store(self, plus(triple_of(self), b)) if read_triple(other, &b) else NotImplemented

    def __sub__(self, other):
        cdef Triple b
        return vec3_like(self, minus(triple_of(self), b)) if read_triple(other, &b) else NotImplemented

    def __rsub__(self, other):
        cdef Triple b
        return vec3_like(self, minus(b, triple_of(self))) if read_triple(other, &b) else NotImplemented

    def __isub__(self, other):
        cdef Triple b
        return store(self, minus(triple_of(self), b)) if read_triple(other, &b) else NotImplemented

    def __mul__(self, other):
        return multiply(self, other)

    def __rmul__(self, other):
        return multiply(self, other)

    def __imul__(self, other):
        cdef double factor
        return store(self, scaled(self, factor)) if read_number(other, &factor) else NotImplemented

    def __truediv__(self, other):
        cdef double factor
        return vec3_like(self, scaled(self, factor)) if read_reciprocal(other, &factor) else NotImplemented

    def __itruediv__(self, other):
        cdef double factor
        return store(self, scaled(self, factor)) if read_reciprocal(other, &factor) else NotImplemented

    def __floordiv__(self, other):
        cdef double factor
        return vec3_like(self, floored(self, factor)) if read_reciprocal(other, &factor) else NotImplemented

    def __ifloordiv__(self, other):
        cdef double factor
        return store(self, floored(self, factor)) if read_reciprocal(other, &factor) else NotImplemented

    def elementwise(self):
        """A wrapper whose next operator or comparison applies to each coordinate by itself."""
        global Elementwise
        if Elementwise is None:
            from pyengine._core.values import elementwise
            Elementwise = elementwise.Elementwise
        return Elementwise(self)

    @property
    def epsilon(self):
        """Coordinates that differ by less than this, a millionth, compare as equal."""
        return EPSILON

    @property
    def xyz(self):
        """A copy. Assigning it sets all three coordinates."""
        return new_vec3(triple_of(self))

    @xyz.setter
    def xyz(self, value):
        store(self, need_triple(value))

    @property
    def xy(self):
        """A `Vec2` copy of `x` and `y`. Assigning it sets those two."""
        return new_vec2(self.x, self.y)

    @xy.setter
    def xy(self, value):
        cdef Point point
        need_point(value, &point)
        store(self, Triple(point.x, point.y, 0), X | Y)

    @property
    def xz(self):
        """The same for `x` and `z`, which is its place on the ground."""
        return new_vec2(self.x, self.z)

    @xz.setter
    def xz(self, value):
        cdef Point point
        need_point(value, &point)
        store(self, Triple(point.x, 0, point.y), X | Z)

    @property
    def yz(self):
        """The same for `y` and `z`."""
        return new_vec2(self.y, self.z)

    @yz.setter
    def yz(self, value):
        cdef Point point
        need_point(value, &point)
        store(self, Triple(0, point.x, point.y), Y | Z)

    def length(self):
        """Its length."""
        return sqrt(square(triple_of(self)))

    def magnitude(self):
        """The same as `length()`."""
        return sqrt(square(triple_of(self)))

    def length_squared(self):
        """The square of its length."""
        return square(triple_of(self))

    def magnitude_squared(self):
        """The same as `length_squared()`."""
        return square(triple_of(self))

    def is_normalized(self):
        """Whether its length is 1, within `epsilon`."""
        return is_near(square(triple_of(self)), 1)

    def dot(self, other, /):
        """The dot product, which `a * b` also gives."""
        cdef Triple b = need_triple(other)
        return dot(triple_of(self), b)

    def cross(self, other, /):
        """The cross product, by the right-hand rule."""
        cdef Triple b = need_triple(other)
        return vec3_like(self, cross(triple_of(self), b))

    def distance_to(self, other, /):
        """The distance to a point."""
        cdef Triple b = need_triple(other)
        return sqrt(square(minus(b, triple_of(self))))

    def distance_squared_to(self, other, /):
        """The square of the distance to a point."""
        cdef Triple b = need_triple(other)
        return square(minus(b, triple_of(self)))

    def angle_to(self, other, /):
        """The degrees between it and another vector, from 0 to 180."""
        cdef Triple b = need_triple(other), a = triple_of(self)
        if square(a) * square(b) == 0:
            raise ValueError("there is no angle to or from a vector of length zero")
        return degrees(atan2(sqrt(square(cross(a, b))), dot(a, b)))

    def as_spherical(self):
        """Its (length, degrees from the z axis, degrees about the z axis)."""
        cdef double length = sqrt(square(triple_of(self)))
        if length == 0:
            return 0.0, 0.0, 0.0
        return length, degrees(acos(self.z / length)), degrees(atan2(self.y, self.x))

    def from_spherical(self, spherical, /):
        """Set it from what `as_spherical()` gives."""
        cdef Triple given = need_triple(spherical)
        cdef double theta = radians(given.y), phi = radians(given.z), across = given.x * sin(theta)
        store(self, Triple(across * cos(phi), across * sin(phi), given.x * cos(theta)))

    def normalize(self):
        """A vector of length 1 in the same direction. Raises `ValueError` if its length is 0."""
        return vec3_like(self, normalized(self))

    def normalize_ip(self):
        """`normalize()`, in place."""
        store(self, normalized(self))

    def scale_to_length(self, double length, /):
        """Give it this length, in place. Raises `ValueError` if its length is 0."""
        cdef double old = sqrt(square(triple_of(self)))
        if old < EPSILON:
            raise ValueError("a Vec3 of length zero has no direction to scale along")
        store(self, scaled(self, length / old))

    def clamp_magnitude(self, a, b=..., /):
        """A copy whose length is at most `max_length`, and at least `min_length` if that is given."""
        return vec3_like(self, clamped(self, a, b))

    def clamp_magnitude_ip(self, a, b=..., /):
        """`clamp_magnitude()`, in place."""
        store(self, clamped(self, a, b))

    def rotate(self, double angle, axis, /):
        """A copy turned by degrees about an axis: counterclockwise, when the axis points at you."""
        return vec3_like(self, rotated(self, radians(angle), axis))

    def rotate_ip(self, double angle, axis, /):
        """`rotate()`, in place."""
        store(self, rotated(self, radians(angle), axis))

    def rotate_rad(self, double angle, axis, /):
        """A copy turned by radians about an axis."""
        return vec3_like(self, rotated(self, angle, axis))

    def rotate_rad_ip(self, double angle, axis, /):
        """`rotate_rad()`, in place."""
        store(self, rotated(self, angle, axis))

    def rotate_x(self, double angle, /):
        """A copy turned by degrees about the x axis."""
        return vec3_like(self, turned(self, radians(angle), X))

    def rotate_x_ip(self, double angle, /):
        """`rotate_x()`, in place."""
        store(self, turned(self, radians(angle), X))

    def rotate_x_rad(self, double angle, /):
        """A copy turned by radians about the x axis."""
        return vec3_like(self, turned(self, angle, X))

    def rotate_x_rad_ip(self, double angle, /):
        """`rotate_x_rad()`, in place."""
        store(self, turned(self, angle, X))

    def rotate_y(self, double angle, /):
        """A copy turned by degrees about the y axis."""
        return vec3_like(self, turned(self, radians(angle), Y))

    def rotate_y_ip(self, double angle, /):
        """`rotate_y()`, in place."""
        store(self, turned(self, radians(angle), Y))

    def rotate_y_rad(self, double angle, /):
        """A copy turned by radians about the y axis."""
        return vec3_like(self, turned(self, angle, Y))

    def rotate_y_rad_ip(self, double angle, /):
        """`rotate_y_rad()`, in place."""
        store(self, turned(self, angle, Y))

    def rotate_z(self, double angle, /):
        """A copy turned by degrees about the z axis."""
        return vec3_like(self, turned(self, radians(angle), Z))

    def rotate_z_ip(self, double angle, /):
        """`rotate_z()`, in place."""
        store(self, turned(self, radians(angle), Z))

    def rotate_z_rad(self, double angle, /):
        """A copy turned by radians about the z axis."""
        return vec3_like(self, turned(self, angle, Z))

    def rotate_z_rad_ip(self, double angle, /):
        """`rotate_z_rad()`, in place."""
        store(self, turned(self, angle, Z))

    def reflect(self, normal, /):
        """A copy bounced off a surface with this normal."""
        return vec3_like(self, reflected(self, normal))

    def reflect_ip(self, normal, /):
        """`reflect()`, in place."""
        store(self, reflected(self, normal))

    def project(self, other, /):
        """The part of it that lies along another vector."""
        cdef Triple b = need_triple(other)
        if square(b) < EPSILON:
            raise ValueError("cannot project onto a vector of length zero")
        return vec3_like(self, times(b, dot(triple_of(self), b) / square(b)))

    def move_towards(self, target, double max_distance, /):
        """The point at most this far towards a target. It never overshoots."""
        return vec3_like(self, approached(self, target, max_distance))

    def move_towards_ip(self, target, double max_distance, /):
        """`move_towards()`, in place."""
        store(self, approached(self, target, max_distance))

    def lerp(self, other, double t, /):
        """The point a fraction `t`, from 0 to 1, of the way to another."""
        cdef Triple end = need_triple(other)
        if t < 0 or t > 1:
            raise ValueError(f"lerp() takes a fraction from 0 to 1, not {t}")
        return vec3_like(self, mixed(self, end, t))

    def smoothstep(self, other, double t, /):
        """As `lerp()`, but eased at both ends, and `t` is clamped."""
        cdef Triple end = need_triple(other)
        return vec3_like(self, mixed(self, end, 0 if t <= 0 else 1 if t >= 1 else t * t * (3 - 2 * t)))

    def slerp(self, other, double t, /):
        """As `lerp()`, but along an arc. A negative `t` goes the long way round."""
        return vec3_like(self, along_arc(self, need_triple(other), t))


cdef Vec3 new_vec3(Triple value):
    cdef Vec3 made = Vec3.__new__(Vec3)
    made.x, made.y, made.z = value.x, value.y, value.z
    return made


cdef Vec3 vec3_like(Vec3 original, Triple value):
    if not is_game_subclass(original, Vec3):
        return new_vec3(value)
    return store(new_as(Vec3, type(original), ()), value)


cdef inline Vec3 store(Vec3 vector, Triple value, int places=XYZ):
    """Every change to a vector comes through here, so that a linked one sees it."""
    cdef int place
    if <PyObject*>Py_TYPE(vector) == linked_class:
        store_linked(vector, value, places)
        return vector
    for place in range(3):
        if places >> place & 1:
            (&vector.x)[place] = (&value.x)[place]
    return vector


cdef void set_linked_vec3(object cls, StoreLinked function) noexcept:
    global linked_class, store_linked
    linked_class, store_linked = <PyObject*>cls, function


cdef object construct(object cls, PyObject** values, size_t flags, PyObject* names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(flags)
    if names == NULL and count == 3:
        return new_vec3(from_three(<object>values[0], <object>values[1], <object>values[2]))
    if names == NULL and count < 2:
        return new_vec3(from_one(<object>values[0]) if count else Triple(0, 0, 0))
    return call_class(cls, values, count, names)


set_constructor(Vec3, <void*>construct)


cdef Triple from_arguments(tuple values, dict named) except *:
    if len(values) == 1 and not named:
        return from_one(values[0])
    if len(values) > 3 or not named.keys() <= set("xyz"[len(values):]):
        raise TypeError("a Vec3 takes x, y and z, each at most once")
    if len(values) == 2 and not named:
        raise bad_arguments(values)
    x, y, z = values + tuple([named.get(name, 0) for name in "xyz"[len(values):]])
    return from_three(x, y, z)


cdef inline Triple from_three(object x, object y, object z) except *:
    cdef Triple made
    if not (read_number(x, &made.x) and read_number(y, &made.y) and read_number(z, &made.z)):
        raise bad_arguments((x, y, z))
    return made


cdef Triple from_one(object value) except *:
    cdef Triple made
    if read_triple(value, &made):
        return made
    if not read_number(value, &made.x):
        raise bad_arguments((value,))
    return Triple(made.x, made.x, made.x)


cdef object bad_arguments(tuple values):
    given = ", ".join(map(repr, values))
    return ValueError(f"a Vec3 is made of three numbers, a triple or one number, not {given}")


cdef bint read_sequence(object value, double* items, Py_ssize_t count) except -1:
    cdef Py_ssize_t place
    if not PySequence_Check(value):
        return False
    try:
        if len(value) != count:
            return False
        for place in range(count):
            if not read_number(value[place], &items[place]):
                return False
    except (TypeError, LookupError):  # it has no length, or is a mapping
        return False
    return True


cdef Triple need_triple(object value) except *:
    cdef Triple triple
    if not read_triple(value, &triple):
        raise TypeError(f"expected a Vec3 or three numbers, not {value!r}")
    return triple


cdef inline bint read_reciprocal(object value, double* factor) except -1:
    if not read_number(value, factor):
        return False
    if factor[0] == 0:
        raise ZeroDivisionError("division by zero")
    factor[0] = 1 / factor[0]
    return True


cdef inline double radians(double angle) noexcept:
    return angle * (M_PI / 180)


cdef inline double degrees(double angle) noexcept:
    return angle * (180 / M_PI)


cdef inline object add(Vec3 vector, object other):
    cdef Triple b
    return vec3_like(vector, plus(triple_of(vector), b)) if read_triple(other, &b) else NotImplemented


cdef inline object multiply(Vec3 vector, object other):
    cdef Triple b
    cdef double factor
    if read_triple(other, &b):
        return dot(triple_of(vector), b)
    return vec3_like(vector, scaled(vector, factor)) if read_number(other, &factor) else NotImplemented


cdef inline Triple scaled(Vec3 vector, double factor) noexcept:
    return times(triple_of(vector), factor)


cdef inline Triple floored(Vec3 vector, double factor) noexcept:
    return Triple(floor(vector.x * factor), floor(vector.y * factor), floor(vector.z * factor))


cdef inline Triple mixed(Vec3 start, Triple end, double t) noexcept:
    return plus(scaled(start, 1 - t), times(end, t))


cdef Triple along_arc(Vec3 start, Triple end, double t) except *:
    cdef double first = sqrt(square(triple_of(start))), last = sqrt(square(end))
    if fabs(t) > 1:
        raise ValueError(f"slerp() takes a fraction from -1 to 1, not {t}")
    if first < EPSILON or last < EPSILON:
        raise ValueError("slerp() needs two vectors whose length is not zero")
    cdef double angle = acos(max(min(dot(triple_of(start), end) / (first * last), 1.0), -1.0))
    if t < 0:
        angle, t = angle - 2 * M_PI, -t
    if is_near(angle, 0) or is_near(fabs(angle), 2 * M_PI):
        return mixed(start, end, t)
    if is_near(fabs(angle), M_PI):
        raise ValueError("slerp() has no shortest arc between opposite vectors")
    cdef Triple way = plus(scaled(start, sin(angle * (1 - t)) / first), times(end, sin(angle * t) / last))
    return times(way, ((last - first) * t + first) / sin(angle))


cdef inline Triple normalized(Vec3 vector) except *:
    cdef double length = sqrt(square(triple_of(vector)))
    if length == 0:
        raise ValueError("cannot normalize a Vec3 of length zero; test it first, with `if vector:`")
    return Triple(vector.x / length, vector.y / length, vector.z / length)


cdef Triple clamped(Vec3 vector, object first, object second) except *:
    cdef double least = 0 if second is ... else number_of(first)
    cdef double most = number_of(first if second is ... else second)
    cdef double squared = square(triple_of(vector))
    if least > most or least < 0 or most < 0:
        raise ValueError(f"cannot clamp a length between {least} and {most}")
    if squared == 0 and least > 0:
        raise ValueError("a Vec3 of length zero has no direction to scale along")
    if squared < least * least:
        return scaled(vector, least / sqrt(squared))
    return scaled(vector, most / sqrt(squared) if squared > most * most else 1)


cdef (double, double) sine_and_cosine(double angle) noexcept:
    """Of radians. What is within rounding of a quarter turn gives exactly 0 and 1.

    For a tick's turn, these terms of the Taylor series are good to the last place, and blocks vectorise them.
    """
    cdef double sine, cosine, u = angle * angle
    if u < 0.01:
        sine = angle + angle * u * (-1.0 / 6 + u * (1.0 / 120 + u * (-1.0 / 5040 + u * (1.0 / 362880))))
        cosine = 1.0 + u * (-0.5 + u * (1.0 / 24 + u * (-1.0 / 720 + u * (1.0 / 40320))))
        return sine, cosine
    sine, cosine = sin(angle), cos(angle)
    if fabs(sine) < 1e-15:
        sine = 0
    elif fabs(cosine) < 1e-15:
        cosine = 0
    return sine, cosine


cdef Triple turned(Vec3 vector, double angle, int axis) noexcept:
    cdef double x = vector.x, y = vector.y, z = vector.z, sine, cosine
    sine, cosine = sine_and_cosine(angle)
    if axis == X:
        return Triple(x, y * cosine - z * sine, y * sine + z * cosine)
    if axis == Y:
        return Triple(x * cosine + z * sine, y, z * cosine - x * sine)
    return Triple(x * cosine - y * sine, x * sine + y * cosine, z)


cdef Triple rotated(Vec3 vector, double angle, object axis) except *:
    """Rodrigues' rotation formula."""
    cdef Triple unit = need_triple(axis), a = triple_of(vector)
    cdef double sine, cosine
    if square(unit) == 0:
        raise ValueError("cannot rotate about an axis of length zero")
    unit = times(unit, 1 / sqrt(square(unit)))
    sine, cosine = sine_and_cosine(angle)
    return plus(plus(times(a, cosine), times(cross(unit, a), sine)), times(unit, dot(unit, a) * (1 - cosine)))


cdef Triple reflected(Vec3 vector, object normal) except *:
    cdef Triple unit = need_triple(normal)
    if square(unit) < EPSILON:
        raise ValueError("cannot reflect off a normal of length zero")
    cdef double length = sqrt(square(unit))
    unit = Triple(unit.x / length, unit.y / length, unit.z / length)
    return minus(triple_of(vector), times(times(unit, 2), dot(triple_of(vector), unit)))


cdef Triple approached(Vec3 vector, object target, double step) except *:
    cdef Triple goal = need_triple(target), way = minus(goal, triple_of(vector))
    cdef double distance = sqrt(square(way))
    if step == 0 or distance == 0:
        return triple_of(vector)
    return goal if distance <= step else plus(triple_of(vector), times(way, step / distance))
