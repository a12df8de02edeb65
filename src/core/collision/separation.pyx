# cython: cdivision=True
"""Separation: moves overlapping members of the crowd apart, the lighter further than the heavier.

motion.pyx calls this after the members' own moves. It is position-based dynamics, by Gauss-Seidel passes over
the members that may overlap, and changes no velocity. What a tick's passes leave, the next tick's take up.
Every shift is swept against the other solids, so no pressure forces a member into a wall; one that meets a
wall slides along it in later passes, and its neighbour gives way instead.

Members that make for one door would wedge each other in an arch for good. So a stuck member that has nobody
to queue behind, and is older than those that it contends with, squeezes on, and its equals give way.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport sqrt
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport Shape, place
from pyengine._core.collision.crowd cimport Entry, Gap, Link, Member, gap_between, radius_of
from pyengine._core.collision.move_and_slide cimport Slide, shift_body
from pyengine._core.collision.solids cimport Surface
from pyengine._core.support.memory cimport resize

cdef enum:
    FEWEST_PASSES = 4    # in each of the two rounds
    MOST_PASSES = 64
    BUDGET = 1500        # visits to a member in a round, which a few overlaps spend on more passes

cdef double HEAD_ON = -0.3    # the cosine between two moves, below which neither has the right of way
cdef double STUCK = 0.25      # the share of its move that a member must fall short of
cdef double SQUEEZE = 0.5     # of its move
cdef double CLEARANCE = 1e-3  # the gap that a pass leaves, without which a heap would never quite part


@cython.final
cdef class Separator:
    def __cinit__(self, Solids solids not None):
        self.solids, self.crowd = solids, solids.crowd

    def __dealloc__(self):
        PyMem_Free(self.shifts)
        PyMem_Free(self.may_overlap)
        PyMem_Free(self.is_stuck)

    cdef int begin(self) except -1:
        if self.crowd.capacity > self.capacity:
            resize(&self.shifts, self.crowd.capacity, sizeof(Shift))
            resize(&self.may_overlap, self.crowd.capacity, sizeof(uint8_t))
            resize(&self.is_stuck, self.crowd.capacity, sizeof(uint8_t))
            self.capacity = self.crowd.capacity
        return 0

    cdef int separate(self) except -1:
        cdef Crowd crowd = self.crowd
        cdef Py_ssize_t index, visits, spent
        for index in range(crowd.count):
            self.shifts[index].from_x = crowd.members[index].x
            self.shifts[index].from_y = crowd.members[index].y
            self.shifts[index].wall_count = 0
        for index in range(crowd.count):
            if has_right_of_way(crowd, &crowd.members[index], &crowd.unsorted[index]):
                squeeze(self, index)
        for _ in range(2):
            spent = visits = 0
            for index in range(MOST_PASSES):
                visits = relax(self)
                spent += visits + crowd.count // 32
                if not visits or (index + 1 >= FEWEST_PASSES and spent > BUDGET):
                    break
            if not apply_shifts(self):
                break
        return 0


cdef inline bint has_right_of_way(Crowd crowd, const Member* member, const Entry* start) noexcept:
    cdef const Member* other
    cdef Gap gap
    cdef int blocker
    if member.is_queueing | (member.blocker_count == 0):
        return False
    cdef double progress = (member.x - start.x) * member.dx + (member.y - start.y) * member.dy
    if progress > STUCK * member.step * member.step:
        return False
    for blocker in range(member.blocker_count):
        other = &crowd.members[member.blockers[blocker]]
        if other.inverse_mass != member.inverse_mass or other.step == 0:
            return False
        if other.shape.id < member.shape.id:  # an older one gives way only if it is queueing behind this one
            gap = gap_between(member, other)
            if not other.is_queueing or member.dx * gap.nx + member.dy * gap.ny > 0.1 * member.step:
                return False
        if member.dx * other.dx + member.dy * other.dy < HEAD_ON * member.step * other.step:
            return False
    return member.inverse_mass > 0


cdef int squeeze(Separator separator, Py_ssize_t index) except -1:
    """Take a part of the member's move again, with no regard for its neighbours."""
    cdef Member* member = &separator.crowd.members[index]
    cdef double share = min(SQUEEZE, radius_of(member) / member.step)
    if not separator.is_stuck[index]:
        member.x, member.y = member.x + share * member.dx, member.y + share * member.dy
        member.squeezes = separator.may_overlap[index] = True
        apply_shift(separator, index)
    return 0


