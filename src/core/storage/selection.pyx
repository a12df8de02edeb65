"""Query matching: the entities that had some component classes and lacked others at one moment.

ecs/query.pyx keeps a Selection, in order of spawning. The first one walks the smallest wanted family and
probes the other sparse sets. After that, only the entities in the store's log of changes are matched again,
unless there are so many that walking is quicker. An entity that stops matching leaves a gap, so that counting
costs nothing more, and the gaps are closed when a loop begins.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memmove

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport ABSENT, Pool, row_of
from pyengine._core.storage.store cimport ID, LOGGED_CHANGES, Change, id_of, pool_for
from pyengine._core.support.interpreter cimport tuple_item
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    ROWS_A_CHANGE = 4  # walking this many rows costs about as much as following one change


cdef Selection new_selection(Store store, tuple wanted, tuple unwanted):
    """The entities that have all of some classes, and none of some others."""
    wanted = tuple([store.family(cls) for cls in wanted])
    return filled(blank_selection(store, wanted, tuple([store.family(cls) for cls in unwanted])))


cdef Selection filled(Selection selection):
    if selection.wanted:
        collect(selection, smallest_family(selection))
    mark_current(selection)
    return selection


@cython.final
cdef class Selection:
    """A list of matches. It never changes while a loop holds it, so the world may change during a loop."""

    def __cinit__(self, Store store not None):
        self.store = store
        self.wanted = self.unwanted = ()

    def __dealloc__(self):
        PyMem_Free(self.room)

    cdef bint is_current(self) noexcept:
        if self.store_version != self.store.version and self.families_version == version_of(self):
            self.store_version, self.change_count = self.store.version, self.store.change_count
        return self.store_version == self.store.version

    cdef Selection brought_up_to_date(self, bint shared):
        """This selection, or a new one if it is `shared` with a loop. Pause the garbage collector first."""
        cdef uint64_t number, changes = self.store.change_count - self.change_count
        cdef Selection selection = self
        cdef Py_ssize_t rows = smallest_family(self).rows() if self.wanted else 0
        if changes > LOGGED_CHANGES or <Py_ssize_t>changes * ROWS_A_CHANGE >= rows:
            return filled(blank_selection(self.store, self.wanted, self.unwanted))
        if shared:
            selection = blank_selection(self.store, self.wanted, self.unwanted)
            reserve(selection, self.count + changes)
            memcpy(selection.members, self.members, self.count * sizeof(Member))
            selection.count, selection.gaps = self.count, self.gaps
            selection.first_gap, selection.last_gap = self.first_gap, self.last_gap
        reserve(selection, changes)
        for number in range(self.change_count, self.store.change_count):
            follow(selection, self.store.changes[number & (LOGGED_CHANGES - 1)])
        if 2 * selection.gaps > selection.count:
            selection.close_gaps()
        mark_current(selection)
        return selection

    cdef void close_gaps(self) noexcept:
        """Moves the shorter side, so that taking the first match again and again costs nothing."""
        cdef Py_ssize_t index, kept = self.first_gap, after = self.last_gap + 1
        if not self.gaps:
            return
        for index in range(self.first_gap, after):
            if self.members[index].slot >= 0:
                self.members[kept] = self.members[index]
                kept += 1
        if kept < self.count - after:
            memmove(self.members + self.gaps, self.members, kept * sizeof(Member))
            self.members += self.gaps
        else:
            memmove(self.members + kept, self.members + after, (self.count - after) * sizeof(Member))
        self.count -= self.gaps
        self.gaps = 0

    cdef bint still_matches(self, int32_t slot) except -1:
        cdef Py_ssize_t row = row_of(self.store.transforms, slot)
        if row < 0 or self.store.transforms.flags[row] & ABSENT or id_of(self.store, slot) >= self.id_limit:
            return False
        return matches(self, slot, None)


cdef Selection blank_selection(Store store, tuple wanted, tuple unwanted):
    cdef Selection selection = Selection.__new__(Selection, store)
    selection.wanted, selection.unwanted = wanted, unwanted
    return selection


cdef void mark_current(Selection selection) noexcept:
    selection.families_version = version_of(selection)
    selection.store_version, selection.change_count = selection.store.version, selection.store.change_count
    selection.id_limit = selection.store.next_id


cdef Family smallest_family(Selection selection):
    cdef Family smallest = <Family>selection.wanted[0]
    for family in selection.wanted:
        if (<Family>family).rows() < smallest.rows():
            smallest = <Family>family
    return smallest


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


cdef int reserve(Selection selection, Py_ssize_t extra) except -1:
    """Make room for this many members after the last."""
    cdef Py_ssize_t capacity, start = selection.members - selection.room if selection.room != NULL else 0
    if selection.room != NULL and start + selection.count + extra <= selection.capacity:
        return 0
    if start:
        memmove(selection.room, selection.members, selection.count * sizeof(Member))
    selection.members = selection.room
    capacity = grown_capacity(selection.count, selection.count + extra)
    resize(&selection.room, capacity, sizeof(Member))
    selection.members, selection.capacity = selection.room, capacity
    return 0


cdef inline Py_ssize_t position_for(Selection selection, int64_t entity_id) noexcept:
    """The position of the first member or gap with at least this id."""
    cdef Py_ssize_t middle, low = 0, high = selection.count
    if high == 0 or selection.members[high - 1].entity_id < entity_id:
        return high
    while low < high:
        middle = (low + high) >> 1
        if selection.members[middle].entity_id < entity_id:
            low = middle + 1
        else:
            high = middle
    return low


cdef int follow(Selection selection, Change change) except -1:
    """Match one entity again, as it is now. There must be room for one more member."""
    cdef Store store = selection.store
    cdef Py_ssize_t row = row_of(store.transforms, change.slot)
    cdef Py_ssize_t position = position_for(selection, change.entity_id)
    cdef Member* member = &selection.members[position]
    cdef bint listed = position < selection.count and member.entity_id == change.entity_id
    if (
        row < 0 or store.transforms.columns[<int>ID][row].i != change.entity_id
        or store.transforms.flags[row] & ABSENT or not matches(selection, change.slot, None)
    ):
        if listed and member.slot >= 0:
            member.slot = -1
            selection.first_gap = min(selection.first_gap, position) if selection.gaps else position
            selection.last_gap = max(selection.last_gap, position) if selection.gaps else position
            selection.gaps += 1
        return 0
    pool = pool_for(store, <Family>selection.wanted[0], change.slot)
    if listed:
        selection.gaps -= member.slot < 0
    else:
        memmove(member + 1, member, (selection.count - position) * sizeof(Member))
        selection.count += 1
        selection.first_gap += position <= selection.first_gap
        selection.last_gap += position <= selection.last_gap
    member[0] = Member(change.entity_id, <PyObject*>pool, change.slot)
    return 0


cdef int compare_ids(const void* left, const void* right) noexcept nogil:
    return 1 if (<const Member*>left).entity_id > (<const Member*>right).entity_id else -1


cdef int collect(Selection selection, Family driver) except -1:
    cdef Store store = selection.store
    cdef Family first = selection.wanted[0]
    cdef Py_ssize_t row, count = 0
    cdef int32_t slot
    cdef bint in_order = True
    cdef Pool pool
    reserve(selection, driver.rows())
    cdef Member* found = selection.members
    for item in driver.pools:
        pool = <Pool>item
        for row in range(pool.count):
            slot = pool.slots[row]
            if pool.flags[row] & ABSENT:
                continue
            if pool is not driver.exact and pool_for(store, driver, slot) is not pool:
                continue
            if matches(selection, slot, driver):
                found[count] = Member(id_of(store, slot), <PyObject*>first.exact, slot)
                if first.has_subclasses:
                    holder = pool_for(store, first, slot)
                    found[count].pool = <PyObject*>holder
                in_order &= count == 0 or found[count - 1].entity_id < found[count].entity_id
                count += 1
    if not in_order:
        qsort(found, count, sizeof(Member), compare_ids)
    selection.count = count
    return 0
