"""Tiering policy: when a function is specialised, when it is recompiled, and when Python runs it instead.

runner.pyx calls `Method.run` for updates and message handlers. A routine whose guards break is retired, with
exponential backoff if that keeps happening. Some runs are sampled for the profile, and some counted for a
review (review.pyx). A routine that is hot and has stopped growing is given machine code. All worlds share
what is compiled for a class, and the choice of tier never changes a result.
"""

cimport cython
from cpython.ref cimport Py_XDECREF

from pyengine._core.storage.pool cimport Pool
from pyengine._core.vm.budget cimport clock
from pyengine._core.vm.ir.instructions cimport (
    IR_FAIL_A_GUARD, IR_KNOWS_THIS_PYTHON, IR_PROFILE, IR_REHEARSE, IR_REVIEW, IR_RUN, IrMode,
    ir_lend_recursion,
)
from pyengine._core.vm.ir.review cimport COMPILE_AGAIN, USE_PYTHON, Verdict, begin_review, verdict
from pyengine._core.vm.ir.routine cimport DECLINED, FAILED, GENERIC, NATIVE
from pyengine._core.vm.machine_code cimport WARM, Policy, policy

from collections import Counter

cdef enum:
    SETTLED = 32           # runs without compiling, after which a routine is unlikely to need the compiler
    PROFILED = 251         # one run in this many is profiled; a prime, so not always the same entity's
    PROFILED_FAST = 1021   # the same with machine code, which a profiled run does not use
    YOUNG = 1024           # for this many runs, a settled routine is profiled once in PROFILED_YOUNG
    PROFILED_YOUNG = 13
    ENOUGH_TURNS = 20000   # of loops, after which not even the first runs are all profiled
    FIRST_REVIEW = 320     # runs; each later one comes after REVIEW_GROWTH times as many
    REVIEW_GROWTH = 16
    REVIEWED_RUNS = 64
    MOST_REWRITES = 3
    REST = 32              # when Python is quicker, it gets this many times the runs so far
    FEW_ROWS = 16          # with fewer rows, going back to Python would save too little to notice
    FREE_COMPILATIONS = 12
    LONGEST_WAIT = 20      # 2 ** this many calls
    MOST_CREDIT = 4 * SETTLED
    REQUEST_DEPTH = 100    # of Python calls
    OVERHEATED = 4         # times the usual heat, at which even a routine that is growing gets machine code

ctypedef int (*QuietStart)(Method, Budget) noexcept
ctypedef int (*QuietRequest)(Routine, Budget) noexcept

cdef const Policy* machine_code = policy()
cdef object specialise = None
cdef bint reviews = True


def heed_reviews(bint on):
    """For tests, which need code to stay native even where that does not pay. Returns the old value."""
    global reviews
    reviews, before = on, reviews
    return before


# Why no function is specialised on this interpreter, or None.
BUILD_REFUSAL = None if IR_KNOWS_THIS_PYTHON else (
    "the specialising tier needs CPython 3.11 to 3.15, and not a debug build"
)


def use_specialiser(function):
    """`function(function, count of arguments, changes, seconds)` gives a new Routine, or None for now."""
    global specialise
    specialise = function


