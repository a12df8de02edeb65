# cython: cdivision=True
"""Vec2, a mutable vector of two doubles with the interface of pygame-ce's Vector2.

Results have the same bits as pygame-ce's, so the order of the operations in each formula matters.
compiler/ir/models/vectors.py repeats the formulas for compiled code, and a test compares the two.
"""

cimport cython
from cpython.number cimport PyNumber_AsSsize_t, PyNumber_Check
from cpython.object cimport Py_EQ, Py_NE, Py_TYPE, PyObject
from cpython.sequence cimport PySequence_Check
from libc.math cimport M_PI, acos, atan2, cos, fabs, floor, fmod, pow, round, sin, sqrt

import copyreg


cdef extern from "support/slots.h":
    void set_constructor(object cls, void* constructor)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    object new_as(object base, object cls, tuple no_arguments)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


cdef double EPSILON = 1e-6
cdef object Elementwise = None  # imported when first used, because its module needs this one
cdef PyObject* linked_class = NULL  # LinkedVec2, which cannot be imported here: it depends on the ECS
cdef WriteThrough write_through = NULL


@cython.freelist(64)
cdef class Vec2:
    """A mutable 2D vector of the floats `x` and `y`, with the operators and methods of `pygame.Vector2`."""

    def __init__(self, x=..., y=...):
        fill(self, x, y)

    def update(self, x=..., y=...):
        """Set both coordinates, from whatever the constructor takes."""
        fill(self, x, y)

    def copy(self):
        """A new vector with the same coordinates."""
        return vec2_like(self, self.x, self.y)

    def __copy__(self):
        return vec2_like(self, self.x, self.y)

    def __reduce__(self):
        if is_game_subclass(self, Vec2):  # whose constructor may take anything
            return copyreg._reconstructor, (type(self), Vec2, (self.x, self.y)), self.__getstate__()
        return Vec2, (self.x, self.y)

    def __repr__(self):
        return f"{type(self).__name__ if is_game_subclass(self, Vec2) else 'Vec2'}({self.x!r}, {self.y!r})"

    def __str__(self):
        return f"[{self.x:g}, {self.y:g}]"

    def __len__(self):
        return 2

    def __iter__(self):
        return iterate(&self.x, 2)

    def __contains__(self, double value):
        return self.x == value or self.y == value

    def __getitem__(self, key):
        if isinstance(key, slice):
            return [self.x, self.y][key]
        return (&self.x)[place_of(key, 2)]

    def __setitem__(self, key, value):
        cdef Point point
        if isinstance(key, slice):
            assign_items(&point.x, 2, key, value)
            for place in range(2)[key]:
                store_coordinate(self, place, (&point.x)[<int>place])
        else:
            point.x = number_of(value)
            store_coordinate(self, place_of(key, 2), point.x)

    def __delitem__(self, key):
        raise TypeError("a Vec2 always has two items")

    def __richcmp__(self, other, int op):
        cdef Point point
        if (op != Py_EQ and op != Py_NE) or not read_point(other, &point):
            return NotImplemented
        return (is_near(self.x, point.x) and is_near(self.y, point.y)) == (op == Py_EQ)

    def __bool__(self):
        return self.x != 0 or self.y != 0

    def __neg__(self):
        return vec2_like(self, -self.x, -self.y)

    def __pos__(self):
        return vec2_like(self, self.x, self.y)

    def __round__(self, ndigits=None, /):
        cdef double unit = 1 if ndigits is None else pow(10, PyNumber_AsSsize_t(ndigits, OverflowError))
        return vec2_like(self, round(self.x * unit) / unit, round(self.y * unit) / unit)

    def __add__(self, other):
        return add(self, other)

    def __radd__(self, other):
        return add(self, other)

    def __iadd__(self, other):
        cdef Point point
        if not read_point(other, &point):
            return NotImplemented
        store(self, Point(self.x + point.x, self.y + point.y))
        return self

    def __sub__(self, other):
        cdef Point point
        if not read_point(other, &point):
            return NotImplemented
        return vec2_like(self, self.x - point.x, self.y - point.y)

    def __rsub__(self, other):
        cdef Point point
        if not read_point(other, &point):
            return NotImplemented
        return vec2_like(self, point.x - self.x, point.y - self.y)

    def __isub__(self, other):
        cdef Point point
        if not read_point(other, &point):
            return NotImplemented
        store(self, Point(self.x - point.x, self.y - point.y))
        return self

    def __mul__(self, other):
        return multiply(self, other)

    def __rmul__(self, other):
        return multiply(self, other)

    def __imul__(self, other):
        cdef double factor
        if not read_number(other, &factor):
            return NotImplemented
        store(self, scaled(self, factor))
        return self

    def __truediv__(self, other):
        cdef double factor
        if not read_reciprocal(other, &factor):
            return NotImplemented
        return vec2_like(self, self.x * factor, self.y * factor)

    def __itruediv__(self, other):
        cdef double factor
        if not read_reciprocal(other, &factor):
            return NotImplemented
        store(self, scaled(self, factor))
        return self

    def __floordiv__(self, other):
        cdef double factor
        if not read_reciprocal(other, &factor):
            return NotImplemented
        return vec2_like(self, floor(self.x * factor), floor(self.y * factor))

    def __ifloordiv__(self, other):
        cdef double factor
        if not read_reciprocal(other, &factor):
            return NotImplemented
        store(self, Point(floor(self.x * factor), floor(self.y * factor)))
        return self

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
    def xy(self):
        """A copy. Assigning it sets both coordinates."""
        return new_vec2(self.x, self.y)

    @xy.setter
    def xy(self, value):
        cdef Point point
        need_point(value, &point)
        store(self, point)

    @property
    def yx(self):
        """A copy with the coordinates swapped."""
        return new_vec2(self.y, self.x)

    @yx.setter
    def yx(self, value):
        cdef Point point
        need_point(value, &point)
        store(self, Point(point.y, point.x))

    @property
    def xx(self):
        """A vector with `x` for both coordinates."""
        return new_vec2(self.x, self.x)

    @property
    def yy(self):
        """A vector with `y` for both coordinates."""
        return new_vec2(self.y, self.y)

    @property
    def angle(self):
        """Its direction in degrees, from -180 to 180. With y down, they are clockwise from the x axis."""
        return degrees(atan2(self.y, self.x))

    @property
    def angle_rad(self):
        """Its direction in radians."""
        return atan2(self.y, self.x)

    def length(self):
        """Its length."""
        return sqrt(square(self.x, self.y))

    def magnitude(self):
        """The same as `length()`."""
        return sqrt(square(self.x, self.y))

    def length_squared(self):
        """The square of its length."""
        return square(self.x, self.y)

    def magnitude_squared(self):
        """The same as `length_squared()`."""
        return square(self.x, self.y)

    def is_normalized(self):
        """Whether its length is 1, within `epsilon`."""
        return is_near(square(self.x, self.y), 1)

    def dot(self, other, /):
        """The dot product, which `a * b` also gives."""
        cdef Point point
        need_point(other, &point)
        return dot(self, point)

    def cross(self, other, /):
        """The z of the cross product."""
        cdef Point point
        need_point(other, &point)
        return self.x * point.y - self.y * point.x

    def distance_to(self, other, /):
        """The distance to a point."""
        cdef Point point
        need_point(other, &point)
        return sqrt(square(point.x - self.x, point.y - self.y))

    def distance_squared_to(self, other, /):
        """The square of the distance to a point."""
        cdef Point point
        need_point(other, &point)
        return square(point.x - self.x, point.y - self.y)

    def angle_to(self, other, /):
        """The degrees to `rotate()` by to point along another vector, from -360 to 360."""
        cdef Point point
        need_point(other, &point)
        return degrees(atan2(point.y, point.x) - atan2(self.y, self.x))

    def as_polar(self):
        """Its (length, angle in degrees)."""
        return sqrt(square(self.x, self.y)), degrees(atan2(self.y, self.x))

    def from_polar(self, polar, /):
        """Set it from a (length, angle in degrees)."""
        cdef Point point
        need_point(polar, &point)
        store(self, Point(point.x * cos(radians(point.y)), point.x * sin(radians(point.y))))

    def normalize(self):
        """A vector of length 1 in the same direction. Raises `ValueError` if its length is 0."""
        return result(self, normalized(self))

    def normalize_ip(self):
        """`normalize()`, in place."""
        store(self, normalized(self))

    def scale_to_length(self, double length, /):
        """Give it this length, in place. Raises `ValueError` if its length is 0."""
        cdef double old = sqrt(square(self.x, self.y))
        if old < EPSILON:
            raise ValueError("a Vec2 of length zero has no direction to scale along")
        store(self, scaled(self, length / old))

    def clamp_magnitude(self, a, b=..., /):
        """A copy whose length is at most `max_length`, and at least `min_length` if that is given."""
        return result(self, clamped(self, a, b))

    def clamp_magnitude_ip(self, a, b=..., /):
        """`clamp_magnitude()`, in place."""
        store(self, clamped(self, a, b))

    def rotate(self, double angle, /):
        """A copy turned by degrees, clockwise with y down. Quarter turns are exact."""
        return result(self, rotated(self, radians(angle)))

    def rotate_ip(self, double angle, /):
        """`rotate()`, in place."""
        store(self, rotated(self, radians(angle)))

    def rotate_rad(self, double angle, /):
        """A copy turned by radians."""
        return result(self, rotated(self, angle))

    def rotate_rad_ip(self, double angle, /):
        """`rotate_rad()`, in place."""
        store(self, rotated(self, angle))

    def rotate_ip_rad(self, double angle, /):
        """pygame's older name for `rotate_rad_ip()`."""
        store(self, rotated(self, angle))

    def reflect(self, normal, /):
        """A copy bounced off a surface with this normal."""
        return result(self, reflected(self, normal))

    def reflect_ip(self, normal, /):
        """`reflect()`, in place."""
        store(self, reflected(self, normal))

    def project(self, other, /):
        """The part of it that lies along another vector."""
        cdef Point point
        need_point(other, &point)
        cdef double squared = square(point.x, point.y)
        if squared < EPSILON:
            raise ValueError("cannot project onto a vector of length zero")
        cdef double factor = dot(self, point) / squared
        return vec2_like(self, point.x * factor, point.y * factor)

    def move_towards(self, target, double max_distance, /):
        """The point at most this far towards a target. It never overshoots."""
        return result(self, approached(self, target, max_distance))

    def move_towards_ip(self, target, double max_distance, /):
        """`move_towards()`, in place."""
        store(self, approached(self, target, max_distance))

    def lerp(self, other, double t, /):
        """The point a fraction `t`, from 0 to 1, of the way to another."""
        cdef Point point
        need_point(other, &point)
        if t < 0 or t > 1:
            raise ValueError(f"lerp() takes a fraction from 0 to 1, not {t}")
        return mix(self, point, t)

    def smoothstep(self, other, double t, /):
        """As `lerp()`, but eased at both ends, and `t` is clamped."""
        cdef Point point
        need_point(other, &point)
        return mix(self, point, 0 if t <= 0 else 1 if t >= 1 else t * t * (3 - 2 * t))

    def slerp(self, other, double t, /):
        """As `lerp()`, but along an arc. A negative `t` goes the long way round."""
        cdef Point point
        need_point(other, &point)
        return slerp(self, point, t)


