from pyengine._core.pool cimport Record


cdef tuple reduce_record(Record record)
cdef object deep_copy(Record record, dict memo)
cdef tuple copy_together(tuple templates)
cdef bint is_only_numbers(Record record) except -1
