# cython: cdivision=True
"""Kinematic integration: reads every body's velocity and gravity for one tick, and writes the results back.

space.pyx calls `advance`. A body that no solid can stop moves straight. The others become movers, for
motion.pyx: first the crowd, then the other solid bodies, then the rest. No handler runs here: the hits are
returned, to be announced.
"""

from libc.math cimport M_PI, cos, fabs, isfinite
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from pyengine._core.collision.colliders cimport (
    Point, Shape, bad_position, in_use, not_finite, place, position_of, shape_in, takes_part,
)
from pyengine._core.collision.crowd cimport is_member
from pyengine._core.collision.hit_events cimport LANDING, PLAIN, note_hit
from pyengine._core.collision.motion cimport Path, move, move_crowd, put
from pyengine._core.collision.movers cimport Mover, Outcome
from pyengine._core.collision.narrowphase cimport CIRCLE, GRID
from pyengine._core.collision.solids cimport Surface
from pyengine._core.storage.column_map cimport declared_by
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell, Storage
from pyengine._core.storage.pool cimport Pool, mark_dirty
from pyengine._core.storage.pose cimport Pose, world_pose
from pyengine._core.storage.store cimport Store, pool_for
from pyengine._core.support.aabb cimport Aabb, box_at, hull
from pyengine._core.support.memory cimport grown_capacity, resize


cdef tuple advance(Motion motion, double dt, bint is_version_1):
    """Move every body. Returns the hits, and None or the fault for the first bad entity."""
    cdef Py_ssize_t index, first = 0
    cdef Pool pool
    cdef list ends = []
    motion.is_version_1 = is_version_1
    fault = motion.colliders.gather()
    motion.colliders.stamp = 0
    make_room(motion)
    open_child_paths(motion)
    pools = [pool for pool in motion.family.pools if in_use(pool)]
    for pool in pools:
        fault = gather_pool(motion, pool, dt, fault)
        ends.append(motion.count)
    motion.solids.index(motion.grounds)
    motion.hits.begin(motion.count)
    carry_children(motion)
    if motion.crowd.count:
        move_crowd(motion, dt)
        carry_children(motion)
    motion.sideways.solve(motion.solids, motion.hits, motion.movers, motion.count, dt)
    for index in range(motion.count):  # solids first, so that the rest meet them where they end up
        if not motion.movers[index].begun and motion.movers[index].shape.blocks:
            move(motion, index, dt, 0)
    carry_children(motion)
    for index in range(motion.count):
        if not motion.movers[index].begun:
            move(motion, index, dt, 0)
    close_child_paths(motion)
    for pool, end in zip(pools, ends):
        commit(motion, pool, first, end)
        first = end
    motion.colliders.close_move(fault is None and motion.store.parents == NULL)
    motion.generation = motion.colliders.generation
    return motion.hits.collect(motion.movers, motion.count), fault


cdef Cell* column(Pool pool, str role, Storage storage) except NULL:
    """A role's column, in a pool of bodies that is in use. Valid until Python next runs."""
    return pool.columns[declared_by(pool.layout.cls, "__body_columns__").column(pool, role, storage)]


