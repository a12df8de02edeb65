from pyengine._core.vm.ir.routine cimport Routine

cdef enum Verdict:
    KEEP
    COMPILE_AGAIN
    USE_PYTHON


cdef void begin_review(Routine routine) noexcept
cdef Verdict verdict(Routine routine) noexcept
