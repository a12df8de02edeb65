"""Draw order and batching: sorts a view's quads, and groups neighbours that one draw call can take.

drawlist.pyx calls `arrange` at the end of each view. The order is world before screen, then layer, y (if
y-sorted), entity id, part, and order of arrival. Only indices are sorted; the quads never move. A batch ends
where the texture page, the blend mode, the clip or the style changes, but plain color can join a page that
has a white pixel.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from pyengine._core.render.quads cimport Detail, PackedQuad
from pyengine._core.support.memory cimport resize
from pyengine._core.support.radix cimport WORDS, float_word, int_word, sort_keys


cdef struct Rank:  # a quad's sort key within a layer
    double y
    int64_t entity_id


@cython.final
cdef class Batcher:
    """Whole runs are sorted first. Only in a layer whose runs interleave are the quads sorted one by one."""

    def __cinit__(self, Quads quads not None):
        self.quads = quads

    def __dealloc__(self):
        PyMem_Free(self.order)
        PyMem_Free(self.run_keys)
        PyMem_Free(self.quad_keys)
        PyMem_Free(self.spare)

    def __len__(self):
        return self.count

    def records(self):
        """The bytes of each PackedQuad in draw order, and of each Detail, until the next view is gathered."""
        cdef bytes memory = self.quads.entry_memory
        cdef Py_ssize_t index, size = sizeof(PackedQuad)
        cdef PackedQuad* entries
        if self.count == 0:
            return memoryview(b""), memoryview(b"")
        if self.is_reordered:
            if self.reordered is None or len(self.reordered) < self.count * size:
                self.reordered = PyBytes_FromStringAndSize(NULL, self.capacity * size)
            memory, entries = self.reordered, <PackedQuad*>PyBytes_AS_STRING(self.reordered)
            for index in range(self.count):
                entries[index] = self.quads.entries[self.order[index]]
        details = memoryview(self.quads.detail_memory)[: self.detail_count * sizeof(Detail)]
        return memoryview(memory)[: self.count * size], details

    cdef list arrange(self):
        """Sort the quads. Returns (page, blend, first position, count, clip, style) for each batch."""
        cdef Py_ssize_t capacity = self.quads.capacity
        self.count = self.batched = 0
        self.is_reordered, self.detail_count = False, self.quads.detail_count
        if capacity > self.capacity:
            resize(&self.order, capacity, sizeof(int32_t))
            resize(&self.run_keys, capacity, sizeof(Key))
            resize(&self.quad_keys, capacity, sizeof(Key))
            resize(&self.spare, capacity, sizeof(Key))
            self.capacity = capacity
        batches = self.batches = []
        try:
            add_layers(self, False)
            add_layers(self, True)
            end_batch(self)
        finally:
            self.batches = None
        self.quads.begin(0, 0)  # releases the pages, but leaves the quads in memory
        return batches


cdef int check_span(Batcher batcher, Py_ssize_t first, Py_ssize_t count) except -1:
    if not (0 <= first and 0 <= count <= batcher.count - first):
        raise ValueError("there are not that many quads")
    return 0


cdef int add_layers(Batcher batcher, bint screen) except -1:
    """Sort and batch the runs of the world, or of the screen."""
    cdef const Run* run
    cdef Rank rank = Rank(0, 0)
    cdef Key* keys = batcher.run_keys
    # Sorting very short runs by more than their layer would cost as much as sorting their quads.
    cdef bint long_runs = batcher.quads.count >= 4 * batcher.quads.run_count
    cdef Py_ssize_t index, start = 0, count = 0
    for index in range(batcher.quads.run_count):
        run = &batcher.quads.runs[index]
        if run.screen == screen:
            if long_runs:
                rank = rank_of(batcher.quads, run, run.first)
            keys[count].words[:] = [int_word(run.layer), float_word(rank.y), int_word(rank.entity_id), index]
            count += 1
    sort_keys(keys, batcher.spare, count)
    for index in range(1, count + 1):
        if index == count or keys[index].words[0] != keys[start].words[0]:
            if is_in_order(batcher.quads, &keys[start], index - start):
                add_runs(batcher, &keys[start], index - start)
            else:
                add_quads(batcher, &keys[start], index - start)
            start = index
    return 0


cdef inline int32_t run_of(const Key* key) noexcept:
    return <int32_t><uint32_t>key.words[WORDS - 1]


cdef inline Py_ssize_t end_of(Quads quads, Py_ssize_t run) noexcept:
    return quads.runs[run + 1].first if run + 1 < quads.run_count else quads.count


cdef inline Rank rank_of(Quads quads, const Run* run, Py_ssize_t quad) noexcept:
    return Rank(quads.ys[quad] if run.has_ys else -INFINITY, quads.entity_ids[quad])


cdef inline bint is_before(Rank a, Rank b) noexcept:
    return a.y < b.y or (a.entity_id < b.entity_id and a.y == b.y)


cdef bint is_in_order(Quads quads, const Key* keys, Py_ssize_t count) noexcept:
    """Whether these runs of one layer can be drawn whole, one after another."""
    cdef const Run* run
    cdef const Run* earlier = NULL
    cdef Py_ssize_t index, end
    cdef Rank first, last = Rank(0, 0)
    for index in range(count):
        run, end = &quads.runs[run_of(&keys[index])], end_of(quads, run_of(&keys[index]))
        first = rank_of(quads, run, run.first)
        if earlier != NULL and not is_before(last, first):
            if is_before(first, last) or run.part < earlier.part:
                return False
            if run.part == earlier.part and run.first < earlier.first:
                return False
        if not ascends(quads, run, end):
            return False
        earlier, last = run, rank_of(quads, run, end - 1)
    return True


cdef inline bint ascends(Quads quads, const Run* run, Py_ssize_t end) noexcept:
    cdef Py_ssize_t quad
    cdef int64_t steps = 0
    if not run.has_ys:
        for quad in range(run.first + 1, end):
            steps |= quads.entity_ids[quad] - quads.entity_ids[quad - 1]  # no id is negative
        return steps >= 0
    for quad in range(run.first + 1, end):
        if is_before(rank_of(quads, run, quad), rank_of(quads, run, quad - 1)):
            return False
    return True


cdef int add_runs(Batcher batcher, const Key* keys, Py_ssize_t count) except -1:
    cdef Py_ssize_t index, run
    cdef int32_t step, first, length
    cdef int32_t* order
    for index in range(count):
        run = run_of(&keys[index])
        join_batch(batcher, &batcher.quads.runs[run])
        first, order = batcher.quads.runs[run].first, &batcher.order[batcher.count]
        length = <int32_t>end_of(batcher.quads, run) - first
        batcher.is_reordered |= first != batcher.count
        for step in range(length):
            order[step] = first + step
        batcher.count += length
    return 0


cdef int add_quads(Batcher batcher, const Key* run_keys, Py_ssize_t run_count) except -1:
    cdef Key* keys = batcher.quad_keys
    cdef Rank rank
    cdef const Run* runs = batcher.quads.runs
    cdef Py_ssize_t index, run, quad, count = 0
    for index in range(run_count):
        run = run_of(&run_keys[index])
        for quad in range(runs[run].first, end_of(batcher.quads, run)):
            rank = rank_of(batcher.quads, &runs[run], quad)
            keys[count].words[:] = [
                float_word(rank.y), int_word(rank.entity_id), int_word(runs[run].part),
                <uint64_t>quad << 32 | run,
            ]
            count += 1
    sort_keys(keys, batcher.spare, count)
    batcher.is_reordered = True
    for index in range(count):
        join_batch(batcher, &runs[run_of(&keys[index])])
        batcher.order[batcher.count] = <int32_t>(keys[index].words[WORDS - 1] >> 32)
        batcher.count += 1
    return 0


cdef inline int join_batch(Batcher batcher, const Run* run) except -1:
    """End the open batch if this run cannot join it. Call before adding the run's quads to `order`."""
    if batcher.count > batcher.batched and not can_join(&batcher.lead, run):
        end_batch(batcher)
    if batcher.count == batcher.batched or (run.page != batcher.lead.page and run.page != <PyObject*>None):
        batcher.lead = run[0]
    return 0


cdef inline bint can_join(const Run* lead, const Run* run) noexcept:
    if lead.blend != run.blend or lead.clip != run.clip or lead.style != run.style:
        return False
    if lead.page == run.page:
        return True
    return run.has_white if lead.page == <PyObject*>None else lead.has_white and run.page == <PyObject*>None


cdef int end_batch(Batcher batcher) except -1:
    cdef Py_ssize_t first = batcher.batched
    if batcher.count > first:
        page, clip = <object>batcher.lead.page, batcher.quads.clips[batcher.lead.clip]
        style = <object>batcher.lead.style
        batcher.batches.append((page, batcher.lead.blend, first, batcher.count - first, clip, style))
    batcher.batched = batcher.count
    return 0
