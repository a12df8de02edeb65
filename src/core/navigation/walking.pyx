# cython: cdivision=True
"""How one agent gets to its goal: the choice of what to head for, and a tick's move towards it.

An agent heads straight for its goal if it can. Otherwise it heads for the furthest node that it can see along
the goal's flow field, which smooths the route as it goes. It chooses again when it is due, when it nears that
node, or when its next step is blocked. steering.pyx reads and writes the `Walker`.
"""

from libc.math cimport sqrt
from libc.stdint cimport int32_t
from libc.stdlib cimport abs

from pyengine._core.navigation.clearance cimport (
    DEAREST, WALL, Spot, centre_of, index_of, node_near, rank_at, same_node,
)
from pyengine._core.navigation.search cimport AT_GOAL, NO_WAY, FlowField, step_from
from pyengine._core.navigation.terrain cimport holds, point_of, spot_of

cdef enum:
    LOOKAHEAD = 16  # nodes
    MOST_LEGS = 64  # straight moves in one tick

cdef double NEAR = 1e-6  # pixels


cdef inline double gap(Point a, Point b) noexcept:
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y))


cdef inline Point towards(Point start, Point end, double share) noexcept:
    return Point(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)


cdef inline Spot half_of(Terrain terrain, const Walker* walker) noexcept:
    return Spot(walker.half.x / terrain.width, walker.half.y / terrain.height)


cdef inline Point aim_point(Terrain terrain, Layer layer, Node node) noexcept:
    return point_of(terrain, centre_of(layer, node))


cdef int walk(Terrain terrain, Walker* walker, double distance, bint is_due) except -1:
    """Move the walker by up to `distance`. With no terrain, nothing is in its way."""
    cdef Layer layer = None if terrain is None else terrain.layer_for(half_of(terrain, walker))
    cdef Point end
    cdef double length, short
    for _ in range(MOST_LEGS):
        if has_arrived(terrain, walker, is_due):
            walker.arrived, walker.unreachable = True, False
            walker.plan = DIRECT if walker.plan == DIRECT else UNDECIDED
            return 0
        if terrain is None:
            walker.plan, walker.arrived, walker.unreachable = DIRECT, False, False
        elif is_due or not can_go_on(terrain, layer, walker, distance):
            choose(terrain, layer, walker)
            is_due = False
        elif walker.plan != BESIDE:
            walker.arrived = False
        if walker.plan == STUCK or walker.plan == BESIDE and not presses(terrain, walker):
            return 0
        end = aim_point(terrain, layer, walker.aim) if walker.plan == ROUTE else walker.goal
        length, short = gap(walker.at, end), walker.stop_distance if walker.plan == DIRECT else 0
        if length - short > distance:
            walker.at = towards(walker.at, end, distance / length)
            return 0
        if length <= short:
            return 0
        walker.at = end if short == 0 else towards(end, walker.at, short / length)
        distance -= length - short
        if walker.has_body:
            return 0
    return 0


cdef bint has_arrived(Terrain terrain, const Walker* walker, bint is_due) except -1:
    """Being near is not enough if a wall is between them, unless the target is itself in that wall."""
    cdef double length = gap(walker.at, walker.goal)
    if not length <= walker.stop_distance + NEAR:
        return False
    if terrain is None or length <= NEAR or walker.arrived and not is_due:
        return True
    cdef Spot goal = spot_of(terrain, walker.goal)
    if terrain.can_see(spot_of(terrain, walker.at), goal, 0):
        return True
    return walker.follows and not terrain.is_free(goal)


cdef bint presses(Terrain terrain, const Walker* walker) except -1:
    """Whether it walks on into a target that is in a solid, such as a building, until that stops it."""
    if not (walker.has_body and walker.arrived):
        return False
    return terrain.marked.is_clear(
        spot_of(terrain, walker.at), spot_of(terrain, walker.goal), Spot(0, 0), DEAREST
    )


cdef bint can_go_on(Terrain terrain, Layer layer, const Walker* walker, double distance) noexcept:
    if walker.plan != DIRECT and walker.plan != ROUTE:
        return walker.plan != UNDECIDED
    cdef Point end = aim_point(terrain, layer, walker.aim) if walker.plan == ROUTE else walker.goal
    cdef double length = gap(walker.at, end)
    if walker.plan == ROUTE and length <= distance + min(terrain.width, terrain.height):
        return False
    if length > distance:
        end = towards(walker.at, end, distance / length)
    return terrain.cells.is_clear(
        spot_of(terrain, walker.at), spot_of(terrain, end), half_of(terrain, walker), DEAREST
    )


