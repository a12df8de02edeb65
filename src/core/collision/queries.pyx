# cython: cdivision=True
"""Spatial queries: overlap with an area or a circle, the nearest collider, and raycasts.

space.pyx calls these. The first searches after a change scan every shape, and later ones build and use an
AABB tree. If only a few transforms have changed, the write journal (storage/journal.pyx) says which, and just
those shapes are updated. Results are ordered by entity id, so they never depend on which path ran.
"""

cimport cython
from libc.math cimport INFINITY, isfinite
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport Point, Shape, position_of, shape_in
from pyengine._core.collision.contacts cimport overlap
from pyengine._core.collision.convex_parts cimport ConvexPart
from pyengine._core.collision.narrowphase cimport BOX, CIRCLE, GRID, Convex, Separation, SweepHit
from pyengine._core.collision.narrowphase cimport make_convex, penetrates, separation, sweep
from pyengine._core.storage.hierarchy cimport living_subtree
from pyengine._core.storage.journal cimport journal, open_journal
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Handle, Store
from pyengine._core.support.aabb cimport hull, is_finite, meets, padded, shifted, skin_of

cdef enum:
    SCANS_BEFORE_A_TREE = 24  # this many linear scans cost about as much as building the tree


@cython.final
cdef class SpatialQueries:
    """Every query raises if some collider has a bad position or size."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders
        self.tree = AabbTree()
        self.parts = ConvexParts(colliders)

    cdef list in_area(self, Aabb area, Filter wanted):
        cdef Convex convex = make_convex(area, BOX)
        cdef Py_ssize_t index
        cdef dict found = {}
        for index in range(search(self, area, 0, 0, wanted)):
            if overlap(&convex, &self.parts.items[index].convex):
                found[self.parts.items[index].owner.id] = self.parts.items[index].owner.slot
        return entities(self, found)

    cdef list in_radius(self, double x, double y, double radius, Filter wanted):
        cdef Py_ssize_t index
        cdef dict found = {}
        for index in range(search(self, padded(Aabb(x, y, x, y), radius), 0, 0, wanted)):
            if point_separation(x, y, &self.parts.items[index]).size <= radius:
                found[self.parts.items[index].owner.id] = self.parts.items[index].owner.slot
        return entities(self, found)

    cdef object nearest(self, double x, double y, double within, Filter wanted):
        cdef Py_ssize_t index
        cdef ConvexPart* part
        cdef Shape* best = NULL
        cdef Aabb area
        cdef double distance, least = within, radius = min(32.0, within)
        while True:  # widen the search step by step, so that a large grid is never read whole
            area = padded(Aabb(x, y, x, y), radius)
            for index in range(search(self, area, 0, 0, wanted)):
                part = &self.parts.items[index]
                distance = max(point_separation(x, y, part).size, 0.0)
                if distance < least or (distance == least and (best == NULL or part.owner.id < best.id)):
                    best, least = part.owner, distance
            if least <= radius or covers(area, self.bounds):
                return None if best == NULL else self.colliders.store.handle(best.slot)
            radius = min(least, 4 * radius)

    cdef tuple cast_ray(self, double x, double y, double dx, double dy, Filter wanted):
        """Returns the entity, the fraction of the ray and the normal; or None."""
        cdef Convex point = make_convex(Aabb(x, y, x, y), BOX)
        cdef Py_ssize_t index
        cdef ConvexPart* part
        cdef Shape* best = NULL
        cdef SweepHit hit, first
        cdef Separation gap
        cdef double margin = skin_of(point.box) / 100  # so that no ray slips along the join of two tiles
        for index in range(search(self, point.box, dx, dy, wanted)):
            part = &self.parts.items[index]
            if not sweep(&point, &part.convex, dx, dy, -margin, &hit):
                continue
            if hit.time < 0:  # the ray starts inside, which counts only on the surface and heading in
                gap = point_separation(x, y, part)
                if gap.size < -margin or gap.nx * dx + gap.ny * dy >= 0:
                    continue
                hit = SweepHit(0, 0, 0, gap.nx, gap.ny)
            if wanted.solid and part.one_way and not hit.ny < 0:
                continue
            if best == NULL or hit.time < first.time or (hit.time == first.time and part.owner.id < best.id):
                best, first = part.owner, hit
        if best == NULL:
            return None
        return self.colliders.store.handle(best.slot), min(first.contact, 1.0), first.nx + 0.0, first.ny + 0.0

    cdef list parts_in(self, Aabb area, Filter wanted):
        """(entity, form, edges relative to the entity, is one-way) for each convex part near an area."""
        cdef Py_ssize_t index
        cdef ConvexPart* part
        cdef Aabb box
        cdef list found = []
        for index in range(search(self, area, 0, 0, wanted)):
            part = &self.parts.items[index]
            box = shifted(part.convex.box, -part.owner.x, -part.owner.y)
            found.append((
                self.colliders.store.handle(part.owner.slot), <int>part.convex.form,
                (box.left, box.top, box.right, box.bottom), part.one_way,
            ))
        found.sort(key=owner_id)  # so that whether a tree was used never shows
        return found

    cdef list cells_under(self, int64_t grid, int64_t other):
        """The (column, row) of each of a grid's cells that another entity's collider overlaps."""
        cdef Py_ssize_t index
        cdef set found = set()
        refresh(self)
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
    return NULL if slot < 0 else shape_in(queries.colliders, slot)


cdef inline Separation point_separation(double x, double y, const ConvexPart* part) noexcept:
    cdef Convex point = make_convex(Aabb(x, y, x, y), CIRCLE)
    return separation(&point, &part.convex)


cdef inline bint covers(Aabb a, Aabb b) noexcept:
    return a.left <= b.left and a.top <= b.top and a.right >= b.right and a.bottom >= b.bottom


cdef list entities(SpatialQueries queries, dict slots_by_id):
    return [queries.colliders.store.handle(slots_by_id[entity_id]) for entity_id in sorted(slots_by_id)]


cdef int refresh(SpatialQueries queries) except -1:
    cdef uint64_t stamp = stamp_now(queries.colliders)
    if not follow_moves(queries, stamp):
        queries.ticket = 0
        fault = queries.colliders.gather()
        if fault is not None:
            raise fault()
        if queries.generation != queries.colliders.generation:
            queries.generation, queries.searches, queries.moves = queries.colliders.generation, 0, 0
    queries.stamp, queries.ticket = stamp, open_journal(queries.colliders.store.transforms)
    return 0


cdef uint64_t stamp_now(Colliders colliders) noexcept:
    """Grows by 1 with each write to a transform, and by at least 1 with any other change to a shape."""
    cdef uint64_t changes = colliders.store.transforms.writes + colliders.store.version
    for pool in colliders.family.pools:
        changes += (<Pool>pool).writes + (<Pool>pool).version
    return changes


cdef bint follow_moves(SpatialQueries queries, uint64_t stamp) except -1:
    """If a few transforms are all that changed since the last query, move just their shapes.

    The colliders' own stamp stays out of date, so motion and contacts still gather them afresh.
    """
    cdef Store store = queries.colliders.store
    cdef Handle handle
    cdef int index
    if (
        not queries.ticket or queries.ticket != journal.ticket
        or queries.generation != queries.colliders.generation
    ):
        return False
    if stamp != queries.stamp + journal.count:
        return False
    for index in range(journal.count):
        handle = store.handle(journal.slots[index])
        for moved in living_subtree(handle) if handle.child_handles else (handle,):
            if not follow_move(queries, shape_in(queries.colliders, (<Handle>moved).slot)):
                return False
    if queries.moves > queries.colliders.count:  # the tree's boxes have only grown, so start afresh
        queries.searches = queries.moves = 0
    return True


cdef bint follow_move(SpatialQueries queries, Shape* shape) noexcept:
    """Move one shape to its entity's position. False if that is no longer finite."""
    if shape == NULL:
        return True
    cdef Point place = position_of(queries.colliders.store, shape.slot)
    if place.x == shape.x and place.y == shape.y:
        return True
    queries.colliders.relocate(shape)
    queries.moves += 1
    queries.bounds = hull(queries.bounds, shape.convex.box)
    if queries.searches > SCANS_BEFORE_A_TREE:
        queries.tree.move(<int32_t>(shape - queries.colliders.shapes), shape.convex.box)
    return isfinite(place.x) and isfinite(place.y) and is_finite(shape.convex.box)


