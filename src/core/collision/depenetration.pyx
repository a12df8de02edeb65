# cython: cdivision=True
"""Depenetration: what becomes of a body that starts its move inside a solid.

motion.pyx calls `escape` before each move. A body that was put inside a solid leaves by the shortest way
along an axis, however long. One that solids have closed in on only steps aside, by its own size or by as far
as they moved. If that does not free it, it is crushed: it stays where it is, and may move no deeper.
"""

from libc.math cimport INFINITY, fabs

from pyengine._core.collision.colliders cimport has_moved, place
from pyengine._core.collision.convex_parts cimport ConvexPart
from pyengine._core.collision.crowd cimport is_member
from pyengine._core.collision.narrowphase cimport (
    BOX, Convex, Separation, SweepHit, make_convex, penetrates, separation, sweep,
)
from pyengine._core.collision.solids cimport exit_distance, step_out
from pyengine._core.support.aabb cimport box_at, shifted, skin_of

cdef enum:
    MOST_ESCAPE_STEPS = 256  # the most solids that a body may be pushed through in one direction
    MOST_JOSTLES = 4         # the most steps that a body takes out of a crowd


cdef struct Survey:  # of the solids that a body is inside
    bint any_still  # whether one neither moves nor has a body
    bint is_buried  # whether its centre is inside one
    bint is_held    # whether its centre is inside scenery: a solid that is not in the crowd
    double closed   # how far the fastest of those that have moved into it came, or 0


cdef double[4] WAY_X = [0, -1, 1, 0]  # up, left, right and down
cdef double[4] WAY_Y = [-1, 0, 0, 1]


cdef int escape(Solids solids, Shape* shape, Escape* result) except -1:
    cdef Survey inside = survey(solids, shape, result)
    cdef Shape start
    cdef bint is_squeezed, is_free
    result.can_move = True
    if result.deepest == NULL:
        result.crushed = False
        return 0
    start = shape[0]
    is_squeezed = not result.goes_anywhere and (
        result.crushed or inside.closed > 0 or not (inside.is_buried or result.is_new)
    )
    if result.crushed and inside.is_held:
        is_free = False
    elif result.was_pushed:
        is_free, is_squeezed = leave_crowd(solids, shape, inside.closed, is_squeezed), True
    else:
        is_free = leave_along_axis(solids, shape, &inside, is_squeezed)
    result.crushed = is_squeezed and not is_free
    if is_free:
        face_way_out(result, shape.x - start.x, shape.y - start.y)
    elif result.crushed and not inside.is_held:
        hold_back(solids, shape, result)
    else:
        result.can_move = False
    return 0


cdef inline bint is_inside(const Convex* convex, const ConvexPart* part) noexcept:
    return not part.one_way and penetrates(convex, &part.convex)


cdef inline bint is_still(const ConvexPart* part) noexcept:
    return part.owner.mover < 0 and not has_moved(part.owner)


cdef Survey survey(Solids solids, const Shape* shape, Escape* result) except *:
    cdef Py_ssize_t index
    cdef const ConvexPart* part
    cdef Survey inside = Survey(False, False, False, 0)
    cdef Convex before, centre = make_convex(box_at(shape.x, shape.y, 0, 0), BOX)
    cdef Separation gap
    cdef bint holds_centre, has_closed
    cdef double dx, dy, deepest = 0
    result.count, result.deepest, result.was_pushed = 0, NULL, False
    for index in range(solids.near(shape, &shape.convex, 0, 0)):
        part = &solids.found.items[index]
        if not is_inside(&shape.convex, part):
            continue
        gap = separation(&shape.convex, &part.convex)
        holds_centre = separation(&centre, &part.convex).size <= 0
        dx, dy = part.owner.x - part.owner.last_x, part.owner.y - part.owner.last_y
        before = make_convex(shifted(part.convex.box, -dx, -dy), part.convex.form)
        has_closed = not result.is_new and (result.crushed or not penetrates(&shape.convex, &before))
        if has_closed:
            inside.closed = max(inside.closed, fabs(dx) + fabs(dy))
        inside.any_still |= is_still(part)
        inside.is_buried |= holds_centre
        inside.is_held |= holds_centre and not is_member(part.owner)
        result.was_pushed |= is_member(part.owner)
        if result.deepest == NULL or goes_first(gap.size, part.owner, deepest, result.deepest):
            result.deepest, deepest = part.owner, gap.size
        if has_closed and has_moved(part.owner):
            note_intruder(result, Surface(part.owner, gap.nx, gap.ny))
        elif not result.crushed and (holds_centre or gap.nx * result.vx + gap.ny * result.vy <= 0):
            note_intruder(result, Surface(part.owner, gap.nx, gap.ny))  # but not a shot that is leaving
    return inside


cdef inline bint goes_first(double gap, const Shape* solid, double other_gap, const Shape* other) noexcept:
    """What moves is the cause of a crush, before what only stands there. Then the deeper, and the older."""
    if has_moved(solid) != has_moved(other):
        return has_moved(solid)
    return gap < other_gap or (gap == other_gap and solid.id < other.id)


