cimport cython
from libc.stdint cimport int64_t


cpdef enum Code:
    UNUSABLE = -1      # any value that is no symbol
    VARIANT_BITS = 28  # two codes differ above these bits exactly if the values are unequal
    UNSURE = 1 << 27   # a variant bit: `is` cannot be answered, and the code cannot be decoded
    NONE = 1 << VARIANT_BITS
    ENTITY_BIT = 61    # an entity has its id above the variant bits, and its last known slot in them


@cython.final
cdef class Symbols:
    cdef dict codes    # id of a symbol -> its code
    cdef dict objects  # code -> the symbol, which this keeps alive
    cdef dict classes  # an int or a string -> the first code of the symbols that equal it

    cdef int64_t encode(self, object value, object world) except? -2


cdef inline int64_t entity_id(int64_t code) noexcept:
    """The id in an entity's code; 0 for any other code."""
    return (code ^ (<int64_t>1 << ENTITY_BIT)) >> VARIANT_BITS if code >> ENTITY_BIT == 1 else 0


cdef inline int entity_slot(int64_t code) noexcept:
    return <int>(code & (UNSURE - 1))
