from pyengine._core.pool cimport Record


cdef class Loadable:
    cdef bint seen  # the game has been shown that it is ready


cdef bint any_exist() noexcept
cdef bint any_unseen() noexcept
cdef list resources_in(object value, list found)
cdef list resources_of(Record record, dict plans)
