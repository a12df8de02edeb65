# vectorise
"""Morph targets and linear blend skinning on the CPU, so that drawing and ray casts see the same vertices.

`scene3d/posing.py` calls these with a primitive's arrays, which are bytes of 32-bit floats, three a vertex.
A palette has a matrix for each joint, as four columns of four floats, so that a column is one SIMD register.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport INFINITY, copysignf, sqrtf
from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

cdef enum:
    CHUNK = 64  # vertices, whose blended matrices stay in the first-level cache
    LANES = 12  # floats: four vertices, or three registers


def morph(bytes base not None, targets):
    """`base`, plus each (offsets, weight) of `targets`."""
    cdef bytes offsets
    cdef float weight
    cdef const float* source
    cdef Py_ssize_t index, count = 3 * vertex_count(base)
    result = PyBytes_FromStringAndSize(NULL, len(base))
    cdef float* out = <float*>PyBytes_AS_STRING(result)
    memcpy(out, PyBytes_AS_STRING(base), len(base))
    for offsets, weight in targets:
        if len(offsets) != len(base):
            raise ValueError("a morph target needs one offset for each vertex")
        source = <const float*>PyBytes_AS_STRING(offsets)
        for index in range(count):
            out[index] += weight * source[index]
    return result


def skin(bytes positions not None, bytes normals, tuple influences not None, bytes palette not None):
    """The positions and the normals (or None), moved by the joints of each (joints, weights) in `influences`.

    Weights count in proportion to their sum. A vertex that has none stays where it is.
    """
    cdef bytes joints, weights
    cdef float blended[16 * CHUNK]
    cdef Py_ssize_t size, first = 0, count = vertex_count(positions)
    if normals is not None and len(normals) != len(positions):
        raise ValueError("a skinned mesh needs one normal for each vertex")
    moved = PyBytes_FromStringAndSize(NULL, len(positions))
    turned = None if normals is None else PyBytes_FromStringAndSize(NULL, len(normals))
    while first < count:
        size = min(<Py_ssize_t>CHUNK, count - first)
        memset(blended, 0, sizeof(blended))
        for joints, weights in influences:
            if len(joints) // 8 != count or len(weights) // 16 != count:
                raise ValueError("a skinned mesh needs four joints and four weights for each vertex")
            if not blend(
                <const uint16_t*>PyBytes_AS_STRING(joints) + 4 * first,
                floats(weights) + 4 * first, size, floats(palette), len(palette) // 64, blended,
            ):
                raise ValueError("a vertex follows a joint that its skin does not have")
        move_points(blended, size, floats(positions) + 3 * first, floats(moved) + 3 * first)
        if normals is not None:
            turn_normals(blended, size, floats(normals) + 3 * first, floats(turned) + 3 * first)
        first += size
    return moved, turned


def bounds(bytes positions not None):
    """The least and the greatest (x, y, z)."""
    cdef float[LANES] low, high
    cdef Py_ssize_t lane, left = 3 * vertex_count(positions)
    cdef const float* source = floats(positions)
    for lane in range(LANES):
        low[lane], high[lane] = INFINITY, -INFINITY
    while left >= LANES:
        for lane in range(LANES):
            low[lane] = source[lane] if source[lane] < low[lane] else low[lane]
            high[lane] = source[lane] if source[lane] > high[lane] else high[lane]
        source += LANES
        left -= LANES
    for lane in range(left):
        low[lane], high[lane] = min(low[lane], source[lane]), max(high[lane], source[lane])
    for lane in range(LANES - 4, -1, -1):
        low[lane], high[lane] = min(low[lane], low[lane + 3]), max(high[lane], high[lane + 3])
    return (low[0], low[1], low[2]), (high[0], high[1], high[2])


def placed_bounds(bytes positions not None, matrix):
    """The least x, y and z, and then the greatest, after a transform of three rows of four. NaN spreads."""
    cdef double[12] m = matrix
    cdef double[3] low, high
    cdef double place
    cdef Py_ssize_t row, count = vertex_count(positions)
    cdef const float* point = floats(positions)
    for row in range(3):
        low[row], high[row] = INFINITY, -INFINITY
    for _ in range(count):
        for row in range(3):
            place = m[4 * row] * point[0] + m[4 * row + 1] * point[1] + m[4 * row + 2] * point[2]
            place += m[4 * row + 3]
            low[row] = place if place < low[row] or place != place else low[row]
            high[row] = place if place > high[row] else high[row]
        point += 3
    return low[0], low[1], low[2], high[0], high[1], high[2]


cdef inline float* floats(object data) noexcept:
    return <float*>PyBytes_AS_STRING(data)


cdef Py_ssize_t vertex_count(bytes vectors) except -1:
    if len(vectors) % 12:
        raise ValueError("vertices have three 32-bit floats each")
    return len(vectors) // 12


cdef bint blend(
    const uint16_t* joints, const float* weights, Py_ssize_t count,
    const float* palette, Py_ssize_t joint_count, float* out,
) noexcept:
    """Add four weighted matrices to each vertex's. False if one of them is not in the palette."""
    cdef Py_ssize_t index, cell
    cdef float weight
    cdef float total[16]
    cdef const float* matrix
    for _ in range(count):
        memcpy(total, out, sizeof(total))
        for index in range(4):
            weight = weights[index]
            if weight != 0:
                if joints[index] >= joint_count:
                    return False
                matrix = palette + 16 * joints[index]
                for cell in range(16):
                    total[cell] += weight * matrix[cell]
        memcpy(out, total, sizeof(total))
        joints += 4
        weights += 4
        out += 16
    return True


@cython.cdivision(True)
cdef void move_points(const float* m, Py_ssize_t count, const float* point, float* out) noexcept:
    cdef Py_ssize_t row
    cdef float moved[4]
    for _ in range(count):
        if m[15] > 0:  # the sum of the weights
            for row in range(4):
                moved[row] = (
                    m[row] * point[0] + m[4 + row] * point[1] + m[8 + row] * point[2] + m[12 + row]
                ) / m[15]
            memcpy(out, moved, 12)
        else:
            memcpy(out, point, 12)
        m += 16
        point += 3
        out += 3


@cython.cdivision(True)
cdef void turn_normals(const float* m, Py_ssize_t count, const float* normal, float* out) noexcept:
    """By the inverse transpose, which keeps them upright on a surface that a joint stretches."""
    cdef Py_ssize_t row
    cdef float[3] a, b, c, turned
    cdef float length
    for _ in range(count):
        cross(m + 4, m + 8, a)
        cross(m + 8, m, b)
        cross(m, m + 4, c)
        for row in range(3):
            turned[row] = a[row] * normal[0] + b[row] * normal[1] + c[row] * normal[2]
        length = sqrtf(turned[0] * turned[0] + turned[1] * turned[1] + turned[2] * turned[2])
        if 0 < length < INFINITY:
            length = copysignf(length, m[0] * a[0] + m[1] * a[1] + m[2] * a[2])  # the determinant
            for row in range(3):
                out[row] = turned[row] / length
        else:
            memcpy(out, normal, 12)
        m += 16
        normal += 3
        out += 3


cdef inline void cross(const float* a, const float* b, float* out) noexcept:
    out[0], out[1], out[2] = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
