# cython: cdivision=True
"""Moving one box among the solid ones. Ties go to the lower id, so the shape of the tree never shows."""

cimport cython
from libc.math cimport INFINITY, fabs, nextafter
from libc.stdint cimport int32_t

from pyengine._core.box cimport Span, box_at, hull, overlaps, padded, shifted, skin_of, span_x, span_y

cdef enum:
    MOST_ESCAPE_STEPS = 256  # solids that a buried box may pass in one direction


cdef enum:  # the sorts of solid that a box can be inside
    STILL = 1
    MOVING = 2


cdef enum Side:  # of a solid
    TOP, LEFT, RIGHT, BOTTOM


cdef struct Impact:
    Shape* solid  # NULL if the way is clear
    Side side


@cython.final
cdef class Solids:
    """The shapes that block, among those that were just gathered."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders
        self.tree = BoxTree()

    cdef int index(self, int64_t* grounds) except -1:
        cdef Py_ssize_t index
        cdef Shape* shape
        self.grounds = grounds
        self.tree.begin(self.colliders.count)
        for index in range(self.colliders.count):
            shape = &self.colliders.shapes[index]
            if shape.blocks:
                shape.leaf = self.tree.add(shape.box, <int32_t>index)
        self.tree.build()
        return 0

    cdef Py_ssize_t near(self, const Shape* shape, Box reach) noexcept:
        """Find the solids within `reach`, other than the shape and its riders, which make way for it."""
        cdef Py_ssize_t index, kept = 0
        cdef Shape* other
        for index in range(self.tree.search(padded(reach, skin_of(reach)))):
            other = found(self, index)
            if other != shape and (other.mover < 0 or self.grounds[other.mover] != shape.id):
                self.tree.found[kept] = self.tree.found[index]
                kept += 1
        return kept

    cdef Slide slide(self, Shape* shape, double dx, double dy) noexcept:
        """Go in a straight line until something is in the way, then along it."""
        cdef Slide slide = Slide(1, 1, NULL, NULL)
        cdef double part, done = 0, goal_x = shape.x + dx, goal_y = shape.y + dy
        cdef Py_ssize_t count = self.near(shape, hull(shape.box, shifted(shape.box, dx, dy)))
        cdef Impact impact = first_impact(self, count, shape.box, dx, dy)
        while impact.solid != NULL:  # at most twice: each impact ends the move along one axis
            if impact.side == LEFT or impact.side == RIGHT:
                goal_x = beside(shape, impact.solid, impact.side)
                part = max(0.0, (goal_x - shape.x) / dx)
                place(shape, goal_x, shape.y + dy * part)
                done = slide.stop_x = done + (1 - done) * part
                slide.wall = impact.solid
            else:
                goal_y = beside(shape, impact.solid, impact.side)
                part = max(0.0, (goal_y - shape.y) / dy)
                place(shape, shape.x + dx * part, goal_y)
                done = slide.stop_y = done + (1 - done) * part
                slide.level = impact.solid
            dx = goal_x - shape.x if slide.wall == NULL else 0
            dy = goal_y - shape.y if slide.level == NULL else 0
            impact = first_impact(self, count, shape.box, dx, dy)
        place(shape, goal_x, goal_y)
        settle(self, count, shape)
        return slide

    cdef void follow(self, Shape* shape, const Shape* ground) noexcept:
        """Be carried by the ground, which may be NULL, and picked up by a one-way platform that has risen."""
        cdef Py_ssize_t index
        cdef Shape* other
        cdef double rise = 0, skin = skin_of(shape.box)
        if ground != NULL and has_moved(ground):
            if rests_on(shape.box, last_box(ground), skin):  # it may have been put elsewhere since
                self.slide(shape, ground.x - ground.last_x, ground.y - ground.last_y)
        for index in range(self.near(shape, shape.box)):
            other = found(self, index)
            if other.one_way and is_buried(shape.box, other.box, skin):
                if shape.box.bottom <= last_box(other).top + skin:
                    rise = max(rise, shape.box.bottom - other.box.top)
        if rise > 0:
            self.slide(shape, 0, -rise)

    cdef bint escape(self, Shape* shape) noexcept:
        """If it is inside solids, leave by the shortest straight way. False if there is none.

        A solid that has moved into it never forces it through one that stands still.
        """
        cdef Shape best = shape[0], trial
        cdef double distance, shortest = INFINITY
        cdef int side, inside = burial(self, shape, shape.box)
        if not inside:
            return True
        for side in range(<int>BOTTOM + 1):
            trial = shape[0]
            distance = dig(self, shape, &trial, <Side>side, shortest)
            if inside == MOVING and burial(self, shape, hull(shape.box, trial.box)) & STILL:
                continue
            if distance < shortest:
                best, shortest = trial, distance
        place(shape, best.x, best.y)
        return shortest < INFINITY

    cdef Shape* ground_of(self, const Shape* shape, int64_t favourite) noexcept:
        """What it rests on, or NULL: the solid with the id `favourite`, else the one under most of it."""
        cdef Py_ssize_t index
        cdef Shape* other
        cdef Shape* best = NULL
        cdef Box box = shape.box
        cdef double width, widest = 0
        for index in range(self.near(shape, Box(box.left, box.bottom, box.right, box.bottom))):
            other = found(self, index)
            if not rests_on(box, other.box, skin_of(box)):
                continue
            if other.id == favourite:
                return other
            width = min(box.right, other.box.right) - max(box.left, other.box.left)
            if best == NULL or width > widest or (width == widest and other.id < best.id):
                best, widest = other, width
        return best


cdef inline void place(Shape* shape, double x, double y) noexcept:
    shape.x, shape.y = x, y
    shape.box = box_at(x, y, shape.half_width, shape.half_height)


cdef inline bint has_moved(const Shape* shape) noexcept:
    return shape.x != shape.last_x or shape.y != shape.last_y


cdef inline Box last_box(const Shape* shape) noexcept:
    return box_at(shape.last_x, shape.last_y, shape.half_width, shape.half_height)


cdef inline bint is_buried(Box box, Box solid, double skin) noexcept:
    return overlaps(box, padded(solid, -skin))


cdef inline bint rests_on(Box box, Box solid, double skin) noexcept:
    if fabs(box.bottom - solid.top) > skin:
        return False
    return box.left + skin < solid.right and solid.left + skin < box.right


cdef double short_of(double face, double half) noexcept:
    """The centre of a box that ends at `face`, and does not pass it by rounding."""
    cdef double centre = face - half
    for _ in range(4):
        if centre + half <= face:
            break
        centre = nextafter(centre, -INFINITY)
    return centre


cdef double beside(const Shape* shape, const Shape* solid, Side side) noexcept:
    """The x or y at which the shape lies against that side of the solid."""
    if side == TOP:
        return short_of(solid.box.top, shape.half_height)
    if side == LEFT:
        return short_of(solid.box.left, shape.half_width)
    if side == RIGHT:
        return 0 - short_of(-solid.box.right, shape.half_width)
    return 0 - short_of(-solid.box.bottom, shape.half_height)


cdef inline void put_beside(Shape* shape, const Shape* solid, Side side) noexcept:
    if side == LEFT or side == RIGHT:
        place(shape, beside(shape, solid, side), shape.y)
    else:
        place(shape, shape.x, beside(shape, solid, side))


cdef inline double depth(Box box, Box solid, Side side) noexcept:
    """How far the box must go to leave by that side."""
    if side == TOP:
        return box.bottom - solid.top
    if side == LEFT:
        return box.right - solid.left
    return solid.right - box.left if side == RIGHT else solid.bottom - box.top


cdef Impact first_impact(Solids solids, Py_ssize_t count, Box box, double dx, double dy) noexcept:
    """The first of the found solids that a move enters. One that the box is already in is no obstacle."""
    cdef Impact first = Impact(NULL, TOP)
    cdef Py_ssize_t index
    cdef Shape* solid
    cdef Span across, down
    cdef Side side
    cdef double time, lead, speed, earliest = INFINITY, skin = skin_of(box)
    for index in range(count):
        solid = found(solids, index)
        across, down = span_x(box, solid.box, dx, skin), span_y(box, solid.box, dy, skin)
        time = max(across.enter, down.enter)
        if not 0 <= time < min(across.leave, down.leave, 1.0):
            continue
        if across.enter > down.enter:
            side, lead, speed = LEFT if dx > 0 else RIGHT, time - down.enter, fabs(dy)
        else:
            side, lead, speed = TOP if dy > 0 else BOTTOM, time - across.enter, fabs(dx)
        if solid.one_way and side != TOP:
            continue
        if speed > 0 and lead * speed < skin:
            time += skin / speed  # a bare corner yields to the face of the next tile, so joins never snag
        if first.solid == NULL or time < earliest or (time == earliest and solid.id < first.solid.id):
            first, earliest = Impact(solid, side), time
    return first


cdef void settle(Solids solids, Py_ssize_t count, Shape* shape) noexcept:
    """Step out of overlaps that are only skin deep, so that resting against a solid is never a touch."""
    cdef Py_ssize_t index
    cdef Shape* solid
    cdef Shape* deepest
    cdef int side
    cdef double inside, most, skin = skin_of(shape.box)
    for side in range(<int>BOTTOM + 1):
        deepest, most = NULL, 0
        for index in range(count):
            solid = found(solids, index)
            if overlaps(shape.box, solid.box) and (side == TOP or not solid.one_way):
                inside = depth(shape.box, solid.box, <Side>side)
                if most < inside <= skin:
                    deepest, most = solid, inside
        if deepest != NULL:
            put_beside(shape, deepest, <Side>side)


cdef int burial(Solids solids, const Shape* shape, Box box) noexcept:
    """Which sorts of solid the box is inside; 0 if it is free."""
    cdef Py_ssize_t index
    cdef Shape* solid
    cdef int sorts = 0
    for index in range(solids.near(shape, box)):
        solid = found(solids, index)
        if not solid.one_way and is_buried(box, solid.box, skin_of(box)):
            sorts |= MOVING if solid.mover >= 0 or has_moved(solid) else STILL
    return sorts


cdef double dig(Solids solids, const Shape* shape, Shape* trial, Side side, double limit) noexcept:
    """Move `trial`, a copy of the shape, out by that side of every solid. Returns how far, or infinity."""
    cdef Py_ssize_t index
    cdef Shape* solid
    cdef Shape* deepest
    cdef double inside, most, distance = 0
    for _ in range(MOST_ESCAPE_STEPS):
        deepest, most = NULL, 0
        for index in range(solids.near(shape, trial.box)):
            solid = found(solids, index)
            inside = depth(trial.box, solid.box, side)
            if not solid.one_way and inside > most and is_buried(trial.box, solid.box, skin_of(trial.box)):
                deepest, most = solid, inside
        if deepest == NULL:
            return distance
        distance += most
        if distance >= limit:
            break
        put_beside(trial, deepest, side)
    return INFINITY
