"""Queries: loops over the entities that have some components and lack others.

The matching is in storage/selection.pyx. A loop holds a Selection, which then stays as it is. It checks each
entity again only if the world has changed since, so its body may spawn, destroy, add and remove.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_REFCNT
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport int32_t

from pyengine._core.ecs.arrays cimport ArrayBlock
from pyengine._core.ecs.messages cimport Mailbox
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport Pool, peek_record, row_of
from pyengine._core.storage.selection cimport new_selection, peek_match
from pyengine._core.storage.store cimport Handle, look_up
from pyengine._core.support.interpreter cimport empty_tuple, pause_gc, resume_gc, tuple_item

from types import GenericAlias

cdef extern from "Python.h":
    Py_ssize_t references_to "Py_REFCNT"(PyObject* value)

cdef enum:
    FEW_DEATHS = 64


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
        """The matches, with no gaps, for a loop."""
        update(self)
        self.latest.close_gaps()
        return self.latest

    def __len__(self):
        cdef Py_ssize_t count
        if len(self.classes) == 1 and not self.without:
            if self.latest is None or not self.latest.is_current():
                count = count_living(self.store, self.store.family(self.classes[0]))
                if count >= 0:
                    return count
        update(self)
        return self.latest.count - self.latest.gaps

    def __iter__(self):
        return new_loop(self.select(), 0)

    def __repr__(self):
        names = [cls.__name__ for cls in self.classes] + [f"without {cls.__name__}" for cls in self.without]
        return f"<Query {', '.join(names)}>"

    def arrays(self):
        """A `with` block that gives each class's numeric fields as row-aligned numpy arrays."""
        return ArrayBlock(self.store, self.classes, self.without)


cdef int update(Query query) except -1:
    cdef bint shared
    if query.latest is not None and query.latest.is_current():
        return 0
    cdef int gc = pause_gc()
    try:
        if query.latest is not None:
            shared = references_to(<PyObject*>query.latest) > 1
            query.latest = query.latest.brought_up_to_date(shared)
        else:
            query.latest = new_selection(query.store, query.classes, query.without)
    finally:
        resume_gc(gc)
    return 0


cdef inline Loop new_loop(Selection selection, Py_ssize_t position):
    cdef Loop loop = Loop.__new__(Loop)
    loop.selection = selection
    loop.position = position
    return loop


def loop_at(Selection selection not None, unsigned int position):
    """A loop over a selection, starting at this position."""
    return new_loop(selection, min(position, selection.count))


cdef Py_ssize_t count_living(Store store, Family family) except -2:
    """How many living entities have one class, or -1 if that cannot be told without visiting them."""
    cdef Pool pool = family.exact
    if pool is None or family.has_subclasses:
        return -1
    cdef list dying = (<Mailbox>store.mailbox).dying
    cdef Py_ssize_t count = pool.count - pool.tombstones
    cdef Py_ssize_t occupied = len(store.archetype_by_slot) - store.free_count
    if len(dying) > FEW_DEATHS or len(dying) != occupied - store.living:
        return -1
    for handle in dying:
        count -= row_of(pool, (<Handle>handle).slot) >= 0
    return count


@cython.final
@cython.internal
@cython.freelist(4)
cdef class Loop:
    cdef Selection selection
    cdef Py_ssize_t position
    cdef tuple spare  # the last tuple returned, reused if the game has dropped it

    def __init__(self):
        raise TypeError("a loop is made by iter() of a query")

    def __iter__(self):
        return self

    def __next__(self):
        cdef PyObject* record
        if self.selection is None or self.position >= self.selection.count:
            raise StopIteration
        if len(self.selection.wanted) == 1:
            record = peek_match(self.selection, self.position)
            if record != <PyObject*>None:
                self.position += 1
                return <object>record
        return self.advance()

    cdef object advance(self):
        cdef Selection selection = self.selection
        cdef Py_ssize_t index, width = len(selection.wanted)
        cdef int32_t slot
        cdef tuple row = None
        if width > 1:  # first, because a finalizer that this runs can change what matches
            row, self.spare = self.spare, None
            if row is not None and Py_REFCNT(row) == 1:
                empty_tuple(row)
            else:
                row = PyTuple_New(width)
        while self.position < selection.count:
            slot = selection.members[self.position].slot
            self.position += 1
            if selection.store_version != selection.store.version and not selection.still_matches(slot):
                continue
            if row is None:
                return member(selection, 0, slot)
            for index in range(width):
                record = member(selection, index, slot)
                Py_INCREF(record)
                PyTuple_SET_ITEM(row, index, record)
            self.spare = row
            return row
        raise StopIteration


cdef inline object member(Selection selection, Py_ssize_t index, int32_t slot):
    cdef PyObject* family = tuple_item(<PyObject*>selection.wanted, index)
    cdef PyObject* record = peek_slot(<PyObject*>(<Family>family).exact, slot)
    return look_up(selection.store, <Family>family, slot) if record == <PyObject*>None else <object>record


cdef inline PyObject* peek_slot(PyObject* pool, int32_t slot) noexcept:
    """The object that a pool, which may be None, has made for a slot; else None."""
    cdef Py_ssize_t row = -1 if pool == <PyObject*>None else row_of(<Pool>pool, slot)
    return <PyObject*>None if row < 0 else peek_record(<Pool>pool, row)
