cimport cython
from libc.stdint cimport int64_t

from pyengine._core.storage.calls cimport Tier
from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle, Store


cdef class Mailbox


@cython.final
cdef class Subscription:
    cdef Mailbox mailbox
    cdef object topic     # a message class or an enum member
    cdef object listener  # None once cancelled
    cdef int64_t number   # subscribers hear a message in this order; 0 until it is first subscribed


@cython.final
cdef class Mailbox:
    cdef Store store
    cdef Tier tier              # what runs the handlers
    cdef double tick_rate
    cdef int64_t clock          # game time: the number of ticks that have begun, not counting paused ones
    cdef bint paused            # whether the latest tick to begin was paused
    cdef int depth              # the number of nested sends
    cdef object queue           # a deque of the Posts to deliver at the end of this tick
    cdef dict delayed           # due clock value -> Posts
    cdef dict subscriptions     # topic's class -> {Subscription: its sequence number}
    cdef dict subscriber_cache  # message class -> the subscriptions that may match it
    cdef int64_t announced      # ids below this have had their Spawned queued
    cdef int64_t posted         # the number of posts and spawns ever queued
    cdef list dying             # the destroyed entities that no Destroyed message has named yet
    cdef list to_free           # the destroyed entities that have been announced, but still have slots
    cdef public object find_restored  # during a restore: (topic, listener) -> a subscription to reuse or None

    cdef int send(self, Handle handle, object message, Record sender) except -1
    cdef int post(self, object message, object to, double delay) except -1
    cdef Subscription subscribe(self, object topic, object listener)
    cdef int deliver(self) except -1
    cdef int advance(self) except -1