@cython.final
@cython.internal
@cython.freelist(8)
cdef class Numbers:
    """An iterator over a copy of a few doubles. It is quicker to make than a tuple and its iterator."""

    cdef double[4] items
    cdef int place, count

    def __iter__(self):
        return self

    def __next__(self):
        if self.place == self.count:
            raise StopIteration
        self.place += 1
        return self.items[self.place - 1]


cdef object iterate(const double* items, int count):
    cdef Numbers made = Numbers.__new__(Numbers)
    cdef int place
    for place in range(count):
        made.items[place] = items[place]
    made.count = count
    return made


cdef Vec2 new_vec2(double x, double y):
    cdef Vec2 made = Vec2.__new__(Vec2)
    made.x, made.y = x, y
    return made


cdef Vec2 vec2_like(Vec2 original, double x, double y):
    cdef Vec2 made
    if not is_game_subclass(original, Vec2):
        return new_vec2(x, y)
    made = new_as(Vec2, type(original), ())
    made.x, made.y = x, y
    return made


cdef inline Vec2 result(Vec2 original, Point point):
    return vec2_like(original, point.x, point.y)


cdef inline int store(Vec2 vector, Point point) except -1:
    """Every change to a vector comes through here or `store_coordinate`, so that a linked one sees it."""
    store_coordinate(vector, 0, point.x)
    return store_coordinate(vector, 1, point.y)


