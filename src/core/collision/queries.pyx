# cython: cdivision=True
"""What is at a point, in an area, along a ray or nearest to a place."""

cimport cython
from libc.math cimport INFINITY, isfinite
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport Point, Shape, position_of, shape_in
from pyengine._core.collision.contacts cimport overlap
from pyengine._core.collision.convex_parts cimport Piece
from pyengine._core.collision.narrowphase cimport BOX, CIRCLE, GRID, Figure, Gap, Meeting
from pyengine._core.collision.narrowphase cimport figure_of, gap_between, is_buried, sweep
from pyengine._core.storage.hierarchy cimport living_subtree
from pyengine._core.storage.journal cimport journal, open_journal
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Handle, Store
from pyengine._core.support.aabb cimport hull, is_finite, meets, padded, shifted, skin_of

cdef enum:
    SCANS_BEFORE_A_TREE = 24  # which together cost about as much as building it


@cython.final
cdef class SpatialQueries:
    """Each question raises the error for a collider whose numbers make no sense."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders
        self.tree = AabbTree()
        self.pieces = Pieces(colliders)

    cdef list in_area(self, Aabb area, Filter wanted):
        cdef Figure figure = figure_of(area, BOX)
        cdef Py_ssize_t index
        cdef dict found = {}
        for index in range(search(self, area, 0, 0, wanted)):
            if overlap(&figure, &self.pieces.items[index].figure):
                found[self.pieces.items[index].owner.id] = self.pieces.items[index].owner.slot
        return entities(self, found)

    cdef list in_radius(self, double x, double y, double radius, Filter wanted):
        cdef Py_ssize_t index
        cdef dict found = {}
        for index in range(search(self, padded(Aabb(x, y, x, y), radius), 0, 0, wanted)):
            if gap_from(x, y, &self.pieces.items[index]).size <= radius:
                found[self.pieces.items[index].owner.id] = self.pieces.items[index].owner.slot
        return entities(self, found)

    cdef object nearest(self, double x, double y, double within, Filter wanted):
        cdef Py_ssize_t index
        cdef Piece* piece
        cdef Shape* best = NULL
        cdef Aabb area
        cdef double distance, least = within, radius = min(32.0, within)
        while True:  # look ever further, so that a large grid is never read whole
            area = padded(Aabb(x, y, x, y), radius)
            for index in range(search(self, area, 0, 0, wanted)):
                piece = &self.pieces.items[index]
                distance = max(gap_from(x, y, piece).size, 0.0)
                if distance < least or (distance == least and (best == NULL or piece.owner.id < best.id)):
                    best, least = piece.owner, distance
            if least <= radius or covers(area, self.bounds):
                return None if best == NULL else self.colliders.store.handle(best.slot)
            radius = min(least, 4 * radius)

    cdef tuple cast_ray(self, double x, double y, double dx, double dy, Filter wanted):
        """Returns the entity, the fraction of the ray and the normal; or None."""
        cdef Figure point = figure_of(Aabb(x, y, x, y), BOX)
        cdef Py_ssize_t index
        cdef Piece* piece
        cdef Shape* best = NULL
        cdef Meeting met, first
        cdef Gap gap
        cdef double margin = skin_of(point.box) / 100  # so that no ray slips along the join of two tiles
        for index in range(search(self, point.box, dx, dy, wanted)):
            piece = &self.pieces.items[index]
            if not sweep(&point, &piece.figure, dx, dy, -margin, &met):
                continue
            if met.time < 0:  # it begins inside, which counts only on the surface and heading in
                gap = gap_from(x, y, piece)
                if gap.size < -margin or gap.nx * dx + gap.ny * dy >= 0:
                    continue
                met = Meeting(0, 0, 0, gap.nx, gap.ny)
            if wanted.solid and piece.one_way and not met.ny < 0:
                continue
            if best == NULL or met.time < first.time or (met.time == first.time and piece.owner.id < best.id):
                best, first = piece.owner, met
        if best == NULL:
            return None
        return self.colliders.store.handle(best.slot), min(first.contact, 1.0), first.nx + 0.0, first.ny + 0.0

    cdef list pieces_in(self, Aabb area, Filter wanted):
        """For each piece near an area: its entity, form and edges from that entity, and if it is one-way."""
        cdef Py_ssize_t index
        cdef Piece* piece
        cdef Aabb box
        cdef list found = []
        for index in range(search(self, area, 0, 0, wanted)):
            piece = &self.pieces.items[index]
            box = shifted(piece.figure.box, -piece.owner.x, -piece.owner.y)
            found.append((
                self.colliders.store.handle(piece.owner.slot), <int>piece.figure.form,
                (box.left, box.top, box.right, box.bottom), piece.one_way,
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
        if cells == NULL or shape == NULL or cells.figure.form != GRID or shape.figure.form == GRID:
            return []
        self.pieces.count = 0
        self.pieces.add(cells, shape.figure.box, 0, 0)
        for index in range(self.pieces.count):
            if is_buried(&shape.figure, &self.pieces.items[index].figure):
                found.add((self.pieces.items[index].column, self.pieces.items[index].row))
        return sorted(found)


def owner_id(tuple piece not None):
    return piece[0].id


cdef Shape* shape_with_id(SpatialQueries queries, int64_t entity_id) noexcept:
    cdef int32_t slot = queries.colliders.store.slot_with_id(entity_id)
    return NULL if slot < 0 else shape_in(queries.colliders, slot)


cdef inline Gap gap_from(double x, double y, const Piece* piece) noexcept:
    cdef Figure point = figure_of(Aabb(x, y, x, y), CIRCLE)
    return gap_between(&point, &piece.figure)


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
        if queries.edition != queries.colliders.edition:
            queries.edition, queries.searches, queries.moves = queries.colliders.edition, 0, 0
    queries.stamp, queries.ticket = stamp, open_journal(queries.colliders.store.transforms)
    return 0


cdef uint64_t stamp_now(Colliders colliders) noexcept:
    """Grows by 1 with each write to a transform, and by at least 1 with any other change to a shape."""
    cdef uint64_t changes = colliders.store.transforms.writes + colliders.store.version
    for pool in colliders.family.pools:
        changes += (<Pool>pool).writes + (<Pool>pool).version
    return changes


cdef bint follow_moves(SpatialQueries queries, uint64_t stamp) except -1:
    """If a few transforms are all that changed since the last question, move just their shapes.

    The colliders' own stamp stays out of date, so motion and contacts still gather them afresh.
    """
    cdef Store store = queries.colliders.store
    cdef Handle handle
    cdef int index
    if not queries.ticket or queries.ticket != journal.ticket or queries.edition != queries.colliders.edition:
        return False
    if stamp != queries.stamp + journal.count:
        return False
    for index in range(journal.count):
        handle = store.handle(journal.slots[index])
        for moved in living_subtree(handle) if handle.child_handles else (handle,):
            if not follow_move(queries, shape_in(queries.colliders, (<Handle>moved).slot)):
                return False
    if queries.moves > queries.colliders.count:  # the tree's hulls have only grown
        queries.searches = queries.moves = 0
    return True


cdef bint follow_move(SpatialQueries queries, Shape* shape) noexcept:
    """False if its numbers no longer make sense."""
    if shape == NULL:
        return True
    cdef Point place = position_of(queries.colliders.store, shape.slot)
    if place.x == shape.x and place.y == shape.y:
        return True
    queries.colliders.relocate(shape)
    queries.moves += 1
    queries.bounds = hull(queries.bounds, shape.figure.box)
    if queries.searches > SCANS_BEFORE_A_TREE:
        queries.tree.move(<int32_t>(shape - queries.colliders.shapes), shape.figure.box)
    return isfinite(place.x) and isfinite(place.y) and is_finite(shape.figure.box)


cdef Py_ssize_t search(SpatialQueries queries, Aabb box, double dx, double dy, Filter wanted) except -1:
    """Fill `pieces` with at least those that a moving box meets. Returns how many."""
    refresh(queries)
    cdef Shape* shapes = queries.colliders.shapes
    cdef Py_ssize_t index, kept = 0, count = queries.colliders.count
    cdef Aabb reach = hull(box, shifted(box, dx, dy))
    reach = padded(reach, skin_of(reach))
    queries.pieces.count = 0
    if queries.searches == 0:
        queries.bounds = Aabb(INFINITY, INFINITY, -INFINITY, -INFINITY)
        for index in range(count):
            queries.bounds = hull(queries.bounds, shapes[index].figure.box)
    if queries.searches < SCANS_BEFORE_A_TREE:
        queries.searches += 1
        for index in range(count):
            if meets(shapes[index].figure.box, reach):
                offer(queries, &shapes[index], box, dx, dy, wanted)
    else:
        if queries.searches == SCANS_BEFORE_A_TREE:
            queries.tree.begin(count)
            for index in range(count):
                queries.tree.add(shapes[index].figure.box, <int32_t>index)
            queries.tree.build()
            queries.searches += 1
        for index in range(queries.tree.search(reach)):
            offer(queries, &shapes[queries.tree.found[index]], box, dx, dy, wanted)
    for index in range(queries.pieces.count):
        if queries.pieces.items[index].blocks or not wanted.solid:
            queries.pieces.items[kept] = queries.pieces.items[index]
            kept += 1
    return kept


cdef inline int offer(
    SpatialQueries queries, Shape* shape, Aabb box, double dx, double dy, Filter wanted
) except -1:
    if shape.layer & wanted.mask and shape.id != wanted.ignored:
        queries.pieces.add(shape, box, dx, dy)
    return 0
