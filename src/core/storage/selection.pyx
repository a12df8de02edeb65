"""Query matching: the entities that had some component classes and lacked others at one moment.

ecs/query.pyx caches a Selection until one of its families changes. Matching walks the smallest wanted family
and probes the other sparse sets. The result is in order of spawning.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.stdlib cimport qsort

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport ABSENT, Pool, row_of
from pyengine._core.storage.store cimport id_of, pool_for
from pyengine._core.support.interpreter cimport tuple_item
from pyengine._core.support.memory cimport resize


@cython.final
cdef class Selection:
    """An immutable list of matches, so loops can share one, and the world may change during a loop."""

    def __cinit__(self, Store store not None, tuple wanted not None, tuple unwanted not None):
        cdef Family driver = None
        self.store = store
        self.wanted = tuple([store.family(cls) for cls in wanted])
        self.unwanted = tuple([store.family(cls) for cls in unwanted])
        for family in self.wanted:
            if driver is None or (<Family>family).rows() < driver.rows():
                driver = <Family>family
        if driver is not None:
            collect(self, driver)
        self.families_version = version_of(self)
        self.store_version = store.version
        self.id_limit = store.next_id

    def __dealloc__(self):
        PyMem_Free(self.slots)
        PyMem_Free(self.pools)

    cdef bint is_current(self) noexcept:
        if self.store_version != self.store.version and self.families_version == version_of(self):
            self.store_version = self.store.version
        return self.store_version == self.store.version

    cdef bint still_matches(self, int32_t slot) except -1:
        cdef Py_ssize_t row = row_of(self.store.transforms, slot)
        if row < 0 or self.store.transforms.flags[row] & ABSENT or id_of(self.store, slot) >= self.id_limit:
            return False
        return matches(self, slot, None)


cdef uint64_t version_of(Selection selection) noexcept:
    cdef uint64_t total = 0
    for family in selection.wanted:
        total += (<Family>family).version()
    for family in selection.unwanted:
        total += (<Family>family).version()
    return total


cdef inline bint has(Store store, PyObject* family, int32_t slot) except -1:
    cdef PyObject* exact = <PyObject*>(<Family>family).exact
    if exact != <PyObject*>None and row_of(<Pool>exact, slot) >= 0:
        return True
    return (<Family>family).has_subclasses and pool_for(store, <Family>family, slot) is not None


cdef inline bint matches(Selection selection, int32_t slot, Family known) except -1:
    cdef Store store = selection.store
    cdef Py_ssize_t index
    cdef PyObject* family
    for index in range(len(selection.wanted)):
        family = tuple_item(<PyObject*>selection.wanted, index)
        if family != <PyObject*>known and not has(store, family, slot):
            return False
    for index in range(len(selection.unwanted)):
        if has(store, tuple_item(<PyObject*>selection.unwanted, index), slot):
            return False
    return True


cdef int compare_rows(const void* left, const void* right) noexcept nogil:
    return (<const int32_t*>left)[0] - (<const int32_t*>right)[0]


cdef int collect(Selection selection, Family driver) except -1:
    cdef Store store = selection.store
    cdef Py_ssize_t index, row, count = 0
    cdef int32_t slot
    cdef bint in_order = True
    cdef Pool pool
    resize(&selection.slots, driver.rows(), sizeof(int32_t))
    # Gathered as rows of the transform pool, which are in order of spawning.
    cdef int32_t* found = selection.slots
    for item in driver.pools:
        pool = <Pool>item
        for row in range(pool.count):
            slot = pool.slots[row]
            if pool.flags[row] & ABSENT:
                continue
            if pool is not driver.exact and pool_for(store, driver, slot) is not pool:
                continue
            if matches(selection, slot, driver):
                found[count] = <int32_t>row_of(store.transforms, slot)
                in_order &= count == 0 or found[count - 1] < found[count]
                count += 1
    if not in_order:
        qsort(found, count, sizeof(int32_t), compare_rows)
    resize(&selection.pools, count, sizeof(PyObject*))
    cdef Family first = selection.wanted[0]
    for index in range(count):
        found[index] = store.transforms.slots[found[index]]
        pool = pool_for(store, first, found[index]) if first.has_subclasses else first.exact
        selection.pools[index] = <PyObject*>pool
    selection.count = count
    return 0