cdef inline int store_coordinate(Vec2 vector, Py_ssize_t place, double value) except -1:
    if <PyObject*>Py_TYPE(vector) == linked_class:
        write_through(vector, place, value)
    (&vector.x)[place] = value
    return 0


cdef void set_linked_class(object cls, WriteThrough function) noexcept:
    global linked_class, write_through
    linked_class, write_through = <PyObject*>cls, function


cdef object construct(object cls, PyObject** values, size_t flags, PyObject* names):
    cdef Py_ssize_t count = PyVectorcall_NARGS(flags)
    if names != NULL or count > 2:
        return call_class(cls, values, count, names)
    cdef Vec2 made = new_vec2(0, 0)
    if count:
        fill(made, <object>values[0], <object>values[1] if count == 2 else ...)
    return made


set_constructor(Vec2, <void*>construct)


cdef inline int fill(Vec2 vector, object x, object y) except -1:
    cdef Point point = Point(0, 0)
    cdef bint valid = True
    if y is not ...:
        valid = (x is ... or read_number(x, &point.x)) and read_number(y, &point.y)
    elif x is not ... and not read_point(x, &point):
        valid = read_number(x, &point.x)
        point.y = point.x
    if not valid:
        given = repr(x) if y is ... else f"{x!r} and {y!r}"
        raise ValueError(f"a Vec2 is made of two numbers, a pair or one number, not {given}")
    return store(vector, point)


