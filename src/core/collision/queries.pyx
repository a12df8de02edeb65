# cython: cdivision=True
"""Spatial queries: overlap with an area or a circle, the nearest collider, and casts of rays and shapes.

space.pyx calls these. Each brings the index up to date (shape_index.pyx), and walks its trees and its loose
boxes (aabb_forest.pyx). A search for the nearest collider, or the first on a path, goes to the nearer child
first and skips what is beyond the best so far. Results are ordered, and ties are settled, by entity id, so
they never depend on the state of the index.
"""

cimport cython
from libc.math cimport NAN, hypot, sqrt
from libc.stdint cimport int32_t

from pyengine._core.collision.aabb_forest cimport NO_NODE, Node
from pyengine._core.collision.aabb_tree cimport Leaf
from pyengine._core.collision.colliders cimport Shape, shape_in
from pyengine._core.collision.contacts cimport overlap
from pyengine._core.collision.convex_parts cimport ConvexPart
from pyengine._core.collision.narrowphase cimport BOX, CIRCLE, GRID, Separation, SweepHit
from pyengine._core.collision.narrowphase cimport make_convex, penetrates, separation, sweep
from pyengine._core.support.aabb cimport Span, hull, meets, padded, shifted, skin_of, span_x, span_y


cdef enum Goal:
    AREA, NEAREST, RAY, SHAPE


cdef struct Search:
    Goal goal
    Filter wanted
    Convex convex  # the area, the point, or what is cast, at its start
    double dx, dy  # a cast's move
    Aabb reach     # the box around all that could be found
    double skin    # more than any rounding in the tests of this search
    double limit   # the best so far: a distance for NEAREST, and a fraction of the move for a cast
    Shape* best
    SweepHit hit   # a cast's, if it has a `best`


@cython.final
cdef class SpatialQueries:
    """Every query raises if some collider has a bad position or size."""

    def __cinit__(self, ShapeIndex index not None):
        self.index, self.colliders, self.forest = index, index.colliders, index.forest
        self.parts = ConvexParts(index.colliders)

    cdef list in_area(self, Aabb area, Filter wanted):
        cdef Convex convex = make_convex(area, BOX)
        cdef Py_ssize_t index
        cdef dict found = {}
        for index in range(parts_near(self, area, wanted)):
            if overlap(&convex, &self.parts.items[index].convex):
                found[self.parts.items[index].owner.id] = self.parts.items[index].owner.slot
        return entities(self, found)

    cdef list in_radius(self, double x, double y, double radius, Filter wanted):
        cdef Py_ssize_t index
        cdef dict found = {}
        for index in range(parts_near(self, padded(Aabb(x, y, x, y), radius), wanted)):
            if point_separation(x, y, &self.parts.items[index]).size <= radius:
                found[self.parts.items[index].owner.id] = self.parts.items[index].owner.slot
        return entities(self, found)

    cdef object nearest(self, double x, double y, double within, Filter wanted):
        cdef Search search = new_search(NEAREST, make_convex(Aabb(x, y, x, y), CIRCLE), 0, 0, wanted)
        search.limit = within
        run(self, &search)
        return None if search.best == NULL else self.colliders.store.handle(search.best.slot)

    cdef tuple cast_ray(self, double x, double y, double dx, double dy, Filter wanted):
        """Returns the entity, the fraction of the ray and the normal; or None."""
        return cast(self, new_search(RAY, make_convex(Aabb(x, y, x, y), BOX), dx, dy, wanted))

    cdef tuple cast_shape(self, Convex convex, double dx, double dy, Filter wanted):
        """As `cast_ray`, but what the shape overlaps at its start is hit at once."""
        return cast(self, new_search(SHAPE, convex, dx, dy, wanted))

    cdef list parts_in(self, Aabb area, Filter wanted):
        """(entity, form, edges relative to the entity, is one-way) for each convex part near an area."""
        cdef Py_ssize_t index
        cdef ConvexPart* part
        cdef Aabb box
        cdef list found = []
        for index in range(parts_near(self, area, wanted)):
            part = &self.parts.items[index]
            box = shifted(part.convex.box, -part.owner.x, -part.owner.y)
            found.append((
                self.colliders.store.handle(part.owner.slot), <int>part.convex.form,
                (box.left, box.top, box.right, box.bottom), part.one_way,
            ))
        found.sort(key=owner_id)  # so that the state of the index never shows
        return found

    cdef bytes occluders(self, Aabb area, Filter wanted):
        """A Convex for each part near an area that blocks from every side."""
        cdef Py_ssize_t index, kept = 0, count = parts_near(self, area, wanted)
        cdef bytearray found = bytearray(count * sizeof(Convex))
        cdef Convex* convexes = <Convex*><char*>found
        for index in range(count):
            if not self.parts.items[index].one_way:
                convexes[kept] = self.parts.items[index].convex
                kept += 1
        return (<char*>found)[: kept * sizeof(Convex)]

    cdef list cells_under(self, int64_t grid, int64_t other):
        """The (column, row) of each of a grid's cells that another entity's collider overlaps."""
        cdef Py_ssize_t index
        cdef set found = set()
        self.index.refresh()
        cdef Shape* cells = shape_with_id(self, grid)
        cdef Shape* shape = shape_with_id(self, other)
        if cells == NULL or shape == NULL or cells.convex.form != GRID or shape.convex.form == GRID:
            return []
        self.parts.count = 0
        self.parts.add(cells, shape.convex.box, 0, 0)
        for index in range(self.parts.count):
            if penetrates(&shape.convex, &self.parts.items[index].convex):
                found.add((self.parts.items[index].column, self.parts.items[index].row))
        return sorted(found)


