cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from pyengine._core.render.brush cimport View
from pyengine._core.render.interpolation cimport PoseHistory
from pyengine._core.render.quads cimport Quads
from pyengine._core.storage.store cimport Store


cdef struct Inherited:  # what an entity's ancestors make of whatever is drawn on it
    double alpha        # 0 if one of them is hidden
    int screen          # 1 or 0 as the outermost container is on the screen or not; -1 with none
    bint is_lifted
    int32_t clip        # an index in `Quads.clips`
    # The draw order, if `depth` is above 0: over the outermost container, and over every ancestor.
    int64_t depth       # the number of steps up to that container
    int64_t layer, root_id, newest_id
    double y


cdef struct Mark:
    uint32_t stamp  # the view for which `index` holds
    int32_t index   # in `Inheritance.table`


@cython.final
cdef class Inheritance:
    cdef Store store
    cdef Quads quads
    cdef PoseHistory history  # None if this world's entities are not interpolated
    cdef list groups          # a DrawColumns for each pool whose components pass something down
    cdef int32_t lifted       # the slot of the entity that is being dragged, or -1
    cdef bint has_clips       # whether any group clips
    cdef View view, screen_view
    cdef double leap

    cdef uint32_t stamp
    cdef Mark* marks       # by slot: what that entity passes to its children
    cdef int32_t* chain    # scratch, with room for as many slots
    cdef Py_ssize_t mark_count
    cdef Inherited* table  # the first entry is for inheriting nothing
    cdef Py_ssize_t count, capacity

    cdef int begin(self, list groups, View view, View screen_view, double leap) except -1
    cdef int find(self, int32_t slot, Inherited* found) except -1


cdef inline Inherited nothing() noexcept:
    return Inherited(1, -1, False, 0, 0, 0, 0, 0, 0)
