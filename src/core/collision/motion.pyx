# cython: cdivision=True
"""Kinematic motion: integrates every body's velocity and gravity for one tick.

space.pyx calls `advance`. A body that no solid can stop moves straight; the others go through
move_and_slide.pyx, solid bodies first. Each path is recorded for the swept tests in contacts.pyx. No handler
runs here: the impacts are returned, for the caller to announce.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport M_PI, cos, fabs, isfinite
from libc.string cimport memcpy, memset

from pyengine._core.collision.colliders cimport (
    Point, bad_position, in_use, not_finite, place, position_of, shape_in, takes_part,
)
from pyengine._core.collision.move_and_slide cimport Slide, move_body, ride_platforms
from pyengine._core.collision.narrowphase cimport GRID
from pyengine._core.storage.column_map cimport declared_by
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell, Storage
from pyengine._core.storage.pool cimport Pool, mark_dirty, row_of
from pyengine._core.storage.pose cimport Pose, parent_frame, world_pose
from pyengine._core.storage.store cimport X, Y, Frame, record_at
from pyengine._core.support.aabb cimport box_at, hull
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    MOST_WAITING = 200  # the longest chain of solid bodies that each wait for the next to move first


@cython.final
cdef class Motion:
    def __cinit__(self, Colliders colliders not None, body_class):
        self.store = colliders.store
        self.family = self.store.family(body_class)
        self.colliders = colliders
        self.solids = Solids(colliders)

    def __dealloc__(self):
        PyMem_Free(self.movers)
        PyMem_Free(self.outcomes)
        PyMem_Free(self.grounds)
        PyMem_Free(self.paths)
        PyMem_Free(self.waypoints)
        PyMem_Free(self.swept_boxes)
        PyMem_Free(self.has_swept_box)

    cdef tuple advance(self, double dt):
        """Move every body. Returns the impacts, and None or the fault for the first bad entity."""
        cdef Py_ssize_t index, first = 0
        cdef Pool pool
        cdef list ends = [], impacts = []
        fault = self.colliders.gather()
        self.colliders.stamp = 0
        make_room(self)
        open_child_paths(self)
        pools = [pool for pool in self.family.pools if in_use(pool)]
        for pool in pools:
            fault = gather_pool(self, pool, dt, fault)
            ends.append(self.count)
        self.solids.index(self.grounds)
        carry_children(self)
        for index in range(self.count):  # solids first, so that the rest meet them where they end up
            if self.movers[index].shape.blocks:
                move(self, index, dt, 0)
        carry_children(self)
        for index in range(self.count):
            move(self, index, dt, 0)
        close_child_paths(self)
        for pool, end in zip(pools, ends):
            commit(self, pool, first, end, impacts)
            first = end
        self.colliders.close_move(fault is None and self.store.parents == NULL)
        self.generation = self.colliders.generation
        return impacts, fault


cdef Cell* column(Pool pool, str role, Storage storage) except NULL:
    """A role's column, in a pool of bodies that is in use. Valid until Python next runs."""
    return pool.columns[declared_by(pool.layout.cls, "__body_columns__").column(pool, role, storage)]


cdef int make_room(Motion motion) except -1:
    cdef Py_ssize_t capacity, slots = len(motion.store.archetype_by_slot)
    cdef Py_ssize_t index
    motion.count = motion.waypoint_count = 0
    motion.move_id, motion.tick = motion.move_id + 1, motion.store.tick
    for index in range(motion.colliders.count if motion.colliders.blockers else 0):
        motion.colliders.shapes[index].mover = -1
    if motion.family.rows() > motion.capacity:
        capacity = grown_capacity(motion.capacity, motion.family.rows())
        resize(&motion.movers, capacity, sizeof(Mover))
        resize(&motion.outcomes, capacity, sizeof(Outcome))
        resize(&motion.grounds, capacity, sizeof(int64_t))
        motion.capacity = capacity
    if motion.colliders.capacity > motion.swept_capacity:
        resize(&motion.swept_boxes, motion.colliders.capacity, sizeof(Aabb))
        resize(&motion.has_swept_box, motion.colliders.capacity, sizeof(uint8_t))
        motion.swept_capacity = motion.colliders.capacity
    if motion.colliders.count:
        memset(motion.has_swept_box, 0, motion.colliders.count)
    if slots > motion.path_capacity:
        resize(&motion.paths, slots, sizeof(Path))
        memset(motion.paths, 0, slots * sizeof(Path))
        motion.path_capacity = slots
    return 0