def owner_id(tuple piece not None):
    return piece[0].id


cdef Shape* shape_with_id(SpatialQueries queries, int64_t entity_id) noexcept:
    cdef int32_t slot = queries.colliders.store.slot_with_id(entity_id)
    return shape_in(queries.colliders, slot) if 0 <= slot < queries.colliders.slot_capacity else NULL


cdef inline Separation point_separation(double x, double y, const ConvexPart* part) noexcept:
    cdef Convex point = make_convex(Aabb(x, y, x, y), CIRCLE)
    return separation(&point, &part.convex)


cdef inline bint covers(Aabb a, Aabb b) noexcept:
    return a.left <= b.left and a.top <= b.top and a.right >= b.right and a.bottom >= b.bottom


cdef list entities(SpatialQueries queries, dict slots_by_id):
    return [queries.colliders.store.handle(slots_by_id[entity_id]) for entity_id in sorted(slots_by_id)]


cdef inline Search new_search(Goal goal, Convex convex, double dx, double dy, Filter wanted) noexcept:
    cdef Search search
    search.goal, search.wanted, search.convex, search.dx, search.dy = goal, wanted, convex, dx, dy
    search.reach = hull(convex.box, shifted(convex.box, dx, dy))
    search.skin = 4 * skin_of(search.reach)
    search.reach = padded(search.reach, skin_of(search.reach))
    search.limit, search.best = 1, NULL
    return search


cdef Py_ssize_t parts_near(SpatialQueries queries, Aabb area, Filter wanted) except -1:
    """Fill `parts` with at least those that meet an area. Returns how many."""
    cdef Search search = new_search(AREA, make_convex(area, BOX), 0, 0, wanted)
    cdef Py_ssize_t index, kept = 0
    queries.parts.count = 0
    run(queries, &search)
    for index in range(queries.parts.count):
        if queries.parts.items[index].blocks or not wanted.solid:
            queries.parts.items[kept] = queries.parts.items[index]
            kept += 1
    return kept


cdef tuple cast(SpatialQueries queries, Search search):
    run(queries, &search)
    if search.best == NULL:
        return None
    entity = queries.colliders.store.handle(search.best.slot)
    return entity, min(search.hit.contact, 1.0), search.hit.nx + 0.0, search.hit.ny + 0.0


cdef int run(SpatialQueries queries, Search* search) except -1:
    cdef int tree
    queries.index.refresh()
    queries.forest.before_search()
    for tree in range(queries.forest.tree_count):
        if node_rank(search, &queries.forest.nodes[queries.forest.roots[tree]]) <= search.limit:
            visit_node(queries, search, &queries.forest.nodes[queries.forest.roots[tree]])
    return visit_leaves(queries, search, queries.forest.first_loose, queries.forest.count)


cdef inline double box_rank(const Search* search, Aabb box) noexcept:
    """At most the distance or the time of whatever is in a box; or NaN, which fails every comparison."""
    cdef Span across, down
    cdef double x, y, skin
    if search.goal == NEAREST:
        x = max(box.left - search.convex.box.left, search.convex.box.left - box.right, 0.0)
        y = max(box.top - search.convex.box.top, search.convex.box.top - box.bottom, 0.0)
        if max(x, y) < 1e150:
            x, y = sqrt(x * x + y * y), 0
        return max(x, y) * (1 - 1e-12) - search.skin - skin_of(box)
    if not meets(box, search.reach):
        return NAN
    if search.goal == AREA:
        return 0
    skin = search.skin + skin_of(box)
    if not skin < 1e290:  # the slab tests could overflow
        return 0
    across = span_x(search.convex.box, box, search.dx, -skin)
    down = span_y(search.convex.box, box, search.dy, -skin)
    x = max(across.enter, down.enter, 0.0)
    return x if x <= min(across.leave, down.leave) else NAN


cdef inline double node_rank(const Search* search, const Node* node) noexcept:
    return box_rank(search, node.box) if node.layers & search.wanted.mask else NAN


