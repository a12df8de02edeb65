# cython: cdivision=True
"""Moves the bodies that a solid could stop, each after those that are under it or in its way.

integration.pyx calls `move_crowd`, and `move` for each of the rest. A body rides its platform, leaves any
solid that it is in (depenetration.pyx), and slides by its velocity (move_and_slide.pyx). Its hits are noted,
and its path is recorded for the swept tests in contacts.pyx.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, sqrt
from libc.string cimport memset

from pyengine._core.collision.colliders cimport shape_in
from pyengine._core.collision.crowd cimport MOST_BLOCKERS, Gap, Link, Member, gap_between, radius_of
from pyengine._core.collision.depenetration cimport Escape, escape
from pyengine._core.collision.hit_events cimport BUMP, CRUSH, note_hit
from pyengine._core.collision.move_and_slide cimport Slide, move_body, move_in_open, ride_platforms
from pyengine._core.collision.solids cimport Surface
from pyengine._core.storage.pose cimport parent_frame
from pyengine._core.storage.store cimport Frame
from pyengine._core.support.aabb cimport skin_of
from pyengine._core.support.memory cimport grown_capacity, resize


cdef extern from "support/prefetch.h":
    void prefetch(const void* address)

cdef enum:
    MOST_WAITING = 200  # the longest chain of solid bodies that each wait for the next to move first


@cython.final
cdef class Motion:
    def __cinit__(self, Colliders colliders not None, body_class):
        self.store = colliders.store
        self.family = self.store.family(body_class)
        self.colliders = colliders
        self.solids = Solids(colliders)
        self.crowd = self.solids.crowd
        self.separator = Separator(self.solids)
        self.sideways = SidewaysPushes()
        self.hits = HitEvents(self.store, self.family)

    def __dealloc__(self):
        PyMem_Free(self.movers)
        PyMem_Free(self.outcomes)
        PyMem_Free(self.grounds)
        PyMem_Free(self.paths)
        PyMem_Free(self.waypoints)
        PyMem_Free(self.swept_boxes)
        PyMem_Free(self.has_swept_box)


cdef int move_crowd(Motion motion, double dt) except -1:
    cdef Crowd crowd = motion.crowd
    cdef Py_ssize_t index
    cdef const Member* member
    cdef const Mover* mover
    cdef Path* path
    crowd.link()
    motion.separator.begin()
    for index in range(crowd.count):
        if not crowd.members[index].begun:
            move_member(motion, index, dt, 0)
    motion.separator.separate()
    for index in range(crowd.count):
        member = &crowd.members[index]
        mover = &motion.movers[member.mover]
        path = &motion.paths[mover.slot]
        path.to_x, path.to_y, path.in_crowd = member.x, member.y, True
        put(motion.store, mover.slot, mover.x, mover.y, member.x, member.y)
    if motion.count > crowd.count:
        crowd.measure_reach()
    motion.solids.sees_crowd = True
    return 0


cdef int move_member(Motion motion, Py_ssize_t index, double dt, int waiting) except -1:
    cdef Member* member = &motion.crowd.members[index]
    cdef Mover* mover = &motion.movers[member.mover]
    cdef Shape* shape = member.shape
    cdef const Link* links = motion.crowd.links
    cdef Py_ssize_t link
    cdef Slide slide
    member.begun = True
    # Members move in no order of memory, and a large crowd does not fit in the cache.
    prefetch(shape)
    prefetch(&shape.half_height)
    prefetch(&shape.slot)
    prefetch(mover)
    prefetch(&mover.crushed)
    prefetch(&motion.outcomes[member.mover])
    prefetch(&motion.paths[member.slot])
    prefetch(&motion.grounds[member.mover])
    for link in range(member.first_link, member.first_link + member.link_count):
        # Those ahead go first, so that a marching column never collides.
        if links[link].is_ahead & (not motion.crowd.members[links[link].other].begun):
            if waiting < MOST_WAITING:
                move_member(motion, links[link].other, dt, waiting + 1)
    for link in range(member.first_link, member.first_link + member.link_count * mover.is_new):
        note_arrival(motion, member, &motion.crowd.members[links[link].other])
    slide.member = member
    motion.separator.may_overlap[index] = member.overlaps
    if motion.solids.tree.count and (focus_on(motion, mover, dt) or motion.grounds[member.mover]):
        move_among_solids(motion, member.mover, dt, &slide)
        motion.separator.may_overlap[index] = True  # a solid may have carried or pushed it
    else:
        move_alone(motion, member.mover, dt, &slide)
    motion.solids.focus_slot = -1
    motion.separator.is_stuck[index] = mover.crushed
    member.x, member.y = shape.x, shape.y
    member.blocker_count = min(slide.bump_count, <int>MOST_BLOCKERS)
    for link in range(member.blocker_count):
        member.blockers[link] = <int32_t>(slide.bumps[link].other - motion.crowd.members)
    for link in range(member.first_link, member.first_link + member.link_count * member.may_push):
        if links[link].push > 0:
            note_push(motion, member, &motion.crowd.members[links[link].other])
    return 0


cdef int note_arrival(Motion motion, const Member* member, const Member* other) except -1:
    """A new member hits one that it starts inside, unless it only grazes it and is leaving."""
    cdef Gap gap = gap_between(member, other)
    cdef const Mover* mover = &motion.movers[member.mover]
    cdef double speed = mover.vx * gap.nx + mover.vy * gap.ny
    if gap.size < (-member.slop if speed >= 0 else -radius_of(member)):
        note_bump(motion, member.mover, Surface(other.shape, -gap.nx, -gap.ny), max(speed, 0.0))
    return 0


cdef int note_push(Motion motion, const Member* member, const Member* other) except -1:
    """Tell both if one is now inside the other. With default masses, a push costs what a wall would."""
    cdef Gap gap = gap_between(member, other)
    cdef Outcome* outcome = &motion.outcomes[member.mover]
    cdef double speed = max(outcome.vx * gap.nx + outcome.vy * gap.ny, 0.0)
    if gap.size >= -skin_of(member.shape.convex.box):
        return 0
    motion.separator.may_overlap[member - motion.crowd.members] = True
    if member.dx * gap.nx + member.dy * gap.ny <= 0:
        return 0
    if not (member.has_own_mass or other.has_own_mass):
        outcome.vx, outcome.vy = outcome.vx - speed * gap.nx, outcome.vy - speed * gap.ny
    note_bump(motion, member.mover, Surface(other.shape, -gap.nx, -gap.ny), speed)
    note_bump(motion, other.mover, Surface(member.shape, gap.nx, gap.ny), 0)
    return 0


cdef inline int note_bump(Motion motion, Py_ssize_t index, Surface face, double speed) except -1:
    return note_hit(motion.hits, index, face.solid.slot, face.nx, face.ny, speed, BUMP)


cdef inline bint focus_on(Motion motion, const Mover* mover, double dt) except -1:
    """Gather the solids around a short move. Returns False if there are known to be none."""
    cdef double vx = mover.vx + mover.pushed_vx, step = sqrt(vx * vx + mover.vy * mover.vy) * dt
    if not mover.shape.mask & motion.solids.layers:
        return False
    if motion.is_version_1 or not step < 4 * max(mover.shape.half_width, mover.shape.half_height):
        return True
    return motion.solids.focus(mover.shape, step + 200 * skin_of(mover.shape.convex.box)) > 0


cdef int move(Motion motion, Py_ssize_t index, double dt, int waiting) except -1:
    cdef Mover* mover = &motion.movers[index]
    cdef Shape* shape = mover.shape
    cdef Slide slide
    cdef double origin_x = shape.x, origin_y = shape.y, vx = mover.vx + mover.pushed_vx
    if mover.begun:
        return 0
    mover.begun = True
    cdef bint has_company = focus_on(motion, mover, dt) or motion.grounds[index] or mover.pushed_vx != 0
    if has_company and shape.blocks and waiting < MOST_WAITING:
        move_blockers_first(motion, index, vx * dt, mover.vy * dt, dt, waiting + 1)
    slide.member = NULL
    if has_company:
        move_among_solids(motion, index, dt, &slide)
    else:
        move_alone(motion, index, dt, &slide)
    motion.solids.focus_slot = -1
    if mover.pushed_vx != 0:
        end_push(motion, mover, &motion.outcomes[index])
    if shape.blocks:
        motion.solids.tree.move(shape.leaf, shape.convex.box)
    put(motion.store, mover.slot, origin_x, origin_y, shape.x, shape.y)
    return 0


cdef void end_push(Motion motion, const Mover* mover, Outcome* outcome) noexcept:
    """Give a body its own speed back, unless it was stopped by something that does not give way."""
    cdef const Shape* wall = outcome.wall.solid
    if wall == NULL or mover.vx * outcome.wall.nx >= 0 or (
        wall.mover >= 0 and fabs(wall.x - motion.movers[wall.mover].x) > skin_of(wall.convex.box)
    ):
        outcome.vx = mover.vx
    if wall != NULL:
        outcome.lost = max(-(mover.vx * outcome.wall.nx + mover.vy * outcome.wall.ny), 0.0)


cdef inline int move_alone(Motion motion, Py_ssize_t index, double dt, Slide* slide) except -1:
    """Move a body that has nothing within its reach, except for any neighbours in the crowd."""
    cdef Mover* mover = &motion.movers[index]
    cdef double x = mover.shape.x, y = mover.shape.y
    slide.vx, slide.vy, slide.lost, mover.crushed = mover.vx, mover.vy, 0, False
    move_in_open(motion.solids, mover.shape, dt, slide)
    return note_move(motion, index, x, y, slide)


cdef int move_among_solids(Motion motion, Py_ssize_t index, double dt, Slide* slide) except -1:
    """Ride what the body stands on, leave what it is inside, and then move by its velocity."""
    cdef Mover* mover = &motion.movers[index]
    cdef Shape* shape = mover.shape
    cdef Shape* ground = solid_with_id(motion, motion.grounds[index])
    cdef Escape way_out
    cdef Waypoint inside, start
    ride_platforms(motion.solids, shape, ground, mover.slope_cos)
    way_out.vx, way_out.vy, way_out.is_new = mover.vx + mover.pushed_vx, mover.vy, mover.is_new
    way_out.crushed, way_out.goes_anywhere = mover.crushed, motion.is_version_1
    inside = Waypoint(0, shape.x, shape.y)
    escape(motion.solids, shape, &way_out)
    if way_out.deepest != NULL and not motion.is_version_1:
        note_escape(motion, index, &way_out, ground)
    mover.crushed, start = way_out.crushed, Waypoint(0, shape.x, shape.y)
    if way_out.can_move:
        slide.vx, slide.vy, slide.slope_cos = way_out.vx, way_out.vy, mover.slope_cos
        slide.stood.solid, slide.lost = ground, 0
        move_body(motion.solids, shape, dt, slide)
    else:
        memset(slide, 0, sizeof(Slide))
    if way_out.was_pushed:
        add_waypoints(motion, &inside, 1)
    note_move(motion, index, start.x, start.y, slide)
    motion.paths[mover.slot].was_pushed = way_out.was_pushed
    if not way_out.can_move and motion.is_version_1:
        motion.paths[mover.slot].move_id = 0
    return 0


cdef int note_escape(Motion motion, Py_ssize_t index, const Escape* way_out, const Shape* ground) except -1:
    cdef const Mover* mover = &motion.movers[index]
    cdef Surface face
    cdef int intruder
    cdef double speed
    for intruder in range(way_out.count):
        face = way_out.intruders[intruder]
        speed = max(-(mover.vx * face.nx + mover.vy * face.ny), 0.0)
        if face.solid != ground:
            note_bump(motion, index, face, speed)
    if way_out.crushed and not mover.crushed:
        note_hit(motion.hits, index, way_out.deepest.slot, 0, 0, 0, CRUSH)
    return 0


cdef inline int note_move(Motion motion, Py_ssize_t index, double x, double y, const Slide* slide) except -1:
    cdef const Shape* shape = motion.movers[index].shape
    cdef int bump
    cdef Path* path = &motion.paths[shape.slot]
    cdef Outcome* outcome = &motion.outcomes[index]
    path.from_x, path.from_y, path.to_x, path.to_y, path.move_id = x, y, shape.x, shape.y, motion.move_id
    path.first_waypoint, path.waypoint_count = <int32_t>motion.waypoint_count, <int16_t>slide.waypoint_count
    path.in_crowd = path.was_pushed = False
    add_waypoints(motion, slide.waypoints, slide.waypoint_count)
    outcome.vx, outcome.vy, outcome.lost = slide.vx, slide.vy, slide.lost
    outcome.wall.solid = outcome.level.solid = outcome.ground.solid = NULL
    if slide.wall.solid != NULL or slide.level.solid != NULL or slide.ground.solid != NULL:
        outcome.wall, outcome.level, outcome.ground = slide.wall, slide.level, slide.ground
    for bump in range(slide.bump_count):
        note_bump(motion, index, slide.bumps[bump].face, slide.bumps[bump].lost)
    return 0


cdef inline int add_waypoints(Motion motion, const Waypoint* waypoints, Py_ssize_t count) except -1:
    cdef Py_ssize_t index, needed = motion.waypoint_count + count
    if needed > motion.waypoint_capacity:
        resize(&motion.waypoints, grown_capacity(motion.waypoint_capacity, needed), sizeof(Waypoint))
        motion.waypoint_capacity = grown_capacity(motion.waypoint_capacity, needed)
    for index in range(count):
        motion.waypoints[motion.waypoint_count + index] = waypoints[index]
    motion.waypoint_count = needed
    return 0


cdef int move_blockers_first(
    Motion motion, Py_ssize_t own, double dx, double dy, double dt, int waiting
) except -1:
    """Move the solid bodies under and ahead of this one first, so that a train of them never collides."""
    cdef Py_ssize_t index
    cdef Shape* other
    cdef Shape* first
    cdef Shape* shape = motion.movers[own].shape
    cdef Shape* ground = solid_with_id(motion, motion.grounds[own])
    if ground != NULL and ground.mover >= 0:
        move(motion, ground.mover, dt, waiting)
    while True:
        if motion.solids.focus_slot != shape.slot:  # another body has moved
            focus_on(motion, &motion.movers[own], dt)
        first = NULL
        for index in range(motion.solids.near(shape, &shape.convex, dx, dy)):
            other = motion.solids.found.items[index].owner
            if other.mover >= 0 and not motion.movers[other.mover].begun and is_ahead(shape, other, dx, dy):
                if first == NULL or other.id < first.id:
                    first = other
        if first == NULL:
            return 0
        move(motion, first.mover, dt, waiting)


cdef inline bint is_ahead(const Shape* shape, const Shape* other, double dx, double dy) noexcept:
    cdef double x = other.x - shape.x, y = other.y - shape.y
    if fabs(x) - shape.half_width - other.half_width > fabs(y) - shape.half_height - other.half_height:
        return x * dx > 0
    return y * dy > 0


cdef Shape* solid_with_id(Motion motion, int64_t entity_id) noexcept:
    cdef int32_t slot = motion.store.slot_with_id(entity_id) if entity_id else -1
    cdef Shape* shape = shape_in(motion.colliders, slot) if slot >= 0 else NULL
    return shape if shape != NULL and shape.blocks else NULL


cdef void shift_child(Store store, int32_t slot, Cell* x, Cell* y, double dx, double dy) noexcept:
    cdef const Frame* parent = parent_frame(store, slot)
    if parent.pose.scale_x != 0:  # at a scale of 0, no offset would move the child
        x.f += (dx * parent.cosine + dy * parent.sine) / parent.pose.scale_x
    if parent.pose.scale_y != 0:
        y.f += (dy * parent.cosine - dx * parent.sine) / parent.pose.scale_y
