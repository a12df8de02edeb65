# The quick way to place and cull meshes: a block at a time, in float loops that the C compiler vectorises.
#
# It takes entities that have no parent and whose transforms lie in consecutive rows. It must agree with
# `local_matrix` in placements.pxd, which takes all the others.

cimport cython
from libc.math cimport fabsf

from pyengine._core.spatial3d.affine3 cimport Point3
from pyengine._core.spatial3d.placements cimport PARTS, SIZE, TURN, Placements

cdef enum:
    BLOCK = 64
    PLANES = 6


cdef struct Volume:  # a convex one: a point is inside where `x * x[i] + ... + w[i]` is never negative
    double[PLANES] x, y, z, w


cdef struct Block:
    float pose[PARTS][BLOCK]
    float matrix[12][BLOCK]
    float sphere[4][BLOCK]  # a center and a radius: first the look's, and then relative to the eye
    float size[BLOCK]       # of the largest numbers, so that one test finds any that is not finite


cdef inline void read_poses(
    Block* block, Placements placements, Py_ssize_t row, Py_ssize_t past, int count, Point3 eye
) noexcept:
    """From `row` on, and interpolated towards the remembered rows from `past` on, unless that is -1."""
    cdef float[BLOCK] share
    cdef double[3] origin = [eye.x, eye.y, eye.z]
    cdef double place, lag = placements.lag if past >= 0 else 0
    cdef const double* now[PARTS]
    cdef const double* was[PARTS]
    cdef int part, at
    cdef float new, old, kept = <float>(1 - lag), given = <float>lag
    for part in range(PARTS):
        now[part] = <const double*>(placements.now[part] + row)
        was[part] = now[part] if past < 0 else placements.past + part * placements.past_capacity + past
    for part in range(TURN):
        for at in range(count):
            place = now[part][at] + (was[part][at] - now[part][at]) * lag
            block.pose[part][at] = <float>(place - origin[part])
    for at in range(count):
        share[at] = 0
    for part in range(TURN, SIZE):
        for at in range(count):
            share[at] += <float>(now[part][at] * was[part][at])
    for part in range(TURN, SIZE):
        for at in range(count):
            old = given if share[at] >= 0 else -given
            block.pose[part][at] = <float>now[part][at] * kept + <float>was[part][at] * old
    for at in range(count):
        share[at] = given
    for part in range(SIZE, PARTS):
        for at in range(count):
            new = <float>(now[part][at] * was[part][at])
            share[at] = 0 if new < 0 else share[at]
    for part in range(SIZE, PARTS):
        for at in range(count):
            new, old = <float>now[part][at], <float>was[part][at]
            block.pose[part][at] = new + (old - new) * share[at]


@cython.cdivision(True)
cdef inline void make_matrices(Block* block, int count) noexcept:
    cdef float x, y, z, w, sx, sy, sz, x2, y2, z2, two, most, one = 1, zero = 0, least = 1e-36
    cdef int at, row
    for at in range(count):
        x, y, z, w = block.pose[3][at], block.pose[4][at], block.pose[5][at], block.pose[6][at]
        sx, sy, sz = block.pose[7][at], block.pose[8][at], block.pose[9][at]
        two = x * x + y * y + z * z + w * w
        block.size[at] = two
        two = (one + one) / two if two > least else zero
        x2, y2, z2 = x * two, y * two, z * two
        block.matrix[0][at], block.matrix[1][at] = (one - y * y2 - z * z2) * sx, (x * y2 - w * z2) * sy
        block.matrix[2][at], block.matrix[3][at] = (x * z2 + w * y2) * sz, block.pose[0][at]
        block.matrix[4][at], block.matrix[5][at] = (x * y2 + w * z2) * sx, (one - x * x2 - z * z2) * sy
        block.matrix[6][at], block.matrix[7][at] = (y * z2 - w * x2) * sz, block.pose[1][at]
        block.matrix[8][at], block.matrix[9][at] = (x * z2 - w * y2) * sx, (y * z2 + w * x2) * sy
        block.matrix[10][at], block.matrix[11][at] = (one - x * x2 - y * y2) * sz, block.pose[2][at]
    for at in range(count):
        x, y, z = block.sphere[0][at], block.sphere[1][at], block.sphere[2][at]
        sx, sy, sz = fabsf(block.pose[7][at]), fabsf(block.pose[8][at]), fabsf(block.pose[9][at])
        most = max(sx, sy, sz)
        w = block.size[at] + sx + sy + sz
        for row in range(3):
            x2 = block.matrix[4 * row][at] * x + block.matrix[4 * row + 1][at] * y
            x2 += block.matrix[4 * row + 2][at] * z + block.matrix[4 * row + 3][at]
            block.sphere[row][at] = x2
            w += fabsf(x2)
        block.sphere[3][at] *= most
        block.size[at] = w


cdef inline void find_gaps(const Block* block, const Volume* volume, int count, float* gaps) noexcept:
    """How far each sphere reaches into the volume; below 0 if it is outside."""
    cdef float x, y, z, w, gap
    cdef int plane, at
    for at in range(count):
        gaps[at] = 3e38
    for plane in range(PLANES):
        x, y, z = <float>volume.x[plane], <float>volume.y[plane], <float>volume.z[plane]
        w = <float>volume.w[plane]
        for at in range(count):
            gap = block.sphere[0][at] * x + block.sphere[1][at] * y + block.sphere[2][at] * z + w
            gaps[at] = min(gaps[at], gap + block.sphere[3][at])
