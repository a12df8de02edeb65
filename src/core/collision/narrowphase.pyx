# cython: cdivision=True
"""Narrowphase: separation and swept tests between two convex shapes (boxes, slopes and circles).

Contacts, solids, move and slide, and spatial queries all call this. Two polygons use the separating axis
theorem (SAT). A circle is treated as a point against the Minkowski sum of the two shapes. Overlaps shallower
than a skin (`skin_of` in support/aabb.pxd) count as rounding, so that bodies slide over the seams of tiles.
"""

from libc.math cimport INFINITY, fabs, hypot, sqrt

from pyengine._core.support.aabb cimport overlaps, padded, skin_of

cdef enum:
    AXIS_PLANES = 4  # the axis-aligned separating planes come first, and the slanted ones after


cdef struct Edge:  # clockwise, and relative to a circle's centre
    double x, y, nx, ny, length


cdef struct Outline:  # the Minkowski sum, which the circle's centre cannot enter: edges padded by a radius
    Edge edges[4]
    int count  # the number of edges; 1 means a point
    double radius


cdef Separation separation(const Convex* a, const Convex* b) noexcept:
    """With a circle, the true distance. Otherwise the widest gap on a separating axis, right in its sign."""
    cdef Separation planes[6]
    cdef Separation gap
    cdef Outline outline
    cdef int index
    if a.form == CIRCLE or b.form == CIRCLE:
        trace(a, b, &outline)
        gap = outline_separation(&outline)
        return gap if a.form == CIRCLE else Separation(gap.size, -gap.nx, -gap.ny)
    gap = Separation(-INFINITY, 0, -1)
    for index in range(planes_between(a, b, planes)):
        if planes[index].size > gap.size:
            gap = planes[index]
    return gap


cdef bint penetrates(const Convex* a, const Convex* b) noexcept:
    """Whether two shapes overlap by more than rounding."""
    cdef double skin = skin_of(a.box)
    return overlaps(a.box, padded(b.box, -skin)) and (are_boxes(a, b) or separation(a, b).size < -skin)


cdef bint sweep(const Convex* a, const Convex* b, double dx, double dy, double skin, SweepHit* hit) noexcept:
    """Whether `a` is more than `skin` inside `b` at some point of a move. The normal points out of `b`."""
    cdef Outline outline
    if a.form != CIRCLE and b.form != CIRCLE:
        return sweep_planes(a, b, dx, dy, skin, hit)
    trace(a, b, &outline)
    if a.form == CIRCLE:
        return sweep_outline(&outline, dx, dy, skin, hit)
    if not sweep_outline(&outline, -dx, -dy, skin, hit):
        return False
    hit.nx, hit.ny = 0 - hit.nx, 0 - hit.ny
    return True


cdef inline double half_width(const Convex* convex) noexcept:
    return convex.box.right / 2 - convex.box.left / 2


cdef inline double half_height(const Convex* convex) noexcept:
    return convex.box.bottom / 2 - convex.box.top / 2


cdef inline double centre_x(const Convex* convex) noexcept:
    return convex.box.right / 2 + convex.box.left / 2


cdef inline double centre_y(const Convex* convex) noexcept:
    return convex.box.bottom / 2 + convex.box.top / 2


cdef inline double facing_x(const Convex* slope) noexcept:
    return -1 if slope.form == RISING or slope.form == CEILING_FALLING else 1


cdef inline double facing_y(const Convex* slope) noexcept:
    return -1 if slope.form == RISING or slope.form == FALLING else 1


cdef double extent(const Convex* convex, double nx, double ny) noexcept:
    """How far a box or a slope reaches from the centre of its box in a direction."""
    cdef double x = half_width(convex) * nx, y = half_height(convex) * ny
    if convex.form == BOX:
        return fabs(x) + fabs(y)
    x, y = x * facing_x(convex), y * facing_y(convex)
    return max(fabs(x - y), -x - y)


cdef Separation slanted_plane(const Convex* slope, const Convex* other) noexcept:
    cdef double length = hypot(half_width(slope), half_height(slope))
    cdef double nx = facing_x(slope) * half_height(slope) / length
    cdef double ny = facing_y(slope) * half_width(slope) / length
    cdef double apart = (centre_x(other) - centre_x(slope)) * nx + (centre_y(other) - centre_y(slope)) * ny
    return Separation(apart - extent(other, -nx, -ny), nx, ny)


cdef inline int planes_between(const Convex* a, const Convex* b, Separation* planes) noexcept:
    """SAT: the axes that could separate two polygons, each with its gap. Returns how many."""
    cdef int count = AXIS_PLANES
    cdef Separation gap
    planes[0] = Separation(b.box.top - a.box.bottom, 0, -1)
    planes[1] = Separation(a.box.top - b.box.bottom, 0, 1)
    planes[2] = Separation(b.box.left - a.box.right, -1, 0)
    planes[3] = Separation(a.box.left - b.box.right, 1, 0)
    if b.form != BOX:
        planes[count] = slanted_plane(b, a)
        count += 1
    if a.form != BOX:
        gap = slanted_plane(a, b)
        planes[count] = Separation(gap.size, -gap.nx, -gap.ny)
        count += 1
    return count


