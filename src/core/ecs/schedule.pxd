cimport cython

from pyengine._core.ecs.ordering cimport Rule
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Handle, Store
from pyengine._core.vm.runner cimport Native


@cython.final
cdef class Place:
    cdef readonly Rule rule
    cdef readonly object manager  # None in a component class's place
    cdef readonly list runners    # one for a component class; for a manager, one for each pool it serves
    cdef Py_ssize_t index         # the position in the running order, or -1
    cdef list row_groups  # the RowGroups that run here if some entities have their own order; else None


@cython.final
cdef class Schedule:
    cdef Store store
    cdef Native native
    cdef dict places            # Rule -> Place, for every class in the world
    cdef set named              # the classes that some constraint names
    cdef tuple running          # the places in running order; None when they must be sorted again
    cdef list runners           # the runners of all places, in order of admission
    cdef Py_ssize_t own_orders  # how many times an entity's own order was set
    cdef tuple planned          # the state for which the row groups were planned

    cdef int admit(self, list rules, list leaving) except -1
    cdef int serve(self, Rule rule, Pool pool, object manager) except -1
    cdef tuple check_order(self, object order, Archetype archetype, Handle handle)
    cdef tuple in_order(self)
    cdef int prepare(self, object dt, bint again) except -1
    cdef int compile_if_loading(self, object dt) except -1
    cdef int run(self, object dt, bint input_only) except -1