cdef void note_intruder(Escape* result, Surface face) noexcept:
    """Keep the oldest few, in order of id, so that the order of a search never shows."""
    cdef int index
    for index in range(result.count):
        if result.intruders[index].solid == face.solid:
            return
    for index in range(result.count):
        if face.solid.id < result.intruders[index].solid.id:
            face, result.intruders[index] = result.intruders[index], face
    if result.count < MOST_INTRUDERS:
        result.intruders[result.count] = face
        result.count += 1


cdef void face_way_out(Escape* result, double dx, double dy) noexcept:
    """Among tiles, the nearest face of one may be buried, so the way that the body left is the normal."""
    if result.count == 1 and (dx == 0) != (dy == 0):
        result.intruders[0].nx, result.intruders[0].ny = (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)


cdef int hold_back(Solids solids, const Shape* shape, Escape* result) except -1:
    """Take from a crushed body's velocity what would lead deeper into the scenery."""
    cdef Py_ssize_t index, count = solids.near(shape, &shape.convex, 0, 0)
    cdef const ConvexPart* part
    cdef Separation gap
    cdef double into
    for index in range(2 * count):
        part = &solids.found.items[index if index < count else index - count]
        if is_inside(&shape.convex, part) and not is_member(part.owner):
            gap = separation(&shape.convex, &part.convex)
            into = min(gap.nx * result.vx + gap.ny * result.vy, 0.0)
            result.vx, result.vy = result.vx - into * gap.nx, result.vy - into * gap.ny
            if index >= count and into < -1e-9:  # wedged
                result.vx = result.vy = 0
    return 0


cdef bint leave_crowd(Solids solids, Shape* shape, double closed, bint is_squeezed) except -1:
    """Step out of the deepest solid along its normal, a few times. Returns whether that frees the shape."""
    cdef Py_ssize_t index
    cdef const ConvexPart* part
    cdef const Shape* deepest
    cdef Shape trial = shape[0]
    cdef Separation gap, least
    cdef int step
    cdef double allowed = closed + min(shape.half_width, shape.half_height)
    for step in range(MOST_JOSTLES + 1):
        deepest, least = NULL, Separation(0, 0, 0)
        for index in range(solids.near(shape, &trial.convex, 0, 0)):
            part = &solids.found.items[index]
            if is_inside(&trial.convex, part):
                gap = separation(&trial.convex, &part.convex)
                if deepest == NULL or gap.size < least.size or (
                    gap.size == least.size and part.owner.id < deepest.id
                ):
                    deepest, least = part.owner, gap
        if deepest == NULL:
            if crosses(solids, shape, &trial, True):
                return False
            place(shape, trial.x, trial.y)
            solids.near(shape, &shape.convex, 0, 0)
            solids.settle(shape)
            return True
        if step or is_squeezed:
            allowed += least.size
        if not allowed >= 0:
            break
        place(&trial, trial.x - least.nx * least.size, trial.y - least.ny * least.size)
    return False


cdef bint leave_along_axis(Solids solids, Shape* shape, const Survey* inside, bint is_squeezed) except -1:
    """Returns whether there was a way out. A solid that moves never forces the shape through a still one."""
    cdef Shape best = shape[0], trial
    cdef double distance, limit, shortest = INFINITY
    cdef int way
    for way in range(4):
        trial, limit = shape[0], shortest
        if is_squeezed:
            distance = 2 * (shape.half_width if WAY_X[way] else shape.half_height)
            limit = min(limit, max(distance, 1.5 * inside.closed) + skin_of(shape.convex.box))
        distance = push_out(solids, shape, &trial, WAY_X[way], WAY_Y[way], limit)
        if not distance < shortest or (is_squeezed and crosses(solids, shape, &trial, True)):
            continue
        if not ((is_squeezed or not inside.any_still) and crosses(solids, shape, &trial, False)):
            best, shortest = trial, distance
    place(shape, best.x, best.y)
    return shortest < INFINITY


cdef bint crosses(Solids solids, const Shape* shape, const Shape* goal, bint by_centre) except -1:
    """Whether, on the way to `goal`, the shape enters a still solid; or its centre enters any solid."""
    cdef Py_ssize_t index
    cdef const ConvexPart* part
    cdef SweepHit hit
    cdef Convex swept = make_convex(box_at(shape.x, shape.y, 0, 0), BOX) if by_centre else shape.convex
    cdef double dx = goal.x - shape.x, dy = goal.y - shape.y
    for index in range(solids.near(shape, &shape.convex, dx, dy)):
        part = &solids.found.items[index]
        if not part.one_way and (by_centre or is_still(part)) and not penetrates(&swept, &part.convex):
            if sweep(&swept, &part.convex, dx, dy, 0 if by_centre else skin_of(shape.convex.box), &hit):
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
            if is_inside(&trial.convex, part):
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
