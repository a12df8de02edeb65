"""One pass: runs an `update`, or a manager's `each`, for the rows of one pool, in the fastest tier that fits.

ecs/schedule.pyx calls `Runner.run`. Rows go through the block executor (blocks/) while the cost model says
that pays, and the rest one by one, in specialised code (ir/) or in CPython. Every tier gives the result that
plain Python would, in the same order.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc.math cimport INFINITY
from libc.string cimport memset

from pyengine._core.storage.calls cimport blame, call_or_blame, call_update, finish_call, prefetch_after
from pyengine._core.storage.layout cimport refresh
from pyengine._core.storage.pool cimport SKIPPED, Record, Watch
from pyengine._core.storage.store cimport record_at
from pyengine._core.support.attributes cimport existing_dict, own_attribute
from pyengine._core.support.interpreter cimport (
    PyFunction_Check, PyObject_VectorcallMethod, has_plain_getattr, is_tracing, pause_gc, resume_gc,
    type_lookup,
)
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.blocks.costs cimport (
    FEWEST_ROWS, FREE_COMPILATIONS, LONGEST_REST, PATIENCE, RECHECK_RATIO, Costs, opening_credit,
)
from pyengine._core.vm.blocks.executor cimport BLOCK, SHADOWED, STALE, UNCHANGED, Freshness
from pyengine._core.vm.blocks.program cimport Program
from pyengine._core.vm.blocks.uniforms cimport Input
from pyengine._core.vm.budget cimport clock, collect_early, is_playing
from pyengine._core.vm.ir.instructions cimport IR_REHEARSE, IR_RUN, IrMode
from pyengine._core.vm.ir.method cimport method_for
from pyengine._core.vm.ir.routine cimport DECLINED, FAILED, NATIVE, Rows, Run
from pyengine._core.vm.machine_code cimport HOT, WARM, Policy, policy, wait_for_queue

import sys

cdef extern from "Python.h":
    int raise_pending "!!PyErr_Occurred"() except 1

cdef enum:
    NOBODY = -2           # as `Watch.focus`: a change to any entity disturbs the block
    SMALLEST_BLOCK = 8
    REHEARSED_ROWS = 64
    KEPT_PROGRAMS = 8     # for one method

cdef const Policy* machine_code = policy()
cdef bint forced = False
cdef object monitoring = getattr(sys, "monitoring", None)
cdef tuple OTHER_SITES = (
    (None, "an instance attribute hides a class attribute, or vars() was taken of the component"),
    (None, "a sibling's subclass overrides something that the method uses"),
)


def force_blocks(bint on):
    """For tests: have every world compile at once, and run in blocks whatever they can, at any cost."""
    global forced
    forced = on


@cython.final
cdef class Native(Tier):
    """A world's native tiers: whether they are on, their compile budget, and running handlers in them."""

    def __cinit__(self):
        self.budget = Budget()

    cdef int begin_tick(self) except -1:
        self.started = True
        cdef bint was_busy = self.budget.was_spent
        self.budget.refill()
        if was_busy:
            collect_early(self.budget)
        if monitoring is not None and self.compiler is not None:
            self.monitored = (
                monitoring.get_tool(monitoring.DEBUGGER_ID) is not None
                or monitoring.get_tool(monitoring.COVERAGE_ID) is not None
            )
        return 0

    cdef int finish_machine_code(self, Store store, object runners) except -1:
        """Have machine code made for all that is warm in a world, and wait for it."""
        if self.compiler is None or not machine_code.on:
            return 0
        for runner in tuple(runners):
            if (<Runner?>runner).executor is not None:
                offer_kernel((<Runner>runner).executor.program, self.budget, True)
        for pool in tuple(store.pool_list):
            for method in tuple((<Pool>pool).layout.methods.values()):
                (<Method?>method).hasten(self.budget)
        return wait_for_queue()

    cpdef bint is_loading(self) noexcept:
        """Whether the world is being set up, and no frame waits for what is done now."""
        return not self.started and not is_playing()

    cdef int run_handler(
        self, Record record, object name, PyObject* function, size_t count, PyObject* first, PyObject* second
    ) except -1:
        cdef (PyObject*)[3] arguments = [<PyObject*>record, first, second]
        cdef Run run = Run(&arguments[0], count + 1, IR_RUN, False, NULL, NULL)
        cdef int outcome = DECLINED
        if function != NULL and is_on(self) and not hides(<PyObject*>record, name):
            method = method_for(record.layout, name, function, count + 1)
            outcome = (<Method>method).run(&run, self.budget)
        if outcome == DECLINED:
            return call_or_blame(record, name, function, count, first, second)
        if outcome & FAILED:
            return finish_call(record, name, True, count, first, second)
        Py_XDECREF(run.result)
        return 0


