# Affine transforms of 3D space, as three rows of four doubles.

cimport cython
from libc.math cimport fabs, isfinite, sqrt


cdef struct Affine:
    double[12] m


cdef struct Point3:
    double x, y, z


cdef inline void set_identity(Affine* out) noexcept:
    cdef int at
    for at in range(12):
        out.m[at] = at % 5 == 0


cdef inline int read_affine(object numbers, Affine* out) except -1:
    cdef int at
    for at in range(12):
        out.m[at] = numbers[at]
    return 0


cdef inline Affine product(const Affine* a, const Affine* b) noexcept:
    cdef Affine out
    cdef int row, column
    for row in range(0, 12, 4):
        for column in range(4):
            out.m[row + column] = (
                a.m[row] * b.m[column] + a.m[row + 1] * b.m[4 + column] + a.m[row + 2] * b.m[8 + column]
            )
        out.m[row + 3] += a.m[row + 3]
    return out


cdef inline Point3 turned(const Affine* a, Point3 p) noexcept:
    """A direction, which is not translated."""
    return Point3(
        a.m[0] * p.x + a.m[1] * p.y + a.m[2] * p.z,
        a.m[4] * p.x + a.m[5] * p.y + a.m[6] * p.z,
        a.m[8] * p.x + a.m[9] * p.y + a.m[10] * p.z,
    )


cdef inline Point3 moved(const Affine* a, Point3 p) noexcept:
    return plus(turned(a, p), column_of(a, 3))


cdef inline Point3 column_of(const Affine* a, int column) noexcept:
    return Point3(a.m[column], a.m[4 + column], a.m[8 + column])


cdef inline void set_column(Affine* a, int column, Point3 p) noexcept:
    a.m[column], a.m[4 + column], a.m[8 + column] = p.x, p.y, p.z


cdef inline double determinant(const Affine* a) noexcept:
    return dot(column_of(a, 0), cross(column_of(a, 1), column_of(a, 2)))


@cython.cdivision(True)
cdef inline bint invert(const Affine* a, Affine* out) noexcept:
    """False if it flattens space."""
    cdef double share = 1 / determinant(a)
    cdef Point3 row
    cdef int at
    if not isfinite(share):
        return False
    for at in range(3):
        row = scaled(cross(column_of(a, (at + 1) % 3), column_of(a, (at + 2) % 3)), share)
        out.m[4 * at], out.m[4 * at + 1], out.m[4 * at + 2] = row.x, row.y, row.z
        out.m[4 * at + 3] = -dot(row, column_of(a, 3))
    return True


cdef inline double most_stretch(const Affine* a) noexcept:
    """At least the factor by which it lengthens any direction; exactly that, unless it shears."""
    cdef Point3 x = column_of(a, 0), y = column_of(a, 1), z = column_of(a, 2)
    cdef double xy = fabs(dot(x, y)), xz = fabs(dot(x, z)), yz = fabs(dot(y, z))
    return sqrt(max(dot(x, x) + xy + xz, dot(y, y) + xy + yz, dot(z, z) + xz + yz))


cdef inline Point3 plus(Point3 a, Point3 b) noexcept:
    return Point3(a.x + b.x, a.y + b.y, a.z + b.z)


cdef inline Point3 minus(Point3 a, Point3 b) noexcept:
    return Point3(a.x - b.x, a.y - b.y, a.z - b.z)


cdef inline Point3 scaled(Point3 a, double factor) noexcept:
    return Point3(a.x * factor, a.y * factor, a.z * factor)


cdef inline double dot(Point3 a, Point3 b) noexcept:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline Point3 cross(Point3 a, Point3 b) noexcept:
    return Point3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


cdef inline double length(Point3 a) noexcept:
    return sqrt(dot(a, a))


cdef inline double part_of(Point3 a, int axis) noexcept:
    return a.x if axis == 0 else a.y if axis == 1 else a.z


cdef inline Point3 read_point(object numbers) except *:
    return Point3(numbers[0], numbers[1], numbers[2])
