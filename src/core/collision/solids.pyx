# cython: cdivision=True
"""Where a body stands among the solids. Ties go to the lower id, so the shape of the tree never shows."""

cimport cython
from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport has_moved, interact, place
from pyengine._core.collision.convex_parts cimport Piece
from pyengine._core.collision.narrowphase cimport (
    Gap, Meeting, are_boxes, figure_of, gap_between, is_buried, sweep,
)
from pyengine._core.support.aabb cimport Aabb, hull, meets, overlaps, padded, shifted, skin_of

cdef enum:
    MOST_ESCAPE_STEPS = 256  # solids that a buried body may pass in one direction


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
        self.found = Pieces(colliders)

    cdef int index(self, int64_t* grounds) except -1:
        cdef Py_ssize_t index
        cdef Shape* shape
        self.grounds, self.ignored = grounds, NULL
        self.tree.begin(self.colliders.blockers)
        for index in range(self.colliders.count if self.colliders.blockers else 0):
            shape = &self.colliders.shapes[index]
            if shape.blocks:
                shape.leaf = self.tree.add(shape.figure.box, <int32_t>index)
        self.tree.build()
        return 0

    cdef Py_ssize_t near(self, const Shape* shape, const Figure* figure, double dx, double dy) except -1:
        """Fill `found` with what may stop the shape on a move from `figure`. Its riders make way for it."""
        cdef Py_ssize_t index, kept = 0
        cdef Shape* other
        cdef Aabb reach = hull(figure.box, shifted(figure.box, dx, dy))
        self.found.count = 0
        for index in range(self.tree.search(padded(reach, skin_of(reach)))):
            other = &self.colliders.shapes[self.tree.found[index]]
            if other != shape and other != self.ignored and interact(shape, other):
                if other.mover >= 0 and self.grounds[other.mover] == shape.id:
                    continue
                if not descends(self.colliders.store.parents, other.slot, shape.slot):
                    self.found.add(other, figure.box, dx, dy)
        for index in range(self.found.count):
            if self.found.items[index].blocks:
                self.found.items[kept] = self.found.items[index]
                kept += 1
        self.found.count = kept
        return kept

    cdef int escape(self, Shape* shape) except -1:
        """If it is inside solids, leave by the shortest straight way. False if there is none.

        A solid that has moved into it never forces it through one that stands still.
        """
        cdef int way, inside = burial(self, shape, &shape.figure)
        if not inside:
            return True
        cdef Shape best = shape[0], trial
        cdef double distance, shortest = INFINITY
        for way in range(4):
            trial = shape[0]
            distance = dig(self, shape, &trial, WAY_X[way], WAY_Y[way], shortest)
            if distance < shortest and not (inside == MOVING and crosses_still(self, shape, &trial)):
                best, shortest = trial, distance
        place(shape, best.x, best.y)
        return shortest < INFINITY

    cdef void settle(self, Shape* shape) noexcept:
        """Step out of skin-deep overlaps with what was last found, so that resting is never a touch."""
        cdef Py_ssize_t index
        cdef Piece* piece
        cdef Piece* deepest
        cdef Gap gap
        cdef int way
        cdef bint grazed = False
        cdef double inside, most, skin = skin_of(shape.figure.box)
        for index in range(self.found.count):
            piece = &self.found.items[index]
            if are_boxes(&shape.figure, &piece.figure):
                grazed |= overlaps(shape.figure.box, piece.figure.box)
            elif meets(shape.figure.box, piece.figure.box):
                gap = gap_between(&shape.figure, &piece.figure)
                if -2 * skin < gap.size < -skin / 4 and (gap.ny < 0 or not piece.one_way):
                    place(shape, shape.x - gap.nx * gap.size, shape.y - gap.ny * gap.size)
                    grazed = True
        for way in range(4 if grazed else 0):
            deepest, most = NULL, 0
            for index in range(self.found.count):
                piece = &self.found.items[index]
                if are_boxes(&shape.figure, &piece.figure) and (WAY_Y[way] < 0 or not piece.one_way):
                    inside = depth(shape.figure.box, piece.figure.box, WAY_X[way], WAY_Y[way])
                    if most < inside <= skin and overlaps(shape.figure.box, piece.figure.box):
                        deepest, most = piece, inside
            if deepest != NULL:
                step_out(shape, &deepest.figure, WAY_X[way], WAY_Y[way], most)

    cdef int ground_of(self, const Shape* shape, double upright, int64_t favourite, Face* ground) except -1:
        """What it rests on: the solid with the id `favourite`, else the one under most of it.

        A face is ground if its normal points up by at least `upright`.
        """
        cdef Py_ssize_t index
        cdef Piece* piece
        cdef Meeting met
        cdef Aabb box = shape.figure.box
        cdef double width, widest = 0, skin = skin_of(box), probe = 2 * skin / upright
        ground.solid = NULL
        for index in range(self.near(shape, &shape.figure, 0, probe)):
            piece = &self.found.items[index]
            if not sweep(&shape.figure, &piece.figure, 0, probe, skin, &met):
                continue
            if met.time < 0 or -met.ny < upright:
                continue
            width = min(box.right, piece.figure.box.right) - max(box.left, piece.figure.box.left)
            if piece.owner.id == favourite:
                width = INFINITY
            if ground.solid == NULL or width > widest or (
                width == widest and piece.owner.id < ground.solid.id
            ):
                ground[0], widest = Face(piece.owner, met.nx, met.ny), width
        return 0


