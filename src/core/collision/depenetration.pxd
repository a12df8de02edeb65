from pyengine._core.collision.colliders cimport Shape
from pyengine._core.collision.solids cimport Solids, Surface

cdef enum:
    MOST_INTRUDERS = 8


cdef struct Escape:  # the inputs and results of moving one body out of the solids
    # Inputs:
    double vx, vy     # its velocity
    bint is_new       # whether this is its first move
    bint goes_anywhere  # whether a squeezed body takes a way out of any length, as in recordings of format 1
    bint crushed      # whether it was crushed; afterwards, whether it is
    # Results:
    bint can_move
    bint was_pushed   # whether a member of the crowd had walked into it
    Shape* deepest    # the solid that it was furthest inside
    int count
    Surface intruders[MOST_INTRUDERS]  # the solids that it is owed a Hit for


cdef int escape(Solids solids, Shape* shape, Escape* result) except -1
