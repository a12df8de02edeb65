"""Structural changes: spawning, adding, removing and destroying, each of them whole or not at all."""

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memset

from pyengine._core.checks cimport check_name, check_siblings, check_unattached, extend
from pyengine._core.copying cimport is_only_numbers
from pyengine._core.hierarchy cimport check_parent, link, living_subtree, unlink_all
from pyengine._core.holdings cimport any_exist, resources_of
from pyengine._core.interpreter cimport put_item, tuple_item
from pyengine._core.kind cimport Family, Kind
from pyengine._core.layout cimport Cell, refresh
from pyengine._core.names cimport note_renamed
from pyengine._core.pool cimport (
    DISABLED, IDLE, LEAVING, Pool, Record, cell_of, make_room, peek_record, row_of, set_flag,
)
from pyengine._core.store cimport check_reachable, describe, kind_of, pool_for, record_at

from pyengine._core.errors import BadValueError, LimitError, MissingComponentError

cdef enum:
    MOST_STRIPPINGS = 400  # of one entity, whose `stop` hooks keep adding components


@cython.final
cdef class Lifecycle:
    """Each change first does all that may fail or run Python, then commits, then runs hooks."""

    def __cinit__(self, Store store not None, double tick_rate, Schedule schedule not None):
        self.store = store
        self.schedule = schedule
        self.mailbox = store.mailbox = Mailbox(store, tick_rate)
        self.roster = Roster(store, schedule)
        self.hooks = Hooks(store)
        store.lifecycle = self
        self.roster.admit((store.transforms,))

    cdef Handle spawn(self, tuple components, object name, object order, object parent, object recipe):
        cdef Store store = self.store
        if name is not None:
            check_name(name)
        cdef Handle handle = store.new_handle()
        handle.label = name
        cdef Kind kind = extend(self.roster, store.kinds.root, components, handle, "spawn")
        if order is not None:
            handle.order = self.schedule.check_order(order, kind, handle)
        if parent is not None:
            check_parent(handle, parent)
        store.check_unlocked("spawn")
        check_unattached(components, handle)
        store.reserve(kind, 1)

        handle.serial = store.next_id
        handle.slot = store.occupy(kind)
        handle.living = True
        handle.recipe = recipe
        put_item(store.handle_by_slot, handle.slot, handle)
        attach(store, handle, components, kind, 1)
        if handle.placement is None:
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
        cdef Kind kind = extend(self.roster, store.kinds.root, templates, store.new_handle(), "spawn_many")
        numbers_only = all([needs_no_object(store, item) for item in templates])
        store.check_unlocked("spawn")
        store.reserve(kind, count)
        return fill_rows(store, kind, count, templates) if numbers_only else None

    cdef int undo_spawn(self, Handle handle, object error) except -1:
        """Take an entity back as if it had never been. One that destroyed itself dies in the usual way."""
        cdef Store store = self.store
        if not handle.living:
            return 0
        cdef tuple pools = kind_of(store, handle.slot).pools
        cdef list records = []
        for pool in pools:
            records.append(<object>peek_record(<Pool>pool, row_of(<Pool>pool, handle.slot)))
        cdef list doomed = living_subtree(handle)
        self.mailbox.dying.extend(doomed[:-1])  # the children that its hooks gave it did exist
        kill(self, doomed, error)
        erase(handle)
        for record in records:
            if record is not None:
                (<Record>record).handle = None  # so that it can be attached after all
        if not store.stepping:
            store.compact()
        return 0

    cdef int add(self, Handle handle, tuple components, bint starts=True) except -1:
        cdef Store store = self.store
        cdef Kind old = None, kind = None
        cdef Py_ssize_t index
        while True:  # twice only if the checks ran code that changed this entity
            check_reachable(handle)
            if not handle.living:
                return 0
            if old is kind_of(store, handle.slot):
                break
            old = kind_of(store, handle.slot)
            kind = extend(self.roster, old, components, handle, "add")
            if handle.order is not None:
                self.schedule.check_order(handle.order, kind, handle)
        store.check_unlocked("add a component")
        check_unattached(components, handle)
        for index in range(len(old.pools), len(kind.pools)):
            make_room(<Pool>tuple_item(<PyObject*>kind.pools, index), handle.slot)

        store.reshape(handle.slot, kind)
        attach(store, handle, components, kind, len(old.pools))
        try:
            for record in components if starts else ():
                self.hooks.start(<Record>record)
        except BaseException as error:
            undo_add(self, handle, old, error)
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
        cdef Record record = record_at(store, pool, row_of(pool, handle.slot))
        cdef Kind kind = store.kinds.minus(kind_of(store, handle.slot), pool)
        if not kind.complete:
            check_siblings(kind, handle, None)
        if record.pool is None or pool.flags[record.row] & LEAVING:
            return 0
        set_flag(pool, record.row, LEAVING, True)
        failure = self.hooks.stop(record, None)
        detach(store, record)
        if failure is not None:
            raise failure
        return 0

    cdef int strip(self, Handle handle) except -1:
        """Stop and detach every component but the transform, and any that their hooks add meanwhile."""
        cdef Store store = self.store
        cdef Record record
        cdef int rounds = 0
        failure = None
        store.version += 1
        while handle.living and handle.unloaded:
            records = [
                record_at(store, <Pool>pool, row_of(<Pool>pool, handle.slot))
                for pool in kind_of(store, handle.slot).pools if pool is not store.transforms
            ]
            if not records:
                break
            rounds += 1
            if rounds > MOST_STRIPPINGS:
                self.destroy(handle)  # after which nothing can be added
                raise LimitError(
                    f"{describe(handle)} could not be unloaded, and was destroyed; some stop() adds a "
                    f"{type(records[0]).__name__} without end, so give it a way to stop"
                )
            for record in records:
                set_flag(record.pool, record.row, LEAVING, True)
            for record in reversed(records):
                failure = self.hooks.stop(record, failure)
            for record in reversed(records):
                detach(store, record)
        if failure is not None:
            raise failure
        return 0

    cdef int set_parent(self, Handle handle, object parent) except -1:
        check_reachable(handle)
        check_parent(handle, parent)
        if not handle.living:
            return 0
        self.store.check_unlocked("change a parent")
        link(handle, <Handle>parent)
        self.store.version += 1
        if parent is not None and not (<Handle>parent).living:
            self.destroy(handle)  # as it would have been, a moment earlier
        return 0

    cdef int destroy(self, Handle handle) except -1:
        if not handle.living:
            return 0
        self.store.check_unlocked("destroy an entity")
        if self.hooks.depth:
            self.hooks.check_depth("destroy()", handle)
        if handle.offspring is None and handle.label is None:
            self.mailbox.dying.append(handle)
            self.store.mark_dead(handle)
            failure = self.hooks.stop_pools(handle, kind_of(self.store, handle.slot).pools, None)
        else:
            doomed = living_subtree(handle)
            self.mailbox.dying.extend(doomed)
            failure = kill(self, doomed, None)
        if failure is not None:
            raise failure
        return 0

    cdef int set_order(self, Handle handle, object order) except -1:
        check_reachable(handle)
        handle.order = self.schedule.check_order(order, kind_of(self.store, handle.slot), handle)
        self.schedule.own_orders += 1
        self.store.version += 1
        return 0

    cdef int rename(self, Handle handle, object name) except -1:
        check_name(name)
        check_reachable(handle)
        self.store.forget_name(handle)
        handle.label = name
        self.store.version += 1
        self.store.index_name(handle)
        return note_renamed(self.store, handle)

    cdef int reap(self) except -1:
        while self.mailbox.mourned:
            erase(<Handle>self.mailbox.mourned.pop())
        return 0


