from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE

from pyengine._core.values.vec2 cimport read_number


cdef struct Triple:
    double x, y, z


# Compiled code reads this layout directly, so it may have no other attribute and no cdef method.
cdef class Vec3:
    cdef public double x, y, z


cdef enum:  # which coordinates a write is for, as bits
    X = 1
    Y = 2
    Z = 4
    XYZ = 7


ctypedef int (*StoreLinked)(Vec3 vector, Triple value, int places) except -1


cdef void set_linked_vec3(object cls, StoreLinked function) noexcept
cdef Vec3 new_vec3(Triple value)
cdef Vec3 vec3_like(Vec3 original, Triple value)
cdef bint read_sequence(object value, double* items, Py_ssize_t count) except -1
cdef Triple need_triple(object value) except *
cdef (double, double) sine_and_cosine(double angle) noexcept


cdef inline Triple triple_of(Vec3 vector) noexcept:
    return Triple(vector.x, vector.y, vector.z)


cdef inline bint read_triple(object value, Triple* triple) except -1:
    """Read a Vec3 or a sequence of three numbers; False if the value is neither. May run Python."""
    if isinstance(value, Vec3):
        triple[0] = triple_of(<Vec3>value)
        return True
    if type(value) is tuple:
        return (
            PyTuple_GET_SIZE(value) == 3
            and read_number(<object>PyTuple_GET_ITEM(value, 0), &triple.x)
            and read_number(<object>PyTuple_GET_ITEM(value, 1), &triple.y)
            and read_number(<object>PyTuple_GET_ITEM(value, 2), &triple.z)
        )
    return type(value) is not float and type(value) is not int and read_sequence(value, &triple.x, 3)


cdef inline Triple plus(Triple a, Triple b) noexcept:
    return Triple(a.x + b.x, a.y + b.y, a.z + b.z)


cdef inline Triple minus(Triple a, Triple b) noexcept:
    return Triple(a.x - b.x, a.y - b.y, a.z - b.z)


cdef inline Triple times(Triple a, double factor) noexcept:
    return Triple(a.x * factor, a.y * factor, a.z * factor)


cdef inline double square(Triple a) noexcept:
    return a.x * a.x + a.y * a.y + a.z * a.z


cdef inline double dot(Triple a, Triple b) noexcept:
    return a.x * b.x + a.y * b.y + a.z * b.z + 0.0  # never -0.0


cdef inline Triple cross(Triple a, Triple b) noexcept:
    return Triple(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
