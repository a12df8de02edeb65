# cython: cdivision=True
"""Move and slide for one body: sweep to the first solid in the way, then slide along its surface.

motion.pyx calls this for each body that a solid could stop. It handles walkable slopes, snapping down to the
ground, one-way platforms and moving platforms. A body that starts outside the solids ends outside them.
"""

from libc.math cimport fabs, isfinite, sqrt

from pyengine._core.collision.colliders cimport has_moved, place
from pyengine._core.collision.convex_parts cimport ConvexPart
from pyengine._core.collision.crowd cimport NeighbourHit
from pyengine._core.collision.narrowphase cimport Convex, SweepHit, penetrates, sweep
from pyengine._core.collision.solids cimport exit_distance, flush_position
from pyengine._core.support.aabb cimport shifted, skin_of


cdef struct Impact:
    Surface face
    Convex convex    # the part that was hit
    double contact   # the fraction of the move at which the surfaces meet
    Member* neighbour  # the member of the crowd that was hit, or NULL
    bint is_flush      # as in a NeighbourHit


cdef int move_body(Solids solids, Shape* shape, double dt, Slide* slide) except -1:
    """Move by the slide's velocity, and keep to the ground where it slopes away."""
    cdef double from_x = shape.x, falling = slide.vy
    slide_along(solids, shape, slide.vx * dt, slide.vy * dt, slide)
    slide.ground.solid = NULL
    if falling < 0:
        return 0
    cdef long long preferred = 0 if slide.stood.solid == NULL else slide.stood.solid.id
    solids.ground_of(shape, slide.slope_cos, preferred, &slide.ground)
    if slide.ground.solid == NULL and slide.slope_cos < 1 and shape.x != from_x:
        if slide.level.solid != NULL or (slide.stood.solid != NULL and falling > 0):
            snap_to_ground(solids, shape, from_x, slide)
    if slide.ground.solid != NULL:
        slide.vy = 0
    return 0


cdef int move_in_open(Solids solids, Shape* shape, double dt, Slide* slide) except -1:
    """`move_body` where the only solids within reach, if any, are neighbours in the crowd."""
    cdef NeighbourHit hit
    cdef Member* other
    cdef Surface face, previous = Surface(NULL, 0, 0)
    cdef double done = 0, dx = slide.vx * dt, dy = slide.vy * dt
    slide.wall.solid = slide.level.solid = slide.ground.solid = NULL
    slide.waypoint_count = slide.bump_count = 0
    while dx != 0 or dy != 0:
        other = NULL if slide.member == NULL else solids.crowd.first_hit(slide.member, dx, dy, &hit)
        if other == NULL:
            place(shape, shape.x + dx, shape.y + dy)
            break
        face = Surface(other.shape, hit.nx, hit.ny)
        approach_neighbour(shape, face, hit.is_flush, dx * hit.time, dy * hit.time)
        done += (1 - done) * hit.time
        slide.waypoints[slide.waypoint_count] = Waypoint(done, shape.x, shape.y)
        slide.waypoint_count += 1
        dx, dy = dx * (1 - hit.time), dy * (1 - hit.time)
        bump(slide, other, face, &dx, &dy)
        if heads_into(previous, dx, dy) or turns_back(slide, dx, dy):
            slide.vx = slide.vy = 0
            break
        if slide.waypoint_count == MOST_WAYPOINTS:
            break
        previous = face
    return 0


cdef int shift_body(Solids solids, Shape* shape, double dx, double dy, Slide* slide) except -1:
    """Slide along the solids by an offset that is not the body's own move."""
    slide.vx, slide.vy, slide.slope_cos, slide.stood.solid, slide.member = 0, 0, 1, NULL, NULL
    return slide_along(solids, shape, dx, dy, slide)


cdef int ride_platforms(Solids solids, Shape* shape, Shape* ground, double slope_cos) except -1:
    """Move with the ground, which may be NULL, and rise with a one-way platform that came up from below."""
    cdef Py_ssize_t index
    cdef ConvexPart* part
    cdef Shape carried
    cdef Convex before
    cdef Surface under
    cdef Slide slide
    cdef double rise = 0
    slide.vx, slide.vy, slide.slope_cos, slide.stood.solid, slide.member = 0, 0, slope_cos, NULL, NULL
    if ground != NULL and has_moved(ground):
        carried = shape[0]
        place(&carried, shape.x + (ground.x - ground.last_x), shape.y + (ground.y - ground.last_y))
        solids.ground_of(&carried, slope_cos, ground.id, &under)
        if under.solid == ground:  # the body may have been teleported since it stood there
            solids.ignored = ground
            slide_along(solids, shape, ground.x - ground.last_x, ground.y - ground.last_y, &slide)
            solids.ignored = NULL
    for index in range(solids.near(shape, &shape.convex, 0, 0)):
        part = &solids.found.items[index]
        if part.one_way and has_moved(part.owner) and penetrates(&shape.convex, &part.convex):
            before = part.convex
            before.box = shifted(
                before.box, part.owner.last_x - part.owner.x, part.owner.last_y - part.owner.y
            )
            if exit_distance(&shape.convex, &before, 0, -1) <= skin_of(shape.convex.box):
                rise = max(rise, exit_distance(&shape.convex, &part.convex, 0, -1))
    if rise > 0:
        slide_along(solids, shape, 0, -rise, &slide)
    return 0


