# vectorise: built with -O3
"""Gather and scatter: finds each lane's row for one of a program's components, and loads and stores values.

executor.pyx has one Binding for each component class that a program uses. If a sibling's rows are the block's
entities in order, its columns are used in place; otherwise they are gathered. Both findings are cached until
either pool changes. A lane whose component the program is not right for is forced to exit to Python.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport NAN
from libc.stdint cimport uint8_t, uintptr_t
from libc.string cimport memcmp, memset

from pyengine._core.storage.layout cimport refresh
from pyengine._core.storage.pool cimport SKIPPED, Record, peek_record, row_of
from pyengine._core.storage.store cimport pool_for, record_at
from pyengine._core.support.attributes cimport (
    own_attribute, put_attribute, shared_key_index, shared_keys_are_full,
)
from pyengine._core.support.interpreter cimport class_of, is_subclass, list_item, tuple_item, type_version
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.blocks.program cimport FIRST_OBJECT, FIRST_VECTOR, PRESENCE
from pyengine._core.vm.blocks.symbols cimport UNUSABLE

cdef extern from "vm/blocks/transfers.h":
    void gather_cells(void* lanes, const void* column, const int32_t* rows, int count)
    void scatter_cells(void* column, const void* lanes, const int32_t* rows, int count)

cdef enum:
    REMEMBERED_ARCHETYPES = 16
    MATCH_BITS = 8  # a whole block's rows

cdef double[4] NO_VECTOR = [NAN, NAN, NAN, NAN]


@cython.final
cdef class Binding:
    """A Source bound to one world. Keeps rows, not pointers, so Python may run between any two calls."""

    def __cinit__(self, Store store not None, Source source not None, tuple rivals not None):
        self.store = store
        self.source = source
        self.family = store.family(source.layout.cls)
        self.other_classes = rivals
        self.usable = []
        self.first = GATHERED
        self.mirror_keys = tuple([(name, source.symbols) for name in source.objects])

    def __dealloc__(self):
        PyMem_Free(self.room)
        PyMem_Free(self.route)
        PyMem_Free(self.matches)
        PyMem_Free(self.pools)
        PyMem_Free(self.vectors)

    cdef int reserve(self, int width) except -1:
        resize(&self.room, width, sizeof(int32_t))
        self.rows = self.room
        if self.source.vectors:
            resize(&self.vectors, width, sizeof(double*))
        return resize(&self.pools, width, sizeof(PyObject*))

    cdef bint rebind(self) except -1:
        """Decide which pools are usable. Returns whether that may have changed."""
        cdef unsigned long long versions = 0
        cdef bint tagged = True
        for pool in self.family.pools:
            if pool is not self.family.exact:
                versions += type_version(<PyObject*>(<Pool>pool).layout.cls)
                tagged &= type_version(<PyObject*>(<Pool>pool).layout.cls) != 0
        cdef bint changed = self.checked is not self.family.pools or versions != self.versions or not tagged
        if changed:
            checked = self.family.pools
            self.usable = [pool for pool in checked if is_usable(self, <Pool>pool)]
            self.checked, self.versions = checked, versions
            self.exact_usable = self.family.exact in self.usable
        self.shadowable = False
        for pool in self.usable:
            self.shadowable |= may_shadow(self.source, <Pool>pool)
        if self.source.vectors:  # nothing reports a change to one
            return True
        # Nothing reports that another entity's attribute has begun to hide its class's.
        return changed or (self.shadowable and self.reached and len(self.source.unshadowed) > 0)

    cdef void watch(self, bint on) noexcept:
        for pool in self.family.pools:
            (<Pool>pool).watched = (<Pool>pool).count if on else 0

    cdef void locate_own(
        self, Pool pool, Block* block, const int32_t* rows, Py_ssize_t start, int32_t* slots
    ) noexcept:
        """Describe a block of the component being updated. `slots` is scratch for gathering the entities."""
        cdef int lane, count = block.count
        cdef Py_ssize_t row, first = start if rows == NULL else rows[start]
        cdef const uint8_t* flags = &pool.flags[first]
        cdef int64_t* active = block.active
        cdef uint8_t seen = 0
        self.pool, self.found_vector = pool, -1
        block.forcing = False
        if rows == NULL or rows[start + count - 1] - first == count - 1:
            self.first, block.slots = first, &pool.slots[first]
            for lane in range(count):
                seen |= flags[lane]
            block.masked = seen & SKIPPED != 0
            if block.masked:
                for lane in range(count):
                    active[lane] = flags[lane] & SKIPPED == 0
            return
        self.first, block.slots, block.masked = GATHERED, slots, True
        for lane in range(count):
            row = rows[start + lane]
            active[lane] = pool.flags[row] & SKIPPED == 0
            self.rows[lane] = <int32_t>row if active[lane] else -1
            slots[lane] = pool.slots[row]

    cdef int locate(self, Block* block, Binding own) except -1:
        """Find a sibling's rows: in place if they are the block's entities in order, else one by one."""
        self.found_vector = -1
        if self.exact_usable and recall_match(self, own, block.count):
            return 0
        cdef Pool pool = only_pool(self.family)
        cdef int lane, count = block.count
        cdef int32_t lowest = 0
        cdef const int64_t* active = block.active
        if pool is not None and pool not in self.usable:
            pool = None
        self.pool = self.family.exact if pool is None else pool
        if self.pool is not None and self.pool in self.usable and find_in_place(self, block):
            return note_match(self, own, count)
        self.pool, self.first, self.rows, self.complete = pool, GATHERED, self.room, False
        if pool is None:
            return locate_mixed(self, block)
        cdef int32_t* rows = self.room
        cdef const int32_t* found = rows
        if own.first == GATHERED:
            for lane in range(count):
                rows[lane] = <int32_t>row_of(pool, block.slots[lane])
        else:
            found = follow_route(self, own.pool, own.first, count)
        if block.masked:
            for lane in range(count):
                lowest |= found[lane] & -<int32_t>active[lane]
                rows[lane] = found[lane] | (<int32_t>active[lane] - 1)
        else:
            if found == rows or self.route_has_gap:
                for lane in range(count):
                    lowest |= found[lane]
            self.rows, self.complete = <int32_t*>found, lowest >= 0
        if lowest < 0 and self.source.required:
            for lane in range(count):
                if self.rows[lane] < 0 and is_active(block, lane):
                    force(block, lane)
        return 0

    cdef int rows_in_place(self, Binding own, int count, int most) noexcept:
        """How far, up to `most`, the block's `count` lanes are known to go on in place with none skipped."""
        cdef const uint8_t* flags
        cdef const Match* match
        cdef uint8_t seen = 0
        cdef int lane
        while self.first != GATHERED and count + (1 << MATCH_BITS) <= most:
            if self is own:
                flags = &self.pool.flags[self.first + count]
                for lane in range(1 << MATCH_BITS):
                    seen |= flags[lane]
                if seen & SKIPPED:
                    break
            else:
                if self.pool is not self.family.exact or own.first + count >= self.match_count << MATCH_BITS:
                    break
                match = &self.matches[(own.first + count) >> MATCH_BITS]
                if match.version != own.pool.version + self.pool.version or match.count != 1 << MATCH_BITS:
                    break
                if match.own_first != own.first + count or match.first != self.first + count:
                    break
            count += 1 << MATCH_BITS
        return count

    cdef Cell* load(self, int column, int count, Cell* scratch) except NULL:
        """Each lane's value: in `scratch`, or in the pool itself."""
        cdef const int32_t* rows = self.rows
        cdef const Cell* cells
        cdef int lane
        if column <= FIRST_VECTOR:
            if self.found_vector != (FIRST_VECTOR - column) >> 2:
                find_vectors(self, (FIRST_VECTOR - column) >> 2, count)
            for lane in range(count):
                scratch[lane].f = self.vectors[lane][(FIRST_VECTOR - column) & 3]
        elif column <= FIRST_OBJECT:
            load_codes(self, FIRST_OBJECT - column, count, scratch)
        elif column == PRESENCE:
            for lane in range(count):
                scratch[lane].i = self.first != GATHERED or rows[lane] >= 0
        elif self.first != GATHERED:
            return &self.pool.columns[column][self.first]
        elif self.complete:
            gather_cells(scratch, self.pool.columns[column], rows, count)
        elif self.pool is not None:
            cells = self.pool.columns[column]
            for lane in range(count):  # a lane with no row reads the first, to no effect
                scratch[lane] = cells[max(rows[lane], 0)]
        else:
            for lane in range(count):
                if rows[lane] >= 0:
                    scratch[lane] = (<Pool>self.pools[lane]).columns[column][rows[lane]]
        return scratch

    cdef int scatter(self, int column, const Cell* results, const Block* block, int start, int end) except -1:
        """Write lanes that are not in place, or are an object field's."""
        cdef const int32_t* rows = self.rows
        cdef Cell* cells
        cdef int lane
        if column <= FIRST_OBJECT:
            store_codes(self, FIRST_OBJECT - column, results, block, start, end)
        elif self.complete:
            scatter_cells(self.pool.columns[column], &results[start], &rows[start], end - start)
        elif self.pool is not None:
            cells = self.pool.columns[column]
            for lane in range(start, end):
                if rows[lane] >= 0:
                    cells[rows[lane]] = results[lane]
        else:
            for lane in range(start, end):
                if rows[lane] >= 0:
                    (<Pool>self.pools[lane]).columns[column][rows[lane]] = results[lane]
        return 0

    cdef int first_shadowed(self, const Block* block, int start, int end) except -1:
        """The first lane whose instance shadows a name, else `end`. Call late: nothing reports attributes."""
        cdef Py_ssize_t row
        cdef int lane
        for lane in range(start, end):
            row = row_at(self, lane)
            if row >= 0 and is_active(block, lane):
                if is_shadowed(self.source, <Pool>pool_at(self, lane), row):
                    return lane
        return end

    cdef int reach(self, int32_t slot, int column, Cell* value) except -2:
        """Read another entity's component: 1 if the entity has one, 0 if not, -1 if only Python can use it.
        """
        cdef Pool pool = pool_for(self.store, self.family, slot)
        if pool is None:
            return 0
        cdef Py_ssize_t row = row_of(pool, slot)
        self.reached = True
        if pool not in self.usable or (self.shadowable and hides_any(self.source, peek_record(pool, row))):
            return -1
        if column >= 0:
            value[0] = pool.columns[column][row]
        return 1


