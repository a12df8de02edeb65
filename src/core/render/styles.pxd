cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t

from pyengine._core.storage.archetype cimport Archetype, Family
from pyengine._core.storage.store cimport Store
from pyengine._core.support.interpreter cimport list_item


@cython.final
cdef class Styles:
    cdef Store store
    cdef Family family       # of the materials; None on a device that has no shaders
    cdef bint is_in_use      # whether any entity had a material when the view began
    cdef dict by_archetype   # Archetype -> Style or None
    cdef dict by_pools       # the same styles, so that archetypes with the same materials share one
    cdef Archetype last      # a one-entry cache of `by_archetype`
    cdef object last_style

    cdef int choose(self, object cls) except -1
    cdef int survey(self) except -1
    cdef int look_up(self, Archetype archetype) except -1


cdef inline PyObject* style_of(Styles styles, int32_t slot) except NULL:
    """The style of the entity in an occupied slot, or None; borrowed until the next view. Runs no Python."""
    if not styles.is_in_use:
        return <PyObject*>None
    cdef PyObject* archetype = list_item(<PyObject*>styles.store.archetype_by_slot, slot)
    if archetype != <PyObject*>styles.last:
        styles.look_up(<Archetype>archetype)
    return <PyObject*>styles.last_style
