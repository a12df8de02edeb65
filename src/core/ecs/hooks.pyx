"""Runs a component's `start` and `stop` hooks, with its managers' `added` and `removed`.

lifecycle.pyx calls this after it commits a change. A component whose resources are not ready is flagged
WAITING, and starts when the tracker resumes it. Assignments to plain attributes are invisible to the engine,
so periodic sweeps look for the resources in those. `stop` runs only for a component that started.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.pythread cimport PyThread_get_thread_ident

from pyengine._core.ecs.registry cimport call_manager_hook
from pyengine._core.storage.calls cimport blame, call_method
from pyengine._core.storage.holdings cimport (
    Loadable, any_exist, any_unseen, newest_unasked, own_resources, resources_in, resources_of,
)
from pyengine._core.storage.layout cimport refresh
from pyengine._core.storage.pool cimport (
    ABSENT, IDLE, LEAVING, WAITING, Pool, peek_record, row_of, set_flag, restart_hash_keys,
)
from pyengine._core.storage.store cimport archetype_of, describe, record_at
from pyengine._core.support.interpreter cimport tuple_item

from pyengine._core.support.errors import LimitError, annotate

cdef enum:
    MOST_NESTED_HOOKS = 400
    # Below this depth, a RecursionError is more likely the hook's own than the cascade's.
    DEEP_NESTING = 32
    SWEEP_PERIOD = 256  # ticks


cdef inline bint can_start(Record record) noexcept:
    if record.pool is None:
        return False
    return record.pool.flags[record.row] & (ABSENT | LEAVING | WAITING | IDLE) == IDLE


cdef inline void set_idle(Pool pool, Py_ssize_t row, bint idle) noexcept:
    set_flag(pool, row, IDLE, idle)
    pool.version += 1


@cython.final
cdef class Hooks:
    """Any hook may change the world, so each step checks again what is still attached.

    Stopping always finishes: each step takes the first exception so far, or None, and returns it updated.
    """

    def __cinit__(self, Store store not None):
        self.store = store
        self.plans = {}
        self.thread = PyThread_get_thread_ident()
        store.world._hooks = self

    def resources(self, Record record not None):
        """The resources that a component holds; None if it is no longer a living part of this world."""
        if not is_present(self, record):
            return None
        return resources_of(record, self.plans) or []

    @property
    def moment(self):
        """A number that grows as each tick begins and as it ends."""
        return 2 * self.store.tick + self.store.stepping

    def sweep(self):
        """Load the resources that were assigned to plain attributes, which no descriptor reports."""
        cdef Pool pool
        cdef Py_ssize_t row
        cdef set entered = set()
        self.swept = max(self.swept, newest_unasked())
        for pool in list(self.store.pool_list) if any_unseen() else ():
            row = 0
            while row < pool.count and pool is not self.store.transforms:
                record = <object>peek_record(pool, row)
                if record is not None:
                    discover_resources(self, <Record>record, entered)
                row += 1

    def sweep_starting(self):
        """`sweep`, for just the component whose `start` is running."""
        if self.starting is not None:
            discover_resources(self, self.starting, None)

    def resume(self, Record record not None):
        """Start a component that was waiting. If `start` fails, the component never runs."""
        if not is_present(self, record) or not record.pool.flags[record.row] & WAITING:
            return
        set_flag(record.pool, record.row, WAITING, False)
        try:
            self.start(record)
        except BaseException:
            if can_start(record):
                set_flag(record.pool, record.row, WAITING, True)
            raise

    def check_unlocked(self, str action not None):
        self.store.check_unlocked(action)

    def check_depth(self, str call not None, Handle handle not None):
        """Refuse a call whose hooks would nest too deeply."""
        if self.depth >= MOST_NESTED_HOOKS:
            raise endless_hooks(self, call, handle)

    @staticmethod
    def describe(Record record not None):
        """A component and its entity, as error messages name them."""
        entity = "" if record.handle is None else f" on {describe(<Handle>record.handle)}"
        return type(record).__name__ + entity

    cdef int begin_tick(self) except -1:
        """Sweep if a resource is new, since it was likely just assigned; for old unused ones, only rarely."""
        self.thread = PyThread_get_thread_ident()
        restart_hash_keys(self.store.tick, True)
        if newest_unasked() > self.swept or (any_unseen() and (self.store.tick + 1) % SWEEP_PERIOD == 0):
            self.sweep()
        if self.loading:
            self.tracker.settle()
        return 0

    cdef int start(self, Record record) except -1:
        if any_exist():
            hold_if_loading(self, record)
        if not can_start(record):
            return 0
        refresh(record.layout)
        if record.pool.managers or record.layout.has_start:
            return start_with_hooks(self, record)
        set_idle(record.pool, record.row, False)
        return 0

    cdef int assigned(self, Record record, object value) except -1:
        """An attached component is being given this value: load the resources in it."""
        found = resources_in(value, None)
        if found is not None and is_present(self, record):
            self.tracker.watch(record, found)
        return 0

    cdef object stop(self, Record record, object failure):
        cdef Pool pool = record.pool
        if pool is None or pool.flags[record.row] & IDLE:
            return failure
        set_idle(pool, record.row, True)
        refresh(record.layout)
        if record.layout.has_stop:
            self.depth += 1
            try:
                call_method(record, "stop", 0, NULL, NULL)
            except BaseException as error:
                failure = first_of(failure, as_limit(self, error, record, "stop"))
                blame(error, record, "stop", record)
            finally:
                self.depth -= 1
        return notify_removed(self, record, pool.managers, failure) if pool.managers else failure

    cdef object stop_pools(self, Handle handle, tuple pools, object failure):
        """Stop an entity's components in these pools, last first."""
        cdef PyObject* pool
        cdef Py_ssize_t index, row
        for index in reversed(range(len(pools))):
            pool = tuple_item(<PyObject*>pools, index)
            refresh((<Pool>pool).layout)
            if (<Pool>pool).layout.has_stop or (<Pool>pool).managers:
                row = row_of(<Pool>pool, handle.slot)
                if row >= 0:
                    failure = self.stop(record_at(self.store, <Pool>pool, row), failure)
        return failure


