"""The native half of a world: a thin front over the store, the life cycle, the schedule and the mailbox.

`run_tick`, at the end of this file, is the outline of one tick.
"""

from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyIndex_Check, PyNumber_Check
from cpython.object cimport PyObject
from libc.math cimport isfinite
from libc.stdint cimport int32_t

from pyengine._core.ecs.entity cimport Entities, Entity
from pyengine._core.ecs.prefabs cimport has_recipe, spawn_prefab
from pyengine._core.ecs.query cimport Query
from pyengine._core.ecs.regions cimport entities_within, records_beyond
from pyengine._core.ecs.registry cimport started_records
from pyengine._core.ecs.schedule cimport Schedule
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.copying cimport copy_templates
from pyengine._core.storage.names cimport all_named, first_named
from pyengine._core.storage.store cimport Handle
from pyengine._core.support.aabb cimport Aabb
from pyengine._core.vm.budget cimport count_steps

import sys
from operator import index as as_int
from threading import local

from pyengine._core.ecs.schedule import Callbacks
from pyengine._core.support.errors import (
    ArgumentError, BadValueError, DeadEntityError, MissingComponentError, RangeError, StateError,
    reject_keywords,
)

cdef extern from "Python.h":
    PyObject* PyEval_GetFrame "(PyObject *)PyEval_GetFrame"()

cdef enum:
    MOST_CACHED_QUERIES = 1000

cdef tuple SPAWN_KEYWORDS = ("name", "parent", "order")
cdef object thread_state = local()


def current_step():
    """This thread's innermost `step`, as (the world, the frame that called it or None); or else None."""
    return getattr(thread_state, "step", None)