cdef Py_ssize_t relax(Separator separator) noexcept:
    """One pass. Returns how many members it looked at."""
    cdef Py_ssize_t link, visits = 0
    cdef int32_t index
    cdef Member* members = separator.crowd.members
    cdef const Link* links = separator.crowd.links
    cdef uint8_t* may_overlap = separator.may_overlap
    cdef const Member* a
    cdef const Member* b
    cdef double x, y, reach
    for index in range(<int32_t>separator.crowd.count):
        if not may_overlap[index]:
            continue
        a, may_overlap[index] = &members[index], False
        visits += 1
        for link in range(a.first_link, a.first_link + a.link_count):
            b = &members[links[link].other]
            x, y, reach = b.x - a.x, b.y - a.y, a.half_width + b.half_width - max(a.slop, b.slop)
            if (x * x + y * y < reach * reach) | (not a.is_round & b.is_round):
                part(separator, index, links[link].other)
    return visits


cdef inline void part(Separator separator, int32_t first, int32_t second) noexcept:
    cdef const Member* a = &separator.crowd.members[first]
    cdef const Member* b = &separator.crowd.members[second]
    cdef Gap gap = gap_between(a, b)
    if gap.size >= -max(a.slop, b.slop):
        return
    cdef double depth = CLEARANCE - gap.size, a_yields = a.inverse_mass, b_yields = b.inverse_mass
    if a_yields == b_yields:
        a_yields, b_yields = b.squeezes or not a.squeezes, a.squeezes or not b.squeezes
    cdef double share = b_yields / (a_yields + b_yields)
    depth -= shift(separator, second, gap.nx, gap.ny, depth * share)
    if a_yields > 0:  # what one cannot give, the other does
        depth -= shift(separator, first, -gap.nx, -gap.ny, depth)
        if depth > CLEARANCE and share > 0:
            shift(separator, second, gap.nx, gap.ny, depth)
    separator.may_overlap[first] = separator.may_overlap[second] = True


cdef inline double shift(Separator separator, int32_t index, double nx, double ny, double distance) noexcept:
    """Move a member in a direction, as far as its walls allow. Returns how far that way it went."""
    cdef Member* member = &separator.crowd.members[index]
    cdef const Shift* known = &separator.shifts[index]
    cdef double into, dx = nx * distance, dy = ny * distance
    cdef int wall
    if separator.is_stuck[index]:
        return 0
    for wall in range(known.wall_count):
        into = min(dx * known.wall_x[wall] + dy * known.wall_y[wall], 0.0)
        dx, dy = dx - into * known.wall_x[wall], dy - into * known.wall_y[wall]
    if known.wall_count == 2 and dx * known.wall_x[0] + dy * known.wall_y[0] < -1e-9:
        return 0
    member.x += dx
    member.y += dy
    return dx * nx + dy * ny if known.wall_count else distance


cdef bint apply_shifts(Separator separator) except -1:
    """Returns whether a solid held any member back."""
    cdef Py_ssize_t index
    cdef const Member* member
    cdef bint held_back = False
    for index in range(separator.crowd.count):
        member = &separator.crowd.members[index]
        if member.x != member.shape.x or member.y != member.shape.y:
            held_back |= apply_shift(separator, index)
    return held_back


cdef bint apply_shift(Separator separator, Py_ssize_t index) except -1:
    """Bring a shape to its member's place, among the solids. Returns whether one held it back."""
    cdef Member* member = &separator.crowd.members[index]
    cdef Shift* known = &separator.shifts[index]
    cdef Shape* shape = member.shape
    cdef Slide slide
    cdef double dx = member.x - known.from_x, dy = member.y - known.from_y, most = radius_of(member)
    if dx * dx + dy * dy > most * most:  # a heap spreads, and does not burst
        most /= sqrt(dx * dx + dy * dy)
        member.x, member.y = known.from_x + dx * most, known.from_y + dy * most
    dx, dy = member.x - shape.x, member.y - shape.y
    if not (separator.solids.tree.count and separator.solids.near(shape, &shape.convex, dx, dy)):
        place(shape, member.x, member.y)
        return False
    shift_body(separator.solids, shape, dx, dy, &slide)
    member.x, member.y = shape.x, shape.y
    note_wall(known, slide.wall)
    note_wall(known, slide.level)
    separator.may_overlap[index] |= slide.waypoint_count > 0
    return slide.waypoint_count > 0


cdef inline void note_wall(Shift* known, Surface face) noexcept:
    if face.solid != NULL and known.wall_count < 2:
        known.wall_x[known.wall_count], known.wall_y[known.wall_count] = face.nx, face.ny
        known.wall_count += 1
