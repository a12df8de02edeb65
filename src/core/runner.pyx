"""One pass: a method run for the rows of one pool, natively where that gives Python's result and pays."""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.string cimport memset

from pyengine._core.calls cimport blame, call_update
from pyengine._core.executor cimport BLOCK, SHADOWED, STALE, UNCHANGED, Freshness
from pyengine._core.inputs cimport Input
from pyengine._core.interpreter cimport PyObject_VectorcallMethod, is_tracing, pause_gc, resume_gc
from pyengine._core.memory cimport resize
from pyengine._core.pool cimport SKIPPED, Record, Watch
from pyengine._core.program cimport Program
from pyengine._core.store cimport record_at

import sys

cdef enum:
    NOBODY = -2           # as the focus: every change disturbs
    SMALLEST_BLOCK = 8
    RECOMPUTE_COST = 3    # in exits
    PATIENCE = 4          # poor passes in a row before it rests
    LONGEST_REST = 7      # 2 ** this many ticks
    FREE_COMPILATIONS = 8
    KEPT_PROGRAMS = 8     # for one method

cdef object monitoring = getattr(sys, "monitoring", None)
cdef tuple OTHER_SITES = (
    (None, "an instance attribute hides a class attribute, or vars() was taken of the component"),
    (None, "a sibling's subclass overrides something that the method uses"),
)


@cython.final
cdef class Native:
    """Whether the passes of a world may run natively."""

    def __cinit__(self):
        self.budget = Budget()

    cdef int begin_tick(self) except -1:
        self.budget.refill()
        if monitoring is not None and self.compiler is not None:
            self.monitored = (
                monitoring.get_tool(monitoring.DEBUGGER_ID) is not None
                or monitoring.get_tool(monitoring.COVERAGE_ID) is not None
            )
        return 0


@cython.final
cdef class Runner:
    """Which way a row is run never shows in the world, so the choice is free to adapt."""

    def __cinit__(self, Store store not None, Native native not None, Pool pool not None, manager):
        self.store = store
        self.native = native
        self.pool = pool
        self.manager = manager
        self.earlier_exits = {}

    def __dealloc__(self):
        PyMem_Free(self.exit_counts)

    cdef int run(self, const int32_t* rows, Py_ssize_t count, object dt) except -1:
        cdef Py_ssize_t index, row, done = 0
        cdef Executor executor = None
        if self.native.compiler is not None and self.store.tick >= self.resting_until:
            if not self.native.monitored and not is_tracing():
                executor = current_executor(self, count, dt)
        if executor is not None and executor.program.refusal is None and count >= executor.program.least_rows:
            try:
                done = run_natively(self, executor, rows, count, dt)
            finally:
                executor.unwatch()
        for index in range(done, count):
            row = index if rows == NULL else rows[index]
            if not self.pool.flags[row] & SKIPPED:
                call(self, row, dt)
        return 0

    def exits(self):
        """(line or None, reason) -> how many entities have left the native path there."""
        cdef dict counts = dict(self.earlier_exits)
        cdef Py_ssize_t index
        if self.executor is not None:
            for index, site in enumerate((*OTHER_SITES, None, *self.executor.program.sites)):
                if self.exit_counts[index]:
                    counts[site] = counts.get(site, 0) + self.exit_counts[index]
        return counts


cdef inline int call(Runner runner, Py_ssize_t row, object dt) except -1:
    cdef Record record = record_at(runner.store, runner.pool, row)
    runner.python_calls += 1
    if runner.manager is None:
        return call_update(record, <PyObject*>dt)
    return call_each(runner.manager, record, dt)


cdef int call_each(object manager, Record record, object dt) except -1:
    cdef (PyObject*)[3] args = [<PyObject*>manager, <PyObject*>record, <PyObject*>dt]
    try:
        PyObject_VectorcallMethod("each", args, 3, NULL)
    except BaseException as error:
        blame(error, manager, "each", record)
        raise
    return 0