@cython.final
cdef class Method:
    def __cinit__(self, function, unsigned char count):
        self.function = function
        self.count = count
        self.changes = Counter()
        self.refusal = BUILD_REFUSAL

    def __call__(self, *arguments):
        """For tests: call the function, with no limit on compiling. Gives (ran natively, result)."""
        cdef Budget budget = Budget()
        cdef Run run = Run(PySequence_Fast_ITEMS(arguments), len(arguments), IR_RUN, False, NULL, NULL)
        budget.unlimited = True
        cdef int outcome = self.run(&run, budget) if len(arguments) == self.count else DECLINED
        if outcome & FAILED:
            raise_pending()
        if outcome == DECLINED:
            return False, self.function(*arguments)
        result = <object>run.result
        Py_XDECREF(run.result)
        return outcome == NATIVE, result

    cdef int run(self, Run* run, Budget budget) noexcept:
        """Returns an Outcome. `run.mode` is IR_RUN or IR_REHEARSE."""
        if self.routine is None or self.routine.assumptions.broken:
            run.validated = False
            if self.resting:
                self.resting, self.refusal = 0, None
            if self.refusal is not None:
                return DECLINED
            if self.routine is None and self.waiting > 0 and run.mode != IR_REHEARSE:
                self.waiting -= 1
                return DECLINED
            if (self.routine is not None or budget.left() > 0) and (<QuietStart>start)(self, budget) < 0:
                return FAILED | GENERIC
            if self.routine is None:
                return run_earlier(self, run, budget)
        if self.credit <= 0 and self.runs - self.last_exit < SETTLED and budget.left() <= 0:
            return run_earlier(self, run, budget)  # finishing a call in the generic form would cost more
        if self.resting:
            self.resting -= 1
            self.refusal = self.refusal if self.resting else None
            return DECLINED
        cdef Routine routine = self.routine  # a nested call may replace it
        if wants_machine_code(self, routine, budget) and run.mode != IR_REHEARSE:
            run.validated = False
            if (<QuietRequest>request_machine_code)(routine, budget) < 0:
                return FAILED | GENERIC
        if routine.tiering.queued is not None and not routine.depth:
            routine.tiering.collect()
        cdef long exits = routine.exit_count
        if run.mode != IR_REHEARSE:
            self.runs += 1
            run.mode = mode_for(self, routine)
        if run.rows != NULL:
            unwatched = unwatched_runs(self, routine) if run.mode == IR_RUN else 0
            run.rows.end = min(run.rows.end, run.rows.index + unwatched)
        cdef int outcome = routine.run(run, budget)
        if run.rows != NULL:
            self.runs += run.rows.finished
        if run.mode != IR_REHEARSE:
            self.credit = min(self.credit + 1 + (0 if run.rows == NULL else run.rows.finished), MOST_CREDIT)
        if routine.exit_count != exits:
            self.credit = max(self.credit - SETTLED, -SETTLED)
            self.last_exit = self.runs
            self.has_run_natively |= outcome == NATIVE and run.mode != IR_REHEARSE
        if run.mode == IR_REVIEW and routine is self.routine and not routine.assumptions.broken:
            review(self, run.rows == NULL or (<Pool>run.rows.pool).count >= FEW_ROWS)
        return outcome

    cdef int hasten(self, Budget budget) except -1:
        """Ask now for the machine code that the method would soon want."""
        cdef Routine routine = self.routine
        if routine is None or routine.depth or routine.assumptions.broken or self.refusal is not None:
            return 0
        routine.tiering.collect()
        if not machine_code.on or routine.tiering.queued is not None or routine.tiering.reason is not None:
            return 0
        if routine.tiering.heat >= WARM or (
            routine.tiering.code is not None and routine.length != routine.compiled_length
        ):
            request_machine_code(routine, budget)
        return 0


cdef extern from "Python.h":
    int raise_pending "!!PyErr_Occurred"() except 1
    PyObject** PySequence_Fast_ITEMS(object items)


cdef int run_earlier(Method method, Run* run, Budget budget) noexcept:
    """Use the routine that a review is having replaced, if there is one, while the new one is not ready."""
    cdef Routine routine = method.earlier
    if routine is None or run.mode != IR_RUN:
        return DECLINED
    run.validated = False
    if not routine.depth:
        routine.tiering.collect()
    cdef int outcome = routine.run(run, budget)
    run.validated = False  # that says nothing of the new one's assumptions
    return outcome


cdef inline bint wants_machine_code(Method method, Routine routine, Budget budget) noexcept:
    cdef int64_t heat = routine.tiering.heat, hot = routine.tiering.hot
    if not machine_code.on or routine.tiering.queued is not None or routine.depth:
        return False
    if machine_code.eager:
        return routine.guards_to_pass < 0 and (heat >= hot or has_grown(routine))
    if heat < hot or budget.left() <= 0:
        return False
    return method.runs - method.last_exit >= SETTLED or heat // OVERHEATED >= hot


cdef inline bint has_grown(Routine routine) noexcept:
    """A test may add one path at a time, so after the first few compilations it must have grown by half."""
    cdef int slack = 0 if routine.tiering.compilations < FREE_COMPILATIONS else routine.compiled_length // 2
    return routine.tiering.reason is None and routine.length > max(routine.compiled_length + slack, 1)


cdef int request_machine_code(Routine routine, Budget budget) except -1:
    cdef double began = clock()
    ir_lend_recursion(REQUEST_DEPTH)
    try:
        routine.compiled_length = routine.length
        routine.tiering.request(routine, budget.left())
    except MemoryError:
        pass
    finally:
        ir_lend_recursion(-REQUEST_DEPTH)
        budget.spend(clock() - began)
    return 0