cdef bint sweep_planes(
    const Convex* a, const Convex* b, double dx, double dy, double skin, SweepHit* hit
) noexcept:
    cdef Separation planes[6]
    cdef double closing[6]
    cdef double room, enter = -INFINITY, leave = 1
    cdef int index, face = -1, count = planes_between(a, b, planes)
    for index in range(count):
        closing[index] = -(planes[index].nx * dx + planes[index].ny * dy)
        room = planes[index].size + skin
        if closing[index] > 0:
            if room / closing[index] > enter:
                enter, face = room / closing[index], index
        elif not room < 0:
            return False
        elif closing[index] < 0:
            leave = min(leave, room / closing[index])
    if not max(enter, 0.0) < leave:
        return False
    hit[0] = SweepHit(enter, 0, enter, 0, 0)
    if face < 0:
        return True
    hit.contact = max(0.0, planes[face].size / closing[face])
    for index in range(AXIS_PLANES, count):  # the tip of a slope is part of the slope, and no wall
        if closing[index] > 0 and planes[index].size - hit.contact * closing[index] > -skin:
            face = index
    hit.nx, hit.ny = planes[face].nx, planes[face].ny
    if face < AXIS_PLANES:
        for index in range(AXIS_PLANES):
            if index != face and closing[index] > 0:
                if enter * closing[index] - planes[index].size < 2 * skin:
                    hit.rank += skin / closing[index]
    return True


cdef void trace(const Convex* a, const Convex* b, Outline* outline) noexcept:
    """Build the Minkowski sum of the two shapes, relative to the centre of the first that is a circle."""
    cdef const Convex* circle = a if a.form == CIRCLE else b
    cdef const Convex* other = b if a.form == CIRCLE else a
    cdef double x = centre_x(circle), y = centre_y(circle)
    cdef Aabb box = Aabb(other.box.left - x, other.box.top - y, other.box.right - x, other.box.bottom - y)
    cdef double width = box.right - box.left, height = box.bottom - box.top, length
    cdef Edge* edges = outline.edges
    cdef int cut
    outline.radius = half_width(circle)
    if other.form == CIRCLE:
        edges[0] = Edge(centre_x(other) - x, centre_y(other) - y, 0, -1, 0)
        outline.count, outline.radius = 1, outline.radius + half_width(other)
        return
    edges[0], edges[1] = Edge(box.left, box.top, 0, -1, width), Edge(box.right, box.top, 1, 0, height)
    edges[2], edges[3] = Edge(box.right, box.bottom, 0, 1, width), Edge(box.left, box.bottom, -1, 0, height)
    outline.count = 4
    if other.form != BOX:  # the two edges at the corner that is cut off become one
        cut = <int>other.form - <int>RISING
        length = hypot(width, height)
        edges[(cut + 3) % 4].nx = facing_x(other) * height / length
        edges[(cut + 3) % 4].ny = facing_y(other) * width / length
        edges[(cut + 3) % 4].length = length
        edges[cut] = edges[3]
        outline.count = 3


cdef Separation outline_separation(Outline* outline) noexcept:
    cdef const Edge* edge = &outline.edges[0]
    cdef double along, distance, x, y, height = -INFINITY
    cdef int index
    for index in range(outline.count):
        distance = -(outline.edges[index].x * outline.edges[index].nx
                     + outline.edges[index].y * outline.edges[index].ny)
        if distance > height:
            edge, height = &outline.edges[index], distance
    along = edge.x * edge.ny - edge.y * edge.nx
    if outline.count > 1 and (height <= 0 or 0 <= along <= edge.length):
        return Separation(height - outline.radius, edge.nx, edge.ny)
    along = 0 if along < 0 else edge.length
    x, y = edge.ny * along - edge.x, -edge.nx * along - edge.y
    distance = hypot(x, y)
    if distance == 0:
        return Separation(-outline.radius, edge.nx, edge.ny)
    return Separation(distance - outline.radius, x / distance, y / distance)


cdef bint sweep_outline(Outline* outline, double dx, double dy, double skin, SweepHit* hit) noexcept:
    cdef const Edge* edge
    cdef double time, closing, along, aside, chord, radius = outline.radius - skin, length = hypot(dx, dy)
    cdef int index
    if outline_separation(outline).size < -skin:
        hit[0] = SweepHit(-1, 0, -1, 0, 0)
        return True
    if length == 0:
        return False
    cdef double ux = dx / length, uy = dy / length
    hit.time = 1
    for index in range(outline.count):
        edge = &outline.edges[index]
        closing = -(edge.nx * dx + edge.ny * dy)
        if outline.count > 1 and closing > 0:
            time = (-(edge.x * edge.nx + edge.y * edge.ny) - radius) / closing
            along = (edge.x - dx * time) * edge.ny - (edge.y - dy * time) * edge.nx
            if 0 <= time <= hit.time and 0 <= along <= edge.length:
                hit.time, hit.nx, hit.ny = time, edge.nx, edge.ny
        along, aside = edge.x * ux + edge.y * uy, edge.x * uy - edge.y * ux
        if along > 0 and fabs(aside) < radius:
            chord = sqrt((radius - aside) * (radius + aside))
            time = max(0.0, (along - chord) / length)
            if time < hit.time:
                hit.time = time
                hit.nx, hit.ny = -(chord * ux + aside * uy) / radius, (aside * ux - chord * uy) / radius
    if not hit.time < 1:
        return False
    hit.rank = hit.time
    hit.contact = max(0.0, hit.time + skin / (hit.nx * dx + hit.ny * dy))
    return True
