"""The schedule of one world: runs each class's `update`, and each manager, once a tick in order.

world.pyx calls `run`. Each class has a Place, its entry in the schedule. ordering.pyx sorts those, and a
Runner (vm/runner.pyx) makes each pass over a pool. The rows to visit are fixed when the tick begins, so a new
component waits for the next tick. If some entities have their own `update_order`, each pool's rows are split
into groups that run at different places. `Callbacks` tells one call of the game's code from the next.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from pyengine._core.ecs.messages cimport Mailbox
from pyengine._core.ecs.ordering cimport rule_of, sort_rules
from pyengine._core.storage.calls cimport Tier, blame
from pyengine._core.storage.layout cimport Layout, layout_of, refresh
from pyengine._core.storage.pool cimport ABSENT, Record, peek_record
from pyengine._core.storage.store cimport archetype_of, describe
from pyengine._core.support.attributes cimport own_attribute, shared_keys_are_full
from pyengine._core.support.interpreter cimport NO_VERSION, is_tracing, list_item, type_lookup
from pyengine._core.support.memory cimport grown_capacity, resize
from pyengine._core.vm.runner cimport Runner

from time import perf_counter

from pyengine._core.ecs.ordering import is_loose_end
from pyengine._core.support.errors import ArgumentError, OrderError, StateError

cdef dict stopwatches = {}  # Schedule -> seconds by class, while an inspector is open


def _time(Schedule schedule not None, dict seconds):
    stopwatches.pop(schedule, None)
    if seconds is not None:
        stopwatches[schedule] = seconds


@cython.final
cdef class Place:
    """One class's entry in the schedule, with the runners that make its passes."""

    def __cinit__(self, Rule rule not None):
        self.rule = rule
        self.runners = []


@cython.final
@cython.internal
cdef class RowGroup:
    """The rows of one runner that run at one place in the schedule."""
    cdef Runner runner
    cdef int32_t* rows
    cdef Py_ssize_t count, capacity

    def __dealloc__(self):
        PyMem_Free(self.rows)

    cdef int append(self, Py_ssize_t row) except -1:
        if self.count == self.capacity:
            resize(&self.rows, grown_capacity(self.capacity, 0), sizeof(int32_t))
            self.capacity = grown_capacity(self.capacity, 0)
        self.rows[self.count] = <int32_t>row
        self.count += 1
        return 0


@cython.final
cdef class Callbacks(Tier):
    """Numbers a world's calls of the game's code, which have no Python frames when they run natively.

    It is the mailbox's tier, so that it sees each handler begin and end.
    """

    cdef Native native
    cdef int64_t latest     # the highest number given so far
    cdef int64_t current    # the number of the innermost call or pass; 0 if what is running has none
    cdef Runner runner      # the runner whose pass is under way, or None
    cdef int64_t pass_number
    cdef bint slowed        # whether `identify` has left the rest of that pass to Python
    cdef public object changes  # what scenes have noted about this tick, or None

    def __cinit__(self, Schedule schedule not None):
        self.native = schedule.native

    def enter(self):
        """Begin a call. Returns what `leave` needs."""
        outer = self.current
        self.begin()
        return outer

    def leave(self, int64_t outer):
        self.current = outer

    def identify(self):
        """A value that is equal throughout one call and differs between calls; None if it has no number."""
        if self.runner is None or self.current != self.pass_number:
            return self.current or None
        # A runner counts a native call after it, but a Python call before it. The count therefore tells
        # later updates from this one only if they run in Python.
        if not self.native.monitored:
            self.native.monitored = self.slowed = True
        return self.current, self.runner.python_calls + self.runner.specialised_calls

    cdef inline void begin(self) noexcept:
        self.latest += 1
        self.current = self.latest

    cdef int run_pass(self, Runner runner, const int32_t* rows, Py_ssize_t count, object dt) except -1:
        self.begin()
        self.runner, self.pass_number = runner, self.current
        try:
            return runner.run(rows, count, dt)
        finally:
            self.runner, self.current = None, 0
            if self.slowed:
                self.native.monitored = self.slowed = False

    cdef int run_manager(self, object manager, object dt) except -1:
        self.begin()
        try:
            return update_manager(manager, dt)
        finally:
            self.current = 0

    cdef int run_handler(
        self, Record record, object name, PyObject* function, size_t count, PyObject* first, PyObject* second
    ) except -1:
        cdef int64_t outer = self.current
        self.begin()
        try:
            return self.native.run_handler(record, name, function, count, first, second)
        finally:
            self.current = outer


