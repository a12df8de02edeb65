from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint64_t

from pyengine._core.storage.pool cimport Pool, Record


cdef enum:
    JOURNAL_SIZE = 64


cdef struct Journal:
    PyObject* pool               # the watched pool, borrowed and only compared; NULL once the journal is full
    uint64_t ticket              # grows each time the journal is opened
    int count
    int32_t slots[JOURNAL_SIZE]  # the entity slot of each write


cdef Journal journal


cdef inline uint64_t open_journal(Pool pool) noexcept:
    """Start recording writes to this pool. The entries are the caller's while its ticket is the latest."""
    journal.pool, journal.count = <PyObject*>pool, 0
    journal.ticket += 1
    return journal.ticket


cdef inline void note_write(PyObject* record) noexcept:
    """The record must be in the journal's pool."""
    note_row((<Record>record).row)


cdef inline void note_row(Py_ssize_t row) noexcept:
    """The journal must be open, and the caller must add 1 to its pool's `writes`."""
    journal.slots[journal.count] = (<Pool>journal.pool).slots[row]
    journal.count += 1
    if journal.count == JOURNAL_SIZE:
        journal.pool = NULL
