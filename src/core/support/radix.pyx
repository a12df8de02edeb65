"""MSD radix sort of multi-word keys, which render/batching.pyx uses for the draw order.

Bucketing by the leading bits mispredicts fewer branches than a comparison sort. The sort is stable.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

cdef enum:
    BUCKETS = 256
    FEW = 16  # up to this many keys, insertion sort is faster


cdef void sort_keys(Key* keys, Key* spare, Py_ssize_t count) noexcept:
    """Sort in place; `spare` is scratch for `count` keys. Each level of recursion settles 7 bits or more."""
    cdef Py_ssize_t index = 1, start = 0
    cdef uint32_t[BUCKETS + 1] starts
    cdef uint64_t least = 0, most = 0
    cdef int bucket, word = -1, shift = 0
    if count <= FEW:
        insert_each(keys, count)
        return
    while index < count and not is_before(&keys[index], &keys[index - 1]):
        index += 1
    if index == count:
        return
    while least == most:  # two keys are out of order, so some word differs
        word += 1
        least = most = keys[0].words[word]
        for index in range(count):
            least, most = min(least, keys[index].words[word]), max(most, keys[index].words[word])
    while (most - least) >> shift >= BUCKETS:
        shift += 1
    memset(starts, 0, sizeof(starts))
    for index in range(count):
        starts[((keys[index].words[word] - least) >> shift) + 1] += 1
    for bucket in range(BUCKETS):
        starts[bucket + 1] += starts[bucket]
    for index in range(count):
        bucket = <int>((keys[index].words[word] - least) >> shift)
        spare[starts[bucket]] = keys[index]
        starts[bucket] += 1
    memcpy(keys, spare, count * sizeof(Key))
    for bucket in range(BUCKETS):
        if starts[bucket] > start + 1:
            sort_keys(&keys[start], spare, starts[bucket] - start)
        start = starts[bucket]


cdef inline bint is_before(const Key* a, const Key* b) noexcept:
    cdef int word = 0
    while word < WORDS - 1 and a.words[word] == b.words[word]:
        word += 1
    return a.words[word] < b.words[word]


cdef inline void insert_each(Key* keys, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index, place
    cdef Key key
    for index in range(1, count):
        key, place = keys[index], index
        while place > 0 and is_before(&key, &keys[place - 1]):
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key
