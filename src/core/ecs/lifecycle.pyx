"""Structural changes: spawning and destroying entities, and adding and removing components.

World and Entity call this. Each change is atomic: it first does all that can fail, then commits without
running Python, then runs hooks, and is rolled back if a `start` raises. Destruction is deferred: a destroyed
entity is marked dead and stopped at once, but keeps its rows until `free_dead` at the end of the tick.
"""

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uintptr_t
from libc.string cimport memset

from pyengine._core.ecs.checks cimport (
    check_admitted, check_name, check_siblings, check_unattached, extend, to_supply,
)
from pyengine._core.storage.archetype cimport Archetype, Family
from pyengine._core.storage.copying cimport is_only_numbers
from pyengine._core.storage.hierarchy cimport check_parent, link, living_subtree, unlink_all
from pyengine._core.storage.holdings cimport any_exist, resources_of
from pyengine._core.storage.layout cimport Cell, refresh
from pyengine._core.storage.names cimport note_renamed
from pyengine._core.storage.pool cimport (
    DISABLED, IDLE, LEAVING, WAITING, Pool, Record, cell_of, make_room, peek_record, row_of, set_flag,
)
from pyengine._core.storage.store cimport archetype_of, check_reachable, describe, pool_for, record_at
from pyengine._core.support.interpreter cimport list_item, pause_gc, put_item, resume_gc, tuple_item

from pyengine._core.support.errors import BadValueError, LimitError, MissingComponentError

cdef extern from "support/prefetch.h":
    void prefetch(const void* address)

cdef enum:
    FREED_AHEAD = 6  # a dead entity's components are prefetched this early, and its handle twice as early
    MOST_STRIPPINGS = 400  # rounds of unloading one entity whose `stop` hooks keep adding components


