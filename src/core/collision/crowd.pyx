# cython: cdivision=True
"""The crowd: the solid bodies that push each other in every direction, with a neighbour list for each.

The members are added and linked once a tick, through a spatial hash. In motion.pyx, a member then slides
as any body does, but is swept against its list instead of the tree of solids. It may walk into a neighbour
only as deep as its momentum would push that neighbour, and separation.pyx shares the overlap out by mass.
Bodies that queue for one place therefore push nobody, and a heap neither compresses nor jitters. Nothing is
kept between ticks, so a restored world goes on in the same way.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, ceil, fabs, frexp, ldexp
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from pyengine._core.collision.colliders cimport interact
from pyengine._core.collision.narrowphase cimport BOX, CIRCLE, Convex, SweepHit, sweep
from pyengine._core.support.aabb cimport padded, skin_of
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    MOST_OVERLAPS = 24  # that a small member is linked with, so that a heap in one spot has few pairs
    SIZE_CLASSES = 256  # of reach: four to each power of two, from 2 ** -16

cdef double LARGEST = 1e9  # of a member's coordinates, size and move; beyond it, a body is an ordinary solid
cdef double SMALLEST = 1e-3
cdef double ROUNDING = 1e-6
cdef double SLOP = 0.004  # of the radius of a member that moves; without it, a heap would never settle
cdef double MARGIN = 0.125  # of a member's radius: how much further than it moves it looks for neighbours


cdef struct Area:
    double x, y, across, down  # the centre, and half the width and the height


@cython.final
cdef class Crowd:
    """Call `begin`, `add` for each body, and then `link`."""

    def __dealloc__(self):
        PyMem_Free(self.members)
        PyMem_Free(self.unsorted)
        PyMem_Free(self.entries)
        PyMem_Free(self.found)
        PyMem_Free(self.starts)
        PyMem_Free(self.pairs)
        PyMem_Free(self.links)

    cdef int begin(self, Py_ssize_t most) except -1:
        cdef Py_ssize_t capacity = grown_capacity(self.capacity, most)
        self.count = self.pair_count = self.is_linked = self.is_measured = 0
        self.layers = self.masks = -1
        if most > self.capacity:
            resize(&self.members, capacity, sizeof(Member))
            resize(&self.unsorted, capacity, sizeof(Entry))
            resize(&self.entries, capacity, sizeof(Entry))
            resize(&self.found, capacity + 1, sizeof(int32_t))
            self.capacity = capacity
        return 0

    cdef bint add(self, Shape* shape, double dx, double dy, double mass) noexcept:
        """Add a mover's shape, if its form and its numbers suit. A mass of 0 is the default."""
        cdef double half = max(shape.half_width, shape.half_height), step = sqrt(dx * dx + dy * dy)
        cdef double radius = min(shape.half_width, shape.half_height)
        cdef Member* member = &self.members[self.count]
        cdef Entry* entry = &self.unsorted[self.count]
        if shape.convex.form != BOX and shape.convex.form != CIRCLE:
            return False
        if not (radius > SMALLEST and max(fabs(shape.x), fabs(shape.y), half, step) < LARGEST):
            return False
        member.x, member.y, member.dx, member.dy, member.step = shape.x, shape.y, dx, dy, step
        member.half_width, member.half_height = shape.half_width, shape.half_height
        member.inverse_mass, member.has_own_mass = 1 / max(mass, 1e-100) if mass > 0 else 1, mass > 0
        member.slop = max(SLOP * min(radius, 8 * step), ROUNDING)
        member.shape, member.mover, member.slot = shape, shape.mover, shape.slot
        member.is_round = shape.convex.form == CIRCLE
        member.link_count = member.overlaps = member.blocker_count = 0
        member.may_push = member.is_queueing = member.squeezes = member.begun = False
        entry.x, entry.y, entry.member = shape.x, shape.y, <int32_t>self.count
        entry.reach = half + step + MARGIN * radius
        self.layers, self.masks = self.layers & shape.layer, self.masks & shape.mask
        self.count += 1
        return True

    cdef int link(self) except -1:
        """Find the pairs that may meet in this tick, and list each member's neighbours."""
        cdef Py_ssize_t index, found
        cdef const Entry* entry
        cdef Area area
        if self.count == 0:
            return 0
        fill_cells(self)
        for index in range(self.small_count):  # with half the cells around it; the rest do the same for it
            entry = &self.entries[index]
            area = Area(entry.x, entry.y, entry.reach, entry.reach)
            found = scan(self, &area, index + 1, self.starts[entry.cell + 1], 0)
            found = scan_cells(self, &area, entry.cell + 1, 1, found)
            found = scan_cells(self, &area, entry.cell + self.stride - 1, 3, found)
            if found:
                add_pairs(self, entry, found, True)
        for index in range(self.small_count, self.count):
            entry = &self.entries[index]
            area = Area(entry.x, entry.y, entry.reach, entry.reach)
            add_pairs(self, entry, scan(self, &area, index + 1, self.count, scan_small(self, &area)), False)
        list_neighbours(self)
        self.is_linked = True
        return 0

    cdef void measure_reach(self) noexcept:
        """After the members have moved, let `search` find each anywhere along its path."""
        cdef Py_ssize_t index
        cdef Entry* entry
        cdef const Member* member
        if self.is_measured or not self.is_linked:
            return
        self.is_measured = True
        for index in range(self.count):
            entry = &self.entries[index]
            member = &self.members[entry.member]
            entry.reach += max(fabs(member.x - entry.x), fabs(member.y - entry.y)) + SMALLEST
            if index < self.small_count:
                self.small_reach = max(self.small_reach, entry.reach)

    cdef Py_ssize_t search(self, Aabb box) noexcept:
        """Fill `found` with at least the members that meet the box. Returns how many."""
        if not self.is_linked:
            return 0
        cdef Area area = Area(
            box.left / 2 + box.right / 2, box.top / 2 + box.bottom / 2,
            box.right / 2 - box.left / 2, box.bottom / 2 - box.top / 2,
        )
        if not fabs(area.x) + fabs(area.y) + area.across + area.down < 1000 * LARGEST:
            area = Area(0, 0, INFINITY, INFINITY)
        return scan(self, &area, self.small_count, self.count, scan_small(self, &area))

    cdef Member* first_hit(self, const Member* member, double dx, double dy, NeighbourHit* hit) noexcept:
        """The first neighbour that stops a move from where the member's shape is, or NULL."""
        cdef Member here
        cdef Member* other
        cdef Member* first = NULL
        cdef const Link* link
        cdef NeighbourHit trial
        cdef Py_ssize_t index
        cdef double x, y, radius, along, outside, chord, squared = dx * dx + dy * dy, first_radius = 0
        cdef double rounding = 1e-9 * (fabs(dx) + fabs(dy)), skin = skin_of(member.shape.convex.box)
        here.x, here.y, here.shape = member.shape.x, member.shape.y, member.shape
        here.half_width, here.half_height = member.half_width, member.half_height
        here.is_round = member.is_round
        hit.time = INFINITY
        for index in range(member.first_link, member.first_link + member.link_count):
            link = &self.links[index]
            other = &self.members[link.other]
            if not (here.is_round and other.is_round):
                if sweep_with_box(&here, other, link.push, dx, dy, &trial) and trial.time < hit.time:
                    hit[0], first, first_radius = trial, other, 0
                continue
            x, y, radius = other.x - here.x, other.y - here.y, here.half_width + other.half_width - link.push
            along, outside = x * dx + y * dy, x * x + y * y - radius * radius
            chord = along * along - squared * outside
            # It heads for the neighbour, and some point of its move is more than a skin inside.
            if (along > rounding * radius) & (chord > squared * radius * skin) & (
                (along < squared) | (outside + squared - 2 * along < -radius * skin)
            ):
                trial.time = outside / (along + sqrt(chord)) if outside > 0 else 0
                if trial.time < hit.time:
                    hit.time, first, first_radius = trial.time, other, radius
        if first_radius > 0:
            x, y = here.x + dx * hit.time - first.x, here.y + dy * hit.time - first.y
            radius = 1 / sqrt(x * x + y * y)
            hit.nx, hit.ny, hit.is_flush = x * radius, y * radius, False
        return first


