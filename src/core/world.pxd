from pyengine._core.lifecycle cimport Lifecycle
from pyengine._core.store cimport Store


cdef class WorldCore:
    cdef Store store          # None until __init__
    cdef Lifecycle lifecycle
    cdef dict queries         # by their classes
    cdef object seconds       # the length of a tick, as a float object
    cdef object rate
    cdef bint pausing         # the ticks that begin are part of a pause
