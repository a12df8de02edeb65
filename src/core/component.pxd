from pyengine._core.pool cimport Record


cdef class ComponentCore(Record):
    pass
