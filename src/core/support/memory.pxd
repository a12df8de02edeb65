# Growable C arrays: checked reallocation, and the growth policy.

from cpython.mem cimport PyMem_Realloc
from cpython.pyport cimport PY_SSIZE_T_MAX


cdef inline int resize(void* address, Py_ssize_t count, Py_ssize_t size) except -1:
    """Reallocate the array whose pointer is at `address` to `count` items. A failure leaves it unchanged."""
    cdef void* grown = NULL
    if count <= PY_SSIZE_T_MAX // size:
        grown = PyMem_Realloc((<void**>address)[0], count * size)
    if grown == NULL:
        raise MemoryError()
    (<void**>address)[0] = grown
    return 0


cdef inline Py_ssize_t grown_capacity(Py_ssize_t capacity, Py_ssize_t needed) noexcept:
    return max(needed, capacity + capacity // 2, 16)