cdef class WorldCore:
    def __init__(self, tick_rate, transform_class):
        if self.store is not None:
            raise StateError("a World is initialised once; make another")
        if not isinstance(tick_rate, (int, float)) or not (tick_rate > 0 and isfinite(tick_rate)):
            raise BadValueError(f"tick_rate must be a positive number of ticks a second, not {tick_rate!r}")
        if not 0.01 <= tick_rate <= 1000000:
            raise RangeError(f"tick_rate is from 0.01 to 1,000,000 ticks a second, not {tick_rate!r}")
        store = Store(self, transform_class, Entity)
        self.lifecycle = Lifecycle(store, tick_rate, Schedule(store))
        self.lifecycle.mailbox.tier = Callbacks(self.lifecycle.schedule)
        self.queries = {}
        self.rate = tick_rate
        self.seconds = 1.0 / <double>tick_rate
        self.store = store

    @property
    def tick(self):
        """How many ticks have ended."""
        return store_of(self).tick

    @property
    def tick_rate(self):
        """Ticks in a second of game time. Every `update` is given its inverse as `dt`."""
        return self.rate

    @property
    def time(self):
        """Seconds of game time, which a pause does not add to. During a tick, that of the tick's end."""
        if self.time_object is None or self.time_clock != self.lifecycle.mailbox.clock:
            clock = lifecycle_of(self).mailbox.clock
            self.time_object, self.time_clock = clock / self.rate, clock
        return self.time_object

    @property
    def paused(self):
        """While True, game time stands still: a tick runs `Phase.INPUT` and posts with no delay, and no more.

        A change counts from the next tick to begin.
        """
        return self.pausing

    @paused.setter
    def paused(self, paused):
        if not isinstance(paused, bool):
            raise ArgumentError(f"paused is True or False, not {paused!r}; convert it with bool()")
        self.pausing = paused

    def __len__(self):
        return store_of(self).living

    def __iter__(self):
        return iter([transform.entity for transform in self.query(store_of(self).transforms.layout.cls)])

    def __contains__(self, entity):
        return isinstance(entity, Entity) and (<Entity>entity).living and (<Entity>entity).store is self.store

    def spawn(self, *components, name=None, parent=None, order=None, **unknown):
        """Make an entity of these components, and start them. If anything raises, there is no entity.

        Among them may be a prefab's recipe, whose components the others replace by class.
        `order` lists classes that swap places in the tick for this entity alone.
        """
        if unknown:
            reject_keywords("spawn()", unknown, SPAWN_KEYWORDS)
        entity = spawn(lifecycle_of(self), components, name, order, parent)
        compile_if_loading(self)
        return entity

    def spawn_many(self, n, /, *components, name=None, parent=None, order=None, **unknown):
        """Make `n` entities, each with deep copies of these components that share entities and resources."""
        cdef Lifecycle lifecycle = lifecycle_of(self)
        cdef list made = []
        if unknown:
            reject_keywords("spawn_many()", unknown, SPAWN_KEYWORDS)
        if not PyIndex_Check(n):
            raise ArgumentError(f"spawn_many() takes the number of entities first, not {n!r}")
        cdef Py_ssize_t count = min(as_int(n), sys.maxsize)
        if count < 0:
            raise BadValueError(f"spawn_many() cannot make {count} entities; give a count of 0 or more")
        self.store.check_room(count)
        if name is None and parent is None and order is None and not has_recipe(components):
            ids = lifecycle.spawn_in_bulk(count, components)
            if ids is not None:
                compile_if_loading(self)
                return Entities(self.store, ids)
        try:
            for _ in range(count):
                PyErr_CheckSignals()
                made.append(spawn(lifecycle, copy_templates(components), name, order, parent))
        except BaseException as error:
            for handle in reversed(made):
                lifecycle.undo_spawn(<Handle>handle, error)
            raise
        compile_if_loading(self)
        return made

    def step(self, n=1):
        """Run `n` ticks. If a component raises, the rest of that tick is skipped; the world stays usable."""
        cdef Lifecycle lifecycle = lifecycle_of(self)
        if not PyIndex_Check(n):
            raise ArgumentError(f"step() takes a whole number of ticks, not {n!r}; step() alone runs one")
        cdef Py_ssize_t ticks = as_int(n)
        if ticks < 0:
            raise BadValueError(f"step() cannot go back {-ticks} ticks; give a count of 0 or more")
        cdef PyObject* caller = PyEval_GetFrame()
        outer = getattr(thread_state, "step", None)
        thread_state.step = self, None if caller == NULL else <object>caller
        count_steps(1)
        try:
            for _ in range(ticks):
                PyErr_CheckSignals()
                step_once(self, lifecycle)
        finally:
            count_steps(-1)
            thread_state.step = outer

    def wait_for_compiler(self):
        """Finish compiling the methods of its components and managers, however long that takes.

        Otherwise a running game compiles them a little in each frame. It changes nothing but speed.
        """
        lifecycle_of(self).schedule.prepare(self.seconds, True)

    def query(self, *classes, without=(), **unknown):
        """The entities with all of `classes` and none of `without`.

        A loop over it gives the component for one class, and a tuple of them for several.
        """
        cdef Store store = store_of(self)
        if unknown:
            reject_keywords("query()", unknown, ("without",))
        if not classes:
            raise ArgumentError("query() takes at least one component class; loop over the world for all")
        if type(without) is not tuple:
            without = tuple(without) if isinstance(without, (list, tuple)) else (without,)
        key = (classes, without) if without else classes
        if len(classes) == 1 and not without and isinstance(classes[0], type):
            key = classes[0]
        try:
            query = self.queries.get(key)
        except TypeError:  # unhashable, so not classes: Query says what is wrong
            query = None
        if query is None:
            if len(self.queries) >= MOST_CACHED_QUERIES:
                self.queries.clear()
            query = self.queries[key] = Query(store, classes, without)
        return query

    def one(self, cls, /):
        """The component of this class, of which the world must have exactly one."""
        query = self.query(cls)
        if len(query) > 1:
            raise BadValueError(
                f"the world has {len(query)} {cls.__name__} components, not one; use world.query()"
            )
        for component in query:
            return component
        raise MissingComponentError(f"the world has no {cls.__name__}; spawn one first")

    def find(self, name):
        """The earliest living entity of this name, or None."""
        return first_named(store_of(self), name)

    def entity(self, id):
        """The entity with this id, until the end of the tick in which it dies."""
        cdef Store store = store_of(self)
        if not PyIndex_Check(id):
            raise ArgumentError(f"entity() takes an id, not {id!r}; for a name use world.find()")
        entity_id = as_int(id)
        if not 0 < entity_id < store.next_id:
            raise BadValueError(f"this world never had an entity {entity_id}; ids come from entity.id")
        cdef int32_t slot = store.slot_with_id(entity_id)
        if slot < 0:
            raise DeadEntityError(
                f"entity {entity_id} was destroyed; keep the entity, and check entity.alive"
            )
        return store.handle(slot)

    def manager(self, cls, /):
        """This world's instance of a manager class, made now if none of its components has come yet."""
        return lifecycle_of(self).registry.manager(cls)

    def post(self, message, to=None, delay=0.0, **unknown):
        """Queue a message for the end of the tick nearest `delay` seconds from now.

        It goes to the handlers of the entity `to`, or else to the subscribers.
        """
        if unknown:
            reject_keywords("post()", unknown, ("to", "delay"))
        if not PyNumber_Check(delay):
            raise ArgumentError(f"post() takes a delay in seconds, not {delay!r}")
        lifecycle_of(self).mailbox.post(message, to, delay)

    def subscribe(self, topic, listener, /):
        """Call `listener` with each posted message of this class or enum member, until cancelled."""
        return lifecycle_of(self).mailbox.subscribe(topic, listener)

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        raise TypeError("a World cannot be pickled or copied")

    @property
    def _stepping(self):
        return store_of(self).stepping

    @property
    def _callbacks(self):
        return lifecycle_of(self).mailbox.tier

    @property
    def _clock(self):
        """Game time in ticks."""
        return lifecycle_of(self).mailbox.clock

    def _existing_manager(self, cls):
        """As `manager`, but None instead of a new one, which would change the digest."""
        return lifecycle_of(self).registry.managers.get(cls)

    def _named(self, name):
        """The living entities of this name, the earliest first."""
        return all_named(store_of(self), name)

    @property
    def _native(self):
        return lifecycle_of(self).schedule.native

    def _compile_if_loading(self):
        compile_if_loading(self)

    def _use_compiler(self, compiler):
        lifecycle_of(self).schedule.native.compiler = compiler

    def _places(self):
        return lifecycle_of(self).schedule.in_order()

    @property
    def _next_id(self):
        return store_of(self).next_id

    def _started(self, cls):
        """The started components of a class and its subclasses."""
        return started_records(store_of(self), store_of(self).family(cls))

    def _within(self, entities, double left, double top, double right, double bottom):
        """Those of these entities that are alive, and whose world position is in this rectangle."""
        listed = entities if type(entities) is list else list(entities)
        return entities_within(store_of(self), listed, Aabb(left, top, right, bottom))

    def _beyond(self, cls, double left, double top, double right, double bottom):
        """The started components of a class whose entity's world position is outside this rectangle."""
        return records_beyond(store_of(self), store_of(self).family(cls), Aabb(left, top, right, bottom))

    def _version(self, cls):
        """A number that changes whenever `_started(cls)` would."""
        return (<Family>store_of(self).family(cls)).version()


