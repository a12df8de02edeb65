cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from pyengine._core.collision.colliders cimport Point
from pyengine._core.navigation.clearance cimport Layer, Node, Spot
from pyengine._core.navigation.obstacles cimport Obstacles
from pyengine._core.navigation.search cimport FlowField, Weights


@cython.final
cdef class Terrain:
    cdef Point origin         # the top left of cell (0, 0), in the world
    cdef double width, height  # of a cell
    cdef dict ranks           # a cell's number -> its rank; any other is a wall
    cdef Weights weights
    cdef Layer marked         # the grid's own cells
    cdef Layer cells          # those, with a wall wherever an obstacle overlaps one
    cdef Obstacles obstacles  # None if it follows no solids
    cdef uint8_t* stale       # for each block: whether `cells` is out of date there
    cdef int32_t blocks_across, blocks_down
    cdef bint any_stale
    cdef dict layers          # the eroded layers, by their spans
    cdef dict fields          # the flow fields, by layer and goal
    cdef list searching       # the fields that hold a search, the oldest first
    cdef int64_t clock        # the number of ticks in which agents have been steered

    cdef int refresh(self) except -1
    cdef void reset(self) noexcept
    cdef Layer layer_for(self, Spot half)
    cdef bint is_free(self, Spot spot) except -1
    cdef bint can_see(self, Spot start, Spot end, double radius) except -1
    cdef bint link(self, Layer layer, Spot spot, double radius, Node* node) except -1
    cdef bint nearest(self, Layer layer, Spot spot, Node* node, list ring) except -1
    cdef FlowField field(self, Layer layer, Node goal, bint beside)
    cdef int way_from(self, FlowField field, Node node, int64_t asker) except -1
    cdef int age(self) except -1


@cython.cdivision(True)
cdef inline Spot spot_of(Terrain terrain, Point point) noexcept:
    return Spot((point.x - terrain.origin.x) / terrain.width, (point.y - terrain.origin.y) / terrain.height)


cdef inline Point point_of(Terrain terrain, Spot spot) noexcept:
    return Point(terrain.origin.x + spot.x * terrain.width, terrain.origin.y + spot.y * terrain.height)


cdef inline bint holds(Terrain terrain, Spot spot) noexcept:
    return 0 <= spot.x < terrain.cells.columns and 0 <= spot.y < terrain.cells.rows