cdef inline bint is_on(Native native) noexcept:
    return native.compiler is not None and not native.monitored and not is_tracing()


cdef inline bint hides(PyObject* owner, object name) noexcept:
    return existing_dict(owner) != NULL and own_attribute(owner, <PyObject*>name) != NULL


@cython.final
cdef class Runner:
    """Runs one method over one pool. The choice of tier never changes a result, so it is free to adapt."""

    def __cinit__(self, Store store not None, Native native not None, Pool pool not None, manager):
        self.store = store
        self.native = native
        self.pool = pool
        self.manager = manager
        self.earlier_exits = {}

    def __dealloc__(self):
        PyMem_Free(self.exit_counts)

    cdef int run(self, const int32_t* rows, Py_ssize_t count, object dt) except -1:
        cdef int register = 1 if self.manager is None else 2
        cdef Rows rest = Rows(<PyObject*>self.pool, rows, 0, count, NULL, register, NULL, 0)
        cdef Py_ssize_t row
        cdef bint validated = False
        if is_on(self.native):
            rest.index = run_blocks(self, rows, count, dt)
        while rest.index < count:
            row = rest.index if rows == NULL else rows[rest.index]
            rest.index += 1
            if not self.pool.flags[row] & SKIPPED:
                prefetch_after(self.pool, row)
                rest.end = count
                validated = call(self, row, dt, validated, IR_RUN, &rest)
        return 0

    cdef int prepare(self, object dt) except -1:
        """Have a program for the method as it is now, if the budget allows."""
        if not self.in_blocks:
            current_executor(self, 1, dt)
            self.until_check = self.resting_until = 0
        return 0

    cdef int rehearse(self, object dt) except -1:
        """Dry-run some entities, with no effects, to compile the paths that they are about to take."""
        cdef Py_ssize_t row = 0
        if self.in_blocks or (self.executor is not None and takes(self.executor.program, self.pool.count)):
            return 0
        while row < self.pool.count:
            if not self.pool.flags[row] & SKIPPED:
                call(self, row, dt, False, IR_REHEARSE, NULL)
            row += 1 + self.pool.count // REHEARSED_ROWS
        return 0

    cdef void forget(self) noexcept:
        """Drop all that was compiled and learned, since the classes have changed."""
        self.executor = None
        self.job = None
        self.method = None
        self.earlier_exits.clear()
        self.compilations = self.poor_passes = self.resting_until = 0
        self.credit = self.until_check = 0

    @property
    def native_calls(self):
        return self.block_calls + self.specialised_calls

    @property
    def program(self):
        return None if self.executor is None else self.executor.program

    def exits(self):
        """(line or None, reason) -> how many entities have left the native path there."""
        cdef dict counts = dict(self.earlier_exits)
        cdef Py_ssize_t index
        if self.executor is not None:
            for index, site in enumerate((*OTHER_SITES, None, *self.executor.program.sites)):
                if self.exit_counts[index]:
                    counts[site] = counts.get(site, 0) + self.exit_counts[index]
        return counts


