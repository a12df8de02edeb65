from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy


cdef enum:
    WORDS = 4


cdef struct Key:
    uint64_t[WORDS] words  # the first counts most


cdef void sort_keys(Key* keys, Key* spare, Py_ssize_t count) noexcept


cdef inline uint64_t int_word(int64_t number) noexcept:
    """A word that sorts as the number does."""
    return <uint64_t>number ^ (<uint64_t>1 << 63)


cdef inline uint64_t float_word(double number) noexcept:
    """The same for any float but NaN."""
    cdef uint64_t bits
    number += 0.0  # which makes the two zeros one
    memcpy(&bits, &number, sizeof(bits))
    return ~bits if bits >> 63 else bits | (<uint64_t>1 << 63)
