"""How long a frame may wait for the compilers.

Each world has a Budget, which is refilled when a tick begins and which every tier draws on: ask what is
`left`, work for no longer than that, and `spend` what the `clock` says it took. Between `begin_frame` and
`end_frame`, all ticks of all worlds share one allowance instead.
"""

cimport cython
from cpython.time cimport perf_counter
from cpython.version cimport PY_VERSION_HEX
from libc.math cimport INFINITY

import gc

# Seconds. The promise is 4 ms; the rest is room for a slice that overshoots, and for collecting its garbage.
cdef double allowance = 0.0015
cdef double BEFORE_FIRST_TICK = 0.02  # for the handlers of the messages that set-up sends
cdef bint in_frame = False
cdef double frame_remaining = 0
cdef int steps = 0  # the calls of `world.step` that have not returned


@cython.final
cdef class Budget:
    """The time that the compilers may still take in this tick."""

    def __cinit__(self):
        self.remaining = 0 if is_playing() else BEFORE_FIRST_TICK

    cdef double left(self) noexcept:
        """The seconds left: 0 once they are spent, and infinity if unlimited."""
        if self.unlimited:
            return INFINITY
        return max(frame_remaining if in_frame else self.remaining, 0.0)

    cdef void spend(self, double seconds) noexcept:
        global frame_remaining
        if not self.unlimited:
            self.was_spent = True
            self.remaining -= seconds
            frame_remaining -= seconds

    cdef void refill(self) noexcept:
        self.remaining, self.was_spent = allowance, False


cdef double clock() noexcept:
    return perf_counter()


cdef int collect_early(Budget budget) except -1:
    """Run now a garbage collection that compiling has brought near, lest it land on top of a compile."""
    cdef double began = clock()
    if PY_VERSION_HEX >= 0x030E0000 or not gc.isenabled():  # from 3.14 collections are short
        return 0
    if gc.get_count()[1] >= gc.get_threshold()[1] * 0.5 > 0:
        gc.collect(1)
        budget.spend(clock() - began)
    return 0


cdef void count_steps(int change) noexcept:
    global steps
    steps += change


cdef bint is_playing() noexcept:
    """Whether some world is being stepped or shown, so that a frame waits for whatever is done now."""
    return in_frame or steps > 0


def set_allowance(double seconds):
    """For tests: set the seconds that each tick allows. Returns the old value."""
    global allowance
    allowance, before = seconds, allowance
    return before


def begin_frame():
    """Give the ticks from here to `end_frame` one allowance between them. Calling it again renews that."""
    global in_frame, frame_remaining
    in_frame, frame_remaining = True, allowance


def end_frame():
    global in_frame
    in_frame = False
