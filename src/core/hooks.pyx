"""Starting and stopping one component, with its managers' `added` and `removed`."""

cimport cython

from pyengine._core.calls cimport blame, call_method
from pyengine._core.layout cimport refresh
from pyengine._core.pool cimport ABSENT, IDLE, LEAVING, Pool, row_of, set_flag
from pyengine._core.roster cimport tell
from pyengine._core.store cimport describe, record_at

from pyengine._core.errors import LimitError, annotate

cdef enum:
    MOST_NESTED_HOOKS = 400


cdef inline bint can_start(Record record) noexcept:
    return record.pool is not None and record.pool.flags[record.row] & (ABSENT | LEAVING | IDLE) == IDLE


cdef inline void set_idle(Pool pool, Py_ssize_t row, bint idle) noexcept:
    set_flag(pool, row, IDLE, idle)
    pool.version += 1


@cython.final
cdef class Hooks:
    """Any hook may change the world, so each step checks again what is still attached.

    Stopping never stops short: it takes the first failure so far, and returns the first failure after it.
    """

    def __cinit__(self, Store store not None):
        self.store = store

    cdef int start(self, Record record) except -1:
        cdef tuple managers
        cdef Py_ssize_t told = 0
        if not can_start(record):
            return 0
        managers = record.pool.managers
        refresh(record.layout)
        if not managers and not record.layout.has_start:
            set_idle(record.pool, record.row, False)
            return 0
        if self.depth >= MOST_NESTED_HOOKS:
            raise LimitError(
                f"{type(record).__name__}.start on {describe(<Handle>record.handle)} is inside "
                f"{self.depth} other hooks; some start() spawns without end, so give it a way to stop"
            )
        self.depth += 1
        try:
            while told < len(managers) and can_start(record):
                tell(managers[told], "added", record)
                told += 1
            if can_start(record):
                set_idle(record.pool, record.row, False)
                run_start(record)
                return 0
            failure = None
        except BaseException as error:
            failure = error
            if told == len(managers):
                if record.pool is None or record.pool.flags[record.row] & IDLE:
                    told = 0  # it stopped itself before it raised
                else:
                    set_idle(record.pool, record.row, True)
        finally:
            self.depth -= 1
        failure = dismiss(self, record, managers[:told], failure)
        if failure is not None:
            raise failure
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
                failure = first_of(failure, error)
                blame(error, record, "stop", record)
            finally:
                self.depth -= 1
        return dismiss(self, record, pool.managers, failure) if pool.managers else failure

    cdef object stop_pools(self, Handle handle, tuple pools, object failure):
        """Stop an entity's components in these pools, last first."""
        cdef Pool pool
        cdef Py_ssize_t row
        for item in reversed(pools):
            pool = <Pool>item
            row = row_of(pool, handle.slot)
            if row >= 0:
                refresh(pool.layout)
                if pool.layout.has_stop or pool.managers:
                    failure = self.stop(record_at(self.store, pool, row), failure)
        return failure


cdef int run_start(Record record) except -1:
    if record.layout.has_start:
        try:
            call_method(record, "start", 0, NULL, NULL)
        except BaseException as error:
            blame(error, record, "start", record)
            raise
    return 0


cdef object dismiss(Hooks hooks, Record record, tuple managers, object failure):
    hooks.depth += 1
    try:
        for manager in reversed(managers):
            try:
                tell(manager, "removed", record)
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