cdef object gather_pool(Motion motion, Pool pool, double dt, object fault):
    """Make movers of the bodies that a solid could stop, and move the others at once."""
    cdef Store store = motion.store
    cdef Py_ssize_t row
    cdef int32_t slot
    cdef Shape* shape
    cdef Point pose
    cdef double falling, degrees = 0, slope_cos = 1
    vx, vy, gravity = column(pool, "vx", FLOAT), column(pool, "vy", FLOAT), column(pool, "gravity", FLOAT)
    max_slope, grounded = column(pool, "max_slope", FLOAT), column(pool, "grounded", BOOL)
    ground, first_tick = column(pool, "ground", INT), column(pool, "first_tick", INT)
    for row in range(pool.count):
        if not takes_part(store, motion.family, pool, row) or first_tick[row].i > store.tick:
            continue
        slot, falling = pool.slots[row], vy[row].f + gravity[row].f * dt
        pose = position_of(store, slot)
        if not isfinite(pose.x + vx[row].f * dt) or not isfinite(pose.y + falling * dt):
            if fault is None:
                fault = reject(store, pool, row, &vx[row], &vy[row], gravity[row].f, dt)
            continue
        shape = shape_in(motion.colliders, slot)
        if shape == NULL or shape.convex.form == GRID or not motion.colliders.blockers:
            vy[row].f, grounded[row].i, ground[row].i = falling, False, 0
            mark_dirty(pool, row)
            move_freely(motion, slot, shape, pose, vx[row].f * dt, falling * dt)
            continue
        if max_slope[row].f != degrees:
            degrees = max_slope[row].f
            slope_cos = cos(min(degrees, 89.0) * (M_PI / 180)) - 1e-9 if degrees > 0 else 1
        shape.mover = <int32_t>motion.count
        motion.movers[motion.count] = Mover(vx[row].f, falling, slope_cos, shape, slot, <int32_t>row, False)
        motion.grounds[motion.count] = ground[row].i
        motion.count += 1
    return fault


cdef object reject(Store store, Pool pool, Py_ssize_t row, Cell* vx, Cell* vy, double gravity, double dt):
    """The fault for a body that cannot move. A bad speed is reset, since it would otherwise stay for good."""
    cdef int32_t slot = pool.slots[row]
    cdef Pose pose = world_pose(store, slot)
    cdef Cell* speed = vy if isfinite(pose.x + vx.f * dt) else vx
    cdef double value = speed.f
    name = pool.layout.cls.__name__
    if not isfinite(pose.x) or not isfinite(pose.y):
        return bad_position(store, slot)
    if not isfinite(gravity):
        return not_finite(store, slot, f"{name}.gravity", gravity, "give it a finite number")
    speed.f = 0
    mark_dirty(pool, row)
    field = f"{name}.vx" if speed == vx else f"{name}.vy"
    return not_finite(store, slot, field, value, "it is now 0, so mend the code that set it")


cdef inline void move_freely(
    Motion motion, int32_t slot, Shape* shape, Point pose, double dx, double dy
) noexcept:
    cdef Py_ssize_t index
    put(motion.store, slot, pose.x, pose.y, pose.x + dx, pose.y + dy)
    if shape == NULL:
        return
    if shape.convex.form == GRID:
        motion.colliders.relocate(shape)
    else:
        place(shape, pose.x + dx, pose.y + dy)
        index = shape - motion.colliders.shapes
        motion.swept_boxes[index] = hull(
            shape.convex.box, box_at(pose.x, pose.y, shape.half_width, shape.half_height)
        )
        motion.has_swept_box[index] = True
        motion.paths[slot] = Path(pose.x, pose.y, shape.x, shape.y, motion.move_id, 0, 0)