cdef bint sweep_with_box(
    const Member* member, const Member* other, double push, double dx, double dy, NeighbourHit* hit
) noexcept:
    cdef Gap gap = gap_between(member, other)
    cdef Convex shrunk = member.shape.convex
    cdef SweepHit swept
    cdef double skin = skin_of(shrunk.box)
    if gap.size > fabs(dx) + fabs(dy):
        return False
    if gap.size < -push - skin / 2:  # it is too deep already, and may go no deeper
        hit[0] = NeighbourHit(0, -gap.nx, -gap.ny, False)
        return gap.nx * dx + gap.ny * dy > 1e-9 * (fabs(dx) + fabs(dy))
    shrunk.box = padded(shrunk.box, -push)
    if not sweep(&shrunk, &other.shape.convex, dx, dy, skin, &swept) or not swept.time >= 0:
        return False
    hit[0] = NeighbourHit(
        swept.contact, swept.nx, swept.ny, push == 0 and not member.is_round and not other.is_round
    )
    return True


cdef Gap gap_of_any(const Member* a, const Member* b) noexcept:
    """The Minkowski sum of boxes and circles is a rounded box, whose distance has a closed form."""
    cdef double x = b.x - a.x, y = b.y - a.y, distance
    cdef double across = fabs(x) - (a.half_width + b.half_width)
    cdef double down = fabs(y) - (a.half_height + b.half_height)
    cdef double radius = a.half_width * a.is_round + b.half_width * b.is_round
    if x * x + y * y == 0:
        return concentric_gap(a, b, max(across, down))
    x, y = -1 if x < 0 else 1, -1 if y < 0 else 1
    if across + radius > 0 and down + radius > 0:
        across, down = across + radius, down + radius
        distance = sqrt(across * across + down * down)
        return Gap(distance - radius, x * across / distance, y * down / distance)
    return Gap(across, x, 0) if across > down else Gap(down, 0, y)


