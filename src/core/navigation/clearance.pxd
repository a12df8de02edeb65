cimport cython
from libc.stdint cimport int32_t, uint8_t

cdef enum:
    DEAREST = 254  # a cell's rank is the place of its cost among the grid's costs, from 0 for the cheapest
    WALL = 255


cdef struct Node:
    int32_t x, y


cdef struct Spot:  # a position or a size, in cells
    double x, y


@cython.final
cdef class Layer:
    cdef int32_t columns, rows
    cdef int32_t span_x, span_y  # the size of the block of cells that a node stands for
    cdef Py_ssize_t stride
    cdef uint8_t* memory
    cdef uint8_t* ranks          # of node (0, 0); there is a border of walls, one node wide
    cdef int32_t* regions        # by node: equal if a route joins them; NULL until `find_regions`

    cdef Layer eroded(self, int32_t span_x, int32_t span_y)
    cdef int find_regions(self) except -1
    cdef void forget_regions(self) noexcept
    cdef bint is_clear(self, Spot start, Spot end, Spot half, int dearest) noexcept


cdef inline Py_ssize_t index_of(Layer layer, Node node) noexcept:
    return node.y * layer.stride + node.x


cdef inline int rank_at(Layer layer, Node node) noexcept:
    """WALL for a node outside the grid."""
    if 0 <= node.x < layer.columns and 0 <= node.y < layer.rows:
        return layer.ranks[index_of(layer, node)]
    return WALL


cdef inline Spot centre_of(Layer layer, Node node) noexcept:
    return Spot(node.x + layer.span_x * 0.5, node.y + layer.span_y * 0.5)


cdef inline bint same_node(Node a, Node b) noexcept:
    return a.x == b.x and a.y == b.y


cdef inline int32_t cell_in(double place, int32_t count) noexcept:
    """Rounds down, to -1 for anything before the first cell (or NaN) and to `count` past the last."""
    return -1 if not place >= 0 else count if place >= count else <int32_t>place


cdef inline Node node_near(Layer layer, Spot spot) noexcept:
    """The node of the grid whose centre is nearest to a point, free or not."""
    return Node(
        min(max(cell_in(spot.x - (layer.span_x - 1) * 0.5, layer.columns), 0), layer.columns - 1),
        min(max(cell_in(spot.y - (layer.span_y - 1) * 0.5, layer.rows), 0), layer.rows - 1),
    )
