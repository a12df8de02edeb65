cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from pyengine._core.storage.layout cimport Cell, Layout
from pyengine._core.support.attributes cimport ValueRoom, give_inline_values, has_attributes
from pyengine._core.support.interpreter cimport list_item
from pyengine._core.support.memory cimport resize


cdef enum:  # a row's flags
    GONE = 1              # a tombstone
    DEAD = 2              # the entity was destroyed, but look-ups still find it
    DISABLED = 4
    WAITING = 8           # held back until its resources load
    LEAVING = 16          # `remove` is running the component's `stop`
    IDLE = 32             # before `start`, or after `stop`
    HAS_ATTRIBUTES = 64   # the row's object had instance attributes at the last snapshot
    ABSENT = GONE | DEAD  # matches no query
    SKIPPED = ABSENT | DISABLED | WAITING | LEAVING  # gets no update and no message

cdef enum:
    PAGE_BITS = 10
    PAGE_SIZE = 1 << PAGE_BITS
    INLINE_CELLS = 5  # enough for a transform


@cython.final
cdef class Watch:
    cdef int32_t focus   # the slot whose method a native pass is running in Python
    cdef bint disturbed  # whether that method changed another entity that the pass reads


cdef struct Journal:  # whose rows were written since a cache last looked, so that it can update just those
    int32_t* slots    # the entity slot of each write; -1 for a tombstone
    Py_ssize_t count
    Py_ssize_t limit  # writes past this many are not logged; 0 if nobody reads the journal
    Py_ssize_t capacity
    uint64_t opened   # the pool's `writes` when the journal was last emptied


cdef class Pool


cdef class Identified:
    cdef int64_t entity_id


cdef class Record:
    cdef ValueRoom value_room  # must come first
    cdef uint8_t own_flags     # DISABLED or 0; mirrored in the row's flags
    cdef uint8_t exposed       # whether __dict__ was handed out, so that a watched field can change unseen
    cdef uint32_t hash_key     # its hash, fixed when first asked for; 0 until then
    cdef Layout layout
    cdef Pool pool             # None unless attached
    cdef Py_ssize_t row
    cdef Cell* cells           # the numeric fields while not attached
    cdef object handle         # the entity's Handle; None until attached, and kept afterwards
    cdef Cell[INLINE_CELLS] few_cells  # what `cells` points at, if they fit


@cython.final
cdef class Pool:
    cdef readonly Layout layout
    cdef object store            # the Store that owns the pool
    cdef Cell** columns          # column -> row -> cell
    cdef Py_ssize_t width        # the number of columns: the layout's, the hidden ones, then the mirrors
    cdef dict mirrors  # key -> a mirror: a column of cached symbol codes for an object field, 0 if unknown
    cdef Py_ssize_t first_mirror
    cdef int32_t* slots          # row -> entity slot; -1 in a tombstone
    cdef uint8_t* flags          # row -> GONE, DEAD and the other flags above
    cdef list records            # row -> Record, or None until one is asked for
    cdef Py_ssize_t count        # rows, tombstones included
    cdef Py_ssize_t capacity
    cdef Py_ssize_t tombstones
    cdef Py_ssize_t tombstones_seen  # `tombstones` at the last periodic check in `Store.compact`
    cdef int32_t** pages         # the paged sparse array: entity slot -> row, or -1
    cdef Py_ssize_t page_count
    cdef uint64_t version        # grows when a row comes, goes, moves, starts or stops
    cdef uint64_t writes         # grows when a row comes or goes, or its cells or flags change
    cdef uint64_t compactions    # how often rows have moved, of which the journal says nothing
    cdef Journal journal
    cdef Watch watch
    cdef Py_ssize_t watched      # a change to a row below this one is reported to `watch`
    cdef tuple sibling_families  # a Family for each of the layout's siblings
    cdef tuple managers          # the class's manager instances; None until the world admits the class

    cdef int reserve(self, Py_ssize_t extra) except -1
    cdef Py_ssize_t mirror(self, object key) except -1
    cdef int open_journal(self, Py_ssize_t limit) except -1
    cdef int reserve_slot(self, int32_t slot) except -1
    cdef Py_ssize_t append(self, int32_t slot, const Cell* cells, uint8_t flags) noexcept
    cdef void extend(self, const int32_t* slots, Py_ssize_t count) noexcept
    cdef void adopt(self, Record record, Py_ssize_t row, object handle) noexcept
    cdef object release(self, Py_ssize_t row)
    cdef void compact(self, bint eagerly=*) noexcept