cdef bint is_usable(Binding binding, Pool pool) except -1:
    if pool.layout is binding.source.layout:
        return True
    for other in binding.other_classes:  # or one row could be in two sources' registers
        if is_subclass(pool.layout.cls, other):
            return False
    return pool.layout.width >= binding.source.layout.width and binding.source.suits(pool.layout)


cdef inline Pool only_pool(Family family):
    """The one pool of the family that has any rows, else None."""
    cdef Pool found = None
    for pool in family.pools:
        if (<Pool>pool).count > (<Pool>pool).tombstones:
            if found is not None:
                return None
            found = <Pool>pool
    return found


cdef inline bint find_in_place(Binding binding, const Block* block) noexcept:
    cdef int lane = 0
    while lane < block.count - 1 and block.slots[lane] < 0:
        lane += 1
    binding.first = row_of(binding.pool, block.slots[lane]) - lane
    if not 0 <= binding.first <= binding.pool.count - block.count:
        return False
    return memcmp(&binding.pool.slots[binding.first], block.slots, block.count * sizeof(int32_t)) == 0


cdef inline bint recall_match(Binding binding, Binding own, int count) noexcept:
    if own.first == GATHERED or own.first >> MATCH_BITS >= binding.match_count:
        return False
    cdef const Match* match = &binding.matches[own.first >> MATCH_BITS]
    if match.version != own.pool.version + binding.family.exact.version:
        return False
    if match.own_first != own.first or match.count != count:
        return False
    binding.pool, binding.first = binding.family.exact, match.first
    return True


