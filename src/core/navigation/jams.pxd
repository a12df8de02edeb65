# Breaks the deadlocks of solid bodies at a door, where those on either side push equally and none gets in.
#
# An agent that has been held up near a wall, with no long view along its route, backs off for a moment.
# That lets through one that is in line with the door.
# Its dice are a hash of its id and the tick, so no random stream is used up. A crowd in the open is left
# alone.

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t, uint64_t

from pyengine._core.collision.colliders cimport Point
from pyengine._core.navigation.clearance cimport DEAREST, Layer, Spot
from pyengine._core.navigation.terrain cimport Terrain, spot_of
from pyengine._core.navigation.walking cimport DIRECT, ROUTE, Walker

cdef enum:
    PATIENCE = 8   # the ticks for which it is held up before it may give way
    ODDS = 3       # after that, it begins to in one tick of so many
    BACK_OFF = 20  # the ticks for which it then does


cdef inline uint64_t roll(int64_t entity_id, int64_t tick) noexcept:
    cdef uint64_t bits = <uint64_t>entity_id * 0x9E3779B97F4A7C15ULL + <uint64_t>tick
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    return (bits ^ bits >> 27) * 0x94D049BB133111EBULL >> 32


cdef inline int64_t count_delay(int64_t delay, Point wanted, Point moved) noexcept:
    """The ticks for which it has been held up; or, below 0, those for which it is still to back off."""
    if delay < 0:
        return max(delay, -BACK_OFF) + 1
    if moved.x * wanted.x + moved.y * wanted.y < (wanted.x * wanted.x + wanted.y * wanted.y) / 8:
        return min(delay, PATIENCE - 1) + 1
    return 0


@cython.cdivision(True)
cdef inline bint is_at_a_gap(Terrain terrain, const Walker* walker, Point start) noexcept:
    """Whether it is about to turn near a wall, or has a wall on each side of its straight way."""
    cdef Layer cells = terrain.cells
    cdef double size = 2 * max(walker.half.x, walker.half.y)
    cdef Spot at = spot_of(terrain, start), reach = Spot(2 * size / terrain.width, 2 * size / terrain.height)
    if walker.plan == ROUTE:
        if fabs(walker.aim.x - at.x) + fabs(walker.aim.y - at.y) >= 2 * (reach.x + reach.y) + 2:
            return False
        return not cells.is_clear(at, at, reach, DEAREST)
    cdef double dx = walker.goal.x - start.x, dy = walker.goal.y - start.y, length = sqrt(dx * dx + dy * dy)
    if walker.plan != DIRECT or not length > walker.stop_distance + 3 * size:
        return False
    dx, dy = dx / length * size, dy / length * size
    cdef Spot left = spot_of(terrain, Point(start.x + dx + 2 * dy, start.y + dy - 2 * dx))
    cdef Spot right = spot_of(terrain, Point(start.x + dx - 2 * dy, start.y + dy + 2 * dx))
    cdef Spot dot = Spot(0, 0)
    return not (cells.is_clear(at, left, dot, DEAREST) or cells.is_clear(at, right, dot, DEAREST))


cdef inline int64_t give_way(
    Terrain terrain, Walker* walker, Point start, int64_t delay, int64_t tick
) noexcept:
    """Turn the walker's move from `start` round, if it is backing off. Returns the new delay."""
    if delay == PATIENCE and roll(walker.id, tick) % ODDS == 0 and is_at_a_gap(terrain, walker, start):
        delay = -BACK_OFF
    if delay >= 0:
        return delay
    cdef double dx = walker.at.x - start.x, dy = walker.at.y - start.y
    cdef double side = 0.8 if roll(walker.id, <uint64_t>tick - delay) & 256 else -0.8  # the same throughout
    walker.at = Point(start.x - 0.6 * dx - side * dy, start.y - 0.6 * dy + side * dx)
    return delay
