cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from pyengine._core.support.attributes cimport shared_key_count
from pyengine._core.support.interpreter cimport cached_hash, type_version


cdef union Cell:
    double f
    int64_t i  # an int, or a bool as 0 or 1


cpdef enum Storage:
    FLOAT, INT, BOOL  # in a column
    OBJECT            # among the instance's own attributes
    SIBLING, TRANSFORM, ENTITY  # found through the entity


cdef struct Entry:
    PyObject* name        # borrowed from the Field; NULL in an empty bucket
    Py_hash_t hash
    Storage storage
    int index             # the column, or the position among the siblings
    unsigned int version  # of the class, when it last had no property of this name


@cython.final
cdef class Field:
    cdef readonly str name
    cdef readonly Storage storage
    cdef readonly object default  # dataclasses.MISSING if there is none
    cdef readonly object factory  # called for each instance, or None
    cdef readonly object link     # a sibling's: called to get (class, is optional)
    cdef readonly bint init, kw_only, required
    cdef readonly bint shown      # in repr()
    cdef readonly bint symbolic   # an object that is likely an enum member, a string or an entity
    cdef readonly bint loadable   # an object that is declared to be, or to hold, a resource


cdef class Descriptor:
    cdef str name         # interned
    cdef object declared  # what the class shows under that name, or dataclasses.MISSING

    cdef int reinstate(self, object cls) except -1


@cython.final
cdef class Layout:
    cdef readonly object cls
    cdef readonly tuple fields      # all of them, in order of declaration
    cdef readonly tuple columns     # the numeric ones
    cdef readonly tuple siblings
    cdef readonly tuple handlers    # (message class or enum member, method name, takes the sender)
    cdef readonly dict managers     # the classes registered for this one, by qualified name
    cdef readonly dict programs     # compiled methods, by manager class or None; shared between worlds
    cdef readonly dict methods      # specialised ones, likewise, by name or manager
    cdef public object symbols      # the table that those programs share, once there is one
    cdef tuple positional           # the constructor's positional parameters
    cdef tuple computed             # the fields whose value `defaults` does not settle
    cdef dict keywords              # parameter name -> Field
    cdef tuple idle_hooks           # the inherited start, update and stop that do nothing
    cdef Cell* defaults
    cdef Py_ssize_t width           # len(columns)
    cdef Entry* table               # open addressing, never full
    cdef size_t mask

    cdef tuple descriptors          # the engine's, that its fields had when it was made
    cdef bint exposed               # some instance's __dict__ was handed out, so it may hold any name
    cdef bint own_update            # some instance was seen to have an `update` of its own

    cdef unsigned int version       # of the class, when the facts below were worked out
    cdef Py_ssize_t key_count       # and how many names its instances shared then
    cdef bint has_start, has_update, has_stop, has_post_init
    cdef PyObject* updater          # plain_method("update")
    cdef bint intercepts            # the class has a __getattribute__ of its own
    cdef bint shadows               # one of the shared names is also a method's

    cdef Entry* search(self, object name) noexcept
    cdef bint confirm(self, Entry* entry) noexcept
    cdef PyObject* plain_method(self, object name) noexcept
    cdef int reread(self) except -1


cdef Layout layout_of(object cls)
cdef int to_cell(object value, Storage storage, Cell* cell) except -1
cdef object field_error(object error, str where, Storage storage, object value)


cdef inline object from_cell(Cell cell, Storage storage):
    if storage == FLOAT:
        return cell.f
    if storage == INT:
        return cell.i
    return cell.i != 0


cdef inline Entry* find_entry(Layout layout, object name) noexcept:
    """The field that an attribute name means, unless a property has taken the name over."""
    cdef Entry* entry = &layout.table[<size_t>cached_hash(name) & layout.mask]
    if entry.name != <PyObject*>name:
        entry = layout.search(name)
        if entry == NULL:
            return NULL
    if entry.version == type_version(<PyObject*>layout.cls) or layout.confirm(entry):
        return entry
    return NULL


cdef inline bint is_fresh(Layout layout) noexcept:
    return (
        layout.version == type_version(<PyObject*>layout.cls)
        and layout.key_count == shared_key_count(<PyObject*>layout.cls)
    )


cdef inline int refresh(Layout layout) except -1:
    if not is_fresh(layout):
        layout.reread()
    return 0
