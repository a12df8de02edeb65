# cython: cdivision=True
"""What Vec2.elementwise() returns: operators and comparisons that apply to each coordinate."""

cimport cython
from cpython.object cimport Py_EQ, Py_GT, Py_LE, Py_LT, Py_NE
from libc.math cimport fabs, floor, fmod

from pyengine._core.values.vec2 cimport Point, Vec2, is_near, read_number, read_point, vec2_like

ctypedef double (*Operator)(double, double) except? -1


@cython.final
@cython.freelist(8)
cdef class Elementwise:
    """A vector whose next operator applies to each coordinate. A comparison must hold for both."""

    cdef Vec2 vector

    def __cinit__(self, Vec2 vector not None, /):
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
        return vec2_like(self.vector, fabs(self.vector.x), fabs(self.vector.y))

    def __neg__(self):
        return -self.vector

    def __pos__(self):
        return +self.vector

    def __bool__(self):
        return bool(self.vector)

    def __richcmp__(self, other, int op):
        cdef Point point
        if not read_operand(other, &point):
            return NotImplemented
        return holds(self.vector.x, op, point.x) and holds(self.vector.y, op, point.y)


cdef bint read_operand(object value, Point* point) except -1:
    if read_point((<Elementwise>value).vector if type(value) is Elementwise else value, point):
        return True
    if not read_number(value, &point.x):
        return False
    point.y = point.x
    return True


cdef inline object apply(Elementwise wrapper, Operator operator, object other, bint reflected):
    cdef Vec2 vector = wrapper.vector
    cdef Point point
    if not read_operand(other, &point):
        return NotImplemented
    if reflected:
        return vec2_like(vector, operator(point.x, vector.x), operator(point.y, vector.y))
    return vec2_like(vector, operator(vector.x, point.x), operator(vector.y, point.y))


cdef bint holds(double a, int op, double b) noexcept:
    """As in pygame, an ordering holds unless its opposite does, so every ordering is true for a NaN."""
    if op == Py_EQ or op == Py_NE:
        return is_near(a, b) == (op == Py_EQ)
    return not (a >= b if op == Py_LT else a > b if op == Py_LE else a <= b if op == Py_GT else a < b)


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
