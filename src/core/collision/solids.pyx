# cython: cdivision=True
"""The solid colliders, in an AABB tree: neighbour search, depenetration and ground detection for one body.

motion.pyx indexes the solids once a tick, and it and move_and_slide.pyx then query them. Ties go to the lower
entity id, so the shape of the tree never affects a result.
"""

cimport cython
from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport has_moved, interact, place
from pyengine._core.collision.convex_parts cimport ConvexPart
from pyengine._core.collision.narrowphase cimport (
    Separation, SweepHit, are_boxes, make_convex, penetrates, separation, sweep,
)
from pyengine._core.support.aabb cimport Aabb, hull, meets, overlaps, padded, shifted, skin_of

cdef enum:
    MOST_ESCAPE_STEPS = 256  # the most solids that a body may be pushed through in one direction


cdef enum:  # the sorts of solid that a body can be inside
    STILL = 1
    MOVING = 2


cdef double[4] WAY_X = [0, -1, 1, 0]  # up, left, right and down
cdef double[4] WAY_Y = [-1, 0, 0, 1]


@cython.final
cdef class Solids:
    """The shapes that block, among those that were just gathered."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders
        self.tree = AabbTree()
        self.found = ConvexParts(colliders)

    cdef int index(self, int64_t* grounds) except -1:
        cdef Py_ssize_t index
        cdef Shape* shape
        self.grounds, self.ignored = grounds, NULL
        self.tree.begin(self.colliders.blockers)
        for index in range(self.colliders.count if self.colliders.blockers else 0):
            shape = &self.colliders.shapes[index]
            if shape.blocks:
                shape.leaf = self.tree.add(shape.convex.box, <int32_t>index)
        self.tree.build()
        return 0

    cdef Py_ssize_t near(self, const Shape* shape, const Convex* convex, double dx, double dy) except -1:
        """Fill `found` with the parts that may stop `shape` on a move from `convex`, except its riders."""
        cdef Py_ssize_t index, kept = 0
        cdef Shape* other
        cdef Aabb reach = hull(convex.box, shifted(convex.box, dx, dy))
        self.found.count = 0
        for index in range(self.tree.search(padded(reach, skin_of(reach)))):
            other = &self.colliders.shapes[self.tree.found[index]]
            if other != shape and other != self.ignored and interact(shape, other):
                if other.mover >= 0 and self.grounds[other.mover] == shape.id:
                    continue
                if not descends(self.colliders.store.parents, other.slot, shape.slot):
                    self.found.add(other, convex.box, dx, dy)
        for index in range(self.found.count):
            if self.found.items[index].blocks:
                self.found.items[kept] = self.found.items[index]
                kept += 1
        self.found.count = kept
        return kept

    cdef int escape(self, Shape* shape) except -1:
        """Depenetrate: push the shape out of the solids by the shortest move along an axis.

        Returns False if there is no way out. A solid that has moved into the shape never forces it through a
        static one.
        """
        cdef int way, inside = solids_around(self, shape, &shape.convex)
        if not inside:
            return True
        cdef Shape best = shape[0], trial
        cdef double distance, shortest = INFINITY
        for way in range(4):
            trial = shape[0]
            distance = push_out(self, shape, &trial, WAY_X[way], WAY_Y[way], shortest)
            if distance < shortest and not (inside == MOVING and crosses_still(self, shape, &trial)):
                best, shortest = trial, distance
        place(shape, best.x, best.y)
        return shortest < INFINITY

    cdef void settle(self, Shape* shape) noexcept:
        """Step out of skin-deep overlaps with the parts in `found`, so that resting is never a Touch."""
        cdef Py_ssize_t index
        cdef ConvexPart* part
        cdef ConvexPart* deepest
        cdef Separation gap
        cdef int way
        cdef bint grazed = False
        cdef double inside, most, skin = skin_of(shape.convex.box)
        for index in range(self.found.count):
            part = &self.found.items[index]
            if are_boxes(&shape.convex, &part.convex):
                grazed |= overlaps(shape.convex.box, part.convex.box)
            elif meets(shape.convex.box, part.convex.box):
                gap = separation(&shape.convex, &part.convex)
                if -2 * skin < gap.size < -skin / 4 and (gap.ny < 0 or not part.one_way):
                    place(shape, shape.x - gap.nx * gap.size, shape.y - gap.ny * gap.size)
                    grazed = True
        for way in range(4 if grazed else 0):
            deepest, most = NULL, 0
            for index in range(self.found.count):
                part = &self.found.items[index]
                if are_boxes(&shape.convex, &part.convex) and (WAY_Y[way] < 0 or not part.one_way):
                    inside = depth(shape.convex.box, part.convex.box, WAY_X[way], WAY_Y[way])
                    if most < inside <= skin and overlaps(shape.convex.box, part.convex.box):
                        deepest, most = part, inside
            if deepest != NULL:
                step_out(shape, &deepest.convex, WAY_X[way], WAY_Y[way], most)

    cdef int ground_of(
        self, const Shape* shape, double slope_cos, int64_t preferred, Surface* ground
    ) except -1:
        """Find the ground under the shape: the solid with the id `preferred`, else the widest support.

        A surface is ground if its normal points up by at least `slope_cos`.
        """
        cdef Py_ssize_t index
        cdef ConvexPart* part
        cdef SweepHit hit
        cdef Aabb box = shape.convex.box
        cdef double width, widest = 0, skin = skin_of(box), probe = 2 * skin / slope_cos
        ground.solid = NULL
        for index in range(self.near(shape, &shape.convex, 0, probe)):
            part = &self.found.items[index]
            if not sweep(&shape.convex, &part.convex, 0, probe, skin, &hit):
                continue
            if hit.time < 0 or -hit.ny < slope_cos:
                continue
            width = min(box.right, part.convex.box.right) - max(box.left, part.convex.box.left)
            if part.owner.id == preferred:
                width = INFINITY
            if ground.solid == NULL or width > widest or (
                width == widest and part.owner.id < ground.solid.id
            ):
                ground[0], widest = Surface(part.owner, hit.nx, hit.ny), width
        return 0


cdef inline bint descends(const int32_t* parents, int32_t slot, int32_t ancestor) noexcept:
    """Whether `slot` is `ancestor` or below it. A descendant moves with the body, so must not block it."""
    while parents != NULL and slot >= 0 and slot != ancestor:
        slot = parents[slot]
    return slot == ancestor


cdef double short_of(double face, double half) noexcept:
    """The centre of a box that ends at `face`, and does not pass it by rounding."""
    cdef double centre = face - half
    for _ in range(4):
        if centre + half <= face:
            break
        centre = nextafter(centre, -INFINITY)
    return centre


cdef double flush_position(const Shape* shape, const Convex* solid, double nx, double ny) noexcept:
    """The x or y that puts the shape flush against the side of the solid's box with this axis normal."""
    if ny < 0:
        return short_of(solid.box.top, shape.half_height)
    if ny > 0:
        return 0 - short_of(-solid.box.bottom, shape.half_height)
    if nx < 0:
        return short_of(solid.box.left, shape.half_width)
    return 0 - short_of(-solid.box.right, shape.half_width)