cdef bint read_other_number(object value, double* number) except -1:
    if not PyNumber_Check(value) or isinstance(value, complex):
        return False
    try:
        number[0] = PyFloat_AsDouble(value)
    except TypeError:  # an array
        return False
    return True


cdef bint read_other_point(object value, Point* point) except -1:
    if not PySequence_Check(value):
        return False
    try:
        return len(value) == 2 and read_number(value[0], &point.x) and read_number(value[1], &point.y)
    except (TypeError, LookupError):  # it has no length, or is a mapping
        return False


cdef int refuse_point(object value) except -1:
    advice = "; take its .xy, or to move in 3D use a pe.Transform3D" * hasattr(type(value), "__floats_3d__")
    raise TypeError(f"expected a Vec2 or a pair of numbers, not {value!r}{advice}")


cdef int assign_items(double* items, Py_ssize_t count, object key, object values) except -1:
    """`items[key] = values`, whole or not at all, for an index or a slice of an object's own doubles."""
    cdef double number
    cdef Py_ssize_t place
    if not isinstance(key, slice):
        number = number_of(values)
        items[place_of(key, count)] = number
        return 0
    places = range(count)[key]
    numbers = [number_of(value) for value in values]
    if len(numbers) != len(places):
        raise ValueError(f"cannot assign {len(numbers)} numbers to a slice of {len(places)}")
    for place, number in zip(places, numbers):
        items[place] = number
    return 0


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


cdef inline double square(double x, double y) noexcept:
    return x * x + y * y


cdef inline double dot(Vec2 vector, Point point) noexcept:
    return vector.x * point.x + vector.y * point.y + 0.0  # never -0.0


cdef inline object add(Vec2 vector, object other):
    cdef Point point
    if not read_point(other, &point):
        return NotImplemented
    return vec2_like(vector, vector.x + point.x, vector.y + point.y)


