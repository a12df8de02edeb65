cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from pyengine._core.storage.layout cimport Layout
from pyengine._core.vm.budget cimport Budget
from pyengine._core.vm.ir.routine cimport Routine, Run


@cython.final
cdef class Method:
    cdef readonly object function
    cdef readonly Routine routine    # None while it is left to Python
    cdef Routine earlier             # the one before, for a while after a review has replaced it
    cdef readonly object refusal     # why it is left there, for good unless it is `resting`; or None
    cdef readonly int compilations
    cdef readonly bint has_run_natively
    cdef object changes              # how often each name that it relied on has changed
    cdef Py_ssize_t count            # of arguments
    cdef int64_t waiting             # the calls that Python is to make before it is compiled
    cdef int64_t resting             # those that Python is to make because it is quicker
    cdef int64_t runs                # of the present routine
    cdef int64_t last_exit           # the latest run that needed the compiler
    cdef int64_t next_review
    cdef int rewrites                # how often a review has had it compiled again

    cdef int run(self, Run* run, Budget budget) noexcept


cdef Method method_for(Layout layout, object key, PyObject* function, Py_ssize_t count)
