"""Entity storage: the slots, ids, names and component pools of one world.

An entity has a slot, which indexes the sparse sets and is reused, and an id, which is not. ecs/lifecycle.pyx
makes each structural change in two steps: `reserve` does all that can fail, and then `occupy` or `reshape`
commits without running Python. The store itself runs no hooks.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc.string cimport memset

from pyengine._core.storage.layout cimport Cell, Field, layout_of
from pyengine._core.storage.name_keys cimport key_of
from pyengine._core.storage.pool cimport DEAD, DISABLED, PAGE_BITS, blank_record, set_flag
from pyengine._core.support.interpreter cimport allocate_as, pause_gc, put_item, resume_gc, tuple_item
from pyengine._core.support.memory cimport grown_capacity, resize

from enum import Enum

from pyengine._core.support.errors import ArgumentError, DeadEntityError, LimitError, StateError

cdef enum:
    MOST_ENTITIES = 100000000
    QUIET_TICKS = 16
    MOST_ROWS = 2000000000  # a row number must fit 32 bits
    FEW_COMPONENTS = 16


cdef class Handle(Identified):
    """The storage half of an entity. `slot` becomes -1 before the slot is reused, so it never dangles."""

    def __cinit__(self):
        self.slot = -1


cdef str describe(Handle handle):
    """An entity as error messages name it."""
    if handle.entity_name is None:
        return f"entity {handle.entity_id}" if handle.entity_id else "the new entity"
    name = (
        str(handle.entity_name) if isinstance(handle.entity_name, Enum) else repr(key_of(handle.entity_name))
    )
    return f"entity {name} (id {handle.entity_id})" if handle.entity_id else f"entity {name}"


cdef object unreachable(Handle handle):
    return DeadEntityError(f"{describe(handle)} was destroyed; check entity.alive before using it")


@cython.final
cdef class Store:
    """The entities of one world.

    Slots are reused and ids are not. Every occupied slot has a row in each pool of its archetype.
    """

    def __cinit__(self, world, transform_class, handle_class):
        if not issubclass(handle_class, Handle) or layout_of(transform_class).width != ID:
            raise TypeError("a Store needs the transform and entity classes")
        self.world = world
        self.handle_class = handle_class
        self.watch = Watch()
        self.pools = {}
        self.pool_list = []
        self.families = {}
        self.archetype_by_slot = []
        self.handle_by_slot = []
        self.named = {}
        self.next_id = 1
        self.transforms = self.pool(layout_of(transform_class))
        self.archetypes = Archetypes(self.transforms)

    def __dealloc__(self):
        PyMem_Free(self.free_slots)
        PyMem_Free(self.parents)
        PyMem_Free(self.frames)

    cdef Family family(self, object cls):
        if self.last_family is not None and self.last_family.cls is cls:
            return self.last_family
        if not isinstance(cls, type):
            fix = "unpack it with *" if isinstance(cls, (list, tuple)) else "pass the class itself"
            raise ArgumentError(f"expected a component class, not {cls!r}; {fix}")
        family = self.families.get(cls)
        if family is None:
            family = Family(cls)
            if cls not in self.families:  # on 3.13, a setdefault that runs out of memory spoils the dict
                self.families[cls] = family
            family = self.families[cls]
        self.last_family = <Family>family
        return <Family>family

    cdef Pool pool(self, Layout layout):
        cdef Pool pool = <Pool>self.pools.get(layout)
        cdef Field field
        if pool is not None:
            return pool
        pool = Pool(layout, self.watch, self.transforms is None)
        pool.store = self
        pool.sibling_families = tuple([self.family(field.link()[0]) for field in layout.siblings])
        families = [self.family(base) for base in layout.cls.__mro__]
        cdef int gc = pause_gc()
        try:
            if layout not in self.pools:
                enter_pool(self, pool, families)
        finally:
            resume_gc(gc)
        return <Pool>self.pools[layout]

    cdef int check_unlocked(self, str action) except -1:
        if self.array_blocks:
            raise StateError(f"cannot {action} inside an arrays() block; do it after the block ends")
        return 0

    cdef int check_room(self, Py_ssize_t count) except -1:
        if count > MOST_ENTITIES - (len(self.archetype_by_slot) - self.free_count):
            raise LimitError(f"a world holds at most {<int>MOST_ENTITIES:,} entities")
        return 0

    cdef int reserve(self, Archetype archetype, Py_ssize_t count) except -1:
        """Make sure that the next `count` entities of this archetype can be stored without failing."""
        cdef Py_ssize_t index, page, capacity = len(self.archetype_by_slot)
        cdef Pool pool
        self.check_room(count)
        if count > self.free_count:
            add_slots(self, grown_capacity(capacity, capacity + count - self.free_count))
        for item in archetype.pools:
            pool = <Pool>item
            if pool.count + count > MOST_ROWS:
                raise LimitError(f"too many {pool.layout.cls.__name__} components came and went in one tick")
            if pool.count + count > pool.capacity:
                pool.reserve(count)
            page = -1
            for index in range(self.free_count - count, self.free_count):
                if self.free_slots[index] >> PAGE_BITS != page:
                    page = self.free_slots[index] >> PAGE_BITS
                    pool.reserve_slot(self.free_slots[index])
        return 0

    cdef int32_t occupy(self, Archetype archetype) noexcept:
        """Take a reserved slot and the next id. The caller appends its rows before any Python runs."""
        self.free_count -= 1
        cdef int32_t slot = self.free_slots[self.free_count]
        put_item(self.archetype_by_slot, slot, archetype)
        self.transforms.columns[<int>ID][self.transforms.count].i = self.next_id
        log_change(self, slot, self.next_id)
        self.next_id += 1
        self.living += 1
        self.version += 1
        return slot

    cdef void occupy_many(self, Archetype archetype, Py_ssize_t count) noexcept:
        """`occupy` for many, with their rows. The caller fills in the layouts' columns and the flags."""
        cdef Cell* ids = self.transforms.columns[<int>ID]
        cdef Py_ssize_t index
        cdef Py_ssize_t first = self.transforms.count
        self.free_count -= count
        for pool in archetype.pools:
            (<Pool>pool).extend(&self.free_slots[self.free_count], count)
        for index in range(count):
            put_item(self.archetype_by_slot, self.transforms.slots[first + index], archetype)
            ids[first + index].i = self.next_id + index
        if count > LOGGED_CHANGES:
            log_many_changes(self)
        else:
            for index in range(count):
                log_change(self, self.transforms.slots[first + index], self.next_id + index)
        self.next_id += count
        self.living += count
        self.version += 1

    cdef void mark_dead(self, Handle handle) noexcept:
        cdef tuple pools = archetype_of(self, handle.slot).pools
        cdef PyObject* pool
        cdef Py_ssize_t index
        handle.living = False
        log_change(self, handle.slot, handle.entity_id)
        self.living -= 1
        self.version += 1
        for index in range(len(pools)):
            pool = tuple_item(<PyObject*>pools, index)
            set_flag(<Pool>pool, row_of(<Pool>pool, handle.slot), DEAD, True)
            (<Pool>pool).version += 1

    cdef int erase(self, Handle handle) except -1:
        """Free the rows and slot of a dead entity that has no parent and no children."""
        # The objects are kept to the end, since dropping one may run its finalizer.
        cdef (PyObject*)[FEW_COMPONENTS] few
        cdef list many = None
        cdef int32_t slot = handle.slot
        cdef Py_ssize_t index, row, held = 0
        cdef PyObject* pool
        cdef PyObject* record
        if slot < 0:
            return 0
        cdef Archetype archetype = archetype_of(self, slot)
        cdef Py_ssize_t count = len(archetype.pools)
        cdef int gc
        if count > FEW_COMPONENTS:
            gc = pause_gc()
            try:
                many = [None] * count
            finally:
                resume_gc(gc)
        for index in range(count):
            pool = tuple_item(<PyObject*>archetype.pools, index)
            row = row_of(<Pool>pool, slot)
            record = peek_record(<Pool>pool, row)
            if many is not None:
                put_item(many, index, <object>record)
            elif record != <PyObject*>None:
                Py_XINCREF(record)
                few[held] = record
                held += 1
            (<Pool>pool).release(row)
        handle.slot = -1
        if handle.transform_record is not None:
            handle.transform_record = None
        put_item(self.archetype_by_slot, slot, None)
        put_item(self.handle_by_slot, slot, None)
        self.free_slots[self.free_count] = slot
        self.free_count += 1
        self.version += 1
        for index in range(held):
            Py_XDECREF(few[index])
        return 0

    cdef void reshape(self, int32_t slot, Archetype archetype) noexcept:
        put_item(self.archetype_by_slot, slot, archetype)
        log_change(self, slot, id_of(self, slot))
        self.version += 1
        if slot != self.watch.focus:
            self.watch.disturbed = True

    cdef void compact(self) noexcept:
        """Compact the pools. Gaps slow passes, so a pool whose removals have stopped closes even a few."""
        cdef bint looking = self.tick % QUIET_TICKS == 0
        cdef Pool pool
        for item in self.pool_list:
            if (<Pool>item).tombstones:
                pool = <Pool>item
                pool.compact(looking and pool.tombstones == pool.tombstones_seen)
                if looking:
                    pool.tombstones_seen = pool.tombstones

    cdef Handle new_handle(self):
        cdef Handle handle = <Handle>allocate_as(self.handle_class, self.handle_class)
        handle.store = self
        return handle

    cdef Handle handle(self, int32_t slot):
        cdef Handle handle = <Handle>list_item(<PyObject*>self.handle_by_slot, slot)
        if handle is None:
            # Only a living entity can lack a handle, since destroying an entity takes one.
            handle = self.new_handle()
            handle.slot = slot
            handle.entity_id = id_of(self, slot)
            handle.living = True
            put_item(self.handle_by_slot, slot, handle)
        return handle

    cdef Record make_record(self, Pool pool, Py_ssize_t row):
        cdef Handle handle = self.handle(pool.slots[row])
        cdef Record record = blank_record(pool.layout)
        record.own_flags = pool.flags[row] & DISABLED
        pool.adopt(record, row, handle)
        return record

    cdef int32_t slot_with_id(self, int64_t entity_id) noexcept:
        cdef Cell* ids = self.transforms.columns[<int>ID]
        cdef Py_ssize_t middle, low = 0, high = self.transforms.count
        while low < high:
            middle = (low + high) >> 1
            if ids[middle].i < entity_id:
                low = middle + 1
            else:
                high = middle
        if low < self.transforms.count and ids[low].i == entity_id:
            return self.transforms.slots[low]
        return -1

    cdef int index_name(self, Handle handle) except -1:
        if handle.entity_name is None or not handle.living:
            return 0
        key = key_of(handle.entity_name)
        cdef int gc = pause_gc()
        try:
            by_id = self.named.get(key)
            if by_id is None:
                self.named[key] = {handle.entity_id: handle}
            else:
                by_id[handle.entity_id] = handle
        finally:
            resume_gc(gc)
        return 0

    cdef int forget_name(self, Handle handle) except -1:
        if handle.entity_name is not None:
            key = key_of(handle.entity_name)
            by_id = self.named.get(key)
            if by_id is not None and by_id.pop(handle.entity_id, None) is not None and not by_id:
                del self.named[key]
        return 0