cdef bint first_impact(Solids solids, const Shape* shape, double dx, double dy, Impact* first) except -1:
    """The first solid that a move enters. One that the shape is already in is no obstacle."""
    cdef Py_ssize_t index
    cdef ConvexPart* part
    cdef SweepHit hit
    cdef double earliest = 0, skin = skin_of(shape.convex.box)
    first.face.solid, first.neighbour = NULL, NULL
    for index in range(solids.near(shape, &shape.convex, dx, dy)):
        part = &solids.found.items[index]
        if not sweep(&shape.convex, &part.convex, dx, dy, skin, &hit) or not hit.time >= 0:
            continue
        if part.one_way and not hit.ny < 0:
            continue
        if first.face.solid == NULL or hit.rank < earliest or (
            hit.rank == earliest and part.owner.id < first.face.solid.id
        ):
            first.face, first.convex = Surface(part.owner, hit.nx, hit.ny), part.convex
            first.contact, earliest = hit.contact, hit.rank
    return first.face.solid != NULL


cdef bint first_obstacle(
    Solids solids, const Shape* shape, const Member* member, double dx, double dy, Impact* first
) except -1:
    """`first_impact`, with a member's neighbours too."""
    cdef NeighbourHit hit
    cdef bint found = first_impact(solids, shape, dx, dy, first)
    cdef Member* other = NULL if member == NULL else solids.crowd.first_hit(member, dx, dy, &hit)
    if other == NULL or (found and first.contact <= hit.time):
        return found
    first.face, first.contact = Surface(other.shape, hit.nx, hit.ny), hit.time
    first.neighbour, first.is_flush = other, hit.is_flush
    return True


cdef inline void approach_neighbour(Shape* shape, Surface face, bint is_flush, double dx, double dy) noexcept:
    if not is_flush:
        place(shape, shape.x + dx, shape.y + dy)
    elif face.ny == 0:
        place(shape, flush_position(shape, &face.solid.convex, face.nx, 0), shape.y + dy)
    else:
        place(shape, shape.x + dx, flush_position(shape, &face.solid.convex, 0, face.ny))


cdef inline void bump(Slide* slide, Member* other, Surface face, double* dx, double* dy) noexcept:
    """Slide along a neighbour, which is never ground."""
    slide.bumps[slide.bump_count] = Bump(face, max(0.0, -(slide.vx * face.nx + slide.vy * face.ny)), other)
    slide.bump_count += 1
    clip_to_surface(face, dx, dy)
    clip_to_surface(face, &slide.vx, &slide.vy)


cdef double approach(Shape* shape, const Impact* impact, double dx, double dy) noexcept:
    """Move the shape up to the surface. Returns the fraction of the move that this took."""
    cdef double edge, fraction = impact.contact
    if impact.neighbour != NULL:
        approach_neighbour(shape, impact.face, impact.is_flush, dx * fraction, dy * fraction)
    elif impact.face.ny == 0:
        edge = flush_position(shape, &impact.convex, impact.face.nx, 0)
        place(shape, edge, shape.y + dy * fraction)
    elif impact.face.nx == 0:
        edge = flush_position(shape, &impact.convex, 0, impact.face.ny)
        place(shape, shape.x + dx * fraction, edge)
    elif -(impact.face.nx * dx + impact.face.ny * dy) * fraction > skin_of(shape.convex.box) / 8:
        place(shape, shape.x + dx * fraction, shape.y + dy * fraction)
    else:
        return 0  # already there but for rounding, and a resting body must not jitter
    return fraction


cdef inline bint heads_into(Surface face, double dx, double dy) noexcept:
    return face.nx * dx + face.ny * dy < -1e-9 * (fabs(dx) + fabs(dy))


