from pyengine._core.support.aabb cimport Aabb


cdef enum Form:  # in the order of the names in physics/collider.py
    BOX, CIRCLE
    RISING, FALLING, CEILING_RISING, CEILING_FALLING  # by the corner cut off, clockwise from the top left
    GRID  # not a convex shape: stands for the parts of its cells


cdef struct Convex:  # a box, a circle or a slope (a right triangle)
    Aabb box  # a circle is inscribed in the box, and a slope is the half on one side of a diagonal
    Form form


cdef struct Separation:
    double size    # the distance between two shapes; negative if they overlap
    double nx, ny  # the unit normal that points from the second shape to the first


cdef struct SweepHit:
    double time  # the fraction of the move at which the overlap is a skin deep; negative if it began deeper
    double contact  # the fraction of the move at which the surfaces meet
    double rank     # `time` for ordering hits: later at a corner, so that the next tile's face wins
    double nx, ny   # the unit normal, out of the shape that was hit


cdef Separation separation(const Convex* a, const Convex* b) noexcept
cdef bint sweep(const Convex* a, const Convex* b, double dx, double dy, double skin, SweepHit* hit) noexcept
cdef bint penetrates(const Convex* a, const Convex* b) noexcept


cdef inline Convex make_convex(Aabb box, Form form) noexcept:
    cdef Convex convex
    convex.box, convex.form = box, form
    return convex


cdef inline bint are_boxes(const Convex* a, const Convex* b) noexcept:
    return a.form == BOX and b.form == BOX


cdef inline Form usable_form(long long form, double width, double height) noexcept:
    """The form to test with: a slope or circle with almost no area is treated as a box."""
    return <Form>form if BOX < form < GRID and width > 1e-5 and height > 1e-5 else BOX
