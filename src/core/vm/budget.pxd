cimport cython


@cython.final
cdef class Budget:
    cdef double remaining       # the seconds left of this tick's own allowance
    cdef public bint unlimited  # while loading, and in `world.wait_for_compiler()`
    cdef bint was_spent         # whether any time was spent in this tick

    cdef double left(self) noexcept
    cdef void spend(self, double seconds) noexcept
    cdef void refill(self) noexcept


cdef double clock() noexcept
cdef int collect_early(Budget budget) except -1
cdef void count_steps(int change) noexcept
cdef bint is_playing() noexcept
