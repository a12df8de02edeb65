cimport cython
from libc.stdint cimport uint64_t

from pyengine._core.storage.layout cimport Layout
from pyengine._core.storage.pool cimport Pool


@cython.final
cdef class Family:
    cdef object cls
    cdef Pool exact           # of the class itself, or None
    cdef tuple pools          # of the class and its subclasses
    cdef bint has_subclasses

    cdef uint64_t version(self) noexcept
    cdef Py_ssize_t rows(self) noexcept


@cython.final
cdef class Archetype:
    cdef tuple pools     # in order of attachment
    cdef bint complete   # known to have every sibling that is needed
    cdef bint admitted   # known to be complete, and to have only classes that the world has admitted
    cdef dict neighbours  # Pool -> the archetype that differs by that pool
    cdef dict handlers   # message class -> what to call, filled by the mailbox

    # The latest answers of `plus`, `minus` and `handlers`, since the next question is usually the same.
    cdef Layout last_added
    cdef Archetype after_adding
    cdef Pool last_removed
    cdef Archetype after_removing
    cdef object last_message
    cdef tuple last_handlers

    cdef Pool find(self, Family family)


@cython.final
cdef class Archetypes:
    cdef Archetype root      # a transform alone
    cdef list linked    # the archetypes that have neighbours
    cdef Py_ssize_t link_count

    cdef Archetype plus(self, Archetype archetype, Pool pool)
    cdef Archetype minus(self, Archetype archetype, Pool pool)
    cdef int link(self, Archetype archetype, Pool pool, Archetype neighbour) except -1
