from pyengine._core.collision.colliders cimport Shape
from pyengine._core.collision.crowd cimport Member
from pyengine._core.collision.solids cimport Solids, Surface

cdef enum:
    MOST_WAYPOINTS = 8  # in one move; a body that would need more stops at the last


cdef struct Waypoint:
    double time, x, y  # the fraction of the move at which the body changed course, and where


cdef struct Bump:  # a neighbour in the crowd that stopped the body
    Surface face
    double lost
    Member* other


cdef struct Slide:  # the inputs and results of one body's move
    # Inputs:
    double vx, vy     # the velocity; afterwards, what the collisions left of it
    double slope_cos  # the cosine of the steepest slope that counts as ground; 1 for flat ground only
    Surface stood     # the ground that the body started on
    Member* member    # the body in the crowd, whose neighbours stop it too; or NULL
    # Results:
    Surface wall      # the first surface hit that is not ground or a flat ceiling
    double lost       # the body's speed into `wall`
    Surface level     # the ground or flat ceiling that stopped the vertical motion
    Surface ground    # the ground that the body ended on
    int waypoint_count, bump_count
    Bump bumps[MOST_WAYPOINTS]
    Waypoint waypoints[MOST_WAYPOINTS + 1]  # where the body changed course


cdef int move_body(Solids solids, Shape* shape, double dt, Slide* slide) except -1
cdef int move_in_open(Solids solids, Shape* shape, double dt, Slide* slide) except -1
cdef int shift_body(Solids solids, Shape* shape, double dx, double dy, Slide* slide) except -1
cdef int ride_platforms(Solids solids, Shape* shape, Shape* ground, double slope_cos) except -1