cdef inline bint turns_back(const Slide* slide, double dx, double dy) noexcept:
    """Whether a member would slide up the far side of a hollow, and so rock in it from tick to tick."""
    cdef const Member* member = slide.member
    return member != NULL and slide.waypoint_count > 1 and member.dx * dx + member.dy * dy < 0


cdef inline void clip_to_surface(Surface face, double* x, double* y) noexcept:
    """Remove from a vector the component that points into the surface."""
    cdef double into = min(face.nx * x[0] + face.ny * y[0], 0.0)
    x[0] -= into * face.nx
    y[0] -= into * face.ny


cdef int slide_along(Solids solids, Shape* shape, double dx, double dy, Slide* slide) except -1:
    """Move by (dx, dy), sliding along each solid that is hit, and record the results in `slide`."""
    cdef Impact impact
    cdef Surface face, previous = Surface(NULL, 0, 0)
    cdef double done = 0, goal_x = shape.x + dx, goal_y = shape.y + dy
    cdef bint climbing = False
    cdef bint weighted = slide.slope_cos < 1 and (slide.vy != 0 or slide.stood.solid != NULL)
    slide.wall.solid = slide.level.solid = NULL
    slide.waypoint_count = slide.bump_count = 0
    while first_obstacle(solids, shape, slide.member, dx, dy, &impact):
        face = impact.face
        done += (1 - done) * approach(shape, &impact, dx, dy)
        slide.waypoints[slide.waypoint_count] = Waypoint(done, shape.x, shape.y)
        slide.waypoint_count += 1
        dx, dy = goal_x - shape.x, goal_y - shape.y
        if impact.neighbour != NULL:
            bump(slide, impact.neighbour, face, &dx, &dy)
            goal_x, goal_y, climbing = shape.x + dx, shape.y + dy, False
        elif face.nx == 0 or -face.ny >= slide.slope_cos:  # ground and flat ceilings keep the speed along x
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
                face = Surface(face.solid, -1 if face.nx < 0 else 1, 0)
            else:
                clip_to_surface(face, &dx, &dy)
                clip_to_surface(face, &slide.vx, &slide.vy)
                goal_x, goal_y = shape.x + dx, shape.y + dy
            dx, dy, climbing = goal_x - shape.x, goal_y - shape.y, False
        if heads_into(previous, dx, dy) or turns_back(slide, dx, dy):  # wedged between two surfaces
            slide.vx = slide.vy = 0
        elif slide.waypoint_count < MOST_WAYPOINTS and isfinite(goal_x) and isfinite(goal_y):
            previous = face
            continue
        goal_x, goal_y = shape.x, shape.y
        break
    place(shape, goal_x, goal_y)
    solids.settle(shape)
    return 0


cdef inline bint would_climb(Surface face, double dx, double dy) noexcept:
    """Whether sliding along a too-steep surface would lift the body. If so, the surface acts as a wall."""
    cdef double x = dx, y = dy
    clip_to_surface(face, &x, &y)
    return face.ny < 0 and y < min(dy, 0.0)


cdef int snap_to_ground(Solids solids, Shape* shape, double from_x, Slide* slide) except -1:
    """Keep a body on ground that slopes down from under it. The body still falls off a ledge."""
    cdef Impact impact
    cdef double steepest = sqrt(1 - slide.slope_cos * slide.slope_cos) / slide.slope_cos
    cdef double done = slide.waypoints[slide.waypoint_count - 1].time if slide.waypoint_count else 0
    cdef bint climbed = slide.level.solid != NULL and slide.level.nx != 0
    # Over a crest, the body has gone up one slope while the ground went down the next.
    cdef double drop = (1 + climbed) * fabs(shape.x - from_x) * steepest + 2 * skin_of(shape.convex.box)
    if not first_impact(solids, shape, 0, drop, &impact) or -impact.face.ny < slide.slope_cos:
        return 0
    if impact.face.nx == 0 and not climbed and not left_slope(solids, shape, from_x, drop * impact.contact):
        return 0
    slide.waypoints[slide.waypoint_count] = Waypoint(done + (1 - done) * 0.999, shape.x, shape.y)
    slide.waypoint_count += 1
    approach(shape, &impact, 0, drop)
    solids.settle(shape)
    slide.ground = impact.face
    return 0


cdef bint left_slope(Solids solids, const Shape* shape, double from_x, double drop) except -1:
    """Whether a slope lies between the body's start and the flat ground `drop` below it."""
    cdef Shape landed = shape[0]
    cdef Impact impact
    place(&landed, shape.x, shape.y + drop)
    return first_impact(solids, &landed, from_x - shape.x, 0, &impact) and impact.face.ny < 0