cdef Gap concentric_gap(const Member* a, const Member* b, double size) noexcept:
    """Two members in one spot part in a direction that is a hash of their ids, so that a heap is round."""
    cdef uint64_t bits = <uint64_t>(a.shape.id + b.shape.id) + 0x10001 * <uint64_t>(a.shape.id ^ b.shape.id)
    bits *= 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15ULL
    cdef double x = <double>(bits >> 48) - 32767.5, y = <double>(bits >> 32 & 0xFFFF) - 32767.5
    if not (a.is_round and b.is_round):
        x, y = x * (fabs(x) > fabs(y)), y * (fabs(x) <= fabs(y))
    cdef double scale = (1 if a.shape.id < b.shape.id else -1) / sqrt(x * x + y * y)
    return Gap(size, x * scale, y * scale)


cdef inline int size_class(double reach) noexcept:
    cdef int64_t bits
    memcpy(&bits, &reach, sizeof(bits))
    return <int>(bits >> 50) - 4 * (1023 - 16)


cdef double usual_reach(Crowd crowd) noexcept:
    """A reach that only a few members exceed. Those are tested against each other one by one."""
    cdef Py_ssize_t[SIZE_CLASSES] counts
    cdef Py_ssize_t index, large = 0
    cdef int exponent, top = SIZE_CLASSES - 1
    cdef double reach = SMALLEST
    memset(counts, 0, sizeof(counts))
    for index in range(crowd.count):
        counts[size_class(crowd.unsorted[index].reach)] += 1
    while top > 0 and (large + counts[top]) * (large + counts[top]) <= crowd.count:
        large, top = large + counts[top], top - 1
    for index in range(crowd.count):
        if size_class(crowd.unsorted[index].reach) <= top:
            reach = max(reach, crowd.unsorted[index].reach)
    reach = ceil(32 * frexp(reach, &exponent))  # rounded up, so that the cells stay put from tick to tick
    return ldexp(reach / 32, exponent)


cdef inline int64_t cell_along(Crowd crowd, double offset) noexcept:
    cdef double cells = offset * crowd.cells_per_pixel
    return <int64_t>cells - (cells < <int64_t>cells)


