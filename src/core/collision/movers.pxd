# What motion.pyx keeps for each body that a solid could stop.

from libc.stdint cimport int32_t, uint8_t

from pyengine._core.collision.colliders cimport Shape
from pyengine._core.collision.solids cimport Surface


cdef struct Mover:
    double vx, vy      # the velocity before any collision
    double slope_cos   # the cosine of the steepest slope that counts as ground
    double mass        # above 0 only if the body has gravity, and pushes others sideways
    double pushed_vx   # what such pushes add to `vx` for this tick
    double x, y        # where it began the tick
    Shape* shape
    int32_t slot, row  # the entity's slot, and the body's row in its pool
    uint8_t begun      # whether the body's move has begun in this tick
    uint8_t is_new     # whether this is its first move
    uint8_t crushed    # whether it was crushed after its last move; then, after this one


cdef struct Outcome:  # the result of a mover's Slide; the fields are as there
    double vx, vy, lost
    Surface wall, level, ground
