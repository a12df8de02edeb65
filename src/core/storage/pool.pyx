"""Component pools: one sparse set for each class, with a dense column for each numeric field.

A paged sparse array maps an entity's slot to its row, and the columns are a structure of arrays that native
loops read directly. A row's Python object, a Record, is made only when asked for. The Store owns the pools.
Caches elsewhere watch `version` for changes to the rows, and `writes` for changes to the cells. One
that opens the pool's journal is also told which entities were written.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.string cimport memcpy, memmove, memset

from pyengine._core.support.interpreter cimport allocate_as, pause_gc, put_item, put_list_item, resume_gc
from pyengine._core.support.memory cimport grown_capacity, resize

# Stands in for every page on which a pool has no entity.
cdef int32_t[PAGE_SIZE] EMPTY_PAGE
memset(EMPTY_PAGE, 0xFF, sizeof(EMPTY_PAGE))


@cython.final
cdef class Watch:
    """Tells a native pass whether the results that it has not yet committed still hold."""


cdef class Identified:
    """The part of an entity's handle that a record needs."""


cdef uint32_t next_hash_key = 0


cdef void restart_hash_keys(int64_t tick, bint in_tick) noexcept:
    """Have the keys of unattached components follow from the tick, so a restored world gives the same."""
    global next_hash_key
    next_hash_key = <uint32_t>((2 * <uint64_t>tick + in_tick) * 0x9E3779B1u)


cdef class Record:
    """The storage half of a component: a pool and a row, never a pointer into one."""

    def __dealloc__(self):
        if self.cells != self.few_cells:
            PyMem_Free(self.cells)

    def __hash__(self):
        # Not by address, so that a set of components has the same order in every run.
        global next_hash_key
        if self.hash_key == 0 and self.handle is not None:
            self.hash_key = usual_hash_key((<Identified>self.handle).entity_id)
        elif self.hash_key == 0:
            next_hash_key += 1
            self.hash_key = next_hash_key | 0x80000000u
        return <Py_hash_t>(self.hash_key % 0x7FFFFFFFu)


cdef Layout NO_FIELDS = Layout(Record, (), (), ())


cdef Layout no_fields():
    """The layout of a record whose construction failed."""
    return NO_FIELDS


cdef Record blank_record(Layout layout):
    """An instance with default numbers, made without running any of its class's code."""
    cdef Record record = <Record>allocate_as(Record, layout.cls)
    give_cells(record, layout)
    return record


