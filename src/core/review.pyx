"""Judging a routine by the instructions of some of its runs. It counts, and reads no clock.

Code is laid out for the types that the first runs met, and `self.speed = 0` is an int only for a while.
And a call into CPython costs more from a routine than from Python, which too many of them can outweigh.
"""

from libc.string cimport memset

cdef enum:  # nanoseconds
    SAVED_BY_RUN = 20
    SAVED_BY_INSTRUCTION = 4
    LOST_BY_CALL = 25
    LOST_BY_FRAME = 45  # each one that stands in for a caller
cdef enum:
    DETOUR = 3          # the instructions that a wrong guess wastes
    MOST_WASTE = 10     # per cent


cdef void begin_review(Routine routine) noexcept:
    memset(&routine.tally, 0, sizeof(routine.tally))
    memset(routine.wrong_guesses, 0, routine.length * sizeof(int))


cdef Verdict verdict(Routine routine) noexcept:
    cdef long long wasted = 0
    cdef int number
    if (
        LOST_BY_CALL * routine.tally.calls + LOST_BY_FRAME * routine.tally.frames
        > SAVED_BY_RUN * routine.tally.runs + SAVED_BY_INSTRUCTION * routine.tally.instructions
    ):
        return USE_PYTHON
    for number in range(routine.length):
        wasted += DETOUR * max(routine.wrong_guesses[number], 0)
    return COMPILE_AGAIN if 100 * wasted > MOST_WASTE * routine.tally.instructions else KEEP
