from pyengine._core.storage.pool cimport Record


cdef class ComponentCore(Record):
    pass