cdef inline Store store_of(WorldCore world):
    if world.store is None:
        raise StateError(f"this {type(world).__name__} was not initialised; call super().__init__()")
    return world.store


cdef inline Lifecycle lifecycle_of(WorldCore world):
    store_of(world)
    return world.lifecycle


cdef inline int compile_if_loading(WorldCore world) except -1:
    cdef Lifecycle lifecycle = lifecycle_of(world)
    if lifecycle.schedule.native.unprepared and not lifecycle.hooks.depth:
        lifecycle.schedule.compile_if_loading(world.seconds)
    return 0


cdef inline Handle spawn(Lifecycle lifecycle, tuple items, object name, object order, object parent):
    if has_recipe(items):
        return spawn_prefab(lifecycle, items, name, order, parent)
    return lifecycle.spawn(items, name, order, parent, None)


cdef int check_can_step(Lifecycle lifecycle) except -1:
    if lifecycle.store.stepping or lifecycle.hooks.depth:
        raise StateError("step() was called during a tick or from a hook; let that return first")
    return lifecycle.store.check_unlocked("step")


cdef int step_once(WorldCore world, Lifecycle lifecycle) except -1:
    """A tick, with what comes just before and after it."""
    callbacks = lifecycle.mailbox.tier
    check_can_step(lifecycle)
    if world._scenes._dropped.due and world._scenes._latest is world:
        world._scenes._release_dropped()
    try:
        run_tick(lifecycle, world.seconds, world.pausing)
        if world._deferred.queue:
            world._deferred.run()
        if world._settle is not None:
            world._settle(world)
    finally:
        changes = callbacks.changes
        if changes is not None:
            callbacks.changes = None
            changes.end_tick()
    return 0


cdef int run_tick(Lifecycle lifecycle, object dt, bint paused) except -1:
    cdef Store store = lifecycle.store
    check_can_step(lifecycle)
    store.stepping = True
    lifecycle.mailbox.paused = paused
    lifecycle.mailbox.clock += not paused
    try:
        lifecycle.registry.catch_up()
        lifecycle.hooks.begin_tick()
        lifecycle.schedule.run(dt, paused)
        lifecycle.mailbox.deliver()
        lifecycle.free_dead()
        if lifecycle.hooks.loading:
            lifecycle.hooks.tracker.report()
    finally:
        store.stepping = False
        store.tick += 1
        store.compact()
        lifecycle.mailbox.advance()
        if (<WorldCore>store.world)._input_waits:
            store.world.input._catch_up()
    return 0
