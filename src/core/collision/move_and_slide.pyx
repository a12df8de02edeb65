# cython: cdivision=True
"""One body's move: straight on until a solid is in the way, and then along it."""

from libc.math cimport fabs, isfinite, sqrt

from pyengine._core.collision.colliders cimport has_moved, place
from pyengine._core.collision.convex_parts cimport Piece
from pyengine._core.collision.narrowphase cimport Figure, Meeting, is_buried, sweep
from pyengine._core.collision.solids cimport beside, way_out
from pyengine._core.support.aabb cimport shifted, skin_of


cdef struct Impact:
    Face face
    Figure figure    # of the piece that was met
    double contact   # the fraction of the move at which that was


cdef int travel(Solids solids, Shape* shape, double dt, Slide* slide) except -1:
    """Move by the slide's velocity, and keep to the ground where it slopes away."""
    cdef double from_x = shape.x, falling = slide.vy
    glide(solids, shape, slide.vx * dt, slide.vy * dt, slide)
    slide.ground.solid = NULL
    if falling < 0:
        return 0
    cdef long long favourite = 0 if slide.stood.solid == NULL else slide.stood.solid.id
    solids.ground_of(shape, slide.upright, favourite, &slide.ground)
    if slide.ground.solid == NULL and slide.upright < 1 and shape.x != from_x:
        if slide.level.solid != NULL or (slide.stood.solid != NULL and falling > 0):
            cling(solids, shape, from_x, slide)
    if slide.ground.solid != NULL:
        slide.vy = 0
    return 0


cdef int follow(Solids solids, Shape* shape, Shape* ground, double upright) except -1:
    """Be carried by the ground, which may be NULL, and picked up by a one-way platform that has risen."""
    cdef Py_ssize_t index
    cdef Piece* piece
    cdef Shape carried
    cdef Figure before
    cdef Face under
    cdef Slide slide
    cdef double rise = 0
    slide.vx, slide.vy, slide.upright, slide.stood.solid = 0, 0, upright, NULL
    if ground != NULL and has_moved(ground):
        carried = shape[0]
        place(&carried, shape.x + (ground.x - ground.last_x), shape.y + (ground.y - ground.last_y))
        solids.ground_of(&carried, upright, ground.id, &under)
        if under.solid == ground:  # it may have been put elsewhere since
            solids.ignored = ground
            glide(solids, shape, ground.x - ground.last_x, ground.y - ground.last_y, &slide)
            solids.ignored = NULL
    for index in range(solids.near(shape, &shape.figure, 0, 0)):
        piece = &solids.found.items[index]
        if piece.one_way and has_moved(piece.owner) and is_buried(&shape.figure, &piece.figure):
            before = piece.figure
            before.box = shifted(
                before.box, piece.owner.last_x - piece.owner.x, piece.owner.last_y - piece.owner.y
            )
            if way_out(&shape.figure, &before, 0, -1) <= skin_of(shape.figure.box):
                rise = max(rise, way_out(&shape.figure, &piece.figure, 0, -1))
    if rise > 0:
        glide(solids, shape, 0, -rise, &slide)
    return 0


cdef bint first_impact(Solids solids, const Shape* shape, double dx, double dy, Impact* first) except -1:
    """The first solid that a move enters. One that the shape is already in is no obstacle."""
    cdef Py_ssize_t index
    cdef Piece* piece
    cdef Meeting met
    cdef double earliest = 0, skin = skin_of(shape.figure.box)
    first.face.solid = NULL
    for index in range(solids.near(shape, &shape.figure, dx, dy)):
        piece = &solids.found.items[index]
        if not sweep(&shape.figure, &piece.figure, dx, dy, skin, &met) or not met.time >= 0:
            continue
        if piece.one_way and not met.ny < 0:
            continue
        if first.face.solid == NULL or met.rank < earliest or (
            met.rank == earliest and piece.owner.id < first.face.solid.id
        ):
            first.face, first.figure = Face(piece.owner, met.nx, met.ny), piece.figure
            first.contact, earliest = met.contact, met.rank
    return first.face.solid != NULL


cdef double approach(Shape* shape, const Impact* impact, double dx, double dy) noexcept:
    """Go up to the face. Returns the fraction of the move that this took."""
    cdef double edge, part = impact.contact
    if impact.face.ny == 0:
        edge = beside(shape, &impact.figure, impact.face.nx, 0)
        place(shape, edge, shape.y + dy * part)
    elif impact.face.nx == 0:
        edge = beside(shape, &impact.figure, 0, impact.face.ny)
        place(shape, shape.x + dx * part, edge)
    elif -(impact.face.nx * dx + impact.face.ny * dy) * part > skin_of(shape.figure.box) / 8:
        place(shape, shape.x + dx * part, shape.y + dy * part)
    else:
        return 0  # it is there but for rounding, and a resting body must keep quite still
    return part