@cython.final
cdef class Pool:
    """The components of one class in one world.

    Rows stay in order of attachment: removal leaves a tombstone, and compaction closes the gaps without
    reordering. Pools that hold the same entities therefore stay in step however long they churn.
    Rows never move during a tick, but the columns may be reallocated by any call into Python.
    """

    def __cinit__(self, Layout layout not None, Watch watch not None, unsigned char hidden_columns=0):
        if not issubclass(layout.cls, Record):
            raise TypeError("a Pool holds components")
        self.layout = layout
        self.watch = watch
        self.records = []
        resize(&self.columns, layout.width + hidden_columns, sizeof(Cell*))
        self.width = self.first_mirror = layout.width + hidden_columns
        memset(self.columns, 0, self.width * sizeof(Cell*))

    def __dealloc__(self):
        cdef Py_ssize_t index
        for index in range(self.width):
            PyMem_Free(self.columns[index])
        for index in range(self.page_count):
            if self.pages[index] != EMPTY_PAGE:
                PyMem_Free(self.pages[index])
        PyMem_Free(self.columns)
        PyMem_Free(self.pages)
        PyMem_Free(self.slots)
        PyMem_Free(self.flags)
        PyMem_Free(self.journal.slots)

    cdef int reserve(self, Py_ssize_t extra) except -1:
        cdef Py_ssize_t column, capacity
        if self.count + extra <= self.capacity:
            return 0
        capacity = grown_capacity(self.capacity, self.count + extra)
        for column in range(self.width):
            resize(&self.columns[column], capacity, sizeof(Cell))
        resize(&self.slots, capacity, sizeof(int32_t))
        resize(&self.flags, capacity, sizeof(uint8_t))
        cdef int gc = pause_gc()
        try:
            self.records += [None] * (capacity - len(self.records))
        finally:
            resume_gc(gc)
        self.capacity = capacity
        return 0

    cdef Py_ssize_t mirror(self, object key) except -1:
        cdef Cell* cells = NULL
        if self.mirrors is None:
            self.mirrors = {}
        if key not in self.mirrors:
            resize(&self.columns, self.width + 1, sizeof(Cell*))
            resize(&cells, self.capacity, sizeof(Cell))
            memset(cells, 0, self.count * sizeof(Cell))
            self.columns[self.width] = cells
            self.width += 1
            self.mirrors[key] = self.width - 1
        return self.mirrors[key]

    cdef int open_journal(self, Py_ssize_t limit) except -1:
        """Empty the journal, and log the next `limit` writes in it."""
        cdef Py_ssize_t capacity
        if limit > self.journal.capacity:
            capacity = grown_capacity(self.journal.capacity, limit)
            resize(&self.journal.slots, capacity, sizeof(int32_t))
            self.journal.capacity = capacity
        self.journal.count, self.journal.limit, self.journal.opened = 0, limit, self.writes
        return 0

    cdef int reserve_slot(self, int32_t slot) except -1:
        cdef Py_ssize_t index, count, page = slot >> PAGE_BITS
        cdef int32_t* rows = NULL
        if page >= self.page_count:
            count = grown_capacity(self.page_count, page + 1)
            resize(&self.pages, count, sizeof(int32_t*))
            for index in range(self.page_count, count):
                self.pages[index] = EMPTY_PAGE
            self.page_count = count
        if self.pages[page] == EMPTY_PAGE:
            resize(&rows, PAGE_SIZE, sizeof(int32_t))
            memcpy(rows, EMPTY_PAGE, sizeof(EMPTY_PAGE))
            self.pages[page] = rows
        return 0

    cdef Py_ssize_t append(self, int32_t slot, const Cell* cells, uint8_t flags) noexcept:
        """Add a row, for which `reserve` and `reserve_slot` have made room."""
        cdef Py_ssize_t column, row = self.count
        for column in range(self.layout.width):
            self.columns[column][row] = cells[column]
        for column in range(self.first_mirror, self.width):
            self.columns[column][row].i = 0
        self.slots[row] = slot
        self.flags[row] = flags
        set_row(self, slot, row)
        self.count += 1
        self.version += 1
        note_write(self, row)
        return row

    cdef void extend(self, const int32_t* slots, Py_ssize_t count) noexcept:
        """`append` for many slots, the last first. The caller fills in the layout's columns and the flags."""
        cdef Py_ssize_t index, first = self.count
        if not count:
            return
        for index in range(self.layout.width, self.width):
            memset(&self.columns[index][first], 0, count * sizeof(Cell))
        for index in range(count):
            self.slots[first + index] = slots[count - 1 - index]
            set_row(self, slots[count - 1 - index], first + index)
        index = 0
        while index < count and is_journaling(self):
            note_write(self, first + index)
            index += 1
        self.writes += count - index
        self.count += count
        self.version += 1

    cdef void adopt(self, Record record, Py_ssize_t row, object handle) noexcept:
        """Make `record` the object of a row that has none."""
        record.pool = self
        record.row = row
        record.handle = handle
        Py_INCREF(record)
        put_list_item(<PyObject*>self.records, row, <PyObject*>record)
        Py_DECREF(None)

    cdef object release(self, Py_ssize_t row):
        """Leave a tombstone. Returns the row's object or None, for the caller to drop when it is safe to."""
        cdef Py_ssize_t column
        cdef PyObject* record = peek_record(self, row)
        mark_dirty(self, row)
        set_row(self, self.slots[row], -1)
        self.slots[row] = -1
        self.flags[row] = GONE
        self.tombstones += 1
        self.version += 1
        if record == <PyObject*>None:
            return None
        for column in range(self.layout.width):
            (<Record>record).cells[column] = self.columns[column][row]
        (<Record>record).pool = None
        released = <object>record
        put_item(self.records, row, None)
        return released

    cdef void compact(self, bint eagerly=False) noexcept:
        """Remove tombstones once they are a set share of the rows, so a removal has constant amortised cost.
        """
        cdef Py_ssize_t end, start = 0, kept = 0
        if self.tombstones * (1000 if eagerly else 4) <= self.count:
            return
        while start < self.count:
            end = start
            while end < self.count and not self.flags[end] & GONE:
                end += 1
            if kept < start < end:
                move_rows(self, start, kept, end - start)
            kept += end - start
            start = end + 1
        self.count = kept
        self.tombstones = 0
        self.version += 1
        self.compactions += 1


cdef inline void set_row(Pool pool, int32_t slot, Py_ssize_t row) noexcept:
    pool.pages[slot >> PAGE_BITS][slot & (PAGE_SIZE - 1)] = <int32_t>row


cdef void move_rows(Pool pool, Py_ssize_t source, Py_ssize_t target, Py_ssize_t count) noexcept:
    cdef Py_ssize_t column, offset
    cdef PyObject* record
    for column in range(pool.width):
        memmove(&pool.columns[column][target], &pool.columns[column][source], count * sizeof(Cell))
    for offset in range(count):
        pool.slots[target + offset] = pool.slots[source + offset]
        pool.flags[target + offset] = pool.flags[source + offset]
        set_row(pool, pool.slots[target + offset], target + offset)
        record = peek_record(pool, source + offset)
        if record != <PyObject*>None:
            # The target holds None, so this is a swap and no reference count changes.
            (<Record>record).row = target + offset
            put_list_item(<PyObject*>pool.records, target + offset, record)
            put_list_item(<PyObject*>pool.records, source + offset, <PyObject*>None)