cdef int choose(Terrain terrain, Layer layer, Walker* walker) except -1:
    """Set the plan, and with it `aim`, `arrived` and `unreachable`."""
    cdef Spot at = spot_of(terrain, walker.at), goal = spot_of(terrain, walker.goal)
    cdef Plan before = walker.plan
    cdef Node own, end
    cdef bint beside = not terrain.link(layer, goal, min(walker.half.x, walker.half.y), &end)
    walker.plan, walker.arrived, walker.unreachable = DIRECT, False, False
    if beside and not walker.follows:
        return give_up(walker)
    if terrain.cells.is_clear(at, goal, half_of(terrain, walker), 0):
        if not beside or holds(terrain, goal) or terrain.can_see(at, goal, 0):
            return 0
    if not terrain.link(layer, at, 0, &own):
        if terrain.is_free(at) or not terrain.nearest(layer, at, &own, None):  # else it climbs out of a wall
            return give_up(walker)
    if beside:
        end = node_near(layer, goal)
    elif is_on_last_leg(terrain, layer, walker, own, end):
        return 0
    cdef FlowField field = terrain.field(layer, end, beside)
    cdef int64_t goal_key = 2 * index_of(layer, end) + beside
    cdef bint has_aim = goal_key == walker.goal_key and rank_at(layer, walker.aim) != WALL
    walker.goal_key = goal_key
    if has_aim and beside and terrain.way_from(field, walker.aim, walker.id) == AT_GOAL:
        if is_beside(terrain, layer, walker, before):
            walker.plan, walker.arrived = BESIDE, not terrain.is_free(goal) and holds(terrain, goal)
            walker.unreachable = not walker.arrived
            return 0
    # Going on from the old aim means that the walker can only make progress, and never turns in circles.
    if not (has_aim and before == ROUTE and is_still_good(terrain, field, walker)):
        if terrain.way_from(field, own, walker.id) == NO_WAY:
            return give_up(walker)
        walker.aim = own
    walker.plan = ROUTE
    return look_ahead(terrain, field, walker, own)


cdef inline int give_up(Walker* walker) noexcept:
    walker.plan, walker.unreachable = STUCK, True
    return 0


cdef bint is_on_last_leg(Terrain terrain, Layer layer, const Walker* walker, Node own, Node end) except -1:
    """Whether it is between the last node and the goal, which may be too near a wall for a clear line."""
    cdef Point last = aim_point(terrain, layer, end)
    if gap(walker.at, last) <= NEAR:
        return True
    if not same_node(own, end) and gap(walker.at, walker.goal) > gap(last, walker.goal) + NEAR:
        return False
    return terrain.can_see(spot_of(terrain, walker.at), spot_of(terrain, walker.goal), 0)


cdef bint is_beside(Terrain terrain, Layer layer, const Walker* walker, Plan before) noexcept:
    """Whether it is at its aim, or has pressed on from there towards the target."""
    cdef Point aim = aim_point(terrain, layer, walker.aim)
    cdef double slack = min(terrain.width, terrain.height) / 2 if walker.has_body else NEAR
    if before == BESIDE and gap(walker.at, walker.goal) <= gap(aim, walker.goal) + slack:
        return True
    return gap(walker.at, aim) <= slack


cdef bint is_still_good(Terrain terrain, FlowField field, const Walker* walker) except -1:
    cdef Spot at = spot_of(terrain, walker.at), aim = centre_of(field.layer, walker.aim)
    if apart(node_near(field.layer, at), walker.aim) > LOOKAHEAD + 1:
        return False
    if not terrain.cells.is_clear(at, aim, half_of(terrain, walker), DEAREST):
        return False
    return terrain.way_from(field, walker.aim, walker.id) != NO_WAY


cdef inline int32_t apart(Node a, Node b) noexcept:
    return max(abs(a.x - b.x), abs(a.y - b.y))


cdef int look_ahead(Terrain terrain, FlowField field, Walker* walker, Node own) except -1:
    """Move the aim along the field to a far node in sight, without a short cut over dearer cells."""
    cdef Node[LOOKAHEAD + 1] nodes
    cdef int[LOOKAHEAD + 1] ranks  # the dearest that a line to each node may cross
    cdef Spot at = spot_of(terrain, walker.at), half = half_of(terrain, walker)
    cdef Layer layer = field.layer
    cdef int way, count = 0, most = LOOKAHEAD, seen = 0, stride = 1
    for _ in range(3):  # a round body can come nearer to a corner than its box does
        if terrain.cells.is_clear(at, at, half, DEAREST):
            break
        half, most = Spot(half.x * 0.6, half.y * 0.6), 2
    nodes[0], ranks[0] = walker.aim, min(rank_at(layer, own), rank_at(layer, walker.aim))
    while count < most and apart(nodes[count], own) < LOOKAHEAD:
        way = terrain.way_from(field, nodes[count], walker.id)
        if way >= AT_GOAL:
            break
        count += 1
        nodes[count] = step_from(nodes[count - 1], way)
        ranks[count] = min(ranks[count - 1], rank_at(layer, nodes[count]))
    if count and same_node(nodes[0], own):  # from the centre, the field's next step is always right
        astray = gap(walker.at, aim_point(terrain, layer, own))
        ranks[1] = max(rank_at(layer, own), rank_at(layer, nodes[1]))
        if astray <= min(terrain.width, terrain.height) / 4:
            ranks[1], seen = DEAREST, astray <= NEAR
    while seen + stride <= count:
        if not terrain.cells.is_clear(at, centre_of(layer, nodes[seen + stride]), half, ranks[seen + stride]):
            break
        seen, stride = seen + stride, 2 * stride
    while stride > 1:
        stride //= 2
        if seen + stride <= count:
            if terrain.cells.is_clear(at, centre_of(layer, nodes[seen + stride]), half, ranks[seen + stride]):
                seen += stride
    walker.aim = nodes[seen]
    return 0