cdef int fill_cells(Crowd crowd) except -1:
    """Counting sort into a table that wraps around, in which the cells of a row stay side by side."""
    cdef Py_ssize_t index, large = crowd.count, cell_count = 64, stride = 8
    cdef int32_t end = 0
    cdef Entry* entry
    while cell_count < 2 * crowd.count:
        cell_count, stride = 4 * cell_count, 2 * stride
    if cell_count > crowd.cell_capacity:
        resize(&crowd.starts, cell_count + 1, sizeof(int32_t))
        crowd.cell_capacity = cell_count
    crowd.cell_count, crowd.stride, crowd.small_reach = cell_count, stride + 3, usual_reach(crowd)
    crowd.cells_per_pixel = 0.5 / crowd.small_reach
    memset(crowd.starts, 0, (cell_count + 1) * sizeof(int32_t))
    for index in range(crowd.count):
        entry = &crowd.unsorted[index]
        if entry.reach > crowd.small_reach:
            large -= 1
            crowd.entries[large], entry.cell = entry[0], -1
        else:
            entry.cell = <int32_t>(
                (cell_along(crowd, entry.y) * crowd.stride + cell_along(crowd, entry.x)) & (cell_count - 1)
            )
            crowd.starts[entry.cell] += 1
    for index in range(cell_count + 1):
        end += crowd.starts[index]
        crowd.starts[index] = end
    for index in reversed(range(crowd.count)):
        entry = &crowd.unsorted[index]
        if entry.cell >= 0:
            crowd.starts[entry.cell] -= 1
            crowd.entries[crowd.starts[entry.cell]] = entry[0]
    crowd.small_count = large
    return 0


cdef inline Py_ssize_t scan(
    Crowd crowd, const Area* area, Py_ssize_t first, Py_ssize_t end, Py_ssize_t count
) noexcept:
    """Append to `found` the members in a range of entries whose squares meet the area. Returns the total."""
    cdef Py_ssize_t index
    cdef const Entry* entry
    cdef int32_t* found = crowd.found
    cdef const Entry* entries = crowd.entries
    cdef double x = area.x, y = area.y, across = area.across, down = area.down
    for index in range(first, end):
        entry = &entries[index]
        found[count] = entry.member
        count += (fabs(entry.x - x) <= across + entry.reach) & (fabs(entry.y - y) <= down + entry.reach)
    return count


cdef inline Py_ssize_t scan_cells(
    Crowd crowd, const Area* area, int64_t cell, int64_t cells, Py_ssize_t count
) noexcept:
    cell &= crowd.cell_count - 1
    if cell + cells <= crowd.cell_count:
        return scan(crowd, area, crowd.starts[cell], crowd.starts[cell + cells], count)
    count = scan(crowd, area, crowd.starts[cell], crowd.small_count, count)
    return scan(crowd, area, 0, crowd.starts[cell + cells - crowd.cell_count], count)


cdef Py_ssize_t scan_small(Crowd crowd, const Area* area) noexcept:
    cdef double across = area.across + crowd.small_reach, down = area.down + crowd.small_reach
    cdef Py_ssize_t count = 0
    # A larger area would wrap around the table, and meet some cells twice.
    if not 2 * max(across, down) * crowd.cells_per_pixel + 3 < crowd.cell_count // crowd.stride:
        return scan(crowd, area, 0, crowd.small_count, 0)
    cdef int64_t row, left = cell_along(crowd, area.x - across), right = cell_along(crowd, area.x + across)
    for row in range(cell_along(crowd, area.y - down), cell_along(crowd, area.y + down) + 1):
        count = scan_cells(crowd, area, row * crowd.stride + left, right - left + 1, count)
    return count