cdef inline object multiply(Vec2 vector, object other):
    cdef Point point
    cdef double factor
    if read_point(other, &point):
        return dot(vector, point)
    if not read_number(other, &factor):
        return NotImplemented
    return vec2_like(vector, vector.x * factor, vector.y * factor)


cdef inline Vec2 mix(Vec2 start, Point end, double t):
    return vec2_like(start, start.x * (1 - t) + end.x * t, start.y * (1 - t) + end.y * t)


cdef Vec2 slerp(Vec2 start, Point end, double t):
    cdef double first = sqrt(square(start.x, start.y)), last = sqrt(square(end.x, end.y))
    if fabs(t) > 1:
        raise ValueError(f"slerp() takes a fraction from -1 to 1, not {t}")
    if first < EPSILON or last < EPSILON:
        raise ValueError("slerp() needs two vectors whose length is not zero")
    cdef double angle = acos(max(min(dot(start, end) / (first * last), 1.0), -1.0))
    if t < 0:
        angle, t = angle - 2 * M_PI, -t
    if start.x * end.y < start.y * end.x:
        angle = -angle
    if is_near(angle, 0) or is_near(fabs(angle), 2 * M_PI):
        return mix(start, end, t)
    if is_near(fabs(angle), M_PI):
        raise ValueError("slerp() has no shortest arc between opposite vectors")
    cdef double size = ((last - first) * t + first) / sin(angle)
    cdef double a = sin(angle * (1 - t)) / first, b = sin(angle * t) / last
    return vec2_like(start, (start.x * a + end.x * b) * size, (start.y * a + end.y * b) * size)


cdef inline Point scaled(Vec2 vector, double factor) noexcept:
    return Point(vector.x * factor, vector.y * factor)


cdef inline Point normalized(Vec2 vector) except *:
    cdef double length = sqrt(square(vector.x, vector.y))
    if length == 0:
        raise ValueError("cannot normalize a Vec2 of length zero; test it first, with `if vector:`")
    return Point(vector.x / length, vector.y / length)


cdef Point clamped(Vec2 vector, object first, object second) except *:
    cdef double least = 0 if second is ... else number_of(first)
    cdef double most = number_of(first if second is ... else second)
    cdef double squared = square(vector.x, vector.y)
    if least > most or least < 0 or most < 0:
        raise ValueError(f"cannot clamp a length between {least} and {most}")
    if squared == 0 and least > 0:
        raise ValueError("a Vec2 of length zero has no direction to scale along")
    if squared < least * least:
        return scaled(vector, least / sqrt(squared))
    return scaled(vector, most / sqrt(squared) if squared > most * most else 1)


cdef Point rotated(Vec2 vector, double angle) noexcept:
    cdef double x = vector.x, y = vector.y, sine, cosine
    angle = fmod(angle, 2 * M_PI)
    if angle < 0:
        angle += 2 * M_PI
    if fmod(angle + EPSILON, M_PI / 2) < 2 * EPSILON:
        for _ in range(<int>((angle + EPSILON) / (M_PI / 2))):
            x, y = -y, x
        return Point(x, y)
    sine, cosine = sin(angle), cos(angle)
    return Point(cosine * x - sine * y, sine * x + cosine * y)


cdef Point reflected(Vec2 vector, object normal) except *:
    cdef Point unit
    need_point(normal, &unit)
    cdef double squared = square(unit.x, unit.y)
    if squared < EPSILON:
        raise ValueError("cannot reflect off a normal of length zero")
    unit = Point(unit.x / sqrt(squared), unit.y / sqrt(squared))
    cdef double along = dot(vector, unit)
    return Point(vector.x - 2 * unit.x * along, vector.y - 2 * unit.y * along)


cdef Point approached(Vec2 vector, object target, double step) except *:
    cdef Point goal
    need_point(target, &goal)
    cdef double dx = goal.x - vector.x, dy = goal.y - vector.y
    cdef double distance = sqrt(square(dx, dy))
    if step == 0 or distance == 0:
        return Point(vector.x, vector.y)
    if distance <= step:
        return goal
    return Point(vector.x + dx * (step / distance), vector.y + dy * (step / distance))
