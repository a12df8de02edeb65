# cython: cdivision=True
"""Shadow maps for 2D lights: in each direction from a light, where the first solid begins and ends.

lights.pyx calls this. Directions are spaced evenly along the sides of a square, as on a cube map, so that a
pixel finds its own with one division. Face 0 looks along +x, 1 along -x, 2 along +y and 3 along -y; within a
face, the other coordinate rises from -1 to 1.
"""

from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, sqrt
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from pyengine._core.collision.narrowphase cimport (
    BOX, CEILING_FALLING, CIRCLE, FALLING, RISING, Convex,
)
from pyengine._core.support.aabb cimport Aabb, shifted
from pyengine._core.support.memory cimport resize

cdef double FAR = 1e30
cdef double TOUCHING = 0.01  # pixels


cdef struct Occluder:
    Convex convex  # measured from the light
    double distance


cdef int cast_shadows(bytes occluders, double x, double y, Depth* depths) except -1:
    """Fill RAYS depths from the bytes of Convex shapes. False if none casts a shadow."""
    cdef Py_ssize_t index, kept = 0, count = len(occluders) // sizeof(Convex)
    cdef Occluder* found = NULL
    cdef Aabb box
    cdef int face
    resize(&found, count + 1, sizeof(Occluder))
    for index in range(count):
        memcpy(&found[kept].convex, <const char*>occluders + index * sizeof(Convex), sizeof(Convex))
        box = found[kept].convex.box = shifted(found[kept].convex.box, -x, -y)
        found[kept].distance = max(box.left, -box.right, 0) + max(box.top, -box.bottom, 0)
        if fabs(box.left) + fabs(box.top) + fabs(box.right) + fabs(box.bottom) < FAR:
            kept += not holds_light(&found[kept].convex)  # so that a torch may hang in a wall
    for index in range(RAYS):
        depths[index] = Depth(<float>FAR, <float>FAR)
    qsort(found, kept, sizeof(Occluder), nearest_first)
    for index in range(kept):
        for face in range(4):
            add_to_face(&found[index].convex, face, &depths[face * FACE])
    PyMem_Free(found)
    return kept > 0


cdef int nearest_first(const void* one, const void* two) noexcept nogil:
    cdef double first = (<const Occluder*>one).distance, second = (<const Occluder*>two).distance
    return (first > second) - (first < second)


cdef bint holds_light(const Convex* convex) noexcept:
    cdef Aabb box = convex.box
    cdef double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2, nx, ny
    if not (box.left < 0 < box.right and box.top < 0 < box.bottom):
        return False
    if convex.form == CIRCLE:
        return x * x + y * y < (box.right - x) * (box.right - x)
    if convex.form == BOX:
        return True
    slope_normal(convex, &nx, &ny)
    return x * nx + y * ny > 0


cdef inline void slope_normal(const Convex* convex, double* x, double* y) noexcept:
    """Towards the corner that is cut off; not of unit length."""
    cdef double width = convex.box.right - convex.box.left, height = convex.box.bottom - convex.box.top
    x[0] = -height if convex.form == RISING or convex.form == CEILING_FALLING else height
    y[0] = -width if convex.form == RISING or convex.form == FALLING else width


cdef void add_to_face(const Convex* convex, int face, Depth* depths) noexcept:
    cdef Aabb box = convex.box
    cdef double sign = -1 if face & 1 else 1, near, far, low, high, slope, enter, leave
    cdef int ray
    if face < 2:
        near, far, low, high = sign * box.left, sign * box.right, box.top, box.bottom
    else:
        near, far, low, high = sign * box.top, sign * box.bottom, box.left, box.right
    near, far = max(min(near, far), 1e-9), max(near, far)
    if far <= near:
        return
    for ray in range(ray_at(min(low / near, low / far)), ray_at(max(high / near, high / far)) + 1):
        slope = (ray + 0.5) * (2.0 / FACE) - 1  # never 0
        enter, leave = max(near, min(low / slope, high / slope)), min(far, max(low / slope, high / slope))
        if convex.form != BOX and face < 2:
            narrow(convex, sign, slope, &enter, &leave)
        elif convex.form != BOX:
            narrow(convex, slope, sign, &enter, &leave)
        if enter < leave:
            merge(&depths[ray], enter, leave)


cdef inline int ray_at(double slope) noexcept:
    return <int>min(max((slope + 1) * (FACE / 2), 0), FACE - 1)


cdef void narrow(const Convex* convex, double dx, double dy, double* enter, double* leave) noexcept:
    """Cut a ray's way through a shape's box down to its way through the circle or the slope in that box."""
    cdef double x = (convex.box.left + convex.box.right) / 2, y = (convex.box.top + convex.box.bottom) / 2
    cdef double nx, ny, radius = convex.box.right - x, speed, middle, half
    if convex.form == CIRCLE:
        speed = dx * dx + dy * dy
        middle = (x * dx + y * dy) / speed
        half = sqrt(max(middle * middle - (x * x + y * y - radius * radius) / speed, 0))
        enter[0], leave[0] = max(enter[0], middle - half), min(leave[0], middle + half)
        return
    slope_normal(convex, &nx, &ny)
    speed, middle = dx * nx + dy * ny, x * nx + y * ny
    if speed > 0:
        leave[0] = min(leave[0], middle / speed)
    elif speed < 0:
        enter[0] = max(enter[0], middle / speed)
    elif middle < 0:
        leave[0] = enter[0]


cdef inline void merge(Depth* depth, double enter, double leave) noexcept:
    if leave < depth.enter - TOUCHING:
        depth[0] = Depth(<float>enter, <float>leave)
    elif enter <= depth.leave + TOUCHING:
        depth[0] = Depth(min(depth.enter, <float>enter), max(depth.leave, <float>leave))
