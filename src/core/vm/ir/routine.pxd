cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint8_t

from pyengine._core.vm.budget cimport Budget
from pyengine._core.vm.ir.assumptions cimport Assumptions
from pyengine._core.vm.ir.instructions cimport IrInstruction, IrMode, IrRegister
from pyengine._core.vm.ir.lookahead cimport PrefetchList
from pyengine._core.vm.ir.state_archive cimport Archive
from pyengine._core.vm.machine_code cimport Tiering

cdef enum:
    CHUNK = 128  # instructions
    MOST_NESTED_RUNS = 12

cdef enum Outcome:
    DECLINED    # nothing was done
    NATIVE
    GENERIC     # the generic form finished the call
    FAILED = 4  # added to NATIVE or GENERIC when the call raised

ctypedef struct Rows:     # what is left of a pass
    PyObject* pool
    const int32_t* order  # the rows to visit; NULL for all of them
    Py_ssize_t index, end
    PyObject* record      # owned: the latest component that was begun
    int register          # the argument register that holds the component
    const PrefetchList* wanted
    Py_ssize_t finished   # the components finished before `record` in this run

ctypedef struct Tally:
    long long runs, instructions, weight

ctypedef struct Run:
    PyObject** arguments
    Py_ssize_t count
    IrMode mode
    bint validated    # before and after: no Python has run since the assumptions were checked
    PyObject* result  # a new reference, unless it declined or failed
    Rows* rows        # the rows that the run may go on to, for as long as no Python runs; or NULL


@cython.final
cdef class Routine:
    cdef readonly Assumptions assumptions
    cdef public object compiler    # extends the routine, and rebuilds frames from an exit's state
    cdef IrInstruction** chunks    # instructions never move, since a run may be waiting at one
    cdef int chunk_count
    cdef readonly int length
    cdef readonly Archive archive
    cdef list exits                # by instruction: where the archive has the state at its exit, or None
    cdef list origins              # by instruction, two items: the source body, and the position in it
    cdef double* costs             # by instruction: seconds, in the runs that were profiled
    cdef int* wrong_guesses  # by instruction: wrong type guesses less right ones, in the runs of a review
    cdef uint8_t* misses           # by instruction: how often machine code left its fast path, up to 255
    cdef readonly Tiering tiering  # the machine code
    cdef int compiled_length       # the length when machine code was last asked for
    cdef Tally tally               # the totals of those runs
    cdef list kept                 # keeps alive what instructions and constants point at
    cdef PrefetchList[2] wanted    # the attributes to prefetch, of the first argument and of the second
    cdef int constant_count
    # a register file for each depth of nesting; points at register 0
    cdef IrRegister* files[MOST_NESTED_RUNS]
    cdef int depth
    cdef long thread               # the thread that is running the routine, while `depth` is not 0
    cdef IrRegister* paused        # the registers of the run that is waiting for the compiler
    cdef readonly long exit_count  # the number of exits taken that led nowhere yet
    cdef public long guards_to_pass  # for tests: how many guards pass before one is made to fail; or below 0
    cdef public bint follows_failure  # for tests: whether the compiler goes on from that failure

    cpdef int here(self) except -1
    cdef double profiled_turns(self) noexcept
    cdef int run(self, Run* run, Budget budget) noexcept
