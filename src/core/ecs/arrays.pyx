"""`query.arrays()`: a query's numeric columns as numpy arrays.

The arrays are copies, made on first use and written back when the block ends, so an array that outlives its
block points into no pool. Structural changes are refused while a block is open.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.bytes cimport PyBytes_AS_STRING
from libc.stdint cimport int32_t

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport BOOL, Cell, Entry, Field, Storage, find_entry, layout_of
from pyengine._core.storage.pool cimport Pool, mark_dirty, row_of
from pyengine._core.storage.selection cimport new_selection
from pyengine._core.storage.store cimport pool_for

from pyengine._core.support.errors import ArgumentError, StateError, UnavailableError, suggest

cdef tuple DTYPES = ("float64", "int64", "bool")


cdef object import_numpy():
    try:
        import numpy
    except ImportError as error:
        raise ImportError("arrays() needs numpy; install it, or pyengine's 'numpy' extra") from error
    return numpy


@cython.final
cdef class ArrayBlock:
    """The context manager behind `query.arrays()`."""

    def __cinit__(self, Store store not None, tuple classes not None, tuple without not None):
        self.store = store
        self.classes = classes
        self.without = without

    def __dealloc__(self):
        # From 3.14, Ctrl-C can come between __enter__ and the block, and then __exit__ is never called.
        if self.selection is not None and self.store is not None:
            self.store.array_blocks -= 1
            if self.views is not None:
                for view in self.views:
                    (<Columns>view).closed = True

    def __enter__(self):
        import_numpy()
        if self.selection is not None:
            raise StateError("this arrays() block is open already; call arrays() again for another")
        selection = new_selection(self.store, self.classes, self.without)
        self.views = [Columns(selection, family) for family in selection.wanted]
        self.selection = selection
        self.store.array_blocks += 1
        return self.views[0] if len(self.views) == 1 else tuple(self.views)

    def __exit__(self, kind, error, traceback):
        cdef Columns view
        if self.selection is None:
            return
        self.selection = None
        self.store.array_blocks -= 1
        for view in self.views:
            view.closed = True
        for view in self.views:
            for name in view.arrays:
                write_back(view, name)


@cython.final
cdef class Columns:
    """One class's numeric fields, each as an array with an item for every entity of the query."""
    cdef Selection selection
    cdef Family family
    cdef dict arrays     # by field name, made when first read
    cdef dict originals  # each array's bytes when it was made, to find what changed
    cdef bint closed

    def __cinit__(self, Selection selection not None, Family family not None):
        self.selection = selection
        self.family = family
        self.arrays = {}
        self.originals = {}

    def __getattr__(self, str name):
        return array_of(self, name)

    def __setattr__(self, str name, value):
        array = array_of(self, name)
        if value is not array:
            try:
                import_numpy().copyto(array, value)
            except TypeError as error:
                raise TypeError(f"{self.family.cls.__name__}.{name} holds {array.dtype}: {error}") from None

    def __iter__(self):
        # So that `as (a,)` works for one class as `as (a, b)` does for two.
        return iter((self,))

    def __repr__(self):
        return f"<{self.family.cls.__name__} columns of {self.selection.count} entities>"


cdef Storage storage_of(Columns view, str name) except *:
    cdef Field field
    columns = layout_of(view.family.cls).columns
    for field in columns:
        if field.name == name:
            return field.storage
    hint = suggest(name, [field.name for field in columns])
    raise UnavailableError(f"{view.family.cls.__name__} has no numeric field {name!r}; {hint}")


cdef object array_of(Columns view, str name):
    if name in view.arrays:
        return view.arrays[name]
    cdef Storage storage = storage_of(view, name)
    if view.closed:
        raise StateError(f"the arrays() block has ended; read {name!r} inside it")
    cdef bytearray data = bytearray(view.selection.count * sizeof(Cell))
    transfer(view, name, storage, <Cell*>PyByteArray_AS_STRING(data), NULL)
    view.originals[name] = bytes(data)
    array = import_numpy().frombuffer(data, "int64" if storage == BOOL else DTYPES[storage])
    array = view.arrays[name] = array.astype("bool") if storage == BOOL else array
    return array


cdef int write_back(Columns view, str name) except -1:
    cdef Storage storage = storage_of(view, name)
    array = view.arrays[name]
    cdef bytes data = ((array != 0).astype("int64") if storage == BOOL else array).tobytes()
    cdef bytes original = view.originals[name]
    if len(data) != len(original) or array.dtype != DTYPES[storage]:
        raise StateError(f"the array of {name!r} changed its size or dtype, so it cannot be written back")
    return transfer(view, name, storage, <Cell*>PyBytes_AS_STRING(data), <Cell*>PyBytes_AS_STRING(original))


cdef int transfer(Columns view, str name, Storage storage, Cell* cells, const Cell* original) except -1:
    """Read a column into `cells`; or, given the original, write those cells that differ from it.

    Writing only those keeps what was assigned through component objects meanwhile.
    """
    cdef Selection selection = view.selection
    cdef Pool pool, last = None
    cdef Entry* entry = NULL
    cdef Py_ssize_t index, row
    cdef int32_t slot
    cdef bint current = selection.is_current()
    for index in range(selection.count):
        slot = selection.members[index].slot
        if original != NULL and cells[index].i == original[index].i:
            continue
        if not current and not selection.still_matches(slot):
            continue
        pool = pool_for(selection.store, view.family, slot)
        if pool is None:  # its class has been given other bases
            continue
        if pool is not last:
            last = pool
            entry = find_entry(pool.layout, name)
            if entry == NULL or entry.storage != storage:
                raise ArgumentError(
                    f"{pool.layout.cls.__name__} overrides {name!r}, so it cannot share an array with "
                    f"{view.family.cls.__name__}; leave it out with without="
                )
        row = row_of(pool, slot)
        if original == NULL:
            cells[index] = pool.columns[entry.index][row]
        else:
            pool.columns[entry.index][row] = cells[index]
            mark_dirty(pool, row)
    return 0