@cython.final
cdef class Schedule:
    """The update order of one world's classes, sorted lazily."""

    def __cinit__(self, Store store not None):
        self.store = store
        self.native = Native()
        self.places = {}
        self.named = set()
        self.runners = []

    cdef int admit(self, list rules, list leaving) except -1:
        """Add places for `rules` and remove those of `leaving`; or raise OrderError, and change nothing."""
        cdef Rule rule
        for rule in rules:
            if may_break_order(self, rule, rules):
                sort_rules([rule for rule in self.places if rule not in leaving] + rules)
                break
        self.running = None
        for rule in leaving:
            for runner in (<Place>self.places.pop(rule)).runners:
                self.runners.remove(runner)
        for rule in rules:
            self.places.setdefault(rule, Place(rule))
            note_named(self.named, rule)
        return 0

    cdef int serve(self, Rule rule, Pool pool, object manager) except -1:
        """Add a runner for an admitted class over a pool. For a manager, the pool may be None."""
        cdef Place place = self.places.get(rule)
        if place is None:
            raise StateError(f"the world was restored while {rule.cls.__name__} was joining it; try again")
        place.manager = manager
        self.planned = None
        if pool is None:
            return 0
        for runner in place.runners:
            if (<Runner>runner).pool is pool and (<Runner>runner).manager is manager:
                return 0
        runner = Runner(self.store, self.native, pool, manager)
        place.runners.append(runner)
        try:
            self.runners.append(runner)
        except MemoryError:
            place.runners.pop()
            raise
        self.native.unprepared = True
        return 0

    cdef tuple check_order(self, object order, Archetype archetype, Handle handle):
        """An entity's own order as a tuple, or None if it is empty."""
        cdef Rule rule, first = None
        cdef Pool pool
        if order is None:
            return None
        if not isinstance(order, (tuple, list)):
            raise ArgumentError(f"the order of {describe(handle)} must be a tuple of classes, not {order!r}")
        listed = tuple(order)
        for position, cls in enumerate(listed):
            layout_of(cls)
            if cls in listed[:position]:
                raise OrderError(f"the order of {describe(handle)} has {cls.__name__} twice; list it once")
            pool = archetype.find(self.store.family(cls))
            for rule in acting_rules(layout_of(cls) if pool is None else pool.layout):
                first = first or rule
                if rule.phase is not first.phase:
                    raise OrderError(
                        f"the order of {describe(handle)} has {first.cls.__name__} in phase "
                        f"{first.phase.name} and {rule.cls.__name__} in phase {rule.phase.name}; "
                        "list only classes of one phase"
                    )
        return listed or None

    cdef tuple in_order(self):
        cdef Place place
        cdef Runner runner
        for item in self.runners:
            runner = <Runner>item
            if runner.manager is None:
                find_own_update(runner.pool)
                if runner.pool.layout.has_update != runner.scheduled:
                    self.running = None
        if self.running is None:
            for runner in self.runners:
                refresh(runner.pool.layout)
                runner.scheduled = runner.pool.layout.has_update
            rules = rules_of(self)
            running = tuple([self.places[rule] for rule in sort_rules(rules)])
            if rules != rules_of(self):  # sorting runs Python
                return self.in_order()
            for place in self.places.values():
                place.index = -1
            for index, place in enumerate(running):
                place.index = index
            self.running = running
            self.planned = None
        return self.running

    cdef int prepare(self, object dt, bint again) except -1:
        """Compile, with no time limit, each method that has no program; with `again`, no current one."""
        cdef Runner runner
        cdef bint unlimited = self.native.budget.unlimited
        self.native.unprepared = False
        self.native.budget.unlimited = True
        try:
            for runner in tuple(self.runners):
                if self.native.compiler is not None and (again or runner.executor is None):
                    refresh(runner.pool.layout)
                    if runner.pool.layout.has_update if runner.manager is None else has_method(runner):
                        runner.prepare(dt)
                        runner.rehearse(dt)
            if again:
                self.native.finish_machine_code(self.store, self.runners)
        finally:
            self.native.budget.unlimited = unlimited
        return 0

    cdef int compile_if_loading(self, object dt) except -1:
        """Call after attaching components, so that the first frames need not compile their methods."""
        if self.native.unprepared and self.native.is_loading() and not is_tracing():
            try:
                self.prepare(dt, False)
            except (MemoryError, RecursionError):  # the caller has succeeded, and a tick will try again
                pass
        return 0

    cdef int run(self, object dt, bint input_only) except -1:
        cdef tuple running = self.in_order()
        cdef Place place
        cdef RowGroup group
        cdef Runner runner
        cdef Callbacks callbacks = <Callbacks?>(<Mailbox>self.store.mailbox).tier
        cdef dict seconds = stopwatches.get(self) if stopwatches else None
        self.native.begin_tick()
        for item in running:
            for runner in (<Place>item).runners:
                runner.limit = runner.pool.count
        if self.own_orders and self.planned != (self.own_orders, row_versions(running)):
            plan_row_groups(self, running)
        for item in running:
            place = <Place>item
            if input_only and place.rule.phase.name != "INPUT":
                break
            began = None if seconds is None else perf_counter()
            if place.manager is not None and defines(place.manager, "update"):
                callbacks.run_manager(place.manager, dt)
            if place.row_groups is None:
                for runner in place.runners:
                    if runner.limit and has_method(runner):
                        callbacks.run_pass(runner, NULL, runner.limit, dt)
            else:
                for group in place.row_groups:
                    if has_method(group.runner):
                        callbacks.run_pass(group.runner, group.rows, group.count, dt)
            if seconds is not None:
                seconds[place.rule.cls] = seconds.get(place.rule.cls, 0.0) + perf_counter() - began
        return 0