cdef int note_match(Binding binding, Binding own, int count) except -1:
    """Cache an in-place match. Only for the class's own pool, which wins look-ups whatever the others hold.
    """
    cdef Py_ssize_t needed = (own.pool.capacity >> MATCH_BITS) + 1
    if own.first == GATHERED or binding.pool is not binding.family.exact:
        return 0
    if binding.match_count < needed:
        resize(&binding.matches, needed, sizeof(Match))
        memset(binding.matches, 0, needed * sizeof(Match))
        binding.match_count = needed
    binding.matches[own.first >> MATCH_BITS] = Match(
        own.pool.version + binding.pool.version, own.first, binding.first, count
    )
    return 0


cdef const int32_t* follow_route(Binding binding, Pool own, Py_ssize_t first, int count) except NULL:
    """The sibling's row for each of these own rows. They are looked up again only if a pool has changed."""
    cdef Pool pool = binding.pool
    cdef Py_ssize_t row
    if binding.route_capacity < own.count:
        resize(&binding.route, own.capacity, sizeof(int32_t))
        binding.route_capacity = own.capacity
    if (
        binding.routed is not pool or binding.route_version != own.version + pool.version
        or not binding.route_start <= first <= binding.route_end
    ):
        binding.routed, binding.route_version = pool, own.version + pool.version
        binding.route_start = binding.route_end = first
        binding.route_has_gap = False
    cdef int32_t* route = binding.route
    cdef int32_t lowest = 0
    cdef const int32_t* slots = own.slots
    for row in range(binding.route_end, first + count):
        route[row] = <int32_t>row_of(pool, slots[row])
        lowest |= route[row]
    binding.route_has_gap |= lowest < 0
    binding.route_end = max(binding.route_end, first + count)
    return &route[first]


