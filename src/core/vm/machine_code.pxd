cimport cython
from libc.stdint cimport int64_t

cdef enum:  # heat is counted in runs and in turns of loops
    HOT = 2000
    WARM = 250  # enough for a game that is waiting for the compiler anyway

cdef enum Stage:
    QUEUED
    LOADED
    FAILED   # it will never come
    DROPPED  # it will not come unless it is asked for again


@cython.final
cdef class MachineCode:
    cdef Stage stage
    cdef void* address  # of the function, once it is loaded
    cdef size_t size
    cdef str reason     # why it failed
    cdef object __weakref__


cdef struct Policy:
    bint on     # whether to ask for machine code at all
    bint eager  # for tests: whether to compile everything, before it next runs


@cython.final
cdef class Tiering:
    cdef MachineCode code    # what runs, or None
    cdef MachineCode queued  # what is to replace it, or None
    cdef readonly int64_t heat       # the work that an interpreter has done since code was last asked for
    cdef int64_t hot         # the heat at which to ask
    cdef readonly int compilations
    cdef str reason          # why the last request failed, after which there are no more; or None

    cdef int request(self, object source, double seconds) except -1
    cdef void collect(self) noexcept


cdef Policy* policy() noexcept
cdef int wait_for_queue() except -1


cdef inline void* address_of(Tiering tiering) noexcept:
    return NULL if tiering.code is None else tiering.code.address
