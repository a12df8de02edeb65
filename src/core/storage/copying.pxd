from pyengine._core.storage.pool cimport Record


cdef tuple reduce_record(Record record)
cdef object deep_copy(Record record, dict memo)
cpdef tuple copy_templates(tuple templates)
cdef bint is_only_numbers(Record record) except -1