cdef inline int find_own_update(Pool pool) except -1:
    """Refresh the layout. If the shared keys are full, search the instances for an `update` attribute."""
    cdef Py_ssize_t row = 0
    refresh(pool.layout)
    if pool.layout.has_update or not shared_keys_are_full(<PyObject*>pool.layout.cls):
        return 0
    name = "update"
    while row < pool.count:
        if own_attribute(peek_record(pool, row), <PyObject*>name) != NULL:
            pool.layout.own_update, pool.layout.version = True, NO_VERSION
            return refresh(pool.layout)
        row += 1
    return 0


cdef int note_named(set named, Rule rule) except -1:
    """Add the classes that the rule names, transitively."""
    cdef list rules = [rule]
    for rule in rules:  # grows as it goes
        for cls in rule.before + rule.after:
            if cls not in named:
                named.add(cls)
                rules.append(rule_of(cls))
    return 0


cdef bint may_break_order(Schedule schedule, Rule rule, list newcomers) except -1:
    """Whether adding the rule needs a full sort now, to check that an order still exists."""
    if not (rule.before or rule.after):
        if not schedule.named or (rule.subject is None and schedule.named.isdisjoint(rule.cls.__mro__)):
            return False
    elif not all([rule_of(cls) in schedule.places for cls in rule.before + rule.after]):
        return True
    named = [rule_of(cls) for cls in schedule.named]
    return not is_loose_end(rule, [*rules_of(schedule), *newcomers, *named])