cdef inline bint call(
    Runner runner, Py_ssize_t row, object dt, bint validated, IrMode mode, Rows* rest
) except -1:
    """Run the method for one row, and perhaps for some of the `rest`.

    `validated`, and the result, say that no Python has run since the assumptions were last checked.
    """
    cdef Record record = record_at(runner.store, runner.pool, row)
    cdef (PyObject*)[3] arguments = [<PyObject*>runner.manager, <PyObject*>record, <PyObject*>dt]
    cdef bint is_own = runner.manager is None
    cdef Run run = Run(&arguments[is_own], 3 - is_own, mode, validated, NULL, rest)
    cdef int outcome = DECLINED
    if (validated or find_method(runner)) and not (is_own and hides(<PyObject*>record, "update")):
        method = runner.method
        if rest != NULL:
            rest.record, rest.finished = <PyObject*>record, 0
            Py_XINCREF(rest.record)
        outcome = (<Method>method).run(&run, runner.native.budget)
        if rest != NULL:
            record = <Record>rest.record
            Py_XDECREF(rest.record)
            runner.specialised_calls += rest.finished
    if outcome & FAILED:
        return fail(runner, record, outcome, mode)
    if outcome != DECLINED:
        validated = run.validated and run.result == <PyObject*>None
        Py_XDECREF(run.result)
    if mode == IR_REHEARSE:
        return False
    if outcome == NATIVE:
        runner.specialised_calls += 1
        return validated
    runner.python_calls += 1
    if outcome == DECLINED and is_own:
        call_update(record, <PyObject*>dt)
    elif outcome == DECLINED:
        call_each(runner.manager, record, dt)
    return False


cdef inline bint find_method(Runner runner) except -1:
    """Whether there is a plain function to specialise. If so, `runner.method` stands for it."""
    cdef PyObject* function = NULL
    if not is_on(runner.native):
        return False
    if runner.manager is None:
        refresh(runner.pool.layout)
        function = runner.pool.layout.updater
    elif has_plain_getattr(runner.manager):
        if own_attribute(<PyObject*>runner.manager, <PyObject*>"each") == NULL:
            function = type_lookup(type(runner.manager), "each")
    if function == NULL or not PyFunction_Check(function):
        return False
    if runner.method is None or <PyObject*>runner.method.function != function:
        held, owner = <object>function, type(runner.manager)
        key = "update" if runner.manager is None else (owner.__module__, owner.__qualname__)
        runner.method = method_for(runner.pool.layout, key, <PyObject*>held, 3 - (runner.manager is None))
    return True


cdef int fail(Runner runner, Record record, int outcome, IrMode mode) except -1:
    """Raise the pending error, as that of the method."""
    if mode != IR_REHEARSE:
        runner.specialised_calls += outcome == FAILED | NATIVE
        runner.python_calls += outcome != FAILED | NATIVE
    try:
        return raise_pending()
    except BaseException as error:
        if mode == IR_REHEARSE and isinstance(error, Exception):
            return 0  # the tick will meet it
        if runner.manager is None:
            blame(error, record, "update", record)
        else:
            blame(error, runner.manager, "each", record)
        raise


cdef int call_each(object manager, Record record, object dt) except -1:
    cdef (PyObject*)[3] args = [<PyObject*>manager, <PyObject*>record, <PyObject*>dt]
    try:
        PyObject_VectorcallMethod("each", args, 3, NULL)
    except BaseException as error:
        blame(error, manager, "each", record)
        raise
    return 0


cdef Py_ssize_t run_blocks(Runner runner, const int32_t* rows, Py_ssize_t count, object dt) except -1:
    """Run as many of the first rows in blocks as the rule in costs.pyx allows. Returns how many that was."""
    if not forced and not worth_trying(runner, count):
        return 0
    if runner.executor is not None:
        offer_kernel(runner.executor.program, runner.native.budget, False)
    cdef Executor executor = current_executor(runner, count, dt)
    if executor is None:
        return 0
    if not takes(executor.program, count):
        runner.until_check = RECHECK_RATIO * executor.program.costs.check
        return 0
    runner.in_blocks = True
    try:
        return run_natively(runner, executor, rows, count, dt)
    finally:
        runner.in_blocks = False
        executor.unwatch()


