# Two-lane SIMD on (x, y) pairs, for the sprite fast path. See simd2.h.

from libc.stdint cimport int16_t, uint32_t


cdef extern from "support/simd2.h":
    ctypedef struct Pair:
        pass

    Pair pair(double x, double y) noexcept
    double y_of(Pair a) noexcept
    Pair twice_x(Pair a) noexcept
    Pair twice_y(Pair a) noexcept
    Pair plus(Pair a, Pair b) noexcept
    Pair minus(Pair a, Pair b) noexcept
    Pair times(Pair a, Pair b) noexcept
    Pair magnitude(Pair a) noexcept
    bint both_below(Pair a, Pair b) noexcept
    bint both_at_most(Pair a, Pair b) noexcept
    void store_floats(float* out, Pair a, Pair b) noexcept
    void pack_turned(int16_t* out, Pair pivot, uint32_t angle) noexcept
    void snap_box(int16_t* out, Pair start, Pair end) noexcept
