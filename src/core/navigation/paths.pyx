# cython: cdivision=True
"""One path between two points, for `NavGrid.path`: an A* search, and then string pulling to smooth it."""

from cpython.mem cimport PyMem_Free

from pyengine._core.collision.colliders cimport Point
from pyengine._core.navigation.clearance cimport DEAREST, Layer, Node, Spot, centre_of, index_of, rank_at
from pyengine._core.navigation.search cimport AT_GOAL, Search, new_search, step_from
from pyengine._core.navigation.terrain cimport Terrain, point_of, spot_of
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.support.memory cimport grown_capacity, resize
from pyengine._core.values.vec2 cimport new_vec2


cdef struct Stop:
    Point point
    int rank  # the cheapest on the way from here to the next stop


cdef struct Route:
    Stop* stops
    Py_ssize_t count, capacity


def find_path(
    Terrain terrain not None, double x, double y, double to_x, double to_y, double radius, bint smooth
):
    """The points from (x, y) to (to_x, to_y), as a list of Vec2, or None."""
    cdef Route route = Route(NULL, 0, 0)
    cdef Spot half = Spot(radius / terrain.width, radius / terrain.height)
    cdef Py_ssize_t index
    cdef int gc = pause_gc()
    try:
        terrain.refresh()
        if not trace(terrain, terrain.layer_for(half), Point(x, y), Point(to_x, to_y), radius, &route):
            return None
        if smooth:
            pull_taut(terrain, half, &route)
            pull_taut(terrain, half, &route)  # the first pass can leave a turn that is no longer needed
        stops = route.stops
        return [new_vec2(stops[index].point.x, stops[index].point.y) for index in range(route.count)]
    finally:
        PyMem_Free(route.stops)
        resume_gc(gc)


cdef int add_stop(Route* route, Point point, int rank) except -1:
    cdef Stop* last = &route.stops[route.count - 1] if route.count else NULL
    if last != NULL and last.point.x == point.x and last.point.y == point.y:
        return 0
    if route.count == route.capacity:
        resize(&route.stops, grown_capacity(route.capacity, 0), sizeof(Stop))
        route.capacity = grown_capacity(route.capacity, 0)
    route.stops[route.count].point, route.stops[route.count].rank = point, rank
    route.count += 1
    return 0


cdef bint trace(Terrain terrain, Layer layer, Point start, Point goal, double radius, Route* route) except -1:
    """Fill the route with the start, the centre of each node on a shortest way, and the goal."""
    cdef Node node, end
    if not terrain.link(layer, spot_of(terrain, start), 0, &node):  # it is there, whether it fits or not
        return False
    if not terrain.link(layer, spot_of(terrain, goal), radius, &end):
        return False
    if layer.regions != NULL and layer.regions[index_of(layer, node)] != layer.regions[index_of(layer, end)]:
        return False
    cdef Search search = new_search(layer, terrain.weights, node, True)
    search.add_goal(end)
    if not search.reach(node, False):
        layer.find_regions()  # so that asking again costs nothing
        return False
    cdef int way = 0
    add_stop(route, start, rank_at(layer, node))
    while way != AT_GOAL and (start.x != goal.x or start.y != goal.y):
        add_stop(route, point_of(terrain, centre_of(layer, node)), rank_at(layer, node))
        way = search.way_from(node)
        if way != AT_GOAL:
            node = step_from(node, way)
    add_stop(route, goal, rank_at(layer, end))
    return True


cdef int cheapest(const Route* route, Py_ssize_t first, Py_ssize_t last) noexcept:
    cdef Py_ssize_t index
    cdef int rank = DEAREST
    for index in range(first, last + 1):
        rank = min(rank, route.stops[index].rank)
    return rank


cdef bint can_skip(
    Terrain terrain, Spot half, const Route* route, Py_ssize_t first, Py_ssize_t last
) noexcept:
    """Whether a straight line is free, and crosses no cell dearer than the cheapest that it replaces."""
    cdef Spot start = spot_of(terrain, route.stops[first].point)
    cdef Spot end = spot_of(terrain, route.stops[last].point)
    return terrain.cells.is_clear(start, end, half, cheapest(route, first, last))


cdef void pull_taut(Terrain terrain, Spot half, Route* route) noexcept:
    """From each stop, go on to a far one in sight, found by doubling the stride and then halving it."""
    cdef Py_ssize_t kept = 0, first = 0, last, stride, end = route.count - 1
    while first < end:
        last, stride = end if can_skip(terrain, half, route, first, end) else first + 1, 1
        while last + stride < end and can_skip(terrain, half, route, first, last + stride):
            last, stride = last + stride, 2 * stride
        while stride > 1:
            stride //= 2
            if last + stride < end and can_skip(terrain, half, route, first, last + stride):
                last += stride
        route.stops[first].rank = cheapest(route, first, last)
        route.stops[kept], kept, first = route.stops[first], kept + 1, last
    route.stops[kept], route.count = route.stops[end], kept + 1
