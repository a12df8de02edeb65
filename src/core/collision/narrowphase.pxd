from pyengine._core.support.aabb cimport Aabb


cdef enum Form:  # in the order of the names in physics/collider.py
    BOX, CIRCLE
    RISING, FALLING, CEILING_RISING, CEILING_FALLING  # by the corner cut off, clockwise from the top left
    GRID  # no figure itself: it stands for the parts of its cells


cdef struct Figure:
    Aabb box  # a circle fills it, and a slope is the half of it on one side of a diagonal
    Form form


cdef struct Gap:
    double size    # negative if they overlap
    double nx, ny  # the way in which the first figure leaves the second


cdef struct Meeting:
    double time     # the fraction of the move at which it is a skin deep; negative if it began deeper
    double contact  # the fraction at which the surfaces meet
    double rank     # `time`, but later at a bare corner, which yields to the face of the next tile
    double nx, ny


cdef Gap gap_between(const Figure* a, const Figure* b) noexcept
cdef bint sweep(const Figure* a, const Figure* b, double dx, double dy, double skin, Meeting* met) noexcept
cdef bint is_buried(const Figure* a, const Figure* b) noexcept


cdef inline Figure figure_of(Aabb box, Form form) noexcept:
    cdef Figure figure
    figure.box, figure.form = box, form
    return figure


cdef inline bint are_boxes(const Figure* a, const Figure* b) noexcept:
    return a.form == BOX and b.form == BOX


cdef inline Form usable_form(long long form, double width, double height) noexcept:
    """A slope or circle with next to no area is a box."""
    return <Form>form if BOX < form < GRID and width > 1e-5 and height > 1e-5 else BOX
