cimport cython
from libc.stdint cimport int64_t

from pyengine._core.storage.calls cimport Tier
from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle, Store


cdef class Mailbox


@cython.final
cdef class Subscription:
    cdef Mailbox mailbox
    cdef object topic     # a class or an enum member
    cdef object listener  # None once cancelled


@cython.final
cdef class Mailbox:
    cdef Store store
    cdef Tier tier
    cdef double tick_rate
    cdef int64_t clock        # game time: the ticks that have begun, those of a pause aside
    cdef bint resting         # the latest tick to begin was part of a pause
    cdef int depth            # of nested sends
    cdef object queue         # a deque of what the end of this tick delivers
    cdef dict delayed         # the clock at which they are due -> posts
    cdef dict subscriptions   # an ordered set
    cdef dict audiences       # message class -> the subscriptions that may want it
    cdef int64_t announced    # ids below this have had their Spawned queued
    cdef int64_t posted       # how many posts and births were ever queued
    cdef list dying           # handles that no Destroyed has named yet
    cdef list mourned         # handles that one has, and whose slots are not yet free

    cdef int send(self, Handle handle, object message, Record sender) except -1
    cdef int post(self, object message, object to, double delay) except -1
    cdef Subscription subscribe(self, object topic, object listener)
    cdef int deliver(self) except -1
    cdef int advance(self) except -1
