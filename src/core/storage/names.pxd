from pyengine._core.storage.store cimport Handle, Store


cdef int note_renamed(Store store, Handle handle) except -1
cdef object earliest_bearer(Store store, object name)
cdef list bearers_of(Store store, object name)