@cython.final
cdef class Lifecycle:
    """Each change first does all that may fail or run Python, then commits, then runs hooks."""

    def __cinit__(self, Store store not None, double tick_rate, Schedule schedule not None):
        self.store = store
        self.schedule = schedule
        self.mailbox = store.mailbox = Mailbox(store, tick_rate)
        self.mailbox.tier = schedule.native
        self.registry = Registry(store, schedule)
        self.hooks = Hooks(store)
        store.lifecycle = self
        self.registry.admit((store.transforms,))

    cdef Handle spawn(self, tuple components, object name, object order, object parent, object recipe):
        cdef Store store = self.store
        if name is not None:
            check_name(name)
        cdef Handle handle = store.new_handle()
        handle.entity_name = name
        cdef Archetype archetype = extend(self.registry, store.archetypes.root, components, handle, "spawn")
        if not archetype.complete:
            components = to_supply(archetype) + components
            archetype = extend(self.registry, store.archetypes.root, components, handle, "spawn")
        if order is not None:
            handle.order = self.schedule.check_order(order, archetype, handle)
        if parent is not None:
            check_parent(handle, parent)
        store.check_unlocked("spawn")
        check_unattached(components, handle)
        check_admitted(archetype)
        store.reserve(archetype, 1)

        handle.entity_id = store.next_id
        handle.slot = store.occupy(archetype)
        handle.living = True
        handle.recipe = recipe
        put_item(store.handle_by_slot, handle.slot, handle)
        attach(store, handle, components, archetype, 1)
        if handle.transform_record is None:
            store.transforms.append(handle.slot, store.transforms.layout.defaults, 0)
        self.schedule.own_orders += handle.order is not None
        try:
            if name is not None:
                store.index_name(handle)
            if parent is not None:
                self.set_parent(handle, parent)
            for record in components:
                self.hooks.start(<Record>record)
        except BaseException as error:
            self.undo_spawn(handle, error)
            raise
        return handle

    cdef object spawn_in_bulk(self, Py_ssize_t count, tuple templates):
        """Returns a range of ids; or None, if the entities need objects and must be spawned one by one."""
        cdef Store store = self.store
        cdef Handle handle = store.new_handle()
        archetype = extend(self.registry, store.archetypes.root, templates, handle, "spawn_many")
        if not archetype.complete:
            templates = to_supply(archetype) + templates
            archetype = extend(self.registry, store.archetypes.root, templates, handle, "spawn_many")
        numbers_only = all([needs_no_object(store, item) for item in templates])
        store.check_unlocked("spawn")
        check_admitted(archetype)
        store.reserve(archetype, count)
        return fill_rows(store, archetype, count, templates) if numbers_only else None

    cdef int undo_spawn(self, Handle handle, object error) except -1:
        """Roll a spawn back. An entity that has already destroyed itself dies in the usual way instead."""
        cdef Store store = self.store
        if not handle.living:
            return 0
        cdef int gc = pause_gc()
        try:
            records = [
                <object>peek_record(<Pool>pool, row_of(<Pool>pool, handle.slot))
                for pool in archetype_of(store, handle.slot).pools
            ]
            dead = mark_subtree_dead(self, handle, False)
        except MemoryError:
            abandon_change(handle)
            raise
        finally:
            resume_gc(gc)
        stop_dead(self, dead, error)
        erase(handle)
        for record in records:
            if record is not None and (<Record>record).pool is None:
                (<Record>record).handle = None  # so that the component can be attached again
        if not store.stepping:
            store.compact()
        return 0

    cdef int add(self, Handle handle, tuple components, bint starts=True) except -1:
        cdef Store store = self.store
        cdef tuple given = components
        cdef Archetype old = None, archetype = None
        cdef Py_ssize_t index
        while True:  # twice only if the checks ran code that changed this entity
            check_reachable(handle)
            if not handle.living:
                return 0
            if old is archetype_of(store, handle.slot):
                break
            old = archetype_of(store, handle.slot)
            components = given
            archetype = extend(self.registry, old, components, handle, "add")
            if not archetype.complete:
                components = to_supply(archetype) + given
                archetype = extend(self.registry, old, components, handle, "add")
            if handle.order is not None:
                self.schedule.check_order(handle.order, archetype, handle)
        store.check_unlocked("add a component")
        check_unattached(components, handle)
        check_admitted(archetype)
        for index in range(len(old.pools), len(archetype.pools)):
            make_room(<Pool>tuple_item(<PyObject*>archetype.pools, index), handle.slot)

        store.reshape(handle.slot, archetype)
        attach(store, handle, components, archetype, len(old.pools))
        try:
            for record in components if starts else ():
                self.hooks.start(<Record>record)
        except BaseException as error:
            if handle.living:
                drop(self, handle, old, error, True)
            raise
        return 0

    cdef int remove(self, Handle handle, object cls) except -1:
        cdef Store store = self.store
        cdef Family family = store.family(cls)
        check_reachable(handle)
        if not handle.living:
            return 0
        store.check_unlocked("remove a component")
        if self.hooks.depth:
            self.hooks.check_depth("remove()", handle)
        cdef Pool pool = pool_for(store, family, handle.slot)
        if pool is None:
            raise MissingComponentError(
                f"{describe(handle)} has no {cls.__name__} to remove; check '{cls.__name__} in entity' first"
            )
        if pool is store.transforms:
            raise BadValueError(f"the Transform of {describe(handle)} cannot be removed; destroy the entity")
        if can_remove_plainly(store, pool, handle.slot):
            remove_plainly(store, pool, handle.slot)
            return 0
        cdef Record record = record_at(store, pool, row_of(pool, handle.slot))
        cdef Archetype archetype = store.archetypes.minus(archetype_of(store, handle.slot), pool)
        if not archetype.complete:
            check_siblings(archetype, handle, None)
        if record.pool is None or pool.flags[record.row] & LEAVING:
            return 0
        set_flag(pool, record.row, LEAVING, True)
        try:
            failure = self.hooks.stop(record, None)
            detach(store, record)
        except MemoryError:
            abandon_change(handle)
            raise
        if failure is not None:
            raise failure
        return 0

    cdef int strip(self, Handle handle) except -1:
        """Stop and detach every component but the transforms, and any that their hooks add meanwhile."""
        cdef Store store = self.store
        cdef Archetype kept
        cdef int rounds = 0
        failure = None
        store.version += 1
        while handle.living and handle.unloaded:
            pools = archetype_of(store, handle.slot).pools
            kept = store.archetypes.root
            for pool in pools:
                if getattr((<Pool>pool).layout.cls, "__supplied__", False):
                    kept = store.archetypes.plus(kept, <Pool>pool)
            if len(kept.pools) == len(pools) or not handle.living:
                break
            rounds += 1
            if rounds > MOST_STRIPPINGS:
                cls = (<Pool>pools[-1]).layout.cls
                self.destroy(handle)  # after which nothing can be added
                raise LimitError(
                    f"{describe(handle)} could not be unloaded, and was destroyed; some stop() adds a "
                    f"{cls.__name__} without end, so give it a way to stop"
                )
            failure = drop(self, handle, kept, failure, False)
        if failure is not None:
            raise failure
        return 0

    cdef int set_parent(self, Handle handle, object parent) except -1:
        check_reachable(handle)
        cdef int gc = pause_gc()  # a finalizer could undo what the checks found
        try:
            check_parent(handle, parent)
            if not handle.living:
                return 0
            self.store.check_unlocked("change a parent")
            link(handle, <Handle>parent)
        finally:
            resume_gc(gc)
        self.store.version += 1
        if parent is not None and not (<Handle>parent).living:
            self.destroy(handle)  # as if it had been a child when the parent died
        return 0

    cdef int destroy(self, Handle handle) except -1:
        if not handle.living:
            return 0
        self.store.check_unlocked("destroy an entity")
        if self.hooks.depth:
            self.hooks.check_depth("destroy()", handle)
        if handle.child_handles is None and handle.entity_name is None:
            self.mailbox.dying.append(handle)
            self.store.mark_dead(handle)
            failure = self.hooks.stop_pools(handle, archetype_of(self.store, handle.slot).pools, None)
        else:
            failure = stop_dead(self, mark_subtree_dead(self, handle, True), None)
        if failure is not None:
            raise failure
        return 0

    cdef int set_order(self, Handle handle, object order) except -1:
        check_reachable(handle)
        handle.order = self.schedule.check_order(order, archetype_of(self.store, handle.slot), handle)
        self.schedule.own_orders += 1
        self.store.version += 1
        return 0

    cdef int rename(self, Handle handle, object name) except -1:
        check_name(name)
        check_reachable(handle)
        old = handle.entity_name  # kept to the end, since dropping it may run its finalizer
        cdef int gc = pause_gc()
        try:
            self.store.forget_name(handle)
            self.store.version += 1
            handle.entity_name = name
            try:
                self.store.index_name(handle)
            except MemoryError:
                handle.entity_name = None  # since None needs no entry in the index
                raise
            note_renamed(self.store, handle)
        finally:
            resume_gc(gc)
        del old
        return 0

    cdef int free_dead(self) except -1:
        """Free the rows and slots of the entities whose deaths have been announced."""
        cdef list to_free = self.mailbox.to_free
        while to_free:
            if len(to_free) > 2 * FREED_AHEAD:
                prefetch_object(list_item(<PyObject*>to_free, len(to_free) - 2 * FREED_AHEAD))
                prefetch_components(<Handle>list_item(<PyObject*>to_free, len(to_free) - FREED_AHEAD))
            erase(<Handle>to_free[-1])
            to_free.pop()
        return 0