cdef bint is_present(Hooks hooks, Record record) noexcept:
    if record.pool is None or record.pool.flags[record.row] & (ABSENT | LEAVING):
        return False
    return (<Handle>record.handle).store is hooks.store


cdef int discover_resources(Hooks hooks, Record record, set entered) except -1:
    found = own_resources(record, hooks.plans, entered)
    if found is not None and not all([(<Loadable>item).seen for item in found]) and is_present(hooks, record):
        hooks.tracker.discover(record, found)
    return 0


cdef int hold_if_loading(Hooks hooks, Record record) except -1:
    """Hold back a component that is about to start, if it has resources to wait for."""
    if can_start(record):
        found = resources_of(record, hooks.plans)
        if found is not None and hooks.tracker.hold(record, found) and can_start(record):
            set_flag(record.pool, record.row, WAITING, True)
    return 0


cdef int hold_loading_siblings(Hooks hooks, Record record) except -1:
    """Call before a hook runs, which could send a message to a sibling attached in the same call."""
    cdef Handle handle = <Handle>record.handle
    cdef Pool pool
    cdef Py_ssize_t row
    for item in archetype_of(hooks.store, handle.slot).pools:
        pool = <Pool>item
        row = row_of(pool, handle.slot)
        if row >= 0 and pool is not record.pool and pool.flags[row] & IDLE:
            sibling = <object>peek_record(pool, row)
            if sibling is not None:
                hold_if_loading(hooks, <Record>sibling)
    return 0


cdef int start_with_hooks(Hooks hooks, Record record) except -1:
    cdef tuple managers = record.pool.managers
    cdef Py_ssize_t told = 0
    if hooks.depth >= MOST_NESTED_HOOKS:
        raise endless_hooks(hooks, f"{type(record).__name__}.start", <Handle>record.handle)
    if any_exist():
        hold_loading_siblings(hooks, record)
    hooks.depth += 1
    try:
        while told < len(managers) and can_start(record):
            call_manager_hook(managers[told], "added", record)
            told += 1
        if can_start(record):
            set_idle(record.pool, record.row, False)
            run_start(hooks, record)
            return 0
        failure = None
    except BaseException as error:
        failure = as_limit(hooks, error, record, "start")
        if told == len(managers):
            if record.pool is None or record.pool.flags[record.row] & IDLE:
                told = 0  # the component stopped itself before it raised
            else:
                set_idle(record.pool, record.row, True)
    finally:
        hooks.depth -= 1
    failure = notify_removed(hooks, record, managers[:told], failure)
    if failure is not None:
        raise failure
    return 0


cdef object endless_hooks(Hooks hooks, str what, Handle handle):
    return LimitError(
        f"{what} on {describe(handle)} is inside {hooks.depth} other hooks; some start() or stop() "
        "causes another without end, so give it a way to stop, or have it post a message instead"
    )


cdef object as_limit(Hooks hooks, object error, Record record, str hook):
    """The error; or a LimitError, if nested hooks reached Python's recursion limit before their own."""
    if hooks.depth < DEEP_NESTING or not isinstance(error, RecursionError) or record.handle is None:
        return error
    limit = endless_hooks(hooks, f"{type(record).__name__}.{hook}", <Handle>record.handle)
    limit.__cause__ = error
    return limit


cdef int run_start(Hooks hooks, Record record) except -1:
    refresh(record.layout)
    if not record.layout.has_start:
        return 0
    outer, hooks.starting = hooks.starting, record
    try:
        call_method(record, "start", 0, NULL, NULL)
    except BaseException as error:
        blame(error, record, "start", record)
        raise
    finally:
        hooks.starting = outer
    if any_unseen():
        discover_resources(hooks, record, None)
    return 0


cdef object notify_removed(Hooks hooks, Record record, tuple managers, object failure):
    hooks.depth += 1
    try:
        for manager in reversed(managers):
            try:
                call_manager_hook(manager, "removed", record)
            except BaseException as error:
                failure = first_of(failure, error)
    finally:
        hooks.depth -= 1
    return failure


cdef object first_of(object failure, object error):
    if failure is None:
        return error
    annotate(failure, f"a later hook raised {type(error).__name__} too")
    return failure
