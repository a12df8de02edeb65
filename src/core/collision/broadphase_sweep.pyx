# cython: cdivision=True
"""Broadphase by sweep and prune: finds the candidate pairs among many moving boxes.

contacts.pyx calls this with every collider's box. The boxes are radix sorted by left edge and dealt into
horizontal strips, and each strip is swept from left to right. The strips' height is chosen each time from the
boxes' heights, and strips share a ring of buckets, so any mix of sizes and distances works. Every pair of
boxes that meet is reported once. On dense clusters the sweep gives up, and broadphase_tree.pyx takes over.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport ldexp
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from pyengine._core.support.memory cimport grown_capacity, resize


cdef extern from "support/prefetch.h":
    void prefetch(const void* address)

cdef enum:
    AHEAD = 16  # the prefetch distance, in boxes
    WINDOW = 2  # how many boxes are tested against one box in each branch-free step
    DIGIT_BITS = 11
    DIGITS = 1 << DIGIT_BITS
    FEW = 48  # up to this many keys, insertion sort is faster
    FLOAT_BIAS = 127
    MOST_PAIRS_PER_BOX = 16  # with more candidate pairs than this, the sweep gives up
    RESTS = 30  # searches that it then skips, since a cluster lasts and a failure is costly


@cython.final
cdef class BroadphaseSweep:
    """Call `begin`, `add_box` for each box, then `find_pairs`. The `candidates` are in no set order."""

    def __dealloc__(self):
        PyMem_Free(self.boxes)
        PyMem_Free(self.order)
        PyMem_Free(self.members)
        PyMem_Free(self.ends)
        PyMem_Free(self.candidates)

    cdef int begin(self, Py_ssize_t count, double origin_x, double origin_y) except -1:
        """Start a new set of boxes. Precision is finest near the origin, so put that among them."""
        cdef Py_ssize_t capacity = grown_capacity(self.capacity, count)
        self.count = self.pair_count = 0
        self.origin_x, self.origin_y = origin_x, origin_y
        if count > self.capacity:
            resize(&self.boxes, capacity, sizeof(CoarseBox))
            resize(&self.order, 2 * capacity, sizeof(uint64_t))
            resize(&self.ends, buckets_for(capacity) + 1, sizeof(Py_ssize_t))
            self.capacity = capacity
        return 0

    cdef int find_pairs(self) except -1:
        """Fill `candidates`. Returns 1, with the list unfinished, if the boxes are too dense."""
        if self.count < 2:
            return 0
        if self.rests:
            self.rests -= 1
            return 1
        cdef Py_ssize_t index, bucket, start = 0, buckets = buckets_for(self.count)
        memset(self.heights, 0, sizeof(self.heights))
        for index in range(self.count):
            self.order[index] = <uint64_t>ordered(self.boxes[index].left) << 32 | <uint64_t>index
            self.heights[bits_of(self.boxes[index].bottom - self.boxes[index].top) >> 23 & 255] += 1
        cdef double scale = choose_scale(self, buckets)
        fill_buckets(
            self, sort_keys(self.order, self.order + self.capacity, self.count, 32, 64), buckets, scale
        )
        for bucket in range(buckets):
            if self.ends[bucket] - start > 1 and sweep_bucket(self, start, self.ends[bucket]):
                self.rests = RESTS
                return 1
            start = self.ends[bucket]
        return 0


cdef uint64_t* sort_keys(uint64_t* keys, uint64_t* spare, Py_ssize_t count, int low, int high) noexcept:
    """Stable LSD radix sort by bits `low` to `high`; higher bits are 0. Returns `keys` or `spare`, sorted."""
    cdef uint32_t places[DIGITS]
    cdef uint32_t total, size
    cdef uint64_t key
    cdef Py_ssize_t index, place
    if count <= FEW:
        for index in range(1, count):
            key, place = keys[index], index
            while place and keys[place - 1] >> low > key >> low:
                keys[place] = keys[place - 1]
                place -= 1
            keys[place] = key
        return keys
    while low < high:
        memset(places, 0, sizeof(places))
        for index in range(count):
            places[keys[index] >> low & (DIGITS - 1)] += 1
        total = 0
        for index in range(DIGITS):
            size, places[index] = places[index], total
            total += size
        for index in range(count):
            place = keys[index] >> low & (DIGITS - 1)
            spare[places[place]] = keys[index]
            places[place] += 1
        keys, spare, low = spare, keys, low + DIGIT_BITS
    return keys


cdef inline uint32_t bits_of(float value) noexcept:
    cdef uint32_t bits
    memcpy(&bits, &value, sizeof(bits))
    return bits


cdef inline uint32_t ordered(float value) noexcept:
    """An integer that sorts as the number does."""
    cdef uint32_t bits = bits_of(value)
    return bits ^ (<uint32_t>(<int32_t>bits >> 31) | <uint32_t>1 << 31)


cdef inline Py_ssize_t buckets_for(Py_ssize_t count) noexcept:
    cdef Py_ssize_t buckets = 1
    while buckets * 16 < count:
        buckets *= 2
    return buckets


cdef double choose_scale(BroadphaseSweep sweep, Py_ssize_t buckets) noexcept:
    """Strips per pixel: the thinnest strips for which the average box lies in at most about 1.5 of them."""
    cdef int exponent, strip, low = FLOAT_BIAS - 10, high = 255
    cdef double extra
    while low < high:
        strip, extra = (low + high) // 2, 0
        for exponent in range(256):
            if sweep.heights[exponent]:
                extra += sweep.heights[exponent] * min(ldexp(1.5, exponent - strip), <double>buckets)
        if extra <= 0.5 * sweep.count:
            high = strip
        else:
            low = strip + 1
    return ldexp(1, FLOAT_BIAS - low)


cdef inline int64_t strip_of(float y, double scale) noexcept:
    """The strip that contains `y`. The sweep needs only that this never decreases as `y` grows."""
    return <int64_t>max(min(y * scale + 1e12, 1e18), -1e18)


cdef int fill_buckets(
    BroadphaseSweep sweep, const uint64_t* order, Py_ssize_t buckets, double scale
) except -1:
    """Put each box, from left to right, once into the bucket of each strip that it lies in.

    Whether a box has a second strip is unpredictable, so that case has no branch: a box with none is written
    to a spare bucket.
    """
    cdef Py_ssize_t index, size, second, more, total = 0
    cdef Py_ssize_t* ends = sweep.ends
    cdef int64_t strip, first, last, mask = buckets - 1  # or Cython would add to it in a Py_ssize_t
    cdef Member member
    memset(ends, 0, (buckets + 1) * sizeof(Py_ssize_t))
    for index in range(sweep.count):
        first = strip_of(sweep.boxes[index].top, scale)
        last = min(strip_of(sweep.boxes[index].bottom, scale), first + mask)
        ends[first & mask] += 1
        ends[(first + 1) & mask] += last > first
        for strip in range(first + 2, last + 1):
            ends[strip & mask] += 1
    for index in range(buckets + 1):
        size, ends[index] = ends[index], total
        total += size
    if total + WINDOW > sweep.member_capacity:
        resize(&sweep.members, grown_capacity(sweep.member_capacity, total + WINDOW), sizeof(Member))
        sweep.member_capacity = grown_capacity(sweep.member_capacity, total + WINDOW)
    cdef Member* members = sweep.members
    memset(&members[total], 0, WINDOW * sizeof(Member))
    for index in range(sweep.count):
        if index + AHEAD < sweep.count:
            prefetch(&sweep.boxes[<int32_t>order[index + AHEAD]])
        member.item = <int32_t>order[index]
        member.box = sweep.boxes[member.item]
        first = strip_of(member.box.top, scale)
        last = min(strip_of(member.box.bottom, scale), first + mask)
        members[ends[first & mask]] = member
        ends[first & mask] += 1
        member.item, more = ~member.item, last > first
        second = buckets + more * (((first + 1) & mask) - buckets)
        members[ends[second]] = member
        ends[second] += more
        for strip in range(first + 2, last + 1):
            members[ends[strip & mask]] = member
            ends[strip & mask] += 1
    return 0


cdef int sweep_bucket(BroadphaseSweep sweep, Py_ssize_t start, Py_ssize_t end) except -1:
    """Add the candidate pairs of one bucket. Returns 1 if the boxes are too dense."""
    cdef Py_ssize_t index, later, step, count = sweep.pair_count
    cdef const Member* members = sweep.members
    cdef const Member* other
    cdef Member one
    cdef int lower
    cdef Py_ssize_t steps = 0, most = MOST_PAIRS_PER_BOX * sweep.count
    for index in range(start, end - 1):
        if count > most or steps > 4 * most:  # a cluster's lower bucket takes steps but finds no pairs
            return 1
        one, later = members[index], index + 1
        while True:
            if count + WINDOW > sweep.pair_capacity:
                capacity = grown_capacity(sweep.pair_capacity, count + WINDOW)
                resize(&sweep.candidates, capacity, sizeof(CandidatePair))
                sweep.pair_capacity = capacity
            for step in range(WINDOW):  # with no branch, since none could be predicted
                other = &members[later + step]
                sweep.candidates[count] = CandidatePair(one.item, other.item)
                # Two boxes may share several buckets. The one in which the lower box begins reports them.
                lower = other.box.top > one.box.top
                count += (
                    <int>(later + step < end) & <int>(other.box.left <= one.box.right)
                    & <int>(other.box.top <= one.box.bottom) & <int>(one.box.top <= other.box.bottom)
                    & <int>((other.item & -lower | one.item & (lower - 1)) >= 0)
                )
            later += WINDOW
            if later >= end or members[later].box.left > one.box.right:
                break
        steps += later - index
    for index in range(sweep.pair_count, count):
        sweep.candidates[index].first ^= sweep.candidates[index].first >> 31
        sweep.candidates[index].second ^= sweep.candidates[index].second >> 31
    sweep.pair_count = count
    return 0
