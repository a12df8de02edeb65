# cython: cdivision=True
"""Shortest routes in eight directions: a resumable A* or Dijkstra search, and the flow fields built on it.

A search runs backwards from its goals, and only as far as it is asked. Costs are whole numbers, so ties are
exact, and a flow field breaks them by a fixed order of directions. The way out of a node therefore depends on
the grid and the goals alone, and not on who asked first or what was cached. That is why no field is saved.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from pyengine._core.navigation.clearance cimport DEAREST, WALL, index_of
from pyengine._core.support.memory cimport grown_capacity, resize


cdef extern from "support/bits.h":
    int bit_length(uint64_t value) noexcept

cdef enum:
    PAGE_BITS = 5
    PAGE_SIDE = 1 << PAGE_BITS
    UNKNOWN = 255  # a way that has not been worked out
    NEARBY = 16    # walkers within so many nodes of each other share one A* search

cdef int64_t UNSEEN = 0x7F7F7F7F7F7F7F7F
cdef int32_t[8] WAY_X = [1, -1, 0, 0, 1, -1, 1, -1]
cdef int32_t[8] WAY_Y = [0, 0, 1, -1, 1, 1, -1, -1]
cdef int[8] AXIS = [0, 0, 1, 1, 2, 2, 2, 2]


cdef Node step_from(Node node, int way) noexcept:
    return Node(node.x + WAY_X[way], node.y + WAY_Y[way])


@cython.final
cdef class Weights:
    """What steps cost, scaled so that the longest possible route still fits in 62 bits."""

    def __cinit__(self, double width, double height, tuple costs not None):
        cdef list ranked = [float(cost) for cost in costs]
        if not (0 < width < INFINITY and 0 < height < INFINITY and 0 < len(ranked) <= DEAREST + 1):
            raise ValueError("a grid needs cells of a finite size, and from 1 to 255 costs")
        if ranked != sorted(ranked) or not all([0 < cost < INFINITY for cost in ranked]):
            raise ValueError("a grid's costs must be finite, above 0, and in order")
        cdef double x = width / max(width, height), y = height / max(width, height), scale
        cdef int rank
        for rank in range(len(ranked)):
            scale = <double>ranked[rank] / <double>ranked[-1] * 2.0**35
            self.halves[0][rank] = max(<int64_t>(x * scale + 0.5), 1)
            self.halves[1][rank] = max(<int64_t>(y * scale + 0.5), 1)
            self.halves[2][rank] = min(
                max(<int64_t>(sqrt(x * x + y * y) * scale + 0.5), 1),
                self.halves[0][rank] + self.halves[1][rank],  # or rounding could make the estimate too high
            )


@cython.final
cdef class Pages:
    """An item for each node, in square pages that are allocated when first written."""

    def __cinit__(self, Layer layer not None, uint8_t item_size, int filler):
        cdef Py_ssize_t across = (layer.columns + PAGE_SIDE - 1) >> PAGE_BITS
        cdef Py_ssize_t count = across * ((layer.rows + PAGE_SIDE - 1) >> PAGE_BITS)
        resize(&self.table, count, sizeof(char*))
        memset(self.table, 0, count * sizeof(char*))
        self.across, self.count, self.filler = across, count, filler
        self.page_size = item_size * PAGE_SIDE * PAGE_SIDE

    def __dealloc__(self):
        cdef Py_ssize_t index
        for index in range(self.count):
            if self.table[index] != NULL:
                PyMem_Free(self.table[index])
        PyMem_Free(self.table)


cdef inline char** page_of(Pages pages, Node node) noexcept:
    return &pages.table[(node.y >> PAGE_BITS) * pages.across + (node.x >> PAGE_BITS)]


cdef inline Py_ssize_t place_in_page(Node node) noexcept:
    return (node.y & (PAGE_SIDE - 1)) << PAGE_BITS | node.x & (PAGE_SIDE - 1)


cdef int add_page(Pages pages, char** page) except -1:
    page[0] = <char*>PyMem_Malloc(pages.page_size)
    if page[0] == NULL:
        raise MemoryError()
    memset(page[0], pages.filler, pages.page_size)
    pages.size += pages.page_size
    return 0


cdef inline char* item_at(Pages pages, Node node, Py_ssize_t item_size) except NULL:
    cdef char** page = page_of(pages, node)
    if page[0] == NULL:
        add_page(pages, page)
    return page[0] + place_in_page(node) * item_size


cdef inline int64_t distance_at(Search search, Node node) noexcept:
    cdef char* page = page_of(search.distances, node)[0]
    return UNSEEN if page == NULL else (<int64_t*>page)[place_in_page(node)]


cdef inline unsigned int open_ways(const uint8_t* ranks, Py_ssize_t stride) noexcept:
    """A bit for each way out of a node. A diagonal one needs both nodes beside it free too."""
    cdef unsigned int right = ranks[1] != WALL, left = ranks[-1] != WALL
    cdef unsigned int down = ranks[stride] != WALL, up = ranks[-stride] != WALL
    return (
        right | left << 1 | down << 2 | up << 3
        | (right & down & (ranks[stride + 1] != WALL)) << 4 | (left & down & (ranks[stride - 1] != WALL)) << 5
        | (right & up & (ranks[1 - stride] != WALL)) << 6 | (left & up & (ranks[-1 - stride] != WALL)) << 7
    )


cdef inline int64_t step_cost(Search search, const uint8_t* ranks, int way) noexcept:
    cdef const int64_t* halves = search.weights.halves[AXIS[way]]
    return halves[ranks[0]] + halves[ranks[WAY_Y[way] * search.layer.stride + WAY_X[way]]]


cdef inline int64_t key_of(Search search, Node node, int64_t distance) noexcept:
    """With the octile distance to the focus, which never overestimates."""
    cdef int64_t x = abs(node.x - search.focus.x), y = abs(node.y - search.focus.y), both = min(x, y)
    distance += (x - both) * search.rates[0] + (y - both) * search.rates[1] + both * search.rates[2]
    return distance >> search.shift


cdef int grow(Bucket* bucket) except -1:
    cdef Py_ssize_t capacity = grown_capacity(bucket.capacity, 2 * bucket.capacity)
    resize(&bucket.entries, capacity, sizeof(Entry))
    bucket.capacity = capacity
    return 0


cdef inline int push(Search search, int64_t key, Node node) except -1:
    cdef Bucket* bucket = &search.buckets[bit_length(key ^ search.least)]
    if bucket.count == bucket.capacity:
        grow(bucket)
    bucket.entries[bucket.count].key, bucket.entries[bucket.count].node = key, node
    bucket.count += 1
    return 0


cdef bint refill(Search search) except -1:
    """Bring the least keys into the empty first bucket. False if there are no more."""
    cdef Py_ssize_t index, count
    cdef Bucket* bucket = &search.buckets[1]
    while not bucket.count:
        if bucket == &search.buckets[63]:
            return False
        bucket += 1
    search.least, count, bucket.count = UNSEEN, bucket.count, 0
    for index in range(count):
        search.least = min(search.least, bucket.entries[index].key)
    for index in range(count):
        push(search, bucket.entries[index].key, bucket.entries[index].node)  # always to a lower bucket
    return True


cdef inline int expand(Search search, Node node) except -1:
    cdef int64_t further, distance = distance_at(search, node)
    if key_of(search, node, distance) != search.least:  # a shorter route was found since it was queued
        return 0
    cdef const uint8_t* ranks = search.layer.ranks + index_of(search.layer, node)
    cdef unsigned int ways = open_ways(ranks, search.layer.stride)
    cdef int64_t* known
    cdef Node beside
    cdef int way
    for way in range(8):
        if ways >> way & 1:
            beside = Node(node.x + WAY_X[way], node.y + WAY_Y[way])
            known = <int64_t*>item_at(search.distances, beside, sizeof(int64_t))
            further = distance + step_cost(search, ranks, way)
            if further < known[0]:
                known[0] = further
                push(search, key_of(search, beside, further), beside)
    return 0


cdef Search new_search(Layer layer, Weights weights, Node focus, bint directed):
    """A* towards the focus, or else Dijkstra's search in every direction."""
    cdef Search search = Search.__new__(Search)
    cdef int axis
    search.layer, search.weights, search.focus = layer, weights, focus
    search.distances = Pages(layer, sizeof(int64_t), 0x7F)
    if directed:
        for axis in range(3):
            search.rates[axis] = 2 * weights.halves[axis][0]
    else:  # nodes that are less than a step apart cannot improve on each other, so they need no sorting
        search.shift = bit_length(min(weights.halves[0][0], weights.halves[1][0]))
    return search