cdef inline int add_pairs(Crowd crowd, const Entry* entry, Py_ssize_t found, bint are_small) except -1:
    cdef Py_ssize_t index, capacity
    cdef Member* a = &crowd.members[entry.member]
    cdef Member* b
    cdef Pair* pair
    cdef Gap gap
    cdef double x, y, reach, span, a_closes, b_closes, slack = a.step + MARGIN * radius_of(a)
    if crowd.pair_count + found > crowd.pair_capacity:
        capacity = grown_capacity(crowd.pair_capacity, crowd.pair_count + found)
        if capacity >> 30:
            raise MemoryError()
        resize(&crowd.pairs, capacity, sizeof(Pair))
        resize(&crowd.links, 2 * capacity, sizeof(Link))
        crowd.pair_capacity = capacity
    for index in range(found):
        b = &crowd.members[crowd.found[index]]
        if are_small and max(a.overlaps, b.overlaps) >= MOST_OVERLAPS:
            continue
        reach, x, y = slack + b.step + MARGIN * radius_of(b), b.x - a.x, b.y - a.y
        span = reach + a.half_width + b.half_width
        if a.is_round & b.is_round & (x * x + y * y > span * span):
            continue
        gap = gap_between(a, b)
        if gap.size > reach or not (crowd.layers & crowd.masks or interact(a.shape, b.shape)):
            continue
        if gap.size < -max(a.slop, b.slop):
            a.overlaps += are_small or not a.overlaps
            b.overlaps += are_small or not b.overlaps
        a.link_count, b.link_count = a.link_count + 1, b.link_count + 1
        a_closes, b_closes = a.dx * gap.nx + a.dy * gap.ny, -(b.dx * gap.nx + b.dy * gap.ny)
        pair = &crowd.pairs[crowd.pair_count]
        pair.first, pair.second = entry.member, crowd.found[index]
        pair.first_push = push_depth(a, b, a_closes, b_closes)
        pair.second_push = push_depth(b, a, b_closes, a_closes)
        pair.second_is_ahead = a_closes > max(gap.size, 0.0)
        pair.first_is_ahead = b_closes > max(gap.size, 0.0)
        a.is_queueing |= must_queue(a, b, a_closes, b_closes, gap.size)
        b.is_queueing |= must_queue(b, a, b_closes, a_closes, gap.size)
        a.may_push |= pair.first_push > 0
        b.may_push |= pair.second_push > 0
        crowd.pair_count += 1
    return 0


cdef inline bint must_queue(
    const Member* a, const Member* b, double a_closes, double b_closes, double gap
) noexcept:
    """Whether `b` is in the way of `a`: within 40 degrees of ahead, or within 70 and not closing on it."""
    return a_closes > max((0.75 if b_closes > 0.1 * b.step else 0.3) * a.step, 4 * gap)


cdef inline double push_depth(const Member* a, const Member* b, double a_closes, double b_closes) noexcept:
    """How deep `a` may walk into `b`, given how far each moves towards the other.

    Separation then leaves both where an inelastic collision would. Among equals, a push that is a small part
    of the move fades to none: it would otherwise add up through a heap, and squeeze its middle.
    """
    cdef double depth = a_closes + b_closes
    if a.inverse_mass == b.inverse_mass:
        depth = a_closes - fabs(b_closes) if a.inverse_mass > 0 else 0
    elif b.inverse_mass == 0:
        return 0
    elif b_closes > 0:
        depth = a_closes - b_closes * a.inverse_mass / b.inverse_mass
    elif a.inverse_mass < b.inverse_mass:  # `b` means to go on, but may be held up
        depth = a_closes + b_closes * a.inverse_mass / b.inverse_mass
    if a.inverse_mass >= b.inverse_mass:
        depth = min(depth, 2 * (depth - 0.25 * a.step))
    return max(min(depth, radius_of(a), radius_of(b)), 0.0)


cdef void list_neighbours(Crowd crowd) noexcept:
    cdef Py_ssize_t index
    cdef int32_t end = 0
    cdef const Pair* pair
    cdef Member* member
    for index in range(crowd.count):
        end += crowd.members[index].link_count
        crowd.members[index].first_link = end
    for index in range(crowd.pair_count):
        pair = &crowd.pairs[index]
        member = &crowd.members[pair.first]
        member.first_link -= 1
        crowd.links[member.first_link] = Link(pair.first_push, pair.second, pair.second_is_ahead)
        member = &crowd.members[pair.second]
        member.first_link -= 1
        crowd.links[member.first_link] = Link(pair.second_push, pair.first, pair.first_is_ahead)
