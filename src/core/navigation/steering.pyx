# cython: cdivision=True
"""The pass over every navigation agent: reads its columns, walks it (walking.pyx), and writes the outcome.

An agent with a body is given a velocity, and any other is moved. No handler runs here: the arrivals are
returned, for the caller to announce.
"""

cimport cython
from libc.math cimport INFINITY, isfinite
from libc.stdint cimport int32_t, int64_t

from pyengine._core.collision.colliders cimport (
    Point, bad_position, in_use, not_finite, position_of, takes_part,
)
from pyengine._core.collision.listeners cimport handles
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.navigation.clearance cimport Node
from pyengine._core.navigation.jams cimport count_delay, give_way
from pyengine._core.navigation.terrain cimport Terrain, holds, spot_of
from pyengine._core.navigation.walking cimport STUCK, UNDECIDED, Plan, Walker, walk
from pyengine._core.storage.archetype cimport Archetype, Family
from pyengine._core.storage.column_map cimport ColumnMap, declared_by
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell, Storage
from pyengine._core.storage.pool cimport ABSENT, Pool, mark_dirty, row_of
from pyengine._core.storage.pose cimport parent_frame
from pyengine._core.storage.store cimport X, Y, Frame, Store, archetype_of, id_of, pool_for, record_at
from pyengine._core.support.interpreter cimport pause_gc, resume_gc

cdef enum:
    THINK_EVERY = 8  # ticks; agents take turns, by id
    NO_TARGET = 0    # in the target column, which otherwise holds an entity's id
    POINT_TARGET = -1


cdef struct Columns:
    Cell* speed
    Cell* stop_distance
    Cell* radius
    Cell* target
    Cell* goal_x
    Cell* goal_y
    Cell* grid
    Cell* vx
    Cell* vy
    Cell* arrived
    Cell* unreachable
    Cell* plan
    Cell* aim
    Cell* goal_key
    Cell* last_x
    Cell* last_y
    Cell* delay


@cython.final
cdef class FieldPair:
    """Two float fields of a component that an agent's entity may have, such as a body's velocity."""
    cdef Family family
    cdef ColumnMap roles
    cdef Pool pool  # the latest that was found, and its columns
    cdef Cell* x
    cdef Cell* y

    def __cinit__(self, Store store not None, cls, ColumnMap roles not None):
        self.family, self.roles = store.family(cls), roles


cdef FieldPair find_pair(Store store, list pairs, int32_t slot):
    """The first of which the entity has an enabled component, with `pool`, `x` and `y` set; or None."""
    cdef FieldPair pair
    cdef Pool pool
    for pair in pairs:
        pool = pool_for(store, pair.family, slot)
        if pool is not None and takes_part(store, pair.family, pool, row_of(pool, slot)):
            if pool is not pair.pool:
                pair.x = pool.columns[pair.roles.column(pool, "x", FLOAT)]
                pair.y = pool.columns[pair.roles.column(pool, "y", FLOAT)]
                pair.pool = pool
            return pair
    return None


@cython.final
cdef class Pass:
    """What one tick's pass needs. Its pointers are valid only until Python next runs."""
    cdef Store store
    cdef Family family
    cdef list velocities, sizes  # FieldPairs
    cdef list terrains
    cdef dict terrain_by_id
    cdef double dt
    cdef int64_t target_id  # the latest target that was looked up, and its slot
    cdef int32_t target_slot
    cdef type arrival_class
    cdef dict listening  # Archetype -> whether it has a handler for that message
    cdef list arrivals
    cdef object fault


def steer(
    WorldCore world not None, agent_class, type arrival_class not None, tuple velocities not None,
    tuple sizes not None, list grids not None, double dt,
):
    """Steer every agent. Returns those that are due a message of arrival, and None or the first error.

    `velocities` and `sizes` hold (class, ColumnMap of x and y), and `grids` holds (entity id, Terrain).
    """
    cdef Pass work = Pass.__new__(Pass)
    cdef Terrain terrain
    cdef int64_t grid_id
    if world.store is None:
        raise ValueError("the world was never initialised")
    work.store, work.family, work.dt, work.arrivals = world.store, world.store.family(agent_class), dt, []
    work.arrival_class, work.listening = arrival_class, {}
    work.velocities = [FieldPair(work.store, cls, roles) for cls, roles in velocities]
    work.sizes = [FieldPair(work.store, cls, roles) for cls, roles in sizes]
    work.terrain_by_id = {grid_id: <Terrain?>each for grid_id, each in grids}
    work.terrains = list(work.terrain_by_id.values())
    cdef int gc = pause_gc()
    try:
        for terrain in work.terrains:
            terrain.refresh()
            terrain.age()
        for pool in work.family.pools:
            if in_use(<Pool>pool):
                steer_pool(work, <Pool>pool)
    finally:
        resume_gc(gc)
    return work.arrivals, work.fault and work.fault()