cdef void attach(Store store, Handle handle, tuple components, Kind kind, Py_ssize_t position) noexcept:
    """Give rows to components whose pools are the kind's from `position` on, a transform aside."""
    cdef Record record
    cdef Pool pool
    for item in components:
        record = <Record>item
        if record.layout is store.transforms.layout:
            pool = store.transforms
            handle.placement = record
        else:
            pool = <Pool>kind.pools[position]
            position += 1
        pool.adopt(record, pool.append(handle.slot, record.cells, record.marks | IDLE), handle)


cdef inline bint is_leaving(Record record) noexcept:
    """False once a hook has detached it, even if it has been attached again since."""
    return record.pool is not None and record.pool.flags[record.row] & LEAVING


cdef int detach(Store store, Record record) except -1:
    cdef Pool pool = record.pool
    cdef Kind old, kind
    while is_leaving(record):
        old = kind_of(store, pool.slots[record.row])
        kind = store.kinds.minus(old, pool)
        if is_leaving(record) and old is kind_of(store, pool.slots[record.row]):
            store.reshape(pool.slots[record.row], kind)
            pool.release(record.row)
            if not store.stepping:
                pool.compact()
    return 0


cdef object kill(Lifecycle lifecycle, list handles, object failure):
    """All die before any stops, so that no hook meets a living child of a dead parent."""
    cdef Store store = lifecycle.store
    cdef Handle handle
    for handle in handles:
        if handle.living:
            store.mark_dead(handle)
    for handle in handles:
        store.forget_name(handle)
    for handle in handles:
        if handle.slot >= 0:
            failure = lifecycle.hooks.stop_pools(handle, kind_of(store, handle.slot).pools, failure)
    return failure


cdef inline int erase(Handle handle) except -1:
    if handle.guardian is not None or handle.offspring is not None:
        unlink_all(handle)
    return handle.store.erase(handle)


cdef int undo_add(Lifecycle lifecycle, Handle handle, Kind old, object error) except -1:
    """Take back the components that were given, and any that their hooks added."""
    cdef Store store = lifecycle.store
    cdef Pool pool
    cdef Record record
    if not handle.living:
        return 0
    added = [
        record_at(store, pool, row_of(pool, handle.slot)) for pool in kind_of(store, handle.slot).pools
        if pool not in old.pools and row_of(pool, handle.slot) >= 0
    ]
    for record in added:  # so that none hears what another sends while stopping
        set_flag(record.pool, record.row, LEAVING, True)
    for record in reversed(added):
        lifecycle.hooks.stop(record, error)
    for record in reversed(added):
        if is_leaving(record):
            detach(store, record)
            record.handle = None
    return 0


cdef bint needs_no_object(Store store, Record template) except -1:
    """Whether a copy of the template is no more than its numbers, with nothing to be told of it."""
    refresh(template.layout)
    if template.layout.has_start or store.pool(template.layout).managers:
        return False
    return is_only_numbers(template) and not (any_exist() and resources_of(template, {}))


cdef object fill_rows(Store store, Kind kind, Py_ssize_t count, tuple templates):
    cdef int64_t first = store.next_id
    cdef Py_ssize_t column, row, start
    cdef Cell value
    cdef Cell* cells
    cdef Pool pool
    cdef Record template
    store.occupy_many(kind, count)
    for item in kind.pools:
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
            memset(&pool.flags[start], 0 if template is None else template.marks & DISABLED, count)
    return range(first, first + count)