cdef void carry_children(Motion motion) noexcept:
    """Bring the shapes of children to where their parents have now moved them."""
    cdef Py_ssize_t index
    cdef Shape* shape
    cdef double x, y
    if motion.store.parents == NULL or motion.count == 0:
        return
    for index in range(motion.colliders.count):
        shape = &motion.colliders.shapes[index]
        if motion.store.parents[shape.slot] >= 0:
            x, y = shape.x, shape.y
            motion.colliders.relocate(shape)
            if shape.blocks and (shape.x != x or shape.y != y):
                motion.solids.tree.move(shape.leaf, shape.convex.box)


cdef void open_child_paths(Motion motion) noexcept:
    """Record where the child triggers start, in paths that belong to no move yet."""
    cdef Py_ssize_t index
    cdef Shape* shape
    for index in range(0 if motion.store.parents == NULL else motion.colliders.count):
        shape = &motion.colliders.shapes[index]
        if is_carried_trigger(motion, shape):
            motion.paths[shape.slot] = Path(shape.x, shape.y, shape.x, shape.y, 0, 0, 0)


cdef void close_child_paths(Motion motion) noexcept:
    """Give a straight path to each child trigger that only an ancestor's body has moved."""
    cdef Py_ssize_t index
    cdef Shape* shape
    cdef Path* path
    cdef Point end
    for index in range(0 if motion.store.parents == NULL else motion.colliders.count):
        shape = &motion.colliders.shapes[index]
        path = &motion.paths[shape.slot]
        if is_carried_trigger(motion, shape) and path.move_id == 0:
            end = position_of(motion.store, shape.slot)
            if end.x != path.from_x or end.y != path.from_y:
                path.to_x, path.to_y, path.move_id = end.x, end.y, motion.move_id


cdef inline bint is_carried_trigger(Motion motion, const Shape* shape) noexcept:
    return motion.store.parents[shape.slot] >= 0 and not shape.blocks and shape.convex.form != GRID


cdef int move(Motion motion, Py_ssize_t index, double dt, int waiting) except -1:
    cdef Mover* mover = &motion.movers[index]
    cdef Shape* shape = mover.shape
    cdef Slide slide
    cdef double from_x, from_y, origin_x = shape.x, origin_y = shape.y
    if mover.begun:
        return 0
    mover.begun = True
    cdef Shape* ground = solid_with_id(motion, motion.grounds[index])
    if shape.blocks and waiting < MOST_WAITING:
        move_blockers_first(motion, shape, ground, mover.vx * dt, mover.vy * dt, dt, waiting + 1)
    ride_platforms(motion.solids, shape, ground, mover.slope_cos)
    if motion.solids.escape(shape):
        from_x, from_y = shape.x, shape.y
        slide.vx, slide.vy, slide.slope_cos, slide.stood.solid = mover.vx, mover.vy, mover.slope_cos, ground
        slide.lost = 0
        move_body(motion.solids, shape, dt, &slide)
        note_path(motion, shape, from_x, from_y, &slide)
        motion.outcomes[index] = Outcome(
            slide.vx, slide.vy, slide.lost, slide.wall, slide.level, slide.ground
        )
    else:
        memset(&motion.outcomes[index], 0, sizeof(Outcome))
    if shape.blocks:
        motion.solids.tree.move(shape.leaf, shape.convex.box)
    put(motion.store, mover.slot, origin_x, origin_y, shape.x, shape.y)
    return 0