cdef inline bint heads_into(Face face, double dx, double dy) noexcept:
    return face.nx * dx + face.ny * dy < -1e-9 * (fabs(dx) + fabs(dy))


cdef inline void flatten(Face face, double* x, double* y) noexcept:
    """Take from a vector the part that goes into the face."""
    cdef double into = min(face.nx * x[0] + face.ny * y[0], 0.0)
    x[0] -= into * face.nx
    y[0] -= into * face.ny


cdef int glide(Solids solids, Shape* shape, double dx, double dy, Slide* slide) except -1:
    cdef Impact impact
    cdef Face face, previous = Face(NULL, 0, 0)
    cdef double done = 0, goal_x = shape.x + dx, goal_y = shape.y + dy
    cdef bint climbing = False
    cdef bint weighted = slide.upright < 1 and (slide.vy != 0 or slide.stood.solid != NULL)
    slide.wall.solid = slide.level.solid = NULL
    slide.turn_count = 0
    while first_impact(solids, shape, dx, dy, &impact):
        face = impact.face
        done += (1 - done) * approach(shape, &impact, dx, dy)
        slide.turns[slide.turn_count] = Turn(done, shape.x, shape.y)
        slide.turn_count += 1
        dx, dy = goal_x - shape.x, goal_y - shape.y
        if face.nx == 0 or -face.ny >= slide.upright:  # ground takes none of the speed across
            climbing = face.nx != 0
            dy = -dx * face.nx / face.ny if climbing else 0
            goal_y = shape.y + dy
            if slide.vy * face.ny <= 0:
                slide.vy, slide.level = 0, face
        else:
            if slide.wall.solid == NULL:
                slide.wall, slide.lost = face, max(0.0, -(slide.vx * face.nx + slide.vy * face.ny))
            if face.ny == 0 or (weighted and would_climb(face, dx, dy)):
                slide.vx, goal_x = 0, shape.x
                goal_y = shape.y if climbing else goal_y
                face = Face(face.solid, -1 if face.nx < 0 else 1, 0)
            else:
                flatten(face, &dx, &dy)
                flatten(face, &slide.vx, &slide.vy)
                goal_x, goal_y = shape.x + dx, shape.y + dy
            dx, dy, climbing = goal_x - shape.x, goal_y - shape.y, False
        if heads_into(previous, dx, dy):  # it is wedged between the two
            slide.vx = slide.vy = 0
        elif slide.turn_count < MOST_TURNS and isfinite(goal_x) and isfinite(goal_y):
            previous = face
            continue
        goal_x, goal_y = shape.x, shape.y
        break
    place(shape, goal_x, goal_y)
    solids.settle(shape)
    return 0


cdef inline bint would_climb(Face face, double dx, double dy) noexcept:
    """Whether sliding along a face too steep to stand on would lift it. Such a face is a wall to it."""
    cdef double x = dx, y = dy
    flatten(face, &x, &y)
    return face.ny < 0 and y < min(dy, 0.0)


cdef int cling(Solids solids, Shape* shape, double from_x, Slide* slide) except -1:
    """Come down to ground that a slope has led away from under it. It still falls off a ledge."""
    cdef Impact impact
    cdef double steepest = sqrt(1 - slide.upright * slide.upright) / slide.upright
    cdef double done = slide.turns[slide.turn_count - 1].time if slide.turn_count else 0
    cdef bint climbed = slide.level.solid != NULL and slide.level.nx != 0
    # Over a crest, it has gone up one slope while the ground went down the next.
    cdef double drop = (1 + climbed) * fabs(shape.x - from_x) * steepest + 2 * skin_of(shape.figure.box)
    if not first_impact(solids, shape, 0, drop, &impact) or -impact.face.ny < slide.upright:
        return 0
    if impact.face.nx == 0 and not climbed and not left_slope(solids, shape, from_x, drop * impact.contact):
        return 0
    slide.turns[slide.turn_count] = Turn(done + (1 - done) * 0.999, shape.x, shape.y)
    slide.turn_count += 1
    approach(shape, &impact, 0, drop)
    solids.settle(shape)
    slide.ground = impact.face
    return 0


cdef bint left_slope(Solids solids, const Shape* shape, double from_x, double drop) except -1:
    """Whether a slope lies between where it was and level ground `drop` below it."""
    cdef Shape landed = shape[0]
    cdef Impact impact
    place(&landed, shape.x, shape.y + drop)
    return first_impact(solids, &landed, from_x - shape.x, 0, &impact) and impact.face.ny < 0