cdef void attach(
    Store store, Handle handle, tuple components, Archetype archetype, Py_ssize_t position
) noexcept:
    """Give rows to components whose pools are the archetype's from `position` on, a transform aside."""
    cdef Record record
    cdef Pool pool
    for item in components:
        record = <Record>item
        if record.layout is store.transforms.layout:
            pool = store.transforms
            handle.transform_record = record
        else:
            pool = <Pool>archetype.pools[position]
            position += 1
        pool.adopt(record, pool.append(handle.slot, record.cells, record.own_flags | IDLE), handle)


cdef inline bint is_leaving(Record record) noexcept:
    """False once a hook has detached the component, even if it has been attached again since."""
    return record.pool is not None and record.pool.flags[record.row] & LEAVING


cdef int detach(Store store, Record record) except -1:
    cdef Pool pool = record.pool
    cdef Archetype old, archetype
    while is_leaving(record):
        old = archetype_of(store, pool.slots[record.row])
        archetype = store.archetypes.minus(old, pool)
        if is_leaving(record) and old is archetype_of(store, pool.slots[record.row]):
            store.reshape(pool.slots[record.row], archetype)
            pool.release(record.row)
            if not store.stepping:
                pool.compact()
    return 0


cdef object drop(Lifecycle lifecycle, Handle handle, Archetype kept, object failure, bint undoing):
    """Stop and detach a living entity's components, except one archetype's. Returns the first failure."""
    cdef Record record
    try:
        records = mark_leaving(handle, kept)
        for record in reversed(records):
            failure = lifecycle.hooks.stop(record, failure) if is_leaving(record) else failure
        for record in reversed(records):
            if is_leaving(record):
                detach(lifecycle.store, record)
                if undoing and record.pool is None:
                    record.handle = None  # so that the component can be attached again
    except MemoryError:
        abandon_change(handle)
        raise
    return failure


