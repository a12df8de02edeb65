from cpython.object cimport PyObject


cdef int add_checked_setattr(object base) except -1
cdef bint assigns_plainly(object cls) noexcept
