"""Guards on the component classes that a block program uses: the checks that each is still as compiled.

The executor checks them before a pass and after each exit. While CPython's version tag for the class is
unchanged, a check is one comparison.
"""

cimport cython
from cpython.object cimport PyObject

from pyengine._core.storage.layout cimport SIBLING, Descriptor, Entry, find_entry
from pyengine._core.support.interpreter cimport NO_VERSION, type_lookup, type_version, version_stamp

from dataclasses import MISSING


cdef bint holds_doubles(object cls, int count) except -1:
    return (
        type(cls) is type and len(getattr(cls, "__floats_3d__", "")) == count
        and cls.__basicsize__ >= object.__basicsize__ + count * sizeof(double)
    )


@cython.final
cdef class Source:
    """A component class, with what the compiler assumed about it."""

    def __cinit__(
        self, Layout layout not None, Symbols symbols not None, *, assumed=(), unshadowed=(), objects=(),
        vectors=(), bint own=True, bint required=False,
    ):
        self.layout = layout
        self.symbols = symbols
        self.assumed = dict(assumed)
        self.unshadowed = tuple(unshadowed)
        self.objects = tuple(objects)
        self.vectors = tuple([(name, tuple(classes), <int>count) for name, classes, count in vectors])
        self.own = own
        self.required = required
        self.version = NO_VERSION
        if not all([type(name) is str for name in (*self.assumed, *self.unshadowed, *self.objects)]):
            raise TypeError("a Source's assumptions are about names")
        for name, classes, count in self.vectors:
            if type(name) is not str or not all([holds_doubles(cls, count) for cls in classes]):
                raise TypeError("a Source's vectors are Vec3s or Quats")

    cdef bint holds(self) except -1:
        cdef PyObject* found
        if self.version != type_version(<PyObject*>self.layout.cls):
            for name, value in self.assumed.items():
                found = type_lookup(self.layout.cls, name)
                if (MISSING if found == NULL else <object>found) is not value:
                    return False
            self.version = version_stamp(self.layout.cls)
        return True

    cdef bint suits(self, Layout subclass) except -1:
        """Whether every name that the program uses means the same on a subclass, and is in the same place."""
        cdef Entry* ours
        cdef Entry* theirs
        cdef PyObject* found
        for names in (self.assumed, self.unshadowed):
            for name in names:
                ours, theirs = find_entry(self.layout, name), find_entry(subclass, name)
                if ours == NULL or theirs == NULL:
                    if ours != theirs:
                        return False
                    if type_lookup(subclass.cls, name) != type_lookup(self.layout.cls, name):
                        return False
                elif ours.storage != theirs.storage:
                    return False
                elif name in self.objects:  # the field's mirror needs the descriptor
                    found = type_lookup(subclass.cls, name)
                    if found == NULL or not isinstance(<object>found, Descriptor):
                        return False
                elif ours.index != theirs.index:
                    return False
                elif ours.storage == SIBLING:
                    if self.layout.siblings[ours.index] is not subclass.siblings[theirs.index]:
                        return False
        return True
