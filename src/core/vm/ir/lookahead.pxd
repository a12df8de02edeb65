# Prefetching for a pass. Ordinary code follows pointers: to a component, its attributes, each value.
# With thousands of entities, waiting for those is most of its time, unless they are asked for early.

from cpython.object cimport PyObject

from pyengine._core.storage.calls cimport prefetch
from pyengine._core.storage.pool cimport Pool, peek_record
from pyengine._core.support.attributes cimport inline_values

cdef enum:
    MOST_WANTED = 12
    CACHED_ROWS = 256  # a smaller pool stays in the cache, and needs no prefetching

cdef struct PrefetchList:  # the attributes that a routine uses, by their places among the shared keys
    int count
    unsigned char[MOST_WANTED] places


cdef inline void want(PrefetchList* wanted, int place) noexcept:
    cdef int index
    for index in range(wanted.count):
        if wanted.places[index] == place:
            return
    if wanted.count < MOST_WANTED:
        wanted.places[wanted.count] = place
        wanted.count += 1


cdef inline PyObject** values_at(Pool pool, Py_ssize_t row) noexcept:
    cdef PyObject* record = peek_record(pool, row)
    return NULL if record == <PyObject*>None else inline_values(record)


cdef inline void look_ahead(const PrefetchList* wanted, Pool pool, Py_ssize_t row) noexcept:
    """Prefetch in a pipeline: each stage follows the pointer that the one before fetched two rows ago."""
    cdef int index
    if pool.count < CACHED_ROWS or row + 6 >= pool.count:
        return
    prefetch(<char*>peek_record(pool, row + 6) - 32)  # CPython's pointer to its attributes
    prefetch(<char*>peek_record(pool, row + 6) + 32)
    cdef PyObject** values = values_at(pool, row + 4)
    prefetch(values)
    prefetch(<char*>values + 56)
    values = values_at(pool, row + 2)
    for index in range(0 if values == NULL else wanted.count):
        prefetch(<char*>values[wanted.places[index]] + 16)