cdef Py_ssize_t search(SpatialQueries queries, Aabb box, double dx, double dy, Filter wanted) except -1:
    """Fill `parts` with at least those that a moving box meets. Returns how many."""
    refresh(queries)
    cdef Shape* shapes = queries.colliders.shapes
    cdef Py_ssize_t index, kept = 0, count = queries.colliders.count
    cdef Aabb reach = hull(box, shifted(box, dx, dy))
    reach = padded(reach, skin_of(reach))
    queries.parts.count = 0
    if queries.searches == 0:
        queries.bounds = Aabb(INFINITY, INFINITY, -INFINITY, -INFINITY)
        for index in range(count):
            queries.bounds = hull(queries.bounds, shapes[index].convex.box)
    if queries.searches < SCANS_BEFORE_A_TREE:
        queries.searches += 1
        for index in range(count):
            if meets(shapes[index].convex.box, reach):
                offer(queries, &shapes[index], box, dx, dy, wanted)
    else:
        if queries.searches == SCANS_BEFORE_A_TREE:
            queries.tree.begin(count)
            for index in range(count):
                queries.tree.add(shapes[index].convex.box, <int32_t>index)
            queries.tree.build()
            queries.searches += 1
        for index in range(queries.tree.search(reach)):
            offer(queries, &shapes[queries.tree.found[index]], box, dx, dy, wanted)
    for index in range(queries.parts.count):
        if queries.parts.items[index].blocks or not wanted.solid:
            queries.parts.items[kept] = queries.parts.items[index]
            kept += 1
    return kept


cdef inline int offer(
    SpatialQueries queries, Shape* shape, Aabb box, double dx, double dy, Filter wanted
) except -1:
    if shape.layer & wanted.mask and shape.id != wanted.ignored:
        queries.parts.add(shape, box, dx, dy)
    return 0
