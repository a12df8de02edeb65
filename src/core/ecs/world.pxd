from libc.stdint cimport int64_t

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.storage.store cimport Store


cdef class WorldCore:
    cdef Store store          # None until __init__
    cdef Lifecycle lifecycle
    cdef dict queries         # by their class, their classes, or (classes, without)
    cdef object seconds       # the length of a tick, as a float object
    cdef object rate
    cdef object time_object   # the last answer of `time`, or None
    cdef int64_t time_clock   # and the clock that it was for
    cdef public bint _input_waits  # `input` has something to do when the tick ends
    cdef bint pausing         # the ticks that begin are part of a pause