cdef list rules_of(Schedule schedule):
    cdef dict places = schedule.places  # held, since making a list may run a finalizer that restores
    return list(places)


cdef bint defines(object manager, str hook) except -1:
    """Whether a manager has a hook other than the inherited one that does nothing."""
    cdef PyObject* found = type_lookup(type(manager), hook)
    if found != <PyObject*>manager.__idle_hooks__[hook]:
        return True
    return own_attribute(<PyObject*>manager, <PyObject*>hook) != NULL


cdef inline bint has_method(Runner runner) except -1:
    return runner.manager is None or defines(runner.manager, "each")


cdef int update_manager(object manager, object dt) except -1:
    try:
        manager.update(dt)
    except BaseException as error:
        blame(error, manager, "update", None)
        raise
    return 0


cdef list acting_rules(Layout layout):
    """What a class stands for in an entity's own order: its `update`, or else its managers."""
    refresh(layout)
    if layout.has_update:
        return [rule_of(layout.cls)]
    return [
        rule_of(manager) for base in layout.cls.__mro__ if "__layout__" in vars(base)
        for manager in layout_of(base).managers.values()
    ]


cdef unsigned long long row_versions(tuple running) noexcept:
    cdef unsigned long long total = 0
    for place in running:
        for runner in (<Place>place).runners:
            total += (<Runner>runner).pool.version
    return total


cdef dict moves_for(Schedule schedule, Archetype archetype, tuple order):
    """Runner -> the index of the place at which it runs, for entities of this archetype and order."""
    cdef Place place
    cdef Runner runner
    cdef Pool pool
    cdef dict homes = {}
    for cls in order:
        pool = archetype.find(schedule.store.family(cls))
        if pool is not None:
            places = [schedule.places.get(rule) for rule in acting_rules(pool.layout)]
            places = [(place.index, place) for place in places if place is not None and place.index >= 0]
            for _, place in sorted(places):
                for runner in place.runners:
                    if runner.pool is pool:
                        homes[runner] = place.index
    return dict(zip(homes, sorted(homes.values())))


cdef int plan_row_groups(Schedule schedule, tuple running) except -1:
    cdef Place place
    cdef Runner runner
    cdef RowGroup group
    cdef dict moves = {}  # (archetype, order) -> moves_for them
    cdef list moved_in = [[] for _ in running]
    schedule.planned = None
    planned = (schedule.own_orders, row_versions(running))
    for place in running:
        place.row_groups = []
        for runner in place.runners:
            for index, group in split_rows(schedule, runner, place.index, moves).items():
                (place.row_groups if index == place.index else moved_in[index]).append(group)
    for place in running:
        place.row_groups += moved_in[place.index]
    schedule.planned = planned
    return 0


cdef dict split_rows(Schedule schedule, Runner runner, Py_ssize_t home, dict moves):
    """The index of a place -> the RowGroup of the runner's rows that run there."""
    cdef Store store = schedule.store
    cdef Pool pool = runner.pool
    cdef Handle handle
    cdef RowGroup group = None
    cdef Archetype archetype, last_archetype = None
    cdef tuple order, last_order = None
    cdef Py_ssize_t row
    cdef dict row_groups = {}
    for row in range(runner.limit):
        if pool.flags[row] & ABSENT:
            continue
        handle = <Handle>list_item(<PyObject*>store.handle_by_slot, pool.slots[row])
        order = None if handle is None else handle.order
        archetype = None if order is None else archetype_of(store, handle.slot)
        if group is None or order is not last_order or archetype is not last_archetype:
            last_order, last_archetype = order, archetype
            index = home
            if order is not None:
                if (archetype, order) not in moves:
                    moves[archetype, order] = moves_for(schedule, archetype, order)
                index = moves[archetype, order].get(runner, home)
            group = row_groups.get(index)
            if group is None:
                group = row_groups[index] = RowGroup()
                group.runner = runner
        group.append(row)
    return row_groups