cdef Cell* column(Pool pool, str role, Storage storage) except NULL:
    return pool.columns[declared_by(pool.layout.cls, "__agent_columns__").column(pool, role, storage)]


cdef int steer_pool(Pass work, Pool pool) except -1:
    cdef Py_ssize_t row
    cdef Columns agents = Columns(
        column(pool, "speed", FLOAT), column(pool, "stop_distance", FLOAT), column(pool, "radius", FLOAT),
        column(pool, "target", INT), column(pool, "goal_x", FLOAT), column(pool, "goal_y", FLOAT),
        column(pool, "grid", INT), column(pool, "vx", FLOAT), column(pool, "vy", FLOAT),
        column(pool, "arrived", BOOL), column(pool, "unreachable", BOOL), column(pool, "plan", INT),
        column(pool, "aim", INT), column(pool, "goal_key", INT), column(pool, "last_x", FLOAT),
        column(pool, "last_y", FLOAT), column(pool, "delay", INT),
    )
    for row in range(pool.count):
        if pool.flags[row] & ABSENT:
            continue
        if takes_part(work.store, work.family, pool, row) and steer_agent(work, pool, &agents, row):
            mark_dirty(pool, row)
        elif agents.vx[row].f != 0 or agents.vy[row].f != 0:  # stop it once, and then leave its body alone
            agents.vx[row].f, agents.vy[row].f, agents.plan[row].i = 0, 0, UNDECIDED
            mark_dirty(pool, row)
            set_velocity(find_pair(work.store, work.velocities, pool.slots[row]), pool.slots[row], 0, 0)
    return 0


cdef bint steer_agent(Pass work, Pool pool, const Columns* agents, Py_ssize_t row) except -1:
    """False if it has nowhere to go."""
    cdef int32_t slot = pool.slots[row]
    cdef Walker walker
    cdef Point wanted, moved
    cdef int64_t delay
    if not find_goal(work, agents, row, &walker):
        return False
    cdef Point start = position_of(work.store, slot)
    cdef double speed = agents.speed[row].f, stop_distance = agents.stop_distance[row].f
    if not (isfinite(start.x) and isfinite(start.y) and 0 <= speed < INFINITY and stop_distance >= 0):
        work.fault = work.fault or bad_agent(work.store, pool, slot, start, speed, stop_distance)
        return False
    cdef FieldPair body = find_pair(work.store, work.velocities, slot)
    cdef int64_t plan = agents.plan[row].i, aim = agents.aim[row].i
    walker.at, walker.id, walker.has_body = start, id_of(work.store, slot), body is not None
    walker.half, walker.stop_distance = half_size(work, slot, agents.radius[row].f), stop_distance
    walker.arrived, walker.unreachable = agents.arrived[row].i != 0, agents.unreachable[row].i != 0
    walker.plan = <Plan>plan if UNDECIDED <= plan <= STUCK else UNDECIDED
    walker.aim, walker.goal_key = Node(aim & 0xFFFF, aim >> 16 & 0xFFFF), agents.goal_key[row].i
    cdef bint is_due = work.store.tick % THINK_EVERY == walker.id % THINK_EVERY
    cdef Terrain terrain = terrain_for(work, agents.grid[row].i, &walker)
    walk(terrain, &walker, speed * work.dt, is_due)
    if body is not None and terrain is not None:
        wanted = Point(agents.vx[row].f * work.dt, agents.vy[row].f * work.dt)
        moved = Point(start.x - agents.last_x[row].f, start.y - agents.last_y[row].f)
        delay = count_delay(agents.delay[row].i, wanted, moved)
        agents.delay[row].i = give_way(terrain, &walker, start, delay, work.store.tick)
        agents.last_x[row].f, agents.last_y[row].f = start.x, start.y
    cdef double vx = (walker.at.x - start.x) / work.dt, vy = (walker.at.y - start.y) / work.dt
    if body is not None:
        set_velocity(body, slot, vx, vy)
    elif vx != 0 or vy != 0:
        move(work.store, slot, start, walker.at)
    if walker.arrived and not agents.arrived[row].i and listens(work, archetype_of(work.store, slot)):
        work.arrivals.append(record_at(work.store, pool, row))
    agents.vx[row].f, agents.vy[row].f = vx, vy
    agents.arrived[row].i, agents.unreachable[row].i = walker.arrived, walker.unreachable
    agents.plan[row].i, agents.goal_key[row].i = walker.plan, walker.goal_key
    agents.aim[row].i = <int64_t>walker.aim.y << 16 | walker.aim.x
    return True


