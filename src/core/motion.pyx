"""One tick's move of every body. It runs no handlers: it returns what happened, to be announced."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, isfinite
from libc.string cimport memset

from pyengine._core.box cimport hull, shifted
from pyengine._core.colliders cimport bad_position, column, in_use, not_finite, shape_in, takes_part
from pyengine._core.layout cimport BOOL, FLOAT, INT, Cell
from pyengine._core.memory cimport grown_capacity, resize
from pyengine._core.pool cimport Pool, row_of, touch
from pyengine._core.pose cimport Pose, world_pose
from pyengine._core.solids cimport found
from pyengine._core.store cimport X, Y, record_at

cdef enum:
    MOST_WAITING = 200  # solid bodies that wait, each for the next, to move first


@cython.final
cdef class Motion:
    def __cinit__(self, Colliders colliders not None, body_class):
        self.store = colliders.store
        self.family = self.store.family(body_class)
        self.colliders = colliders
        self.solids = Solids(colliders)

    def __dealloc__(self):
        PyMem_Free(self.movers)
        PyMem_Free(self.grounds)
        PyMem_Free(self.paths)

    cdef tuple advance(self, double dt):
        """Returns the impacts, and the error for the first entity left out for its numbers, or None."""
        cdef Py_ssize_t index, first = 0
        cdef Pool pool
        cdef list ends = [], impacts = []
        fault = self.colliders.gather()
        make_room(self)
        pools = [pool for pool in self.family.pools if in_use(pool)]
        for pool in pools:
            fault = gather_pool(self, pool, dt, fault)
            ends.append(self.count)
        self.solids.index(self.grounds)
        for index in range(self.count):  # solids first, so that the rest meet them where they end up
            if self.movers[index].shape != NULL and self.movers[index].shape.blocks:
                move(self, index, dt, 0)
        for index in range(self.count):
            move(self, index, dt, 0)
        for pool, end in zip(pools, ends):
            commit(self, pool, first, end, impacts)
            first = end
        self.colliders.remember_places()
        return impacts, fault


cdef int make_room(Motion motion) except -1:
    cdef Py_ssize_t capacity, slots = len(motion.store.kind_by_slot)
    motion.count = 0
    if motion.family.rows() > motion.capacity:
        capacity = grown_capacity(motion.capacity, motion.family.rows())
        resize(&motion.movers, capacity, sizeof(Mover))
        resize(&motion.grounds, capacity, sizeof(int64_t))
        motion.capacity = capacity
    if slots > motion.path_capacity:
        resize(&motion.paths, slots, sizeof(Path))
        memset(motion.paths, 0, slots * sizeof(Path))
        motion.path_capacity = slots
    return 0


cdef object gather_pool(Motion motion, Pool pool, double dt, object fault):
    cdef Store store = motion.store
    cdef Py_ssize_t row
    cdef Mover mover
    cdef Pose pose
    vx, vy, gravity = column(pool, "vx", FLOAT), column(pool, "vy", FLOAT), column(pool, "gravity", FLOAT)
    ground, first_tick = column(pool, "_ground", INT), column(pool, "_first_tick", INT)
    memset(&mover, 0, sizeof(Mover))
    for row in range(pool.count):
        if not takes_part(store, motion.family, pool, row) or first_tick[row].i > store.tick:
            continue
        mover.slot, mover.row = pool.slots[row], <int32_t>row
        mover.vx, mover.vy = vx[row].f, vy[row].f + gravity[row].f * dt
        pose = world_pose(store, mover.slot)
        if not isfinite(pose.x + mover.vx * dt) or not isfinite(pose.y + mover.vy * dt):
            if fault is None:
                fault = reject(store, pool, row, &vx[row], &vy[row], gravity[row].f, dt)
            continue
        mover.shape = shape_in(motion.colliders, mover.slot)
        if mover.shape != NULL:
            mover.shape.mover = <int32_t>motion.count
        motion.movers[motion.count] = mover
        motion.grounds[motion.count] = ground[row].i
        motion.count += 1
    return fault


cdef object reject(Store store, Pool pool, Py_ssize_t row, Cell* vx, Cell* vy, double gravity, double dt):
    """The error for a body that cannot move. A bad speed is reset, since it would otherwise stay for good."""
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
    touch(pool, row)
    field = f"{name}.vx" if speed == vx else f"{name}.vy"
    return not_finite(store, slot, field, value, "it is now 0, so mend the code that set it")


cdef void move(Motion motion, Py_ssize_t index, double dt, int waiting) noexcept:
    cdef Mover* mover = &motion.movers[index]
    cdef Shape* shape = mover.shape
    cdef Pose pose
    cdef double from_x, from_y, dx = mover.vx * dt, dy = mover.vy * dt
    if mover.begun:
        return
    mover.begun = True
    if shape == NULL:
        pose = world_pose(motion.store, mover.slot)
        put(motion.store, mover.slot, pose.x + dx, pose.y + dy)
        return
    cdef Shape* ground = solid_with_id(motion, motion.grounds[index])
    if shape.blocks and waiting < MOST_WAITING:
        give_way(motion, shape, ground, dx, dy, dt, waiting + 1)
    motion.solids.follow(shape, ground)
    mover.stuck = not motion.solids.escape(shape)
    if not mover.stuck:
        from_x, from_y = shape.x, shape.y
        mover.slide = motion.solids.slide(shape, dx, dy)
        motion.paths[mover.slot] = Path(
            from_x, from_y, shape.x, shape.y, mover.slide.stop_x, mover.slide.stop_y,
            shape.id, motion.store.tick,
        )
        if mover.vy >= 0:
            mover.ground = motion.solids.ground_of(shape, motion.grounds[index])
    if shape.blocks:
        motion.solids.tree.move(shape.leaf, shape.box)
    put(motion.store, mover.slot, shape.x, shape.y)


cdef void give_way(
    Motion motion, Shape* shape, Shape* ground, double dx, double dy, double dt, int waiting
) noexcept:
    """Move the solid bodies under and ahead of this one first, so that a train of them never bumps."""
    cdef Py_ssize_t index
    cdef Shape* other
    cdef Shape* first
    if ground != NULL and ground.mover >= 0:
        move(motion, ground.mover, dt, waiting)
    while True:
        first = NULL
        for index in range(motion.solids.near(shape, hull(shape.box, shifted(shape.box, dx, dy)))):
            other = found(motion.solids, index)
            if other.mover >= 0 and not motion.movers[other.mover].begun and is_ahead(shape, other, dx, dy):
                if first == NULL or other.id < first.id:
                    first = other
        if first == NULL:
            return
        move(motion, first.mover, dt, waiting)


cdef inline bint is_ahead(const Shape* shape, const Shape* other, double dx, double dy) noexcept:
    cdef double x = other.x - shape.x, y = other.y - shape.y
    if fabs(x) - shape.half_width - other.half_width > fabs(y) - shape.half_height - other.half_height:
        return x * dx > 0
    return y * dy > 0


cdef Shape* solid_with_id(Motion motion, int64_t serial) noexcept:
    cdef int32_t slot = motion.store.slot_with_id(serial) if serial else -1
    cdef Shape* shape = shape_in(motion.colliders, slot) if slot >= 0 else NULL
    return shape if shape != NULL and shape.blocks else NULL


cdef void put(Store store, int32_t slot, double x, double y) noexcept:
    """Set a world position: exactly, unless the transform is an offset from something else."""
    cdef Pose pose = world_pose(store, slot)
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    cdef Cell* own_x = &store.transforms.columns[<int>X][row]
    cdef Cell* own_y = &store.transforms.columns[<int>Y][row]
    own_x.f = x if own_x.f == pose.x else own_x.f + (x - pose.x)
    own_y.f = y if own_y.f == pose.y else own_y.f + (y - pose.y)
    touch(store.transforms, row)


cdef int commit(Motion motion, Pool pool, Py_ssize_t first, Py_ssize_t end, list impacts) except -1:
    cdef Py_ssize_t index
    cdef Mover* mover
    cdef Shape* level
    cdef int64_t stood_on
    vx, vy = column(pool, "vx", FLOAT), column(pool, "vy", FLOAT)
    grounded, ground = column(pool, "grounded", BOOL), column(pool, "_ground", INT)
    for index in range(first, end):
        mover, stood_on = &motion.movers[index], motion.grounds[index]
        level = mover.slide.level if mover.ground == NULL else mover.ground
        vx[mover.row].f = 0 if mover.stuck or mover.slide.wall != NULL else mover.vx
        vy[mover.row].f = 0 if mover.stuck or level != NULL else mover.vy
        grounded[mover.row].i = mover.ground != NULL
        ground[mover.row].i = 0 if mover.ground == NULL else mover.ground.id
        touch(pool, mover.row)
        if mover.slide.wall != NULL:
            impacts.append(impact(motion.store, pool, mover, mover.slide.wall, mover.vx, 0, False))
        if level != NULL and level.id != stood_on and mover.vy != 0:
            landed = mover.ground != NULL and not stood_on
            impacts.append(impact(motion.store, pool, mover, level, 0, mover.vy, landed))
    return 0


cdef tuple impact(Store store, Pool pool, Mover* mover, Shape* other, double vx, double vy, bint landed):
    """The body, what it hit, the normal, the speed that it lost, and whether this was a landing."""
    cdef double normal_x = (vx < 0) - (vx > 0), normal_y = (vy < 0) - (vy > 0)
    body = record_at(store, pool, mover.row)
    return body, store.handle(other.slot), normal_x, normal_y, fabs(vx + vy), landed