@cython.final
cdef class Search:
    """Every node given to it must be free. It is of no use after an exception."""

    def __dealloc__(self):
        for index in range(64):
            PyMem_Free(self.buckets[index].entries)

    cdef int add_goal(self, Node node) except -1:
        """Only before the first `reach`."""
        (<int64_t*>item_at(self.distances, node, sizeof(int64_t)))[0] = 0
        return push(self, key_of(self, node, 0), node)

    cdef bint reach(self, Node node, bint all_ties) except -1:
        """Search until one shortest route from the node is known, or all of them. False if there is none."""
        cdef const int64_t* distance = <int64_t*>item_at(self.distances, node, sizeof(int64_t))
        cdef Bucket* first = &self.buckets[0]
        while first.count or refill(self):
            if distance[0] != UNSEEN and self.least >= key_of(self, node, distance[0]) + all_ties:
                break
            first.count -= 1
            expand(self, first.entries[first.count].node)
        return distance[0] != UNSEEN

    cdef int way_from(self, Node node) noexcept:
        """The first step of a shortest route, from a node that was reached or lies on the route of one."""
        cdef int64_t distance = distance_at(self, node)
        cdef const uint8_t* ranks = self.layer.ranks + index_of(self.layer, node)
        cdef unsigned int ways = open_ways(ranks, self.layer.stride)
        cdef int way
        for way in range(8):
            if ways >> way & 1:
                if distance_at(self, step_from(node, way)) == distance - step_cost(self, ranks, way):
                    return way
        return AT_GOAL