cdef inline double depth(Aabb box, Aabb solid, double nx, double ny) noexcept:
    if ny != 0:
        return box.bottom - solid.top if ny < 0 else solid.bottom - box.top
    return box.right - solid.left if nx < 0 else solid.right - box.left


cdef double exit_distance(const Convex* convex, const Convex* solid, double nx, double ny) noexcept:
    """How far a shape must move up, down, left or right to be clear of the solid."""
    cdef SweepHit hit
    cdef double far = depth(convex.box, solid.box, nx, ny)
    if are_boxes(convex, solid) or far <= 0:
        return far
    far += 1
    cdef Convex outside = make_convex(shifted(convex.box, nx * far, ny * far), convex.form)
    if not sweep(&outside, solid, -nx * far, -ny * far, skin_of(convex.box), &hit):
        return 0
    return far * (1 - hit.contact)


cdef void step_out(Shape* shape, const Convex* solid, double nx, double ny, double distance) noexcept:
    if not are_boxes(&shape.convex, solid):
        place(shape, shape.x + nx * distance, shape.y + ny * distance)
    elif ny == 0:
        place(shape, flush_position(shape, solid, nx, ny), shape.y)
    else:
        place(shape, shape.x, flush_position(shape, solid, nx, ny))


cdef inline int sort_of(const ConvexPart* part) noexcept:
    return MOVING if part.owner.mover >= 0 or has_moved(part.owner) else STILL


cdef int solids_around(Solids solids, const Shape* shape, const Convex* convex) except -1:
    """Which of STILL and MOVING solids `convex` penetrates, as flags; 0 if none."""
    cdef Py_ssize_t index
    cdef ConvexPart* part
    cdef int sorts = 0
    for index in range(solids.near(shape, convex, 0, 0)):
        part = &solids.found.items[index]
        if not part.one_way and penetrates(convex, &part.convex):
            sorts |= sort_of(part)
    return sorts


cdef bint crosses_still(Solids solids, const Shape* shape, const Shape* goal) except -1:
    cdef Py_ssize_t index
    cdef ConvexPart* part
    cdef SweepHit hit
    cdef double dx = goal.x - shape.x, dy = goal.y - shape.y
    for index in range(solids.near(shape, &shape.convex, dx, dy)):
        part = &solids.found.items[index]
        if not part.one_way and sort_of(part) == STILL:
            if sweep(&shape.convex, &part.convex, dx, dy, skin_of(shape.convex.box), &hit):
                return True
    return False


cdef double push_out(
    Solids solids, const Shape* shape, Shape* trial, double nx, double ny, double limit
) except -1:
    """Push `trial`, a copy of the shape, out of every solid in one direction. Returns how far, or infinity.
    """
    cdef Py_ssize_t index
    cdef ConvexPart* part
    cdef ConvexPart* deepest
    cdef double inside, most, distance = 0
    for _ in range(MOST_ESCAPE_STEPS):
        deepest, most = NULL, 0
        for index in range(solids.near(shape, &trial.convex, 0, 0)):
            part = &solids.found.items[index]
            if not part.one_way and penetrates(&trial.convex, &part.convex):
                inside = exit_distance(&trial.convex, &part.convex, nx, ny)
                if inside > most:
                    deepest, most = part, inside
        if deepest == NULL:
            return distance
        distance += most
        if distance >= limit:
            break
        step_out(trial, &deepest.convex, nx, ny, most)
    return INFINITY