cdef int note_path(Motion motion, const Shape* shape, double x, double y, const Slide* slide) except -1:
    cdef Py_ssize_t needed = motion.waypoint_count + slide.waypoint_count
    if needed > motion.waypoint_capacity:
        resize(&motion.waypoints, grown_capacity(motion.waypoint_capacity, needed), sizeof(Waypoint))
        motion.waypoint_capacity = grown_capacity(motion.waypoint_capacity, needed)
    if slide.waypoint_count:
        memcpy(
            &motion.waypoints[motion.waypoint_count], slide.waypoints, slide.waypoint_count * sizeof(Waypoint)
        )
    motion.paths[shape.slot] = Path(
        x, y, shape.x, shape.y, motion.move_id, <int32_t>motion.waypoint_count, slide.waypoint_count
    )
    motion.waypoint_count = needed
    return 0


cdef int move_blockers_first(
    Motion motion, Shape* shape, Shape* ground, double dx, double dy, double dt, int waiting
) except -1:
    """Move the solid bodies under and ahead of this one first, so that a train of them never collides."""
    cdef Py_ssize_t index
    cdef Shape* other
    cdef Shape* first
    if ground != NULL and ground.mover >= 0:
        move(motion, ground.mover, dt, waiting)
    while True:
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


cdef inline void put(Store store, int32_t slot, double from_x, double from_y, double x, double y) noexcept:
    """Move an entity between two places in the world. A child moves by that much within its parent."""
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    cdef Cell* own_x = &store.transforms.columns[<int>X][row]
    cdef Cell* own_y = &store.transforms.columns[<int>Y][row]
    if store.parents == NULL or store.parents[slot] < 0:
        own_x.f, own_y.f = x, y
    else:
        shift_child(store, slot, own_x, own_y, x - from_x, y - from_y)
    mark_dirty(store.transforms, row)


cdef void shift_child(Store store, int32_t slot, Cell* x, Cell* y, double dx, double dy) noexcept:
    cdef const Frame* parent = parent_frame(store, slot)
    if parent.pose.scale_x != 0:  # at a scale of 0, no offset would move the child
        x.f += (dx * parent.cosine + dy * parent.sine) / parent.pose.scale_x
    if parent.pose.scale_y != 0:
        y.f += (dy * parent.cosine - dx * parent.sine) / parent.pose.scale_y


cdef int commit(Motion motion, Pool pool, Py_ssize_t first, Py_ssize_t end, list impacts) except -1:
    cdef Py_ssize_t index
    cdef Mover* mover
    cdef Outcome* outcome
    cdef Surface level
    cdef int64_t stood_on
    vx, vy = column(pool, "vx", FLOAT), column(pool, "vy", FLOAT)
    grounded, ground = column(pool, "grounded", BOOL), column(pool, "ground", INT)
    for index in range(first, end):
        mover, outcome, stood_on = &motion.movers[index], &motion.outcomes[index], motion.grounds[index]
        level = outcome.level if outcome.ground.solid == NULL else outcome.ground
        vx[mover.row].f, vy[mover.row].f = outcome.vx, outcome.vy
        grounded[mover.row].i = outcome.ground.solid != NULL
        ground[mover.row].i = 0 if outcome.ground.solid == NULL else outcome.ground.solid.id
        mark_dirty(pool, mover.row)
        if outcome.wall.solid != NULL:
            impacts.append(impact(motion.store, pool, mover, outcome.wall, outcome.lost, False))
        if level.solid != NULL and (level.solid.id != stood_on or level.ny > 0) and mover.vy != 0:
            landed = outcome.ground.solid != NULL and not stood_on
            impacts.append(impact(motion.store, pool, mover, level, fabs(mover.vy), landed))
    return 0


cdef tuple impact(Store store, Pool pool, Mover* mover, Surface face, double speed, bint landed):
    """(body, entity hit, normal x, normal y, speed lost, whether this was a landing)."""
    body = record_at(store, pool, mover.row)
    return body, store.handle(face.solid.slot), face.nx + 0.0, face.ny + 0.0, speed, landed
