from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_AsDouble
from cpython.long cimport PyLong_AsDouble
from cpython.number cimport PyNumber_AsSsize_t
from cpython.object cimport PyObject, PyTypeObject, Py_TPFLAGS_BASETYPE, Py_TYPE
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.math cimport fabs


cdef struct Point:
    double x, y


# Compiled code reads this layout directly, so it may have no other attribute and no cdef method.
cdef class Vec2:
    cdef public double x, y


ctypedef int (*WriteThrough)(Vec2 vector, Py_ssize_t place, double value) except -1


cdef void set_linked_class(object cls, WriteThrough function) noexcept
cdef Vec2 new_vec2(double x, double y)
cdef object iterate(const double* items, int count)
cdef Vec2 vec2_like(Vec2 original, double x, double y)
cdef bint read_other_number(object value, double* number) except -1
cdef bint read_other_point(object value, Point* point) except -1
cdef int refuse_point(object value) except -1
cdef int assign_items(double* items, Py_ssize_t count, object key, object values) except -1


cdef inline double number_of(object value) except? -1:
    if type(value) is float:
        return PyFloat_AS_DOUBLE(value)
    return PyLong_AsDouble(value) if type(value) is int else PyFloat_AsDouble(value)


cdef inline bint read_number(object value, double* number) except -1:
    """Read a real number; False if the value is not one. May run Python."""
    if type(value) is float or type(value) is int:
        number[0] = number_of(value)
        return True
    return read_other_number(value, number)


cdef inline bint read_point(object value, Point* point) except -1:
    """Read a Vec2 or a sequence of two numbers; False if the value is neither. May run Python."""
    if isinstance(value, Vec2):
        point[0] = Point((<Vec2>value).x, (<Vec2>value).y)
        return True
    if type(value) is tuple:
        return (
            PyTuple_GET_SIZE(value) == 2
            and read_number(<object>PyTuple_GET_ITEM(value, 0), &point.x)
            and read_number(<object>PyTuple_GET_ITEM(value, 1), &point.y)
        )
    return type(value) is not float and type(value) is not int and read_other_point(value, point)


cdef inline int need_point(object value, Point* point) except -1:
    return 0 if read_point(value, point) else refuse_point(value)


cdef inline Py_ssize_t place_of(object key, Py_ssize_t count) except -1:
    cdef Py_ssize_t index = PyNumber_AsSsize_t(key, IndexError)
    if not -count <= index < count:
        raise IndexError("index out of range")
    return index + count if index < 0 else index


cdef inline bint is_near(double a, double b) noexcept:
    """Equal, as vectors compare."""
    return fabs(a - b) < 1e-6


cdef inline bint is_game_subclass(object value, object base) noexcept:
    """Results have the class of their operand, unless that is one of the engine's final subclasses."""
    cdef PyTypeObject* cls = Py_TYPE(value)
    return <PyObject*>cls != <PyObject*>base and cls.tp_flags & Py_TPFLAGS_BASETYPE != 0
