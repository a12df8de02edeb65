"""Queries: loops over the entities that have some components and lack others."""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport int32_t

from pyengine._core.arrays cimport ArrayBlock
from pyengine._core.kind cimport Family
from pyengine._core.store cimport look_up

from types import GenericAlias


@cython.final
cdef class Query:
    """The entities with certain components, always up to date. `world.query()` makes one.

    A loop visits, once and in order of spawning, each entity that matched when it began and still does.
    """

    def __cinit__(self, Store store not None, tuple classes not None, tuple without not None):
        for cls in classes + without:
            store.family(cls)
        self.store = store
        self.classes = classes
        self.without = without

    @classmethod
    def __class_getitem__(cls, item):
        return GenericAlias(cls, item)

    cdef Selection select(self):
        if self.latest is None or not self.latest.is_current():
            self.latest = Selection(self.store, self.classes, self.without)
        return self.latest

    def __len__(self):
        return self.select().count

    def __iter__(self):
        return Loop(self.select())

    def __repr__(self):
        names = [cls.__name__ for cls in self.classes] + [f"without {cls.__name__}" for cls in self.without]
        return f"<Query {', '.join(names)}>"

    def arrays(self):
        """A `with` block that gives each class's numeric fields as row-aligned numpy arrays."""
        return ArrayBlock(self.store, self.classes, self.without)


@cython.final
@cython.internal
cdef class Loop:
    cdef Selection selection
    cdef Py_ssize_t position

    def __cinit__(self, Selection selection not None):
        self.selection = selection

    def __iter__(self):
        return self

    def __next__(self):
        cdef Selection selection = self.selection
        cdef Py_ssize_t index, width = len(selection.wanted)
        cdef int32_t slot
        # Made first, because an allocation can run a finalizer that changes what matches.
        cdef tuple row = PyTuple_New(width) if width > 1 else None
        while self.position < selection.count:
            slot = selection.slots[self.position]
            self.position += 1
            if selection.store_version != selection.store.version and not selection.still_matches(slot):
                continue
            if row is None:
                return look_up(selection.store, <Family>selection.wanted[0], slot)
            for index in range(width):
                record = look_up(selection.store, <Family>selection.wanted[index], slot)
                Py_INCREF(record)
                PyTuple_SET_ITEM(row, index, record)
            return row
        raise StopIteration
