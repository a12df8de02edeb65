cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.storage.archetype cimport Archetype, Archetypes, Family
from pyengine._core.storage.layout cimport Layout
from pyengine._core.storage.pool cimport Identified, Pool, Record, Watch, peek_record, row_of
from pyengine._core.support.interpreter cimport list_item


cdef enum:  # the columns of the transform pool
    X, Y, ROTATION, SCALE_X, SCALE_Y
    ID  # a hidden column of entity ids; ascending, tombstones included, because rows keep their order


cdef struct Pose:
    double x, y, rotation, scale_x, scale_y


cdef struct Frame:  # a parent's cached world transform
    Pose pose
    double cosine, sine
    uint64_t writes  # the transform pool's `writes` when the frame was computed
    int32_t below    # scratch for `update_frame`: the slot of the child to update next, or -1


cdef enum:
    LOGGED_CHANGES = 512  # a power of two


cdef struct Change:  # an entity was spawned or destroyed, or gained or lost a component
    int64_t entity_id
    int32_t slot


cdef class Store


cdef class Handle(Identified):
    cdef Store store
    cdef int32_t slot             # -1 once look-ups no longer work
    cdef bint living              # False from the moment of destroy()
    cdef object entity_name       # a string, an enum member or None
    cdef tuple order              # the entity's own update order, or None
    cdef Record transform_record  # the Transform component, once asked for
    cdef Handle parent_handle     # None for a root
    cdef dict child_handles       # the children as an ordered set; None if there never were any
    cdef object recipe            # the prefab recipe that can make the components again, or None
    cdef bint unloaded            # True between unload() and load()


@cython.final
cdef class Store:
    cdef object world
    cdef object lifecycle, mailbox  # the layers above, which handles and components call up to
    cdef object handle_class
    cdef Watch watch

    cdef Pool transforms
    cdef dict pools          # Layout -> Pool
    cdef list pool_list
    cdef dict families       # class -> Family
    cdef Family last_family  # a one-entry cache of `families`
    cdef Archetypes archetypes

    cdef list archetype_by_slot  # None in a free slot
    cdef list handle_by_slot     # None until one is asked for
    cdef int32_t* free_slots     # a stack of the unoccupied slots
    cdef Py_ssize_t free_count
    cdef int32_t* parents        # slot -> its parent's, or -1; NULL until some entity has a parent
    cdef Frame* frames           # by slot, and only meaningful for parents
    cdef dict named              # `key_of` a name -> {id: Handle} of the living entities with that name
    cdef int64_t next_id
    cdef Py_ssize_t living       # the number of living entities
    cdef uint64_t version        # grows with every structural change
    cdef uint64_t change_count   # how many changes that may matter to a query there have been
    cdef Change[LOGGED_CHANGES] changes  # the latest of those, as a ring

    cdef int64_t tick
    cdef bint stepping     # whether a tick is running
    cdef int array_blocks  # the number of open arrays() blocks, which forbid structural changes

    cdef Family family(self, object cls)
    cdef Pool pool(self, Layout layout)
    cdef int check_unlocked(self, str action) except -1
    cdef int check_room(self, Py_ssize_t count) except -1
    cdef int reserve(self, Archetype archetype, Py_ssize_t count) except -1
    cdef int32_t occupy(self, Archetype archetype) noexcept
    cdef void occupy_many(self, Archetype archetype, Py_ssize_t count) noexcept
    cdef void mark_dead(self, Handle handle) noexcept
    cdef int erase(self, Handle handle) except -1
    cdef void reshape(self, int32_t slot, Archetype archetype) noexcept
    cdef void compact(self) noexcept
    cdef Handle new_handle(self)
    cdef Handle handle(self, int32_t slot)
    cdef Record make_record(self, Pool pool, Py_ssize_t row)
    cdef int32_t slot_with_id(self, int64_t entity_id) noexcept
    cdef int index_name(self, Handle handle) except -1
    cdef int forget_name(self, Handle handle) except -1


cdef str describe(Handle handle)
cdef object unreachable(Handle handle)


cdef inline int check_reachable(Handle handle) except -1:
    if handle.slot < 0:
        raise unreachable(handle)
    return 0


cdef inline Archetype archetype_of(Store store, int32_t slot):
    return <Archetype>list_item(<PyObject*>store.archetype_by_slot, slot)


cdef inline int64_t id_of(Store store, int32_t slot) noexcept:
    return store.transforms.columns[<int>ID][row_of(store.transforms, slot)].i


cdef inline void log_change(Store store, int32_t slot, int64_t entity_id) noexcept:
    store.changes[store.change_count & (LOGGED_CHANGES - 1)] = Change(entity_id, slot)
    store.change_count += 1


cdef inline void log_many_changes(Store store) noexcept:
    """Have every query match all the entities again, by seeming to overrun the ring."""
    store.change_count += LOGGED_CHANGES + 1


cdef inline Record record_at(Store store, Pool pool, Py_ssize_t row):
    cdef PyObject* record = peek_record(pool, row)
    if record == <PyObject*>None:
        return store.make_record(pool, row)
    return <Record>record


cdef inline Pool pool_for(Store store, Family family, int32_t slot):
    """The pool that has an occupied slot's component of this family, or None."""
    if family.exact is not None and row_of(family.exact, slot) >= 0:
        return family.exact
    if family.has_subclasses:
        return archetype_of(store, slot).find(family)
    return None


cdef inline Record look_up(Store store, Family family, int32_t slot):
    cdef Pool pool = pool_for(store, family, slot)
    if pool is None:
        return None
    return record_at(store, pool, row_of(pool, slot))


cdef inline Record transform_of(Handle handle):
    if handle.transform_record is None:
        check_reachable(handle)
        handle.transform_record = record_at(
            handle.store, handle.store.transforms, row_of(handle.store.transforms, handle.slot)
        )
    return handle.transform_record