cdef bint listens(Pass work, Archetype archetype) except -1:
    """A crowd catches up with its target again and again, so messages that nobody handles are not made."""
    if archetype not in work.listening:
        work.listening[archetype] = any([
            handles(topics, work.arrival_class)
            for pool in archetype.pools for topics, _, _ in (<Pool>pool).layout.handlers
        ])
    return work.listening[archetype]


cdef bint find_goal(Pass work, const Columns* agents, Py_ssize_t row, Walker* walker) noexcept:
    cdef int64_t target = agents.target[row].i
    cdef Pool transforms = work.store.transforms
    walker.follows = target != POINT_TARGET
    if target == NO_TARGET or target == POINT_TARGET and agents.arrived[row].i:
        return False
    if target == POINT_TARGET:
        walker.goal = Point(agents.goal_x[row].f, agents.goal_y[row].f)
    else:
        if target != work.target_id:
            work.target_id, work.target_slot = target, work.store.slot_with_id(target)
        if work.target_slot < 0 or transforms.flags[row_of(transforms, work.target_slot)] & ABSENT:
            return False
        walker.goal = position_of(work.store, work.target_slot)
    return isfinite(walker.goal.x) and isfinite(walker.goal.y)


cdef object bad_agent(Store store, Pool pool, int32_t slot, Point start, double speed, double stop_distance):
    name = pool.layout.cls.__name__
    if not (isfinite(start.x) and isfinite(start.y)):
        return bad_position(store, slot)
    if stop_distance >= 0:
        return not_finite(store, slot, f"{name}.speed", speed, "give it a finite number, 0 or more")
    return not_finite(store, slot, f"{name}.stop_distance", stop_distance, "give it 0 or more")


cdef inline Point half_size(Pass work, int32_t slot, double radius) except *:
    """A negative radius stands for the size of the entity's collider."""
    if radius >= 0:
        return Point(radius, radius)
    cdef FieldPair size = find_pair(work.store, work.sizes, slot)
    if size is None:
        return Point(0, 0)
    cdef Py_ssize_t row = row_of(size.pool, slot)
    return Point(size.x[row].f / 2 if size.x[row].f > 0 else 0, size.y[row].f / 2 if size.y[row].f > 0 else 0)


cdef inline Terrain terrain_for(Pass work, int64_t grid_id, const Walker* walker):
    """The agent's own grid; or else the first that it is in, or that its goal is in, or the first."""
    cdef Terrain terrain = work.terrain_by_id.get(grid_id) if grid_id else None
    if terrain is not None or not work.terrains:
        return terrain
    if len(work.terrains) > 1:
        for terrain in work.terrains:
            if holds(terrain, spot_of(terrain, walker.at)):
                return terrain
        for terrain in work.terrains:
            if holds(terrain, spot_of(terrain, walker.goal)):
                return terrain
    return <Terrain>work.terrains[0]


cdef inline void set_velocity(FieldPair body, int32_t slot, double vx, double vy) noexcept:
    if body is None:
        return
    cdef Py_ssize_t row = row_of(body.pool, slot)
    body.x[row].f, body.y[row].f = vx, vy
    mark_dirty(body.pool, row)


cdef inline void move(Store store, int32_t slot, Point start, Point end) noexcept:
    """Move an entity between two places in the world. A child moves by that much within its parent."""
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    cdef Cell* x = &store.transforms.columns[<int>X][row]
    cdef Cell* y = &store.transforms.columns[<int>Y][row]
    cdef const Frame* parent = parent_frame(store, slot)
    cdef double dx = end.x - start.x, dy = end.y - start.y
    if parent == NULL:
        x.f, y.f = end.x, end.y
    elif parent.pose.scale_x != 0 and parent.pose.scale_y != 0:
        x.f += (dx * parent.cosine + dy * parent.sine) / parent.pose.scale_x
        y.f += (dy * parent.cosine - dx * parent.sine) / parent.pose.scale_y
    mark_dirty(store.transforms, row)
