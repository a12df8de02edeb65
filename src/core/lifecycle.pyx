"""Structural changes: spawning, adding, removing and destroying, each of them whole or not at all."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.copying cimport is_only_numbers
from pyengine._core.hierarchy cimport check_parent, link, living_subtree, unlink_all
from pyengine._core.holdings cimport any_exist, resources_of
from pyengine._core.kind cimport Family, Kind
from pyengine._core.layout cimport Field, refresh
from pyengine._core.pool cimport (
    DISABLED, IDLE, LEAVING, Pool, Record, cell_of, peek_record, row_of, set_flag,
)
from pyengine._core.store cimport check_reachable, describe, kind_of, pool_for, record_at

from enum import Enum

from pyengine._core.errors import ArgumentError, BadValueError, MissingComponentError, OrderError, a_or_an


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
        cdef Handle handle = new_handle(store, name)
        cdef Kind kind = extend(self, store.kinds.root, components, handle, "spawn")
        if order is not None:
            handle.order = self.schedule.check_order(order, kind, handle)
        check_parent(handle, parent)
        store.check_unlocked("spawn")
        check_unattached(components, handle)
        store.reserve(kind, 1)

        handle.serial = store.next_id
        handle.slot = store.occupy(kind)
        handle.living = True
        handle.recipe = recipe
        store.handle_by_slot[handle.slot] = handle
        attach(store, handle, components, kind, 1)
        if handle.placement is None:
            store.transforms.append(handle.slot, store.transforms.layout.defaults, 0)
        self.schedule.own_orders += handle.order is not None
        try:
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
        cdef Kind kind = extend(self, store.kinds.root, templates, store.new_handle(), "spawn_many")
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
        cdef Pool pool
        while True:  # twice only if the checks ran code that changed this entity
            check_reachable(handle)
            if not handle.living:
                return 0
            if old is kind_of(store, handle.slot):
                break
            old = kind_of(store, handle.slot)
            kind = extend(self, old, components, handle, "add")
            self.schedule.check_order(handle.order, kind, handle)
        store.check_unlocked("add a component")
        check_unattached(components, handle)
        for item in kind.pools:
            pool = <Pool>item
            pool.reserve(1)
            pool.reserve_slot(handle.slot)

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
        cdef Pool pool = pool_for(store, family, handle.slot)
        if pool is None:
            raise MissingComponentError(
                f"{describe(handle)} has no {cls.__name__} to remove; check '{cls.__name__} in entity' first"
            )
        if pool is store.transforms:
            raise BadValueError(f"the Transform of {describe(handle)} cannot be removed; destroy the entity")
        cdef Record record = record_at(store, pool, row_of(pool, handle.slot))
        check_siblings(store.kinds.minus(kind_of(store, handle.slot), pool), handle, None)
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
        failure = None
        while handle.living and handle.unloaded:
            records = [
                record_at(store, <Pool>pool, row_of(<Pool>pool, handle.slot))
                for pool in kind_of(store, handle.slot).pools if pool is not store.transforms
            ]
            if not records:
                break
            for record in records:
                set_flag(record.pool, record.row, LEAVING, True)
            for record in reversed(records):
                failure = self.hooks.stop(record, failure)
            for record in reversed(records):
                if record.pool is not None:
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
        if parent is not None and not (<Handle>parent).living:
            self.destroy(handle)  # as it would have been, a moment earlier
        return 0

    cdef int destroy(self, Handle handle) except -1:
        if not handle.living:
            return 0
        self.store.check_unlocked("destroy an entity")
        cdef list doomed = living_subtree(handle) if handle.offspring else [handle]
        self.mailbox.dying.extend(doomed)
        failure = kill(self, doomed, None)
        if failure is not None:
            raise failure
        return 0

    cdef int set_order(self, Handle handle, object order) except -1:
        check_reachable(handle)
        handle.order = self.schedule.check_order(order, kind_of(self.store, handle.slot), handle)
        self.schedule.own_orders += 1
        return 0

    cdef int rename(self, Handle handle, object name) except -1:
        check_name(name)
        check_reachable(handle)
        self.store.forget_name(handle)
        handle.label = name
        self.store.index_name(handle)
        if name in self.store.named:  # find() gives the earliest spawned
            self.store.named[name] = dict(sorted(self.store.named[name].items()))
        return 0

    cdef int reap(self) except -1:
        while self.mailbox.mourned:
            erase(<Handle>self.mailbox.mourned.pop())
        return 0


cdef inline int check_name(object name) except -1:
    if name is not None and not isinstance(name, str) and not isinstance(name, Enum):
        raise ArgumentError(f"an entity's name is a string or an enum member, not {name!r}")
    return 0


cdef Handle new_handle(Store store, object name):
    check_name(name)
    cdef Handle handle = store.new_handle()
    handle.label = name
    return handle


cdef Kind extend(Lifecycle lifecycle, Kind kind, tuple components, Handle handle, str call):
    """The kind that these components make, checked, with its classes admitted to the world."""
    cdef Store store = lifecycle.store
    cdef Pool pool
    cdef bint has_transform = handle.slot >= 0
    lifecycle.roster.catch_up()
    for component in components:
        if not isinstance(component, Record) or (<Record>component).layout is None:
            raise not_a_component(component, handle, call)
        pool = store.pool((<Record>component).layout)
        if pool is store.transforms and not has_transform:
            has_transform = True
            continue
        kind = store.kinds.plus(kind, pool)
        if kind is None:
            name = type(component).__name__
            raise BadValueError(
                f"{describe(handle)} cannot have two {name} components; change the fields of the first, "
                "or put the second on another entity"
            )
    if not kind.admitted:
        check_siblings(kind, handle, call)
        try:
            lifecycle.roster.admit(kind.pools)
        except OrderError as error:
            raise OrderError(f"cannot {call} for {describe(handle)}: {error}") from None
        kind.admitted = True
    return kind


cdef object not_a_component(object value, Handle handle, str call):
    if isinstance(value, type) and issubclass(value, Record):
        found = f"the class {value.__name__}; write {value.__name__}() to make one"
    elif getattr(value, "__prefab__", False):
        found = f"the prefab {value.__name__}; call it: {value.__name__}()"
    elif hasattr(value, "_combine"):
        found = "a recipe; only spawn() takes those"
    elif isinstance(value, (list, tuple)):
        found = f"a {type(value).__name__}; unpack it with *"
    elif isinstance(value, (str, Enum)) and call != "add":
        found = f"{a_or_an(type(value).__name__)}; give a name as name="
    else:
        found = f"{a_or_an(type(value).__name__)}; subclass pe.Component"
    return ArgumentError(f"{call}() for {describe(handle)} takes components, not {found}")


cdef int check_siblings(Kind kind, Handle handle, str call) except -1:
    """`call` is None for a removal."""
    cdef Pool pool
    cdef Field field
    cdef Family family
    if kind.complete:
        return 0
    for pool in kind.pools:
        for field, family in zip(pool.layout.siblings, pool.links):
            if not field.link()[1] and kind.find(family) is None:
                needer = pool.layout.cls.__name__
                fix = f"remove the {needer} first" if call is None else f"add one to the same {call}() call"
                raise MissingComponentError(
                    f"{needer} on {describe(handle)} needs {a_or_an(family.cls.__name__)}; {fix}"
                )
    kind.complete = True
    return 0


cdef int check_unattached(tuple components, Handle handle) except -1:
    for record in components:
        if (<Record>record).handle is not None:
            raise BadValueError(
                f"this {type(record).__name__} was attached to {describe(<Handle>(<Record>record).handle)}, "
                f"and a component attaches once; make a new one for {describe(handle)}"
            )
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


cdef int detach(Store store, Record record) except -1:
    cdef Handle handle = <Handle>record.handle
    cdef Pool pool = record.pool
    cdef Kind old, kind
    while record.pool is not None:
        old = kind_of(store, handle.slot)
        kind = store.kinds.minus(old, pool)
        if record.pool is not None and old is kind_of(store, handle.slot):
            store.reshape(handle.slot, kind)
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
        if record.pool is not None:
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
    cdef int32_t slot
    cdef Pool pool
    cdef Record template
    for _ in range(count):
        slot = store.occupy(kind)
        for item in kind.pools:
            (<Pool>item).append(slot, (<Pool>item).layout.defaults, 0)
    for template in templates:
        pool = <Pool>store.pools[template.layout]
        start = pool.count - count
        for column in range(pool.layout.width):
            for row in range(start, pool.count):
                pool.columns[column][row] = cell_of(template, column)[0]
        for row in range(start, pool.count):
            pool.flags[row] = template.marks & DISABLED
    return range(first, first + count)