cdef Py_ssize_t run_natively(
    Runner runner, Executor executor, const int32_t* rows, Py_ssize_t count, object dt
) except -1:
    """Returns how many rows it dealt with: all of them, unless an exit changed the method itself."""
    cdef Watch watch = runner.store.watch
    cdef Py_ssize_t row, start = 0, gained = 0, lost = 0
    cdef int lane, stop, lanes, updated, gc, size = BLOCK
    cdef Freshness freshness
    while start < count:
        lanes = <int>min(size, count - start)
        size = min(2 * size, BLOCK)
        lane = 0
        while lane < lanes:
            gc = pause_gc()  # a finalizer could change what has been read, but not yet written back
            try:
                if lane == 0:
                    executor.compute(rows, start, lanes)
                stop = executor.next_exit(lane)
                updated = executor.commit(lane, stop)
            finally:
                resume_gc(gc)
            runner.native_calls += updated
            gained += updated
            lane = min(stop + 1, lanes)
            if stop == lanes:
                break
            lost += 1
            count_exit(runner, executor)
            row = start + stop if rows == NULL else rows[start + stop]
            watch.focus = NOBODY if executor.entangled else runner.pool.slots[row]
            watch.disturbed = False
            if not runner.pool.flags[row] & SKIPPED:
                call(runner, row, dt)
            freshness = executor.revalidate(dt)
            if freshness == STALE or is_tracing():
                judge(runner, False)
                return start + lane
            if freshness != UNCHANGED or watch.disturbed:
                # The rest of the block is worked out again, so keep blocks short while that goes on.
                size = max(SMALLEST_BLOCK, min(lane * 2, lanes // 2))
                lost += RECOMPUTE_COST
                break
        start += lane
    judge(runner, lost <= 2 * gained)
    return count


cdef inline void count_exit(Runner runner, Executor executor) noexcept:
    if SHADOWED <= executor.reason <= len(executor.program.sites):
        runner.exit_counts[executor.reason - SHADOWED] += 1


cdef inline void judge(Runner runner, bint paid) noexcept:
    """Leave a method to Python, for longer each time, while trying it natively costs more than it saves."""
    runner.poor_passes = 0 if paid else min(runner.poor_passes + 1, PATIENCE + LONGEST_REST)
    if runner.poor_passes > PATIENCE:
        runner.resting_until = runner.store.tick + (1 << (runner.poor_passes - PATIENCE))


cdef Executor current_executor(Runner runner, Py_ssize_t count, object dt):
    """One that stands for the method as it is now, ready to run; None if that is not worth making yet."""
    cdef Executor executor = runner.executor
    if executor is not None:
        executor.reserve(count)
        if executor.revalidate(dt) != STALE:
            return executor
        runner.compilations += 1
        if runner.compilations > FREE_COMPILATIONS:  # what it depends on keeps changing
            runner.resting_until = runner.store.tick + min(runner.compilations, 1 << LONGEST_REST)
    cdef list programs = kept_programs(runner)
    for program in programs[::-1]:
        if adopt(runner, program, count, dt):
            return runner.executor
    program = runner.native.compiler(runner.pool.layout.cls, runner.manager, runner.store.world)
    if not any([(<Input>item).holds_a_world() for item in (<Program?>program).inputs]):
        programs.append(program)
        del programs[:-KEPT_PROGRAMS]
    return runner.executor if adopt(runner, program, count, dt) else None


cdef list kept_programs(Runner runner):
    """Those that all worlds share. A manager that is redefined takes the place of the old one."""
    owner = type(runner.manager)
    key = owner.__module__, owner.__qualname__
    kept = runner.pool.layout.programs.get(key)
    if kept is None or kept[0] is not owner:
        kept = runner.pool.layout.programs[key] = owner, []
    return kept[1]


cdef bint adopt(Runner runner, Program program, Py_ssize_t count, object dt) except -1:
    cdef Executor executor = Executor(runner.store, runner.pool, program, runner.manager)
    cdef Py_ssize_t reasons = len(program.sites) - SHADOWED + 1
    executor.reserve(count)
    if executor.revalidate(dt) == STALE:
        return False
    earlier = runner.exits()
    resize(&runner.exit_counts, reasons, sizeof(int64_t))
    memset(runner.exit_counts, 0, reasons * sizeof(int64_t))
    runner.earlier_exits = earlier
    runner.executor = executor
    return True