cdef inline bint descends(const int32_t* parents, int32_t slot, int32_t ancestor) noexcept:
    """A descendant moves with the body, which would flee from it for ever."""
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


cdef double beside(const Shape* shape, const Figure* solid, double nx, double ny) noexcept:
    """The x or y at which the shape lies against the side of the solid's box that has this upright normal."""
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


cdef double way_out(const Figure* figure, const Figure* solid, double nx, double ny) noexcept:
    """How far a figure must go up, down, left or right to have the solid behind it."""
    cdef Meeting met
    cdef double far = depth(figure.box, solid.box, nx, ny)
    if are_boxes(figure, solid) or far <= 0:
        return far
    far += 1
    cdef Figure outside = figure_of(shifted(figure.box, nx * far, ny * far), figure.form)
    if not sweep(&outside, solid, -nx * far, -ny * far, skin_of(figure.box), &met):
        return 0
    return far * (1 - met.contact)


cdef void step_out(Shape* shape, const Figure* solid, double nx, double ny, double distance) noexcept:
    if not are_boxes(&shape.figure, solid):
        place(shape, shape.x + nx * distance, shape.y + ny * distance)
    elif ny == 0:
        place(shape, beside(shape, solid, nx, ny), shape.y)
    else:
        place(shape, shape.x, beside(shape, solid, nx, ny))


cdef inline int sort_of(const Piece* piece) noexcept:
    return MOVING if piece.owner.mover >= 0 or has_moved(piece.owner) else STILL


cdef int burial(Solids solids, const Shape* shape, const Figure* figure) except -1:
    """Which sorts of solid the figure is inside; 0 if it is free."""
    cdef Py_ssize_t index
    cdef Piece* piece
    cdef int sorts = 0
    for index in range(solids.near(shape, figure, 0, 0)):
        piece = &solids.found.items[index]
        if not piece.one_way and is_buried(figure, &piece.figure):
            sorts |= sort_of(piece)
    return sorts


cdef bint crosses_still(Solids solids, const Shape* shape, const Shape* goal) except -1:
    cdef Py_ssize_t index
    cdef Piece* piece
    cdef Meeting met
    cdef double dx = goal.x - shape.x, dy = goal.y - shape.y
    for index in range(solids.near(shape, &shape.figure, dx, dy)):
        piece = &solids.found.items[index]
        if not piece.one_way and sort_of(piece) == STILL:
            if sweep(&shape.figure, &piece.figure, dx, dy, skin_of(shape.figure.box), &met):
                return True
    return False


cdef double dig(
    Solids solids, const Shape* shape, Shape* trial, double nx, double ny, double limit
) except -1:
    """Move `trial`, a copy of the shape, out of every solid by one way. Returns how far, or infinity."""
    cdef Py_ssize_t index
    cdef Piece* piece
    cdef Piece* deepest
    cdef double inside, most, distance = 0
    for _ in range(MOST_ESCAPE_STEPS):
        deepest, most = NULL, 0
        for index in range(solids.near(shape, &trial.figure, 0, 0)):
            piece = &solids.found.items[index]
            if not piece.one_way and is_buried(&trial.figure, &piece.figure):
                inside = way_out(&trial.figure, &piece.figure, nx, ny)
                if inside > most:
                    deepest, most = piece, inside
        if deepest == NULL:
            return distance
        distance += most
        if distance >= limit:
            break
        step_out(trial, &deepest.figure, nx, ny, most)
    return INFINITY