cdef void restart_hash_keys(int64_t tick, bint in_tick) noexcept
cdef Layout no_fields()
cdef Record blank_record(Layout layout)


cdef inline Py_ssize_t row_of(Pool pool, int32_t slot) noexcept:
    """The slot's row; -1 if the slot has no row, or is -1."""
    if <size_t>(slot >> PAGE_BITS) >= <size_t>pool.page_count:
        return -1
    return pool.pages[slot >> PAGE_BITS][slot & (PAGE_SIZE - 1)]


cdef inline int make_room(Pool pool, int32_t slot) except -1:
    """Reserve space for one more row, for this slot."""
    if pool.count == pool.capacity:
        pool.reserve(1)
    return pool.reserve_slot(slot)


cdef inline int give_cells(Record record, Layout layout) except -1:
    """Give a new record its default numbers. On failure it has an empty layout, so its finalizer is safe."""
    cdef Py_ssize_t column
    if layout.width <= INLINE_CELLS:
        record.cells = record.few_cells
    else:
        record.layout = no_fields()
        resize(&record.cells, layout.width, sizeof(Cell))
    for column in range(layout.width):
        record.cells[column] = layout.defaults[column]
    record.layout = layout
    give_inline_values(<PyObject*>record)
    return 0


cdef inline PyObject* peek_record(Pool pool, Py_ssize_t row) noexcept:
    """The row's object, borrowed; None if none has been made yet."""
    return list_item(<PyObject*>pool.records, row)


cdef inline bint row_has_attributes(Pool pool, Py_ssize_t row) noexcept:
    return has_attributes(peek_record(pool, row))


cdef inline bint is_journaling(Pool pool) noexcept:
    return pool.journal.count < pool.journal.limit


cdef inline bint is_journal_complete(Pool pool) noexcept:
    """False if the journal filled up, or if something added to `writes` without saying for which row."""
    return pool.writes == pool.journal.opened + pool.journal.count


cdef inline void note_write(Pool pool, Py_ssize_t row) noexcept:
    pool.writes += 1
    if is_journaling(pool):
        pool.journal.slots[pool.journal.count] = pool.slots[row]
        pool.journal.count += 1


cdef inline void mark_dirty(Pool pool, Py_ssize_t row) noexcept:
    """Record a change to a row's cells or flags. Every writer but the block executor must call this."""
    note_write(pool, row)
    if row < pool.watched and pool.slots[row] != pool.watch.focus:
        pool.watch.disturbed = True


cdef inline void set_flag(Pool pool, Py_ssize_t row, uint8_t flag, bint on) noexcept:
    pool.flags[row] = (pool.flags[row] | flag) if on else (pool.flags[row] & ~flag)
    mark_dirty(pool, row)


cdef inline void invalidate_mirrors(Record record) noexcept:
    """Clear the record's cached symbol codes. Call just before one of its watched fields changes."""
    cdef Py_ssize_t column
    if record.pool is not None and record.pool.mirrors is not None:
        for column in range(record.pool.first_mirror, record.pool.width):
            record.pool.columns[column][record.row].i = 0
        mark_dirty(record.pool, record.row)


cdef inline Cell* cell_of(Record record, int column) noexcept:
    if record.pool is None:
        return &record.cells[column]
    return &record.pool.columns[column][record.row]


cdef inline void put_cell(PyObject* record, int column, Cell cell) noexcept:
    cdef PyObject* pool = <PyObject*>(<Record>record).pool
    cell_of(<Record>record, column)[0] = cell
    if pool != <PyObject*>None:
        mark_dirty(<Pool>pool, (<Record>record).row)


cdef inline uint32_t usual_hash_key(int64_t entity_id) noexcept:
    """That of a component which was attached before it was first hashed. The top bit is for the others."""
    return <uint32_t>(entity_id & 0x7FFFFFFF) or 1