cdef int make_room(Motion motion) except -1:
    cdef Py_ssize_t capacity, slots = len(motion.store.archetype_by_slot)
    cdef Py_ssize_t index
    motion.count = motion.waypoint_count = 0
    motion.move_id, motion.tick = motion.move_id + 1, motion.store.tick
    motion.crowd.begin(motion.family.rows() if motion.colliders.blockers else 0)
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
    cdef Mover* mover
    cdef Point pose
    cdef double falling, degrees = 0, slope_cos = 1
    vx, vy, gravity = column(pool, "vx", FLOAT), column(pool, "vy", FLOAT), column(pool, "gravity", FLOAT)
    max_slope, grounded = column(pool, "max_slope", FLOAT), column(pool, "grounded", BOOL)
    ground, first_tick = column(pool, "ground", INT), column(pool, "first_tick", INT)
    mass, crushed = column(pool, "mass", FLOAT), column(pool, "crushed", BOOL)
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
            vy[row].f, grounded[row].i, ground[row].i, crushed[row].i = falling, False, 0, False
            mark_dirty(pool, row)
            move_freely(motion, slot, shape, pose, vx[row].f * dt, falling * dt)
            continue
        if max_slope[row].f != degrees:
            degrees = max_slope[row].f
            slope_cos = cos(min(degrees, 89.0) * (M_PI / 180)) - 1e-9 if degrees > 0 else 1
        shape.mover = <int32_t>motion.count
        mover = &motion.movers[motion.count]
        mover.vx, mover.vy, mover.slope_cos, mover.mass, mover.pushed_vx = vx[row].f, falling, slope_cos, 0, 0
        mover.x, mover.y, mover.shape, mover.slot, mover.row = shape.x, shape.y, shape, slot, <int32_t>row
        mover.begun, mover.is_new, mover.crushed = False, first_tick[row].i == store.tick, crushed[row].i != 0
        motion.grounds[motion.count] = ground[row].i
        motion.count += 1
        if not mass[row].f >= 0:
            if fault is None:
                field = f"{pool.layout.cls.__name__}.mass"
                fault = not_finite(store, slot, field, mass[row].f, "give it a mass of 0 or more")
        elif shape.blocks and not shape.one_way and not motion.is_version_1:
            if gravity[row].f != 0:
                mover.mass = mass[row].f
            elif mass[row].f > 0 or degrees <= 0 or shape.convex.form == CIRCLE:
                if not is_carried(motion, slot):
                    mover.begun = motion.crowd.add(shape, mover.vx * dt, mover.vy * dt, mass[row].f)
    return fault


cdef inline bint is_carried(Motion motion, int32_t slot) except -1:
    """Whether an ancestor has a body, whose move would carry this one through its neighbours."""
    while motion.store.parents != NULL and motion.store.parents[slot] >= 0:
        slot = motion.store.parents[slot]
        if pool_for(motion.store, motion.family, slot) is not None:
            return True
    return False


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
        motion.paths[slot] = Path(pose.x, pose.y, shape.x, shape.y, motion.move_id, 0, 0, False, False)


cdef void carry_children(Motion motion) noexcept:
    """Bring the shapes of children to where their parents have now moved them."""
    cdef Py_ssize_t index
    cdef Shape* shape
    cdef double x, y
    if motion.store.parents == NULL or motion.count == 0:
        return
    for index in range(motion.colliders.count):
        shape = &motion.colliders.shapes[index]
        if motion.store.parents[shape.slot] >= 0 and not (shape.blocks and is_member(shape)):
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
            motion.paths[shape.slot] = Path(shape.x, shape.y, shape.x, shape.y, 0, 0, 0, False, False)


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


cdef int commit(Motion motion, Pool pool, Py_ssize_t first, Py_ssize_t end) except -1:
    cdef Py_ssize_t index
    cdef Mover* mover
    cdef Outcome* outcome
    cdef Surface level
    cdef int64_t stood_on
    vx, vy = column(pool, "vx", FLOAT), column(pool, "vy", FLOAT)
    grounded, ground = column(pool, "grounded", BOOL), column(pool, "ground", INT)
    crushed = column(pool, "crushed", BOOL)
    for index in range(first, end):
        mover, outcome, stood_on = &motion.movers[index], &motion.outcomes[index], motion.grounds[index]
        level = outcome.level if outcome.ground.solid == NULL else outcome.ground
        vx[mover.row].f, vy[mover.row].f = outcome.vx, outcome.vy
        grounded[mover.row].i = outcome.ground.solid != NULL
        ground[mover.row].i = 0 if outcome.ground.solid == NULL else outcome.ground.solid.id
        crushed[mover.row].i = mover.crushed
        mark_dirty(pool, mover.row)
        if outcome.wall.solid != NULL:
            note_impact(motion, index, outcome.wall, outcome.lost, PLAIN)
        if level.solid != NULL and (level.solid.id != stood_on or level.ny > 0) and mover.vy != 0:
            landed = outcome.ground.solid != NULL and not stood_on
            note_impact(motion, index, level, fabs(mover.vy), LANDING if landed else PLAIN)
    return 0


cdef inline int note_impact(Motion motion, Py_ssize_t index, Surface face, double speed, int kind) except -1:
    return note_hit(motion.hits, index, face.solid.slot, face.nx, face.ny, speed, kind)
