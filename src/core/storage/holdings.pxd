from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

from pyengine._core.storage.layout cimport Layout
from pyengine._core.storage.pool cimport Record


cdef class Loadable:
    cdef bint seen        # whether the game has been shown that the resource is ready
    cdef uint64_t serial  # its creation number, until a load is first requested; then 0
    cdef PyObject* older  # borrowed links in the list of resources that still have a serial
    cdef PyObject* newer


cdef bint any_exist() noexcept
cdef bint any_unseen() noexcept
cdef bint may_need_loading(object value) noexcept
cdef uint64_t newest_unasked() noexcept
cdef list resources_in(object value, list found, set entered=*)
cdef list own_resources(Record record, dict plans, set entered)
cdef list resources_of(Record record, dict plans)
cdef bint class_has_resources(Layout layout, dict plans) except -1
cdef bint may_have_resources(Layout layout, dict plans) noexcept
