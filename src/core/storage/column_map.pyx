"""How a Python class tells a native loop which of its fields to read.

A loop asks for roles, such as `width` or `color`. A component class answers with a `ColumnMap` from each role
to one of its own fields, so the core knows no class and no field by name. Reading a map runs no Python.
"""

cimport cython
from cpython.object cimport PyObject

from pyengine._core.storage.layout cimport BOOL, FLOAT, Entry, find_entry
from pyengine._core.support.interpreter cimport type_lookup

from sys import intern

from pyengine._core.support.errors import ArgumentError


@cython.final
cdef class ColumnMap:
    """`ColumnMap(color="_tint", layer=3)`: each role with its field's name, or with a constant."""

    def __cinit__(self, **by_role):
        self.by_role = {}
        for role, source in by_role.items():
            if type(role) is not str or type(source) not in (str, float, int, bool):
                raise TypeError(f"the role {role!r} takes a field's name or a number, not {source!r}")
            self.by_role[intern(role)] = intern(source) if type(source) is str else source

    def plus(self, **by_role):
        """A copy with more roles, as for a subclass."""
        return ColumnMap(**(self.by_role | by_role))

    def items(self):
        return list(self.by_role.items())

    cdef str field(self, str role):
        name = self.by_role.get(role)
        if type(name) is not str:
            raise ArgumentError(f"a ColumnMap names no field for the role {role!r}")
        return <str>name

    cdef int column(self, Pool pool, str role, Storage storage) except -1:
        """The index of the role's column. Raises if a property now hides the field."""
        name = self.field(role)
        if find_entry(pool.layout, name) == NULL:
            raise not_a_column(pool, name, storage)
        return column_named(pool, name, storage)


cdef ColumnMap declared_by(object cls, str attribute):
    """The map that a class, or its nearest base, keeps in that attribute."""
    cdef PyObject* found = type_lookup(cls, attribute)
    if found == NULL or type(<object>found) is not ColumnMap:
        raise ArgumentError(f"{cls.__name__}.{attribute} must be a ColumnMap")
    return <ColumnMap>found


cdef int column_named(Pool pool, str name, Storage storage) except -1:
    cdef Entry* entry = pool.layout.search(name)
    if entry == NULL or entry.storage != storage:
        raise not_a_column(pool, name, storage)
    return entry.index


cdef object not_a_column(Pool pool, str name, Storage storage):
    kind = "float" if storage == FLOAT else "bool" if storage == BOOL else "int"
    return ArgumentError(
        f"{pool.layout.cls.__name__}.{name} must stay a plain {kind} field, which the engine reads "
        f"natively; write '{name}: {kind} = ...'"
    )
