"""Admits component classes to a world: adds them to the schedule, and makes their managers.

checks.pyx calls `admit` the first time that a class is attached. Manager classes are registered globally, so
`catch_up` also adopts those that were defined, or redefined, after their components were admitted.
"""

cimport cython

from pyengine._core.ecs.ordering cimport Rule, rule_of
from pyengine._core.storage.calls cimport blame
from pyengine._core.storage.layout cimport layout_of
from pyengine._core.storage.pool cimport ABSENT, IDLE
from pyengine._core.storage.store cimport record_at
from pyengine._core.support.attributes cimport put_attribute
from pyengine._core.support.interpreter cimport pause_gc, resume_gc

from pyengine._core.support.errors import ArgumentError

cdef uint64_t registry_revision = 0


def register_manager(cls):
    """Register a manager class with its component class, in place of any of the same qualified name."""
    global registry_revision
    layout_of(rule_of(cls).subject).managers[cls.__module__, cls.__qualname__] = cls
    registry_revision += 1


cdef bint is_caught_up(Registry registry) noexcept:
    return registry.revision == registry_revision


cdef list manager_classes(Pool pool):
    return managers_of(pool.layout.cls)


def managers_of(component_class):
    """The manager classes that serve a component class, the earliest defined first."""
    found = [
        cls for base in component_class.__mro__ if "__layout__" in vars(base)
        for cls in layout_of(base).managers.values()
    ]
    return [pair[1] for pair in sorted([(rule_of(cls).serial, cls) for cls in found])]


cdef int call_manager_hook(object manager, str hook, Record record) except -1:
    try:
        getattr(manager, hook)(record)
    except BaseException as error:
        blame(error, manager, hook, record)
        raise
    return 0


def is_started(Record record not None):
    """Whether a component has started, and has neither stopped nor died."""
    return record.pool is not None and not record.pool.flags[record.row] & (ABSENT | IDLE)


cdef list started_in(Store store, Pool pool):
    cdef Py_ssize_t row
    cdef list records = []
    for row in range(pool.count):
        if not pool.flags[row] & (ABSENT | IDLE):
            records.append(record_at(store, pool, row))
    return records


cdef list started_records(Store store, Family family):
    cdef list records = []
    for pool in family.pools:
        records += started_in(store, <Pool>pool)
    return records


@cython.final
cdef class Registry:
    """A pool's `managers` is None until its class has been admitted."""

    def __cinit__(self, Store store not None, Schedule schedule not None):
        self.store = store
        self.schedule = schedule
        self.managers = {}
        self.revision = registry_revision

    cdef int admit(self, tuple pools) except -1:
        """Admit the pools that are new, all of them or none."""
        cdef Pool pool
        cdef list new = [pool for pool in pools if pool.managers is None]
        if not new:
            return 0
        self.catch_up()
        classes = [pool.layout.cls for pool in new] + [cls for pool in new for cls in manager_classes(pool)]
        self.schedule.admit([rule_of(cls) for cls in classes], [])
        for pool in new:
            managers = tuple([instance(self, cls) for cls in manager_classes(pool)])
            if pool.managers is None:  # a manager's __init__ may have spawned one
                schedule_pool(self, pool, managers)
        return 0

    cdef int catch_up(self) except -1:
        """Take on the managers that were defined, or redefined, after their components arrived."""
        cdef Pool pool
        if is_caught_up(self):
            return 0
        self.revision = registry_revision
        pools = [pool for pool in self.store.pool_list if pool.managers is not None]
        replaced = [cls for cls in self.managers if not is_registered(cls)]
        arrived = [cls for pool in pools for cls in manager_classes(pool) if cls not in self.managers]
        if not replaced and not arrived:
            return 0
        self.schedule.admit([rule_of(cls) for cls in arrived], [rule_of(cls) for cls in replaced])
        for cls in replaced:
            del self.managers[cls]
        for pool in pools:
            change_managers(self, pool)
        return 0

    cdef object manager(self, object cls):
        cdef Rule rule = getattr(cls, "__rule__", None) if isinstance(cls, type) else None
        if rule is None or rule.subject is None:
            raise ArgumentError(f"world.manager() takes a subclass of pe.Manager[...], not {cls!r}")
        if not is_registered(cls):
            raise ArgumentError(f"the manager {cls.__qualname__} was redefined; ask for the new class")
        self.catch_up()
        if cls not in self.managers:
            self.schedule.admit([rule], [])
        return instance(self, cls)


cdef int schedule_pool(Registry registry, Pool pool, tuple managers) except -1:
    """Schedule a pool's passes. It counts as admitted only at the end, so a failure can be retried."""
    cdef int gc = pause_gc()
    try:
        move_last(registry.store, pool)
        registry.schedule.serve(rule_of(pool.layout.cls), pool, None)
        for manager in managers:
            registry.schedule.serve(rule_of(type(manager)), pool, manager)
        pool.managers = managers
    finally:
        resume_gc(gc)
    return 0


cdef int move_last(Store store, Pool pool) except -1:
    """Keep a family's pools in order of admission, which a restore rewinds, and not of creation."""
    cdef Family family
    for base in pool.layout.cls.__mro__:
        family = store.family(base)
        if pool in family.pools and family.pools[-1] is not pool:
            family.pools = tuple([other for other in family.pools if other is not pool]) + (pool,)
    return 0


cdef bint is_registered(object cls) except -1:
    return cls in layout_of(rule_of(cls).subject).managers.values()


cdef object instance(Registry registry, object cls):
    manager = registry.managers.get(cls)
    if manager is None:
        # In two steps, so that its __init__ can use the world, and even spawn what it manages.
        manager = cls.__new__(cls)
        put_attribute(manager, "__world__", registry.store.world)
        if registry.managers.setdefault(cls, manager) is not manager:
            return registry.managers[cls]
        try:
            manager.__init__()
        except BaseException as error:
            registry.managers.pop(cls, None)
            blame(error, manager, "__init__", None)
            raise
        registry.schedule.serve(rule_of(cls), None, manager)
    return manager


cdef int change_managers(Registry registry, Pool pool) except -1:
    cdef tuple old = pool.managers
    pool.managers = tuple([instance(registry, cls) for cls in manager_classes(pool)])
    gone = [manager for manager in old if manager not in pool.managers]
    come = [manager for manager in pool.managers if manager not in old]
    for manager in come:
        registry.schedule.serve(rule_of(type(manager)), pool, manager)
    if gone or come:
        for record in started_in(registry.store, pool):
            for manager in gone:
                call_manager_hook(manager, "removed", record)
            for manager in come:
                call_manager_hook(manager, "added", record)
    return 0
