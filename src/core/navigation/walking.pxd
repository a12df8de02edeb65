from libc.stdint cimport int64_t

from pyengine._core.collision.colliders cimport Point
from pyengine._core.navigation.clearance cimport Layer, Node
from pyengine._core.navigation.terrain cimport Terrain


cdef enum Plan:  # kept in a column, so the numbers are part of the save format
    UNDECIDED = 0
    DIRECT = 1  # straight at the goal
    ROUTE = 2   # straight at the node `aim`, which is on the way
    BESIDE = 3  # as near as it can get to a target that it cannot stand on
    STUCK = 4   # there is no route


cdef struct Walker:
    Point at, goal     # in the world
    Point half         # how far it reaches from its centre, in pixels
    double stop_distance
    int64_t id
    bint has_body      # if so, it makes one straight move in a tick, and may be stopped or pushed
    bint follows       # whether the goal is an entity's position
    bint arrived, unreachable
    Plan plan
    Node aim
    int64_t goal_key   # names the flow field that `aim` was chosen from


cdef int walk(Terrain terrain, Walker* walker, double distance, bint is_due) except -1