cdef inline int offer_kernel(Program program, Budget budget, bint is_waited_for) except -1:
    """Ask for a program's machine code if it is hot, and use it once it has come."""
    cdef double began
    if machine_code.on and program.tiering.code is None and program.tiering.queued is None:
        if program.tiering.heat >= (1 if machine_code.eager else WARM if is_waited_for else HOT):
            if budget.left() > 0 and program.tiering.reason is None:
                began = clock()
                program.tiering.request(program, budget.left())
                budget.spend(clock() - began)
    if program.tiering.queued is not None:
        program.tiering.collect()
    return 0


cdef inline bint takes(Program program, Py_ssize_t count) noexcept:
    return program.refusal is None if forced else count >= program.costs.least_rows


cdef inline bint worth_trying(Runner runner, Py_ssize_t count) except -1:
    """Even checking a program costs time, so one that would not run is checked only now and then."""
    # Bounded on both sides, because a restore can set the tick far back.
    if count < FEWEST_ROWS or 0 < runner.resting_until - runner.store.tick <= 1 << LONGEST_REST:
        return False
    if runner.executor is None or runner.job is not None or takes(runner.executor.program, count):
        return True
    runner.until_check -= count * runner.executor.program.costs.scalar_row
    return runner.until_check <= 0 or not runner.executor.program.is_current()


