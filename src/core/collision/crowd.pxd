cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t

from pyengine._core.collision.colliders cimport Shape
from pyengine._core.support.aabb cimport Aabb


cdef enum:
    MOST_BLOCKERS = 3


cdef struct Member:  # a solid body that pushes and is pushed in every direction
    double x, y                     # the centre, kept equal to the shape's
    double half_width, half_height
    double dx, dy                   # the move that its velocity asks for
    double step                     # the length of that move
    double inverse_mass
    double slop                     # an overlap that is left alone; a pair has the larger of its two
    Shape* shape
    int32_t first_link, link_count  # its neighbours, as a range of `Crowd.links`
    int32_t mover, slot             # the index in `Motion.movers`, and the entity's slot
    int32_t blockers[MOST_BLOCKERS]  # the first neighbours that stopped its move
    uint8_t blocker_count
    uint8_t is_round
    uint8_t may_push                # whether any of its links has a `push`
    uint8_t is_queueing             # whether a neighbour that it need not contend with is in its way
    uint8_t squeezes                # whether it has the right of way over its equals in this tick
    uint8_t has_own_mass            # whether the mass was given, and is not the default
    uint8_t overlaps                # how many of its pairs overlapped at the start of the tick
    uint8_t begun                   # whether its move has begun in this tick


cdef struct Link:  # one member's view of a neighbour
    double push  # how deep the member may walk into the neighbour, for separation to share out
    int32_t other
    bint is_ahead


cdef struct Pair:
    int32_t first, second
    double first_push, second_push
    uint8_t second_is_ahead, first_is_ahead


cdef struct Entry:  # a member in the spatial hash
    double x, y, reach  # `reach` is half the side of a square around all that the member may meet
    int32_t member, cell


cdef struct Gap:
    double size    # negative if the two overlap
    double nx, ny  # the unit normal, from the first to the second


cdef struct NeighbourHit:
    double time    # the fraction of the move
    double nx, ny  # the unit normal, out of the neighbour
    bint is_flush  # whether two boxes meet at their faces, neither being inside the other


@cython.final
cdef class Crowd:
    cdef Member* members    # in the order of the movers
    cdef Py_ssize_t count, capacity
    cdef Entry* unsorted    # one for each member
    cdef Entry* entries     # the small members cell by cell, and then the large
    cdef Py_ssize_t small_count
    cdef int32_t* found     # the result of the latest `search`, as indices of members
    cdef int32_t* starts    # cell -> its first entry; one more marks the end
    cdef Py_ssize_t cell_count, cell_capacity, stride
    cdef double cells_per_pixel
    cdef double small_reach  # no part of a small member is further than this from its entry, along an axis
    cdef bint is_linked      # whether the cells and the links describe the members
    cdef bint is_measured    # whether the entries have been widened by `measure_reach`
    cdef int64_t layers, masks  # the bits that all the members have
    cdef Pair* pairs
    cdef Link* links
    cdef Py_ssize_t pair_count, pair_capacity

    cdef int begin(self, Py_ssize_t most) except -1
    cdef bint add(self, Shape* shape, double dx, double dy, double mass) noexcept
    cdef int link(self) except -1
    cdef void measure_reach(self) noexcept
    cdef Py_ssize_t search(self, Aabb box) noexcept
    cdef Member* first_hit(self, const Member* member, double dx, double dy, NeighbourHit* hit) noexcept


cdef Gap gap_of_any(const Member* a, const Member* b) noexcept


cdef inline double radius_of(const Member* member) noexcept:
    """The radius of the largest circle in it."""
    return min(member.half_width, member.half_height)


cdef inline bint is_member(const Shape* shape) noexcept:
    """Whether a shape that blocks is in the crowd, and so not in the tree of solids."""
    return shape.leaf < 0


@cython.cdivision(True)
cdef inline Gap gap_between(const Member* a, const Member* b) noexcept:
    cdef double x = b.x - a.x, y = b.y - a.y, distance = sqrt(x * x + y * y)
    if a.is_round & b.is_round & (distance > 0):
        return Gap(distance - (a.half_width + b.half_width), x * (1 / distance), y * (1 / distance))
    return gap_of_any(a, b)
