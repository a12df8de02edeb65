# cython: cdivision=True
"""The solid colliders, in an AABB tree: neighbour search and ground detection for one body.

integration.pyx indexes the solids once a tick, and the code that moves bodies then queries them. Ties go to
the lower entity id, so the shape of the tree never affects a result.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, nextafter
from libc.string cimport memcpy

from pyengine._core.collision.colliders cimport interact, place
from pyengine._core.collision.narrowphase cimport (
    Separation, SweepHit, are_boxes, make_convex, separation, sweep,
)
from pyengine._core.support.aabb cimport hull, meets, overlaps, padded, shifted, skin_of
from pyengine._core.support.memory cimport resize

cdef double[4] WAY_X = [0, -1, 1, 0]  # up, left, right and down
cdef double[4] WAY_Y = [-1, 0, 0, 1]


@cython.final
cdef class Solids:
    """The shapes that block, among those that were just gathered."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders
        self.tree = AabbTree()
        self.crowd = Crowd()
        self.found = ConvexParts(colliders)

    def __dealloc__(self):
        PyMem_Free(self.focused)

    cdef int index(self, int64_t* grounds) except -1:
        cdef Py_ssize_t index
        cdef Shape* shape
        cdef Py_ssize_t member
        self.grounds, self.ignored, self.focus_slot, self.sees_crowd = grounds, NULL, -1, False
        self.found.batch, self.layers = self.found.batch + 1, 0
        self.tree.begin(self.colliders.blockers)
        for index in range(self.colliders.count if self.colliders.blockers else 0):
            shape = &self.colliders.shapes[index]
            shape.leaf = 0
            self.layers |= shape.layer if shape.blocks else 0
        for member in range(self.crowd.count):
            self.crowd.members[member].shape.leaf = -1
        for index in range(self.colliders.count if self.colliders.blockers > self.crowd.count else 0):
            shape = &self.colliders.shapes[index]
            if shape.blocks and shape.leaf == 0:
                shape.leaf = self.tree.add(shape.convex.box, <int32_t>index)
        self.tree.build()
        return 0

    cdef Py_ssize_t near(self, const Shape* shape, const Convex* convex, double dx, double dy) except -1:
        """Fill `found` with the parts that may stop `shape` on a move from `convex`, except its riders."""
        cdef Py_ssize_t index, kept = 0
        cdef Shape* other
        cdef Aabb reach = hull(convex.box, shifted(convex.box, dx, dy))
        reach = padded(reach, skin_of(reach))
        self.found.count = 0
        if shape.slot == self.focus_slot and contains(self.focus_box, reach):
            for index in range(self.focused_count):
                if meets(self.focused[index].convex.box, reach) and self.focused[index].owner != self.ignored:
                    self.found.items[kept] = self.focused[index]
                    kept += 1
            self.found.count = kept
            return kept
        for index in range(self.tree.search(reach)):
            other = &self.colliders.shapes[self.tree.found[index]]
            if may_stop(self, shape, other):
                self.found.add(other, convex.box, dx, dy)
        for index in range(self.crowd.search(reach) if self.sees_crowd else 0):
            other = self.crowd.members[self.crowd.found[index]].shape
            if meets(other.convex.box, reach) and may_stop(self, shape, other):
                self.found.add(other, convex.box, dx, dy)
        for index in range(self.found.count):
            if self.found.items[index].blocks:
                self.found.items[kept] = self.found.items[index]
                kept += 1
        self.found.count = kept
        return kept

    cdef Py_ssize_t focus(self, const Shape* shape, double reach) except -1:
        """Search once around a body that is about to move, so that `near` need not. Returns how many parts.

        Set `focus_slot` to -1 before any other solid moves.
        """
        cdef Convex around = make_convex(padded(shape.convex.box, reach), shape.convex.form)
        self.focus_slot = -1
        self.focused_count = self.near(shape, &around, 0, 0)
        if self.focused_count > self.focused_capacity:
            resize(&self.focused, self.found.capacity, sizeof(ConvexPart))
            self.focused_capacity = self.found.capacity
        if self.focused_count:
            memcpy(self.focused, self.found.items, self.focused_count * sizeof(ConvexPart))
        self.focus_slot, self.focus_box = shape.slot, around.box
        return self.focused_count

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


cdef inline bint contains(Aabb box, Aabb part) noexcept:
    return box.left <= part.left and part.right <= box.right and box.top <= part.top and (
        part.bottom <= box.bottom
    )


cdef inline bint may_stop(Solids solids, const Shape* shape, const Shape* other) noexcept:
    if other == shape or other == solids.ignored or not interact(shape, other):
        return False
    if other.mover >= 0 and solids.grounds[other.mover] == shape.id:
        return False
    return not descends(solids.colliders.store.parents, other.slot, shape.slot)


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
