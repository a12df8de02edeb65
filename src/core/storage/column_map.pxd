cimport cython

from pyengine._core.storage.layout cimport Storage
from pyengine._core.storage.pool cimport Pool


@cython.final
cdef class ColumnMap:
    cdef dict by_role  # role -> the name of a field, or a constant number; never changed

    cdef str field(self, str role)
    cdef int column(self, Pool pool, str role, Storage storage) except -1


cdef ColumnMap declared_by(object cls, str attribute)
cdef int column_named(Pool pool, str name, Storage storage) except -1
