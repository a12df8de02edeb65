from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy


cdef enum:
    WORDS = 4


cdef struct Key:
    uint64_t[WORDS] words  # compared in order, most significant first


cdef void sort_keys(Key* keys, Key* spare, Py_ssize_t count) noexcept


cdef inline uint64_t int_word(int64_t number) noexcept:
    """An unsigned word that sorts in the same order as the number."""
    return <uint64_t>number ^ (<uint64_t>1 << 63)


cdef inline uint64_t float_word(double number) noexcept:
    """An unsigned word that sorts in the same order as the float, which must not be NaN."""
    cdef uint64_t bits
    number += 0.0  # turns -0.0 into 0.0
    memcpy(&bits, &number, sizeof(bits))
    return ~bits if bits >> 63 else bits | (<uint64_t>1 << 63)
