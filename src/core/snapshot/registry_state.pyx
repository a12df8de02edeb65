"""The registry's part of a snapshot: which classes and managers a world has admitted, and in what order.

saves/snapshot.py reads this to take a snapshot. To restore one it calls `rewind`, which puts back the tables,
the mailbox and the schedule together.
"""

cimport cython
from libc.stdint cimport UINT64_MAX

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.ecs.ordering cimport rule_of, sort_rules
from pyengine._core.ecs.schedule cimport Place, Schedule
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.archetype cimport Archetype, Family
from pyengine._core.storage.layout cimport layout_of
from pyengine._core.storage.pool cimport ABSENT, Pool, Record
from pyengine._core.storage.store cimport Store
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.vm.runner cimport Runner

from pyengine._core.ecs.registry import managers_of
from pyengine._core.support.errors import StateError


@cython.final
cdef class RegistryState:
    cdef Lifecycle lifecycle
    cdef Store store

    def __cinit__(self, WorldCore world not None):
        if world.store is None:
            raise StateError("this world was not initialised; call super().__init__()")
        self.lifecycle, self.store = world.lifecycle, world.store

    @property
    def mailbox(self):
        return self.lifecycle.mailbox

    @property
    def managers(self):
        """The registry's own dict, by class."""
        return self.lifecycle.registry.managers

    def check_at_rest(self, str action not None, bint changes):
        if self.store.stepping or self.lifecycle.hooks.depth or (changes and self.lifecycle.mailbox.depth):
            raise StateError(
                f"{action}() was called during a tick or from a hook, when the state is not whole; "
                "give world.defer() a function that calls it"
            )
        self.store.check_unlocked(action)

    def classes(self):
        """The component classes, in order of admission."""
        cdef Runner runner
        runners = self.lifecycle.schedule.runners
        return tuple([runner.pool.layout.cls for runner in runners if runner.manager is None])

    def check_order(self, classes):
        """Raise OrderError unless these components and managers can run in one world."""
        sort_rules([rule_of(cls) for cls in classes])

    def stamp(self):
        """Differs after any structural change, and after any tick."""
        return self.store.version, self.store.tick

    def rewind(self, put_tables, tuple mail not None, classes, managers, has_orders):
        """The parts of a restore that must agree, with no Python run between them.

        Returns what `put_tables` does, and what must be kept until finalizers can run.
        """
        cdef int gc = pause_gc()
        try:
            self.check_at_rest("restore", True)
            garbage = self.lifecycle.mailbox.pending(), self.lifecycle.schedule.runners, self.managers
            result = put_tables()
            self.lifecycle.mailbox.resume(*mail)
            self.admit_only(classes, managers, has_orders)
            return result, garbage
        finally:
            resume_gc(gc)

    def admit_only(self, tuple classes not None, tuple managers not None, bint has_orders):
        """Have just these classes and managers, without running any of their code."""
        cdef Schedule schedule = self.lifecycle.schedule
        cdef Runner runner
        for runner in schedule.runners:
            runner.resting_until = min(runner.resting_until, self.store.tick)
        schedule.own_orders += has_orders
        present = self.lifecycle.registry.managers.values()
        if classes != self.classes() or list(map(id, managers)) != list(map(id, present)):
            rebuild_schedule(self.lifecycle, classes, {type(manager): manager for manager in managers})

    def entities_with_handler(self, cls):
        """The living entities that may have a handler for this class of message, by id."""
        cdef Pool pool
        cdef Py_ssize_t row
        cdef dict found = {}
        for pool in list(self.store.pool_list):
            topics = [topic for handler in pool.layout.handlers for topic in handler[0]]
            if any([topic in cls.__mro__ for topic in topics]):
                for row in range(pool.count):
                    if not pool.flags[row] & ABSENT:
                        entity = self.store.handle(pool.slots[row])
                        found[entity.entity_id] = entity
        return [found[entity_id] for entity_id in sorted(found)]


def is_present(Record record not None):
    """Whether a component is attached to a living entity."""
    return record.pool is not None and not record.pool.flags[record.row] & ABSENT


cdef int rebuild_schedule(Lifecycle lifecycle, tuple classes, dict managers) except -1:
    cdef Store store = lifecycle.store
    cdef Schedule schedule = lifecycle.schedule
    cdef Runner runner
    cdef Pool pool
    cdef list pools = [store.pool(layout_of(cls)) for cls in classes]
    cdef dict known = {(runner.pool, id(runner.manager)): runner for runner in schedule.runners}
    cdef dict places = {}, served = {}
    cdef list runners = []
    for cls, manager in managers.items():
        places[rule_of(cls)] = Place(rule_of(cls))
        (<Place>places[rule_of(cls)]).manager = manager
    for pool in pools:
        places[rule_of(pool.layout.cls)] = Place(rule_of(pool.layout.cls))
        served[pool] = tuple([managers[cls] for cls in managers_of(pool.layout.cls) if cls in managers])
        for manager in (None, *served[pool]):
            runner = known.get((pool, id(manager))) or Runner(store, schedule.native, pool, manager)
            runners.append(runner)
            rule = rule_of(pool.layout.cls if manager is None else type(manager))
            (<Place>places[rule]).runners.append(runner)
    for rule in places:
        schedule.named.update(rule.before, rule.after)
    for pool in store.pool_list:
        pool.managers = served.get(pool)
    rank = {pool: position for position, pool in enumerate(pools)}
    for family in store.families.values():
        members = (<Family>family).pools
        if len(members) > 1:
            ranked = sorted([(rank.get(pool, len(rank) + at), pool) for at, pool in enumerate(members)])
            (<Family>family).pools = tuple([pair[1] for pair in ranked])
    for archetype in store.archetypes.linked:
        for neighbour in (<Archetype>archetype).neighbours.values():
            (<Archetype>neighbour).admitted = False
    schedule.places, schedule.runners, schedule.running, schedule.planned = places, runners, None, None
    lifecycle.registry.managers = managers
    lifecycle.registry.revision = UINT64_MAX  # so that `catch_up` finds managers that were defined since
    return 0