cdef int locate_mixed(Binding binding, Block* block) except -1:
    """For lanes that have the component in different subclasses, or not at all."""
    cdef (PyObject*)[REMEMBERED_ARCHETYPES] archetypes, pools
    cdef bint[REMEMBERED_ARCHETYPES] forced
    cdef PyObject* archetype
    cdef int lane, entry
    memset(archetypes, 0, sizeof(archetypes))
    for lane in range(block.count):
        binding.rows[lane] = -1
        if not is_active(block, lane):
            continue
        archetype = list_item(<PyObject*>binding.store.archetype_by_slot, block.slots[lane])
        entry = <int>((<uintptr_t>archetype * 2654435761u >> 20) % REMEMBERED_ARCHETYPES)
        if archetypes[entry] != archetype:
            pool = pool_for(binding.store, binding.family, block.slots[lane])
            archetypes[entry] = archetype
            pools[entry] = <PyObject*>pool if pool in binding.usable else NULL
            forced[entry] = pools[entry] == NULL and (pool is not None or binding.source.required)
        if pools[entry] != NULL:
            binding.pools[lane] = pools[entry]
            binding.rows[lane] = <int32_t>row_of(<Pool>pools[entry], block.slots[lane])
        elif forced[entry]:
            force(block, lane)
    return 0


cdef inline bint is_active(const Block* block, int lane) noexcept:
    return not block.masked or block.active[lane]


cdef inline void force(Block* block, int lane) noexcept:
    if not block.forcing:
        memset(block.forced, 0, block.count * sizeof(int64_t))
        block.forcing = True
    block.forced[lane] = 1


cdef inline Py_ssize_t row_at(Binding binding, int lane) noexcept:
    return binding.rows[lane] if binding.first == GATHERED else binding.first + lane


cdef inline PyObject* pool_at(Binding binding, int lane) noexcept:
    return binding.pools[lane] if binding.pool is None else <PyObject*>binding.pool


