cimport cython
from libc.stdint cimport uint64_t

from pyengine._core.storage.layout cimport Layout
from pyengine._core.storage.pool cimport Pool


@cython.final
cdef class Family:
    cdef object cls
    cdef Pool exact   # the pool of the class itself, or None
    cdef tuple pools  # the pools of the class and its subclasses, in order of admission
    cdef bint has_subclasses

    cdef uint64_t version(self) noexcept
    cdef Py_ssize_t rows(self) noexcept


@cython.final
cdef class Archetype:
    cdef tuple pools      # one pool for each component, in order of attachment
    cdef bint complete    # whether every required sibling is known to be present
    cdef bint admitted    # whether known to be complete, with only classes that the world has admitted
    cdef dict neighbours  # archetype graph: Pool -> the archetype with that pool added or removed
    cdef dict handlers    # message class -> its handlers; a cache that the mailbox fills

    # One-entry caches for `plus`, `minus` and `handlers`, since the next look-up is usually the same.
    cdef Layout last_added
    cdef Archetype after_adding
    cdef Pool last_removed
    cdef Archetype after_removing
    cdef object last_message
    cdef tuple last_handlers

    cdef Pool find(self, Family family)


@cython.final
cdef class Archetypes:
    cdef Archetype root         # the archetype with only a transform
    cdef list linked            # the archetypes that have neighbours
    cdef Py_ssize_t link_count  # edges in the graph, which is cleared at MOST_LINKS

    cdef Archetype plus(self, Archetype archetype, Pool pool)
    cdef Archetype minus(self, Archetype archetype, Pool pool)
    cdef int link(self, Archetype archetype, Pool pool, Archetype neighbour) except -1
