"""Turns a tick's impacts into Hit, Landed and Crushed messages.

motion.pyx notes the impacts as plain structs, and space.pyx announces them once every body has moved. A
message becomes a Python object only if its entity has a handler that could act on it.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject, PyObject_GenericSetAttr
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from pyengine._core.collision.listeners cimport handles
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.layout cimport INT, Entry, find_entry, refresh
from pyengine._core.storage.pool cimport Pool, Record, peek_record, row_of
from pyengine._core.storage.store cimport Handle, archetype_of, pool_for, record_at
from pyengine._core.support.interpreter cimport list_item

from pyengine._core.ecs.messages import handlers_except, send_to_handlers


cdef extern from "support/prefetch.h":
    void prefetch(const void* address)

cdef enum:
    AHEAD = 6      # the prefetch distance, in hits
    MOST_TOLD = 8  # the sets of components that are remembered for one body

cdef tuple FIELDS = ("other", "normal_x", "normal_y", "speed")


@cython.final
@cython.internal
cdef class Audience:
    """What the handlers of one archetype want of these messages."""
    cdef bint hears_hit, hears_landed, hears_crushed
    cdef tuple others  # the handlers of a Hit, but for those of `rivals`
    cdef list rivals  # (a pool, a family): the pool's handler acts only on that family, of another team


@cython.final
cdef class HitEvents:
    def __cinit__(self, Store store not None, Family bodies not None):
        self.store, self.bodies = store, bodies

    def __dealloc__(self):
        PyMem_Free(self.hits)
        PyMem_Free(self.chains)

    cdef int begin(self, Py_ssize_t movers) except -1:
        self.count = 0
        self.has_handlers = movers and any([(<Pool>pool).layout.handlers for pool in self.store.pool_list])
        if movers > self.chain_capacity:
            resize(&self.chains, grown_capacity(self.chain_capacity, movers), sizeof(Chain))
            self.chain_capacity = grown_capacity(self.chain_capacity, movers)
        if movers:
            memset(self.chains, 0xFF, movers * sizeof(Chain))
        return 0

    cdef bytes collect(self, const Mover* movers, Py_ssize_t count):
        """The hits in the order of their movers, in memory that no handler can change."""
        cdef bytes packed = PyBytes_FromStringAndSize(NULL, self.count * sizeof(Hit))
        cdef char* out = PyBytes_AS_STRING(packed)
        cdef Py_ssize_t mover
        cdef int32_t index
        for mover in range(count if self.count else 0):
            index = self.chains[mover].first
            while index >= 0:
                self.hits[index].slot = movers[mover].slot
                memcpy(out, &self.hits[index], sizeof(Hit))
                out, index = out + sizeof(Hit), self.hits[index].next
        return packed

    cdef int announce(self, bytes hits, tuple classes, dict needs, object fail) except -1:
        """Send what `collect` returned. Handlers may change anything, so each hit is judged in its turn."""
        cdef Store store = self.store
        cdef Py_ssize_t index, told_count = 0
        cdef Hit hit
        cdef int32_t slot = -1
        cdef dict audiences = {}
        cdef Archetype archetype = None
        cdef Audience audience = None
        cdef PyObject* told[MOST_TOLD]  # only compared
        cdef Py_ssize_t count = len(hits) // sizeof(Hit)
        cdef bint is_heard
        hit_class, landed_class, crushed_class = classes
        for index in range(count):
            if audience is not None and audience.hears_hit and index + AHEAD < count:
                memcpy(&hit, PyBytes_AS_STRING(hits) + (index + AHEAD) * sizeof(Hit), sizeof(Hit))
                prefetch_objects(self, archetype, &hit)
            memcpy(&hit, PyBytes_AS_STRING(hits) + index * sizeof(Hit), sizeof(Hit))
            if row_of(store.transforms, hit.slot) < 0 or row_of(store.transforms, hit.other) < 0:
                continue
            if hit.slot != slot:
                slot, told_count = hit.slot, 0
            if archetype_of(store, slot) is not archetype:
                archetype = archetype_of(store, slot)
                audience = audiences.get(archetype)
                if audience is None:
                    audience = audiences[archetype] = audience_of(store, archetype, classes, needs)
            if hit.kind == CRUSH:
                if audience.hears_crushed:
                    send(self, slot, crushed_class(store.handle(hit.other)), fail)
                continue
            is_heard = audience.hears_hit and is_news(store, &hit, told, &told_count)
            if meets_rival(store, audience, &hit):
                send(self, slot, make_hit(hit_class, store.handle(hit.other), &hit), fail)
            elif is_heard:
                send(self, slot, make_hit(hit_class, store.handle(hit.other), &hit), fail, audience.others)
            # A handler of the Hit may have added a component that hears this.
            if hit.kind == LANDING and (audience.hears_landed or archetype_of(store, slot) is not archetype):
                send(self, slot, landed_class(store.handle(hit.other), hit.speed), fail)
        return 0


cdef Audience audience_of(Store store, Archetype archetype, tuple classes, dict needs):
    cdef Audience audience = Audience.__new__(Audience)
    cdef Pool pool
    cdef PyObject* function
    audience.rivals = []
    for pool in archetype.pools:
        for topics, method, _ in pool.layout.handlers:
            audience.hears_landed |= handles(topics, classes[1])
            audience.hears_crushed |= handles(topics, classes[2])
            if handles(topics, classes[0]):
                refresh(pool.layout)
                function = pool.layout.plain_method(method)
                needed = None if function == NULL else needs.get(<object>function)
                if needed is None:
                    audience.hears_hit = True
                else:
                    audience.rivals.append((pool, store.family(needed)))
    audience.others = handlers_except(archetype, classes[0], needs)
    return audience


cdef inline void prefetch_objects(HitEvents events, Archetype likely, const Hit* hit) noexcept:
    """What sending a hit will touch. In a large crowd, none of it is in the cache."""
    cdef Store store = events.store
    cdef Py_ssize_t row
    if row_of(store.transforms, hit.slot) < 0 or row_of(store.transforms, hit.other) < 0:
        return
    prefetch(list_item(<PyObject*>store.handle_by_slot, hit.slot))
    prefetch(list_item(<PyObject*>store.handle_by_slot, hit.other))
    for pool in likely.pools:
        if (<Pool>pool).layout.handlers or pool is events.bodies.exact:
            row = row_of(<Pool>pool, hit.slot)
            if row >= 0:
                prefetch(peek_record(<Pool>pool, row))


cdef inline bint is_news(Store store, const Hit* hit, PyObject** told, Py_ssize_t* count) except -1:
    cdef Py_ssize_t index
    cdef Archetype other = archetype_of(store, hit.other)
    for index in range(count[0]):
        if told[index] == <PyObject*>other:
            return hit.kind != BUMP
    if count[0] < MOST_TOLD:
        told[count[0]] = <PyObject*>other
        count[0] += 1
    return True


cdef inline bint meets_rival(Store store, Audience audience, const Hit* hit) except -1:
    cdef Pool other
    cdef int64_t team
    for rival in audience.rivals:
        other = pool_for(store, <Family>(<tuple>rival)[1], hit.other)
        if other is not None:
            team = team_of(<Pool>(<tuple>rival)[0], hit.slot)
            if team == 0 or team != team_of(other, hit.other):
                return True
    return False


cdef inline int64_t team_of(Pool pool, int32_t slot) noexcept:
    """0, which is no team, if a subclass has made it something other than a number."""
    cdef Entry* entry = find_entry(pool.layout, "team")
    cdef Py_ssize_t row = row_of(pool, slot)
    return 0 if entry == NULL or entry.storage != INT or row < 0 else pool.columns[entry.index][row].i


cdef object make_hit(object hit_class, Handle other, const Hit* hit):
    """Several times as fast as the constructor of a frozen dataclass."""
    message = object.__new__(hit_class)
    PyObject_GenericSetAttr(message, FIELDS[0], other)
    PyObject_GenericSetAttr(message, FIELDS[1], hit.nx + 0.0)
    PyObject_GenericSetAttr(message, FIELDS[2], hit.ny + 0.0)
    PyObject_GenericSetAttr(message, FIELDS[3], hit.speed)
    return message


cdef int send(HitEvents events, int32_t slot, object message, object fail, tuple handlers=None) except -1:
    cdef Store store = events.store
    cdef Handle handle = store.handle(slot)
    cdef Pool pool = pool_for(store, events.bodies, slot)
    cdef Record body = None if pool is None else record_at(store, pool, row_of(pool, slot))
    if handle.living:
        try:
            send_to_handlers(store.mailbox, handle, message, body, handlers)
        except Exception as error:
            fail(error)
    return 0