cdef Py_ssize_t run_natively(
    Runner runner, Executor executor, const int32_t* rows, Py_ssize_t count, object dt
) except -1:
    """Returns how many rows were run: all, unless blocks cost too much or an exit changed the method."""
    cdef Watch watch = runner.store.watch
    cdef Py_ssize_t row, start = 0
    cdef const Costs* costs = &executor.program.costs
    cdef double credit = opening_credit(costs, runner.credit, count), balance = -costs.check
    cdef int lane, stop, lanes, updated, gc, size = BLOCK
    cdef bint is_realigning = False
    cdef Freshness freshness
    while start < count and (credit + balance >= 0 or forced):
        lanes = <int>min(size, count - start)
        size = BLOCK if is_realigning else min(2 * size, BLOCK)
        is_realigning = False
        balance -= costs.block + lanes * costs.block_row
        lane = 0
        while lane < lanes:
            gc = pause_gc()  # a finalizer could change what has been read, but not yet written back
            try:
                if lane == 0:
                    executor.locate(rows, start, lanes)
                    lane = executor.run_kernel(count - start if rows == NULL else lanes)
                    if lane:
                        runner.block_calls += lane
                        balance += lane * costs.gain + (lanes - lane) * costs.block_row
                        size = BLOCK - (start + lane) % BLOCK  # so later blocks begin where they usually do
                        is_realigning = True
                        break
                    executor.compute()
                    balance -= executor.visits * costs.visit
                stop = executor.next_exit(lane)
                updated = executor.commit(lane, stop)
            finally:
                resume_gc(gc)
            runner.block_calls += updated
            balance += updated * costs.gain
            lane = min(stop + 1, lanes)
            if stop == lanes:
                break
            balance -= costs.exit
            count_exit(runner, executor)
            row = start + stop if rows == NULL else rows[start + stop]
            watch.focus = NOBODY if executor.reads_own_block else runner.pool.slots[row]
            watch.disturbed = False
            if not runner.pool.flags[row] & SKIPPED:
                call(runner, row, dt, False, IR_RUN, NULL)
            freshness = executor.revalidate(dt)
            if freshness == STALE or is_tracing() or (credit + balance < 0 and not forced):
                record_pass(runner, False, credit + balance)
                return start + lane
            if freshness != UNCHANGED or watch.disturbed:
                # The rest of the block is worked out again, so keep blocks short while that goes on.
                size = max(SMALLEST_BLOCK, min(lane * 2, lanes // 2))
                break
        start += lane
    record_pass(runner, balance > 0, credit + balance)
    return start


cdef inline void count_exit(Runner runner, Executor executor) noexcept:
    if SHADOWED <= executor.reason <= len(executor.program.sites):
        runner.exit_counts[executor.reason - SHADOWED] += 1


cdef inline void record_pass(Runner runner, bint paid, double credit) noexcept:
    """Leave a method out of blocks, for longer each time, while they cost more than they save."""
    runner.credit = credit
    runner.poor_passes = 0 if paid else min(runner.poor_passes + 1, PATIENCE + LONGEST_REST)
    if runner.poor_passes > PATIENCE:
        runner.resting_until = runner.store.tick + (1 << (runner.poor_passes - PATIENCE))


cdef Executor current_executor(Runner runner, Py_ssize_t count, object dt):
    """An executor for the method as it is now, ready to run; None if there is none yet."""
    cdef Executor executor = runner.executor
    cdef Budget budget = runner.native.budget
    if executor is not None and runner.job is None and is_ready(executor, count, dt):
        return executor
    cdef double seconds = INFINITY if forced else budget.left()
    if seconds <= 0:
        return None
    cdef double began = clock()
    try:
        return runner.executor if renew(runner, count, dt, seconds) else None
    finally:
        budget.spend(clock() - began)


cdef bint renew(Runner runner, Py_ssize_t count, object dt, double seconds) except -1:
    """Adopt a kept program that fits, or else compile for this long. Returns whether one was adopted."""
    cdef double deadline = clock() + seconds
    cdef list programs = kept_programs(runner)
    if runner.job is None and runner.executor is not None:
        note_setback(runner)
    for program in programs[::-1]:  # another world may have compiled it, or a value changed back
        if adopt(runner, program, count, dt):
            runner.job = None
            return True
    job, runner.job = runner.job, None  # if it raises, it is not advanced again
    if job is None:
        job = runner.native.compiler(runner.pool.layout.cls, runner.manager, runner.store.world)
    program = job.advance(deadline - clock())
    if program is None:
        runner.job = job
        if job.setback:
            note_setback(runner)
        return False
    if not any([(<Input>item).holds_a_world() for item in (<Program?>program).inputs]):
        programs.append(program)
        del programs[:-KEPT_PROGRAMS]
    return adopt(runner, program, count, dt)


cdef inline void note_setback(Runner runner) noexcept:
    """Compile ever less often while what the method depends on keeps changing."""
    runner.compilations = min(runner.compilations + 1, 1 << LONGEST_REST)
    if runner.compilations > FREE_COMPILATIONS:
        runner.resting_until = runner.store.tick + runner.compilations


cdef inline bint is_ready(Executor executor, Py_ssize_t count, object dt) except -1:
    if takes(executor.program, count):
        executor.reserve(count)
    return executor.revalidate(dt) != STALE


cdef list kept_programs(Runner runner):
    """The programs that all worlds share for this method. A redefined manager replaces the old one's."""
    owner = type(runner.manager)
    key = owner.__module__, owner.__qualname__
    kept = runner.pool.layout.programs.get(key)
    if kept is None or kept[0] is not owner:
        kept = runner.pool.layout.programs[key] = owner, []
    return kept[1]


cdef bint adopt(Runner runner, Program program, Py_ssize_t count, object dt) except -1:
    cdef Executor executor = Executor(runner.store, runner.pool, program, runner.manager)
    cdef Py_ssize_t reasons = len(program.sites) - SHADOWED + 1
    if not is_ready(executor, count, dt):
        return False
    earlier = runner.exits()
    resize(&runner.exit_counts, reasons, sizeof(int64_t))
    memset(runner.exit_counts, 0, reasons * sizeof(int64_t))
    runner.earlier_exits = earlier
    runner.executor = executor
    return True
