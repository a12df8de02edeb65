"""Copying and pickling components. A copy has the original's values and belongs to no entity."""

from cpython.object cimport PyObject

from pyengine._core.storage.layout cimport Field, from_cell, layout_of
from pyengine._core.storage.pool cimport DISABLED, blank_record, cell_of
from pyengine._core.support.attributes cimport next_attribute
from pyengine._core.support.interpreter cimport type_lookup

from copy import deepcopy
from copyreg import _slotnames as slot_names

# A key in the deepcopy memo, for the ids of the templates. Other attached components are shared, not copied.
cdef object TEMPLATES = object()


def blank_component(cls):
    """An instance for a copy to fill in, made without its __init__ or its factories."""
    if not issubclass(cls, Record):
        raise TypeError(f"{cls!r} is not a component class")
    return blank_record(layout_of(cls))


cdef dict objects_of(Record record):
    # Not through vars(), which would create a __dict__ and slow the component's attribute access.
    cdef dict values = {}
    cdef Py_ssize_t position = 0
    cdef PyObject* key
    cdef PyObject* held
    while next_attribute(<PyObject*>record, &position, &key, &held):
        name, value = <object>key, <object>held
        values[name] = value
    for name in slot_names(type(record)):
        if hasattr(record, name):
            values[name] = getattr(record, name)
    return values


cdef dict state_of(Record record):
    cdef Field field
    cdef int column
    cdef dict state = objects_of(record)
    for column, field in enumerate(record.layout.columns):
        state[field.name] = from_cell(cell_of(record, column)[0], field.storage)
    if record.own_flags & DISABLED:
        state["enabled"] = False
    return state


cdef tuple reduce_record(Record record):
    # As the second of a pair, the state is restored with setattr and not poured into __dict__.
    return blank_component, (type(record),), (None, state_of(record))


cdef object deep_copy(Record record, dict memo):
    if record.handle is not None and TEMPLATES in memo and id(record) not in memo[TEMPLATES]:
        return record
    cdef Record copy = blank_record(record.layout)
    cdef int column
    memo[id(record)] = copy
    for column in range(record.layout.width):
        copy.cells[column] = cell_of(record, column)[0]
    copy.own_flags = record.own_flags & DISABLED
    for name, value in objects_of(record).items():
        setattr(copy, name, deepcopy(value, memo))
    return copy


cpdef tuple copy_templates(tuple templates):
    """Deep copies, in which references between the templates lead to the matching copies."""
    memo = {TEMPLATES: [id(template) for template in templates]}
    return tuple([deepcopy(template, memo) for template in templates])


cdef bint is_only_numbers(Record record) except -1:
    """Whether the component's columns are all that a deep copy would copy."""
    copier = <object>type_lookup(type(record), "__deepcopy__")
    return not objects_of(record) and getattr(copier, "__objclass__", None) is not None