cdef int visit_node(SpatialQueries queries, Search* search, const Node* node) except -1:
    if node.second == NO_NODE:
        return visit_leaves(queries, search, node.low, node.high)
    cdef const Node* near = node + 1
    cdef const Node* far = &queries.forest.nodes[node.second]
    cdef double near_rank = node_rank(search, near), far_rank = node_rank(search, far)
    if far_rank < near_rank:
        near, far, near_rank, far_rank = far, near, far_rank, near_rank
    if near_rank <= search.limit:
        visit_node(queries, search, near)
    if far_rank <= search.limit:
        visit_node(queries, search, far)
    return 0


cdef int visit_leaves(SpatialQueries queries, Search* search, Py_ssize_t low, Py_ssize_t high) except -1:
    cdef const Leaf* leaves = queries.forest.leaves
    cdef Py_ssize_t index
    cdef Shape* shape
    for index in range(low, high):
        if search.goal != NEAREST and not meets(leaves[index].box, search.reach):
            continue
        if leaves[index].item < 0:
            continue
        if not queries.forest.entries[leaves[index].item].layers & search.wanted.mask:
            continue
        if not box_rank(search, leaves[index].box) <= search.limit:
            continue
        shape = shape_in(queries.colliders, leaves[index].item)
        if shape.id == search.wanted.ignored or shape.id == search.wanted.caster:
            continue
        if search.wanted.solid and not shape.blocks:
            continue
        if search.goal == AREA:
            queries.parts.add(shape, search.convex.box, 0, 0)
        elif search.goal == NEAREST:
            measure(queries, search, shape)
        else:
            aim_at(queries, search, shape)
    return 0


cdef inline bint beats(const Search* search, const Shape* shape, double rank) noexcept:
    return rank < search.limit or (
        rank == search.limit and (search.best == NULL or shape.id < search.best.id)
    )


cdef int measure(SpatialQueries queries, Search* search, Shape* shape) except -1:
    """Make a shape the best if it is the nearest so far."""
    cdef double distance, x = search.convex.box.left, y = search.convex.box.top
    cdef double radius = min(32.0, search.limit)
    cdef Py_ssize_t index
    cdef Aabb area
    while True:  # widen the search step by step, so that a large grid is never read whole
        area = padded(search.convex.box, radius)
        queries.parts.count = 0
        queries.parts.add(shape, area, 0, 0)
        for index in range(queries.parts.count):
            if queries.parts.items[index].blocks or not search.wanted.solid:
                distance = max(point_separation(x, y, &queries.parts.items[index]).size, 0.0)
                if beats(search, shape, distance):
                    search.best, search.limit = shape, distance
        if shape.convex.form != GRID or search.limit <= radius or covers(area, shape.convex.box):
            return 0
        radius = min(search.limit, 4 * radius)


cdef int aim_at(SpatialQueries queries, Search* search, Shape* shape) except -1:
    """Make a shape the best if a cast meets it first so far."""
    cdef Py_ssize_t index
    cdef ConvexPart* part
    cdef SweepHit hit
    queries.parts.count = 0
    queries.parts.add(shape, search.convex.box, search.dx, search.dy)
    for index in range(queries.parts.count):
        part = &queries.parts.items[index]
        if search.wanted.solid and not part.blocks:
            continue
        if not (ray_meets(search, part, &hit) if search.goal == RAY else shape_meets(search, part, &hit)):
            continue
        if search.wanted.solid and part.one_way and not hit.ny < 0:
            continue
        if search.best == NULL or beats(search, shape, hit.time):
            search.best, search.hit, search.limit = shape, hit, hit.time
    return 0


cdef inline bint ray_meets(const Search* search, const ConvexPart* part, SweepHit* hit) noexcept:
    cdef double margin = skin_of(search.convex.box) / 100  # so that no ray slips along the join of two tiles
    cdef Separation gap
    if not sweep(&search.convex, &part.convex, search.dx, search.dy, -margin, hit):
        return False
    if hit.time < 0:  # the ray starts inside, which counts only on the surface and heading in
        gap = point_separation(search.convex.box.left, search.convex.box.top, part)
        if gap.size < -margin or gap.nx * search.dx + gap.ny * search.dy >= 0:
            return False
        hit[0] = SweepHit(0, 0, 0, gap.nx, gap.ny)
    return True


cdef inline bint shape_meets(const Search* search, const ConvexPart* part, SweepHit* hit) noexcept:
    """With the skin that bodies have, so that a shape slides along what it only touches."""
    cdef Separation gap
    cdef double skin = skin_of(search.convex.box)
    if not sweep(&search.convex, &part.convex, search.dx, search.dy, skin, hit):
        return False
    if hit.time >= 0:
        hit.time = hit.rank
        if hit.contact * hypot(search.dx, search.dy) < skin / 100:  # it was touching, but for rounding
            hit.contact = 0
        return True
    gap = separation(&search.convex, &part.convex)
    hit[0] = SweepHit(0, 0, 0, gap.nx, gap.ny)
    return not (search.wanted.solid and part.one_way)
