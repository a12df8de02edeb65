cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.storage.calls cimport Tier
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store
from pyengine._core.vm.blocks.executor cimport Executor
from pyengine._core.vm.budget cimport Budget
from pyengine._core.vm.ir.method cimport Method


@cython.final
cdef class Native(Tier):
    cdef object compiler      # (class, manager or None, world) -> BlockJob; None for `compile=False`
    cdef bint monitored       # whether a debugger or a coverage tool is registered with sys.monitoring
    cdef readonly Budget budget
    cdef public bint started  # whether the world has ticked, or follows a scene that has
    cdef bint unprepared      # whether a runner has been added since the last `Schedule.prepare`

    cdef int begin_tick(self) except -1
    cdef int finish_machine_code(self, Store store, object runners) except -1
    cpdef bint is_loading(self) noexcept


@cython.final
cdef class Runner:
    cdef Store store
    cdef Native native
    cdef readonly Pool pool
    cdef readonly object manager  # the manager whose `each` is run; None for the components' own `update`
    cdef Py_ssize_t limit         # the rows that existed when the tick began
    cdef bint scheduled           # whether the class had an `update` when the schedule was sorted

    cdef Executor executor      # the block executor for the current program, or None
    cdef object job             # the compilation that is under way, if one is
    cdef bint in_blocks         # whether a pass is using the executor
    cdef double credit          # in nanoseconds: what blocks have gained, and may lose again
    cdef double until_check     # what the method may cost before an idle program is checked again
    cdef int compilations       # how often the program has had to be replaced
    cdef int poor_passes        # the consecutive passes in which blocks did not pay
    cdef int64_t resting_until  # the tick before which blocks are not tried again

    cdef readonly Method method  # the specialising tier's state for the method
    cdef readonly int64_t block_calls, specialised_calls, python_calls
    cdef int64_t* exit_counts    # the current program's exits, by reason
    cdef dict earlier_exits      # site -> the exits of earlier programs

    cdef int run(self, const int32_t* rows, Py_ssize_t count, object dt) except -1
    cdef int prepare(self, object dt) except -1
    cdef int rehearse(self, object dt) except -1
    cdef void forget(self) noexcept
