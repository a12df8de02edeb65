from pyengine._core.storage.store cimport Handle, Store


cdef int note_renamed(Store store, Handle handle) except -1
cdef object first_named(Store store, object name)
cdef list all_named(Store store, object name)
