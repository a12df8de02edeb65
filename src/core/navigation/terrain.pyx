# cython: cdivision=True
"""All that is derived from one navigation grid: its cells with the solids drawn in, layers and flow fields.

A `Terrain` is only a cache. Whatever it holds follows from the state of the world, so it is never saved, and
dropping any part of it changes no result. paths.pyx and steering.pyx call `refresh` first, with the collector
paused, and run no Python until they are done.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, ceil
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from pyengine._core.collision.narrowphase cimport BOX, CIRCLE, Convex, make_convex, penetrates
from pyengine._core.navigation.clearance cimport (
    DEAREST, WALL, cell_in, centre_of, index_of, node_near, rank_at,
)
from pyengine._core.support.aabb cimport Aabb, box_at, padded
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.support.memory cimport resize

cdef enum:
    SIDE = 32                 # of a block, in cells, as in physics/cell_blocks.py
    FURTHEST_RING = 32        # how many nodes away `nearest` looks
    MOST_LAYERS = 64
    FIELD_LIFE = 16           # the ticks for which a field that nobody uses is kept, at least
    SEARCH_BUDGET = 32 << 20  # bytes, for the searches that may be resumed

cdef double HAIR = 1e-3  # in pixels: the size given to a point or a line, which could slip through a seam


@cython.final
cdef class Terrain:
    """`costs` are in order, and `ranks` gives each number that is no wall its place among them."""

    def __cinit__(self, int32_t columns, int32_t rows, double width, double height, tuple costs, ranks):
        self.weights = Weights(width, height, costs)
        self.ranks = {<uint32_t>cell: <uint8_t>min(rank, len(costs) - 1) for cell, rank in ranks.items()}
        self.marked, self.cells = Layer(columns, rows), Layer(columns, rows)
        self.width, self.height = width, height
        self.layers, self.fields, self.searching = {}, {}, []
        self.blocks_across, self.blocks_down = (columns + SIDE - 1) // SIDE, (rows + SIDE - 1) // SIDE
        resize(&self.stale, self.blocks_across * self.blocks_down, 1)
        cdef int32_t row
        for row in range(rows):
            memset(self.marked.ranks + row * self.marked.stride, self.ranks.get(0, WALL), columns)
        self.reset()

    def __dealloc__(self):
        PyMem_Free(self.stale)

    def set_block(self, int64_t x, int64_t y, bytes block):
        """Take the little-endian numbers of one block of cells. With None, they are all 0."""
        if not (0 <= x < self.blocks_across and 0 <= y < self.blocks_down):
            return
        if block is None or len(block) != 4 * SIDE * SIDE:
            block = bytes(4 * SIDE * SIDE)
        cdef const uint8_t* at
        cdef int64_t column, row
        cdef uint32_t cell, latest = 0
        cdef uint8_t rank = self.ranks.get(0, WALL)
        self.stale[y * self.blocks_across + x] = self.any_stale = True
        for row in range(y * SIDE, min((y + 1) * SIDE, self.marked.rows)):
            at = <const uint8_t*>PyBytes_AS_STRING(block) + 4 * SIDE * (row - y * SIDE)
            for column in range(x * SIDE, min((x + 1) * SIDE, self.marked.columns)):
                cell = at[0] | at[1] << 8 | at[2] << 16 | <uint32_t>at[3] << 24
                if cell != latest:
                    latest, rank = cell, self.ranks.get(cell, WALL)
                self.marked.ranks[row * self.marked.stride + column] = rank
                at += 4

    def place(self, double x, double y, Obstacles obstacles):
        """Say where the grid is, and which solids it follows, if any."""
        cdef bint has_moved = x != self.origin.x or y != self.origin.y
        if obstacles is not self.obstacles or (has_moved and obstacles is not None):
            self.reset()
        self.origin, self.obstacles = Point(x, y), obstacles

    def is_open(self, double x, double y):
        """Whether the cell at a point of the world can be walked through."""
        cdef int gc = pause_gc()
        try:
            self.refresh()
            return rank_at(self.cells, cell_of(self, spot_of(self, Point(x, y)))) != WALL
        finally:
            resume_gc(gc)

    cdef void reset(self) noexcept:
        memset(self.stale, True, self.blocks_across * self.blocks_down)
        self.any_stale = True

    cdef int refresh(self) except -1:
        """Bring `cells` up to date, and drop what was derived from it if it has changed."""
        cdef int32_t x, y
        cdef Aabb area
        if self.obstacles is not None:
            for area.left, area.top, area.right, area.bottom in self.obstacles.changes():
                mark_stale(self, area)
        for y in range(self.blocks_down if self.any_stale else 0):
            for x in range(self.blocks_across):
                if self.stale[y * self.blocks_across + x]:
                    if draw_block(self, x * SIDE, y * SIDE):
                        forget(self)
                    self.stale[y * self.blocks_across + x] = False
        self.any_stale = False
        if len(self.layers) > MOST_LAYERS:
            forget(self)
        return 0

    cdef Layer layer_for(self, Spot half):
        """For a walker that reaches this far from its centre."""
        cdef int32_t span_x = cell_in(ceil(2 * half.x - 1e-5), self.cells.columns + 1)
        cdef int32_t span_y = cell_in(ceil(2 * half.y - 1e-5), self.cells.rows + 1)
        if span_x <= 1 and span_y <= 1:
            return self.cells
        span_x, span_y = max(span_x, 1), max(span_y, 1)
        layer = self.layers.get(span_x << 15 | span_y)
        if layer is None:
            layer = self.layers[span_x << 15 | span_y] = self.cells.eroded(span_x, span_y)
        return <Layer>layer

    cdef bint is_free(self, Spot spot) except -1:
        """Whether a point is in the grid and in no wall. An obstacle may cover another part of its cell."""
        if rank_at(self.cells, cell_of(self, spot)) != WALL:
            return True
        return rank_at(self.marked, cell_of(self, spot)) != WALL and self.can_see(spot, spot, 0)

    cdef bint can_see(self, Spot start, Spot end, double radius) except -1:
        """Whether no wall is between two points, nor an obstacle's true outline within `radius` pixels."""
        cdef bint is_inside = holds(self, start) and holds(self, end)
        if radius == 0 and is_inside and self.cells.is_clear(start, end, Spot(0, 0), DEAREST):
            return True
        if not self.marked.is_clear(start, end, Spot(0, 0), DEAREST):
            return False
        if self.obstacles is None:
            return True
        cdef Point a = point_of(self, start), b = point_of(self, end)
        cdef double half = max(radius, HAIR)
        cdef Convex walker = make_convex(box_at(a.x, a.y, half, half), CIRCLE if radius > HAIR else BOX)
        return not self.obstacles.stop(walker, b.x - a.x, b.y - a.y)

    cdef bint link(self, Layer layer, Spot spot, double radius, Node* node) except -1:
        """Find the node by which a route begins or ends at a point. False if there is none.

        That is the nearest whose block holds the point, or else the nearest that a walker of `radius` can
        go straight to, which serves for a cell that an obstacle covers only in part.
        """
        cdef Node cell = cell_of(self, spot), middle = node_near(layer, spot)
        cdef bint is_open = rank_at(self.cells, cell) != WALL
        if is_open and rank_at(layer, middle) != WALL:
            node[0] = middle
            return True
        cdef Node first = Node(cell.x - layer.span_x + 1, cell.y - layer.span_y + 1)
        if is_open and closest(self, layer, spot, first, cell, -1, node):
            return True
        if radius > 0 and self.obstacles is None or not self.is_free(spot):
            return False
        cdef int32_t x = 2 + min(layer.span_x // 2, 4), y = 2 + min(layer.span_y // 2, 4)
        first = Node(middle.x - x, middle.y - y)
        return closest(self, layer, spot, first, Node(middle.x + x, middle.y + y), radius, node)

    cdef bint nearest(self, Layer layer, Spot spot, Node* node, list ring) except -1:
        """Find the nearest free node in the first square ring that has any, and add them all to `ring`."""
        cdef Node at, middle = node_near(layer, spot)
        cdef int32_t reach
        cdef double least = INFINITY
        for reach in range(FURTHEST_RING + 1):
            for at.y in range(middle.y - reach, middle.y + reach + 1):
                at.x = middle.x - reach
                while at.x <= middle.x + reach:
                    if rank_at(layer, at) != WALL:
                        if ring is not None:
                            ring.append((at.x, at.y))
                        if least == INFINITY or squared_gap(self, layer, at, spot) < least:
                            node[0], least = at, min(squared_gap(self, layer, at, spot), 1e300)
                    at.x += 1 if at.y == middle.y - reach or at.y == middle.y + reach else 2 * reach
            if least != INFINITY:
                return True
        return False

    cdef FlowField field(self, Layer layer, Node goal, bint beside):
        """The flow field to a free node; or, with `beside`, to those that are nearest to any node."""
        cdef int64_t spans = layer.span_x << 15 | layer.span_y
        cdef Node unused
        key = (spans << 26 | <int64_t>index_of(layer, goal)) << 1 | beside
        cdef FlowField field = self.fields.get(key)
        if field is None:
            goals = [] if beside else [(goal.x, goal.y)]
            if beside:
                self.nearest(layer, centre_of(layer, goal), &unused, goals)
            field = self.fields[key] = FlowField(layer, self.weights, goals)
        field.last_used = self.clock
        return field

    cdef int way_from(self, FlowField field, Node node, int64_t asker) except -1:
        """As the field's own, but the oldest searches are dropped when they take too much memory."""
        cdef bint had_search = field.search is not None
        cdef int way = field.way_from(node, asker)
        cdef Py_ssize_t size = 0, index = len(self.searching)
        cdef FlowField other
        if had_search or field.search is None:
            return way
        while index and size <= SEARCH_BUDGET:
            index -= 1
            other = self.searching[index]
            size += 0 if other.search is None else other.search.distances.size
        for other in self.searching[:index]:
            other.search = None
        del self.searching[:index]
        self.searching.append(field)
        return way

    cdef int age(self) except -1:
        """Count a tick, and drop the fields that are no longer used."""
        self.clock += 1
        cdef int64_t oldest = self.clock - FIELD_LIFE
        if self.clock % FIELD_LIFE == 0:
            self.fields = {
                key: each for key, each in self.fields.items() if (<FlowField>each).last_used >= oldest
            }
            self.searching = [each for each in self.searching if (<FlowField>each).last_used >= oldest]
        return 0


cdef inline Node cell_of(Terrain terrain, Spot spot) noexcept:
    return Node(cell_in(spot.x, terrain.cells.columns), cell_in(spot.y, terrain.cells.rows))


cdef inline double squared_gap(Terrain terrain, Layer layer, Node node, Spot spot) noexcept:
    cdef Spot centre = centre_of(layer, node)
    cdef double x = (centre.x - spot.x) * terrain.width, y = (centre.y - spot.y) * terrain.height
    return x * x + y * y


cdef bint closest(
    Terrain terrain, Layer layer, Spot spot, Node first, Node last, double radius, Node* node
) except -1:
    """Find the nearest free node of a rectangle. Unless `radius` is negative, it must be in sight."""
    cdef Node at
    cdef double least = INFINITY
    for at.y in range(max(first.y, 0), min(last.y, layer.rows - layer.span_y) + 1):
        for at.x in range(max(first.x, 0), min(last.x, layer.columns - layer.span_x) + 1):
            if rank_at(layer, at) != WALL and squared_gap(terrain, layer, at, spot) < least:
                if radius < 0 or terrain.can_see(spot, centre_of(layer, at), radius):
                    node[0], least = at, squared_gap(terrain, layer, at, spot)
    return least != INFINITY


cdef int forget(Terrain terrain) except -1:
    terrain.cells.forget_regions()
    terrain.layers.clear()
    terrain.fields.clear()
    terrain.searching.clear()
    return 0


cdef void mark_stale(Terrain terrain, Aabb area) noexcept:
    area = padded(area, 2 * HAIR)
    cdef Node first = cell_of(terrain, spot_of(terrain, Point(area.left, area.top)))
    cdef Node last = cell_of(terrain, spot_of(terrain, Point(area.right, area.bottom)))
    cdef int32_t x, y
    for y in range(max(first.y, 0) // SIDE, min(max(last.y, 0) // SIDE + 1, terrain.blocks_down)):
        for x in range(max(first.x, 0) // SIDE, min(max(last.x, 0) // SIDE + 1, terrain.blocks_across)):
            terrain.stale[y * terrain.blocks_across + x] = terrain.any_stale = True


cdef inline Aabb area_of(Terrain terrain, int32_t left, int32_t top, int32_t right, int32_t bottom) noexcept:
    cdef Point first = point_of(terrain, Spot(left, top)), last = point_of(terrain, Spot(right, bottom))
    return Aabb(first.x, first.y, last.x, last.y)


cdef bint draw_block(Terrain terrain, int32_t left, int32_t top) except -1:
    """Rasterize one block of `cells` afresh. Returns whether it has changed."""
    cdef uint8_t[SIDE][SIDE] drawn
    cdef int32_t right = min(left + SIDE, terrain.cells.columns), bottom = min(top + SIDE, terrain.cells.rows)
    cdef Py_ssize_t index, count = 0
    cdef Node at, first, last
    cdef Convex solid, cell
    cdef bint changed = False
    for at.y in range(top, bottom):
        memcpy(drawn[at.y - top], terrain.marked.ranks + at.y * terrain.marked.stride + left, right - left)
    if terrain.obstacles is not None:
        count = terrain.obstacles.near(padded(area_of(terrain, left, top, right, bottom), HAIR), 0, 0)
    for index in range(count):
        solid = terrain.obstacles.parts.items[index].convex
        if solid.box.right - solid.box.left < HAIR:  # a line on the edge between cells blocks both
            solid.box.left, solid.box.right = solid.box.left - HAIR, solid.box.right + HAIR
        if solid.box.bottom - solid.box.top < HAIR:
            solid.box.top, solid.box.bottom = solid.box.top - HAIR, solid.box.bottom + HAIR
        first = cell_of(terrain, spot_of(terrain, Point(solid.box.left, solid.box.top)))
        last = cell_of(terrain, spot_of(terrain, Point(solid.box.right, solid.box.bottom)))
        for at.y in range(max(first.y, top), min(last.y + 1, bottom)):
            for at.x in range(max(first.x, left), min(last.x + 1, right)):
                cell = make_convex(area_of(terrain, at.x, at.y, at.x + 1, at.y + 1), BOX)
                if drawn[at.y - top][at.x - left] != WALL and penetrates(&cell, &solid):
                    drawn[at.y - top][at.x - left] = WALL
    for at.y in range(top, bottom):
        for at.x in range(left, right):
            index = index_of(terrain.cells, at)
            changed |= terrain.cells.ranks[index] != drawn[at.y - top][at.x - left]
            terrain.cells.ranks[index] = drawn[at.y - top][at.x - left]
    return changed
