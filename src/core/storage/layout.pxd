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
    unsigned int version  # the class's version when no property was last found to hide this field


@cython.final
cdef class Field:
    cdef readonly str name
    cdef readonly Storage storage
    cdef readonly object default  # dataclasses.MISSING if there is none
    cdef readonly object factory  # called for each instance, or None
    cdef readonly object link     # for a sibling: a callable that gives (class, is optional)
    cdef readonly bint init, kw_only, required
    cdef readonly bint shown      # whether repr() includes the field
    cdef readonly bint symbolic   # whether the value is likely an enum member, a string or an entity
    cdef readonly bint loadable   # whether the value is declared to be, or to hold, a resource


cdef class Descriptor:
    cdef str name         # interned
    cdef object declared  # what the class shows under that name, or dataclasses.MISSING

    cdef int reinstate(self, object cls) except -1


@cython.final
cdef class Layout:
    cdef readonly object cls
    cdef readonly tuple fields    # all fields, in order of declaration
    cdef readonly tuple columns   # the numeric fields, in column order
    cdef readonly tuple siblings  # the fields that refer to another component of the entity
    cdef readonly tuple handlers  # (message class or enum member, method name, takes the sender)
    cdef readonly dict managers   # the classes registered for this one, by qualified name
    cdef readonly dict programs   # block programs, by manager class; shared between worlds
    cdef readonly dict methods    # specialised methods, by name or manager; shared likewise
    cdef public object symbols    # the symbol table that the block programs share, or None
    cdef tuple positional         # the constructor's positional parameters
    cdef tuple computed           # the fields that are required, or whose default is not in `defaults`
    cdef dict keywords            # parameter name -> Field
    cdef tuple idle_hooks         # the inherited start, update and stop that do nothing
    cdef Cell* defaults           # the default value of each column
    cdef Py_ssize_t width         # len(columns)
    cdef Entry* table             # hash table of fields by name: open addressing, never full
    cdef size_t mask              # the table's size less 1

    cdef tuple descriptors  # copies of the field descriptors, to reinstate any that are replaced
    cdef bint exposed       # some instance's __dict__ was handed out, so it may hold any name
    cdef bint own_update    # some instance was seen to have an `update` of its own

    cdef unsigned int version  # the class's version when the facts below were cached
    cdef Py_ssize_t key_count  # the number of the class's shared keys at that time
    cdef bint has_start, has_update, has_stop, has_post_init
    cdef PyObject* updater     # plain_method("update")
    cdef bint intercepts       # whether the class overrides __getattribute__
    cdef bint shadows          # whether some instance attribute has the name of a method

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
    """The entry of the field with this name; NULL if there is none, or a property hides it."""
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
