# cython: cdivision=True
"""What a vector's elementwise() returns: operators and comparisons that apply to each coordinate."""

cimport cython
from cpython.object cimport Py_EQ, Py_GT, Py_LE, Py_LT, Py_NE
from libc.math cimport fabs, floor, fmod

from pyengine._core.values.vec2 cimport Point, Vec2, is_near, read_number, read_point, vec2_like

cdef object Vec3 = None  # imported when first met, so that a 2D game does without it


cdef struct Triple:
    double x, y, z


ctypedef double (*Operator)(double, double) except? -1


@cython.final
@cython.freelist(8)
cdef class Elementwise:
    """A vector whose next operator applies to each coordinate. A comparison must hold for all of them."""

    cdef object vector  # a Vec2 or a Vec3

    def __cinit__(self, vector, /):
        global Vec3
        if not isinstance(vector, Vec2):
            from pyengine._core.values import vec3
            Vec3 = vec3.Vec3
            if not isinstance(vector, Vec3):
                raise TypeError(f"expected a Vec2 or a Vec3, not {vector!r}")
        self.vector = vector

    def __add__(self, other):
        return apply(self, add, other, False)

    def __radd__(self, other):
        return apply(self, add, other, True)

    def __sub__(self, other):
        return apply(self, subtract, other, False)

    def __rsub__(self, other):
        return apply(self, subtract, other, True)

    def __mul__(self, other):
        return apply(self, multiply, other, False)

    def __rmul__(self, other):
        return apply(self, multiply, other, True)

    def __truediv__(self, other):
        cdef double number
        return self.vector / number if read_number(other, &number) else apply(self, divide, other, False)

    def __rtruediv__(self, other):
        return apply(self, divide, other, True)

    def __floordiv__(self, other):
        cdef double number
        return self.vector // number if read_number(other, &number) else apply(self, quotient, other, False)

    def __rfloordiv__(self, other):
        return apply(self, quotient, other, True)

    def __mod__(self, other):
        return apply(self, remainder, other, False)

    def __rmod__(self, other):
        return apply(self, remainder, other, True)

    def __pow__(self, other, modulus):
        return apply(self, power, other, False) if modulus is None else NotImplemented

    def __rpow__(self, other, modulus):
        return apply(self, power, other, True) if modulus is None else NotImplemented

    def __abs__(self):
        return apply(self, absolute, 0.0, False)

    def __neg__(self):
        return -self.vector

    def __pos__(self):
        return +self.vector

    def __bool__(self):
        return bool(self.vector)

    def __richcmp__(self, other, int op):
        cdef Triple a, b
        if not read_operands(self, other, &a, &b):
            return NotImplemented
        return holds(a.x, op, b.x) and holds(a.y, op, b.y) and (is_flat(self) or holds(a.z, op, b.z))


cdef inline bint is_flat(Elementwise wrapper) noexcept:
    return isinstance(wrapper.vector, Vec2)


cdef bint read_operands(Elementwise wrapper, object other, Triple* own, Triple* others) except -1:
    cdef Point point
    value = (<Elementwise>other).vector if type(other) is Elementwise else other
    if not is_flat(wrapper):
        try:
            others.x, others.y, others.z = Vec3(value)
        except ValueError:
            return False
        own.x, own.y, own.z = Vec3.__iter__(wrapper.vector)
        return True
    if not read_point(value, &point):
        if not read_number(value, &point.x):
            return False
        point.y = point.x
    own[0] = Triple((<Vec2>wrapper.vector).x, (<Vec2>wrapper.vector).y, 0)
    others[0] = Triple(point.x, point.y, 0)
    return True


cdef inline object apply(Elementwise wrapper, Operator operator, object other, bint reflected):
    cdef Triple a, b
    if not read_operands(wrapper, other, &a, &b):
        return NotImplemented
    if reflected:
        a, b = b, a
    cdef double x = operator(a.x, b.x), y = operator(a.y, b.y)
    if is_flat(wrapper):
        return vec2_like(<Vec2>wrapper.vector, x, y)
    made = Vec3.copy(wrapper.vector)
    Vec3.update(made, x, y, operator(a.z, b.z))
    return made


cdef bint holds(double a, int op, double b) noexcept:
    """As in pygame, an ordering holds unless its opposite does, so every ordering is true for a NaN."""
    if op == Py_EQ or op == Py_NE:
        return is_near(a, b) == (op == Py_EQ)
    return not (a >= b if op == Py_LT else a > b if op == Py_LE else a <= b if op == Py_GT else a < b)


cdef double absolute(double a, double unused) except? -1:
    return fabs(a)


cdef double add(double a, double b) except? -1:
    return a + b


cdef double subtract(double a, double b) except? -1:
    return a - b


cdef double multiply(double a, double b) except? -1:
    return a * b


cdef double divide(double a, double b) except? -1:
    if b == 0:
        raise ZeroDivisionError("division by zero")
    return a / b


cdef double quotient(double a, double b) except? -1:
    return floor(divide(a, b))


cdef double remainder(double a, double b) except? -1:
    if b == 0:
        raise ZeroDivisionError("division by zero")
    cdef double rest = fmod(a, b)
    return rest + b if rest != 0 and (rest < 0) != (b < 0) else rest


cdef double power(double a, double b) except? -1:
    result = <object>a ** <object>b
    if isinstance(result, complex):
        raise ValueError("a negative number has no fractional power")
    return result
