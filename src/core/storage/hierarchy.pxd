from pyengine._core.storage.store cimport Handle


cdef int check_parent(Handle child, object parent) except -1
cdef int link(Handle child, Handle parent) except -1
cdef int unlink_all(Handle handle) except -1
cdef list living_subtree(Handle root)
