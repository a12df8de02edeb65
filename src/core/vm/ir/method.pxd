cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from pyengine._core.storage.layout cimport Layout
from pyengine._core.vm.budget cimport Budget
from pyengine._core.vm.ir.routine cimport Routine, Run


@cython.final
cdef class Method:
    cdef readonly object function
    cdef readonly Routine routine  # None while the function is left to Python
    cdef Routine earlier           # the previous routine, kept for a while after a review has replaced it
    cdef readonly object refusal   # why the function is left to Python (for good, unless `resting`); or None
    cdef readonly int compilations
    cdef readonly bint has_run_natively
    cdef object changes            # how often each name that a routine assumed has changed
    cdef Py_ssize_t count          # the number of arguments
    cdef int64_t waiting           # the calls to leave to Python before compiling again
    cdef int64_t resting           # the calls to leave to Python because that is quicker
    cdef int64_t runs              # the runs of the current routine
    cdef int64_t last_exit         # the latest run that needed the compiler
    cdef int64_t credit            # recent runs, less SETTLED for each that needed the compiler
    cdef int64_t next_review       # the run at which the next review begins
    cdef int rewrites              # how often a review has had the function compiled again

    cdef int run(self, Run* run, Budget budget) noexcept
    cdef int hasten(self, Budget budget) except -1


cdef Method method_for(Layout layout, object key, PyObject* function, Py_ssize_t count)
