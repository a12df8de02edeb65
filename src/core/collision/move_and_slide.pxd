from pyengine._core.collision.colliders cimport Shape
from pyengine._core.collision.solids cimport Face, Solids

cdef enum:
    MOST_TURNS = 8  # in one move; a body that would need more stops there


cdef struct Turn:
    double time, x, y  # the fraction of the move at which it changed course, and where


cdef struct Slide:
    # Given:
    double vx, vy   # also the result, less what solids took
    double upright  # how far up a face's normal must point for it to be ground; 1 if only the level is
    Face stood      # the ground that it set out from
    # Found:
    Face wall       # what stopped or turned it, other than `level`
    double lost     # its speed into that
    Face level      # ground, or a flat ceiling
    Face ground     # what it ended on
    int turn_count
    Turn turns[MOST_TURNS + 1]


cdef int travel(Solids solids, Shape* shape, double dt, Slide* slide) except -1
cdef int follow(Solids solids, Shape* shape, Shape* ground, double upright) except -1
