from libc.stdint cimport int64_t

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.storage.store cimport Store


cdef class WorldCore:
    cdef Store store               # None until __init__
    cdef Lifecycle lifecycle
    cdef dict queries              # cached Query objects, by class, by classes, or by (classes, without)
    cdef object seconds            # the length of a tick, as a float object
    cdef object rate               # the tick rate, as it was given
    cdef object time_object        # the last answer of `time`, or None
    cdef int64_t time_clock        # the clock value that `time_object` is for
    cdef public bint _input_waits  # whether `input` has something to do when the tick ends
    cdef bint pausing              # the value of `paused`, which applies from the next tick
