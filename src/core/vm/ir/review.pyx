# cython: cdivision=True
"""Reviews: judging a routine by counting the instructions of some of its runs, for method.pyx.

Code is laid out for the types that the first runs met, and `self.speed = 0` is an int only for a while, so a
routine whose type guards often fail is compiled again. A call into CPython costs more from a routine than
from Python, so a routine that does little else is left to Python. A call's weight measures that cost: one,
plus one for each frame that stands in for a caller.
"""

from libc.string cimport memset

from pyengine._core.vm.ir.instructions cimport IR_SECONDS_AN_INSTRUCTION

cdef double SECONDS_A_WEIGHT = 45e-9
cdef double UNNOTICED = 0.02  # a loss below this share of a run's time is ignored
cdef enum:
    LOST_BY_WEIGHT = 15  # the instructions whose gain one unit of weight cancels
    DETOUR = 3           # the instructions that a wrong guess wastes
    MOST_WASTE = 10      # per cent


cdef void begin_review(Routine routine) noexcept:
    memset(&routine.tally, 0, sizeof(routine.tally))
    memset(routine.wrong_guesses, 0, routine.length * sizeof(int))


cdef Verdict verdict(Routine routine) noexcept:
    cdef long long wasted = 0
    cdef int number
    if LOST_BY_WEIGHT * routine.tally.weight > routine.tally.instructions and loss_shows(routine):
        return USE_PYTHON
    for number in range(routine.length):
        wasted += DETOUR * max(routine.wrong_guesses[number], 0)
    return COMPILE_AGAIN if 100 * wasted > MOST_WASTE * routine.tally.instructions else KEEP


cdef bint loss_shows(Routine routine) noexcept:
    """Whether the loss is noticeable: not if the profile shows that the calls themselves take far longer."""
    cdef double seconds = 0, runs = routine.costs[0] / IR_SECONDS_AN_INSTRUCTION
    cdef int number
    for number in range(routine.length):
        seconds += routine.costs[number]
    cdef double lost = SECONDS_A_WEIGHT * routine.tally.weight
    return lost * runs > UNNOTICED * seconds * routine.tally.runs