cdef int enter_pool(Store store, Pool pool, list families) except -1:
    """Add a pool to the store and to every family of its class; on failure, to none."""
    cdef Family family
    cdef Py_ssize_t index
    cdef list grown = [family.pools + (pool,) for family in families]
    store.pools[pool.layout] = pool
    try:
        store.pool_list.append(pool)
    except MemoryError:
        del store.pools[pool.layout]
        raise
    for index, family in enumerate(families):
        if family.cls is pool.layout.cls:
            family.exact = pool
        else:
            family.has_subclasses = True
        family.pools = grown[index]
    return 0


cdef int add_slots(Store store, Py_ssize_t capacity) except -1:
    cdef Py_ssize_t index, old = len(store.archetype_by_slot), added = capacity - old
    cdef int gc = pause_gc()
    try:
        resize(&store.free_slots, capacity, sizeof(int32_t))
        if store.parents != NULL:
            resize(&store.frames, capacity, sizeof(Frame))
            resize(&store.parents, capacity, sizeof(int32_t))
            memset(&store.parents[old], 0xFF, added * sizeof(int32_t))
        empty = [None] * added
        store.handle_by_slot[old:] = empty
        store.archetype_by_slot[old:] = empty
    finally:
        resume_gc(gc)
    # The new slots go under the old free ones, so that the lowest are used first.
    for index in reversed(range(store.free_count)):
        store.free_slots[index + added] = store.free_slots[index]
    for index in range(added):
        store.free_slots[index] = <int32_t>(capacity - 1 - index)
    store.free_count += added
    return 0