cdef int load_codes(Binding binding, int field, int count, Cell* scratch) except -1:
    cdef PyObject* last = NULL
    cdef PyObject* pool
    cdef Cell* mirror = NULL
    cdef PyObject* found
    cdef Py_ssize_t row
    cdef int lane
    name = binding.source.objects[field]
    for lane in range(count):
        row = row_at(binding, lane)
        if row < 0:
            scratch[lane].i = UNUSABLE
            continue
        pool = pool_at(binding, lane)
        if pool != last:
            last, mirror = pool, mirror_of(binding, <Pool>pool, field)
        if mirror[row].i == 0:
            found = own_attribute(peek_record(<Pool>pool, row), <PyObject*>name)
            value = binding if found == NULL else <object>found
            mirror[row].i = binding.source.symbols.encode(value, binding.store.world)
        scratch[lane] = mirror[row]
    return 0


cdef int find_vectors(Binding binding, int field, int count) except -1:
    """A lane whose field holds anything else gets NaNs, and so exits."""
    cdef PyObject* found
    cdef PyObject* record
    cdef Py_ssize_t row, kind
    cdef int lane
    name, listed, _ = <tuple>binding.source.vectors[field]
    cdef tuple classes = <tuple>listed
    for lane in range(count):
        row = row_at(binding, lane)
        record = <PyObject*>None if row < 0 else peek_record(<Pool>pool_at(binding, lane), row)
        found = NULL if record == <PyObject*>None else own_attribute(record, <PyObject*>name)
        binding.vectors[lane] = NO_VECTOR
        for kind in range(0 if found == NULL else len(classes)):
            if class_of(found) == tuple_item(<PyObject*>classes, kind):
                binding.vectors[lane] = <const double*>(found + 1)
                break
    binding.found_vector = field
    return 0


cdef int store_codes(
    Binding binding, int field, const Cell* results, const Block* block, int start, int end
) except -1:
    """The compiler has checked that the old value is a symbol, so dropping it runs no finalizer."""
    cdef PyObject* last = NULL
    cdef PyObject* pool
    cdef Cell* mirror = NULL
    cdef Py_ssize_t row, column
    cdef int lane
    name = binding.source.objects[field]
    for lane in range(start, end):
        row = row_at(binding, lane)
        if row < 0 or not is_active(block, lane):
            continue
        pool = pool_at(binding, lane)
        if pool != last:
            last, mirror = pool, mirror_of(binding, <Pool>pool, field)
        if mirror[row].i != results[lane].i:
            value = binding.source.symbols.objects[results[lane].i]
            for key, column in (<Pool>pool).mirrors.items():  # other programs have their own codes
                if key[0] == name:
                    (<Pool>pool).columns[column][row].i = 0
            mirror[row] = results[lane]
            put_attribute(record_at(binding.store, <Pool>pool, row), name, value)
            last = NULL
    return 0


cdef inline Cell* mirror_of(Binding binding, Pool pool, int field) except NULL:
    cdef Py_ssize_t column = pool.mirror(binding.mirror_keys[field])
    return pool.columns[column]


cdef inline bint may_shadow(Source source, Pool pool) except -1:
    cdef PyObject* cls = <PyObject*>pool.layout.cls
    if not source.objects and not source.unshadowed:
        return False
    refresh(pool.layout)
    if pool.layout.exposed and source.objects:
        return True
    for name in source.unshadowed:
        if pool.layout.exposed or shared_keys_are_full(cls) or shared_key_index(cls, <PyObject*>name) >= 0:
            return True
    return False


cdef inline bint is_shadowed(Source source, Pool pool, Py_ssize_t row) except -1:
    cdef PyObject* record = peek_record(pool, row)
    if record != <PyObject*>None and (<Record>record).exposed and source.objects:
        return True  # its mirrors cannot be trusted
    return hides_any(source, record)


cdef inline bint hides_any(Source source, PyObject* record) except -1:
    for name in source.unshadowed:
        if own_attribute(record, <PyObject*>name) != NULL:
            return True
    return False
