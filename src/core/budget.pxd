cimport cython


@cython.final
cdef class Budget:
    cdef double remaining       # seconds, of this tick's own allowance
    cdef public bint unlimited  # while loading, and in `world.wait_for_compiler()`

    cdef double left(self) noexcept
    cdef void spend(self, double seconds) noexcept
    cdef void refill(self) noexcept


cdef double clock() noexcept
cdef void count_steps(int change) noexcept
cdef bint is_playing() noexcept