cdef inline IrMode mode_for(Method method, Routine routine) noexcept:
    if routine.guards_to_pass >= 0:
        return IR_FAIL_A_GUARD
    if is_sampled(routine, method.runs) and not (machine_code.eager and method.runs % PROFILED_YOUNG):
        return IR_PROFILE
    return IR_REVIEW if method.runs >= method.next_review else IR_RUN


cdef inline int64_t unwatched_runs(Method method, Routine routine) noexcept:
    """How many of the next runs are sure to be neither profiled nor reviewed."""
    cdef int64_t runs = method.runs, gap = PROFILED_YOUNG if runs < YOUNG else profile_gap(routine)
    cdef int64_t watched = min(runs + gap - runs % gap, method.next_review)
    return 0 if runs < SETTLED else max((min(watched, YOUNG) if runs < YOUNG else watched) - runs - 1, 0)


cdef void review(Method method, bint may_rest) noexcept:
    """Count a run for the review, and act on it after the last."""
    method.routine.tally.runs += 1
    if method.routine.tally.runs < REVIEWED_RUNS:
        return
    cdef Verdict found = verdict(method.routine)
    begin_review(method.routine)
    if method.runs > YOUNG:
        method.earlier = None
    if found == USE_PYTHON and may_rest and reviews:
        method.refusal = "it mostly calls code that cannot be specialised, which Python does more quickly"
        method.resting = min(REST * method.runs, 1 << LONGEST_WAIT)
        method.next_review = method.runs + FIRST_REVIEW
        return
    if found == COMPILE_AGAIN and method.runs > YOUNG and method.rewrites < MOST_REWRITES and reviews:
        method.rewrites += 1
        method.earlier, method.routine = method.routine, None
        return
    method.next_review = method.runs + min((REVIEW_GROWTH - 1) * method.next_review, 1 << LONGEST_WAIT)


cdef inline int profile_gap(Routine routine) noexcept:
    return PROFILED if routine.tiering.code is None else PROFILED_FAST


cdef inline bint is_sampled(Routine routine, int64_t runs) noexcept:
    """Samples thin out with age. The earlier ones then count for less, so that every run weighs the same."""
    if runs > YOUNG:
        return runs % profile_gap(routine) == 0
    cdef int number
    if runs in (SETTLED, YOUNG):
        for number in range(routine.length):
            routine.costs[number] *= 1.0 / PROFILED_YOUNG if runs < YOUNG else 1.0 * PROFILED_YOUNG / PROFILED
    return runs % PROFILED_YOUNG == 0 or (runs < SETTLED and routine.profiled_turns() < ENOUGH_TURNS)


cdef int start(Method method, Budget budget) except -1:
    """Give the method a new routine, unless it is backing off or there is no time."""
    cdef double began = clock()
    if method.routine is not None:
        retire(method)
        if method.waiting or method.refusal is not None:
            return 0
    try:
        if budget.left() > 0 and specialise is not None:
            method.routine = specialise(method.function, method.count, method.changes, budget.left())
        if method.routine is not None:
            method.compilations += 1
            method.runs = method.last_exit = method.credit = 0
            method.next_review = FIRST_REVIEW
    except (MemoryError, RecursionError):
        pass
    finally:
        budget.spend(clock() - began)
    return 0


cdef int retire(Method method) except -1:
    """Learn from the routine whose assumptions broke. Compile ever less often while that keeps happening."""
    cdef Routine routine = method.routine
    method.routine = None
    method.refusal = routine.compiler.refusal
    culprit = routine.assumptions.culprit
    if culprit is not None:
        method.changes[id(culprit[0]), culprit[1]] += 1
    method.waiting = backoff(method)
    return 0


cdef inline int64_t backoff(Method method) noexcept:
    cdef int excess = method.compilations - FREE_COMPILATIONS
    return 0 if excess < 0 else <int64_t>1 << min(8 + excess, LONGEST_WAIT)


cdef Method method_for(Layout layout, object key, PyObject* function, Py_ssize_t count):
    cdef Method method = layout.methods.get(key)
    if method is None or <PyObject*>method.function != function or method.count != count:
        earlier, method = method, Method(<object>function, count)
        if earlier is not None:  # a game that swaps its methods often must not compile each time
            method.compilations = (<Method>earlier).compilations + 1
            method.waiting = backoff(method)
        layout.methods[key] = method
    return method