cdef list mark_leaving(Handle handle, Archetype kept):
    """Flag all the components before any stops, so that none gets a message from another's `stop`."""
    cdef Record record
    cdef list records
    cdef int gc = pause_gc()
    try:
        records = [
            record_at(handle.store, <Pool>pool, row_of(<Pool>pool, handle.slot))
            for pool in archetype_of(handle.store, handle.slot).pools if pool not in kept.pools
        ]
        for record in records:
            set_flag(record.pool, record.row, LEAVING, True)
        return records
    finally:
        resume_gc(gc)


cdef void abandon_change(Handle handle) noexcept:
    """Recover from a MemoryError in a change: stopped or unstarted components stay attached, and never run.
    """
    cdef Py_ssize_t row
    if handle.slot >= 0:
        for pool in archetype_of(handle.store, handle.slot).pools:
            row = row_of(<Pool>pool, handle.slot)
            set_flag(<Pool>pool, row, LEAVING, False)
            if pool is handle.store.transforms:
                set_flag(<Pool>pool, row, IDLE, False)
            elif (<Pool>pool).flags[row] & IDLE:
                set_flag(<Pool>pool, row, WAITING, True)


cdef list mark_subtree_dead(Lifecycle lifecycle, Handle root, bint announced):
    """Mark the whole subtree before any `stop`, so that no hook sees a living child of a dead parent."""
    cdef list dead
    cdef int gc = pause_gc()
    try:
        dead = living_subtree(root)
        # Even if the root's spawn is being undone, the children that its hooks gave it did exist.
        lifecycle.mailbox.dying.extend(dead if announced else dead[:-1])
        for handle in dead:
            lifecycle.store.mark_dead(<Handle>handle)
        return dead
    finally:
        resume_gc(gc)


cdef object stop_dead(Lifecycle lifecycle, list dead, object failure):
    """Stop the components of the entities that were just marked dead. Returns the first failure."""
    cdef Handle handle
    try:
        for handle in dead:
            lifecycle.store.forget_name(handle)
        for handle in dead:
            if handle.slot >= 0 and not handle.living:
                pools = archetype_of(handle.store, handle.slot).pools
                failure = lifecycle.hooks.stop_pools(handle, pools, failure)
    except MemoryError as error:
        failure = error if failure is None else failure
    return failure


cdef inline void prefetch_object(PyObject* instance) noexcept:
    """With the collector's header, which lies before it."""
    prefetch(<void*>(<uintptr_t>instance - 32))
    prefetch(<void*>(<uintptr_t>instance + 32))
    prefetch(<void*>(<uintptr_t>instance + 96))


cdef inline void prefetch_components(Handle handle) noexcept:
    """An entity whose transform has no object seldom has many others."""
    if handle.transform_record is not None and handle.slot >= 0:
        for pool in archetype_of(handle.store, handle.slot).pools:
            prefetch_object(peek_record(<Pool>pool, row_of(<Pool>pool, handle.slot)))


cdef inline int erase(Handle handle) except -1:
    if handle.parent_handle is not None or handle.child_handles is not None:
        unlink_all(handle)
    return handle.store.erase(handle)


cdef bint needs_no_object(Store store, Record template) except -1:
    """Whether a copy of the template is only numbers, with no hook, manager or resource to see to."""
    refresh(template.layout)
    if template.layout.has_start or store.pool(template.layout).managers:
        return False
    return is_only_numbers(template) and not (any_exist() and resources_of(template, {}))


cdef object fill_rows(Store store, Archetype archetype, Py_ssize_t count, tuple templates):
    cdef int64_t first = store.next_id
    cdef Py_ssize_t column, row, start
    cdef Cell value
    cdef Cell* cells
    cdef Pool pool
    cdef Record template
    store.occupy_many(archetype, count)
    for item in archetype.pools:
        pool = <Pool>item
        template = None
        for given in templates:
            if (<Record>given).layout is pool.layout:
                template = <Record>given
        start = pool.count - count
        for column in range(pool.layout.width):
            value = pool.layout.defaults[column] if template is None else cell_of(template, column)[0]
            cells = pool.columns[column]
            for row in range(start, start + count):
                cells[row] = value
        if count:
            memset(&pool.flags[start], 0 if template is None else template.own_flags & DISABLED, count)
    return range(first, first + <int64_t>count)