@cython.final
cdef class FlowField:
    """The way to the nearest of some goals, from any node. It is valid until its layer changes."""

    def __cinit__(self, Layer layer not None, Weights weights not None, list goals not None):
        self.layer, self.weights, self.goals = layer, weights, goals
        self.ways = Pages(layer, 1, UNKNOWN)

    cdef int way_from(self, Node node, int64_t asker) except -1:
        """From a free node. The ways of the whole route are noted, so that they outlast the search."""
        cdef uint8_t* first = <uint8_t*>item_at(self.ways, node, 1)
        cdef uint8_t* way = first
        if first[0] != UNKNOWN:
            return first[0]
        if is_cut_off(self, node):
            return NO_WAY
        cdef Search search = search_for(self, node, asker)
        self.search = None  # in case memory runs out
        if not search.reach(node, True):
            first[0], self.search = NO_WAY, search
            self.layer.find_regions()
            return NO_WAY
        while way[0] == UNKNOWN:
            way[0] = search.way_from(node)
            if way[0] != AT_GOAL:
                node = step_from(node, way[0])
                way = <uint8_t*>item_at(self.ways, node, 1)
        self.search = search
        return first[0]


cdef bint is_cut_off(FlowField field, Node node) except -1:
    """Whether the layer's regions already show that there is no route."""
    cdef const int32_t* regions = field.layer.regions
    if regions == NULL:
        return False
    for x, y in field.goals:
        if regions[index_of(field.layer, Node(x, y))] == regions[index_of(field.layer, node)]:
            return False
    return True


cdef Search search_for(FlowField field, Node node, int64_t asker):
    """A* serves one walker or a close group. It gives way to Dijkstra when another asks from afar."""
    cdef Search search = field.search
    if search is None:
        search, field.asker = new_search(field.layer, field.weights, node, True), asker
    elif search.rates[0] == 0 or asker == field.asker:
        return search
    elif max(abs(node.x - search.focus.x), abs(node.y - search.focus.y)) <= NEARBY:
        return search
    else:
        search = new_search(field.layer, field.weights, node, False)
    for x, y in field.goals:
        search.add_goal(Node(x, y))
    return search
