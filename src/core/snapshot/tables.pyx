"""The tables of a snapshot: a copy of a world's entities and numeric columns, and the code that restores it.

saves/snapshot.py calls this; object_state.pyx has the Python objects. A column that has not changed is shared
with the previous snapshot, and so is the SlotState while the versions of the store and its pools stand still.
A restore then only copies columns.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp

from pyengine._core.ecs.checks cimport check_siblings
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.snapshot.slot_state cimport Rows, SlotState, put_cells, restore_slots
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.layout cimport Cell, layout_of
from pyengine._core.storage.name_keys cimport key_of
from pyengine._core.storage.pool cimport (
    DEAD, GONE, HAS_ATTRIBUTES, Pool, Record, peek_record, row_has_attributes,
)
from pyengine._core.storage.store cimport Handle, Store, record_at
from pyengine._core.support.attributes cimport has_attributes, has_managed_dict
from pyengine._core.support.interpreter cimport list_item, pause_gc, resume_gc

from pyengine._core.support.errors import StateError

cdef enum:
    BYTES_HEADER = 33
    EXTRAS_SIZE = 104
    FEW_ROWS = 10000  # a larger pool does not get an object made for every row


@cython.final
cdef class Tables:
    """One snapshot's tables. Immutable, except that rows may record objects that were made later."""
    cdef Store store
    cdef SlotState slot_state
    cdef dict cells  # Pool -> its flags and then its columns, each as bytes
    cdef readonly int64_t tick
    cdef readonly Py_ssize_t nbytes  # the rough size of what is not shared with the previous snapshot

    def __len__(self):
        return self.slot_state.living

    @property
    def next_id(self):
        return self.slot_state.next_id

    @property
    def has_orders(self):
        return any([extras[2] is not None for extras in self.slot_state.extras])

    def recipes(self):
        """Each entity that has one, with its recipe."""
        return [(extras[0], extras[3]) for extras in self.slot_state.extras if extras[3] is not None]

    def entities(self):
        """For each slot, None or (entity, its classes, name, order, recipe, is unloaded, children)."""
        cdef SlotState slot_state = self.slot_state
        classes = {
            archetype: tuple([(<Pool>pool).layout.cls for pool in (<Archetype>archetype).pools[1:]])
            for archetype in set(slot_state.archetypes) if archetype is not None
        }
        found = [
            None if archetype is None else (handle, classes[archetype], None, None, None, False, ())
            for archetype, handle in zip(slot_state.archetypes, slot_state.handles)
        ]
        for extras in slot_state.extras:
            slot = (<Handle>extras[0]).slot
            found[slot] = (*found[slot][:2], *extras[1:5], extras[5:])
        return found

    def pools(self):
        """For each pool, (class, slots as 32-bit ints with -1 for a gap, flags, columns)."""
        return [
            ((<Pool>pool).layout.cls, (<Rows>self.slot_state.rows[pool]).slots, cells[0], cells[1:])
            for pool, cells in self.cells.items()
        ]


@cython.final
cdef class TableStore:
    """Captures and restores one world's tables, sharing what has not changed since the latest of them."""
    cdef Store store
    cdef Tables latest
    cdef uint64_t stamp  # `stamp_of` the store when it last matched the latest SlotState
    cdef set attribute_pools       # the pools that had a HAS_ATTRIBUTES row at the last capture
    cdef dict versions   # Pool -> its version, when it last matched the latest rows

    def __cinit__(self, WorldCore world not None):
        if world.store is None:
            raise StateError("this world was not initialised; call super().__init__()")
        self.store = world.store
        self.versions = {}
        self.attribute_pools = set()

    def capture(self):
        cdef Tables tables = Tables.__new__(Tables)
        cdef int gc = pause_gc()
        try:
            tables.store, tables.tick, tables.cells = self.store, self.store.tick, {}
            tables.slot_state = self.latest.slot_state if is_current(self) else capture_slots(self, tables)
            self.attribute_pools.clear()
            for pool in tables.slot_state.rows:
                if flag_attribute_rows(<Pool>pool):
                    self.attribute_pools.add(pool)
                before = None if self.latest is None else self.latest.cells.get(pool)
                tables.cells[pool] = copy_cells(tables, <Pool>pool, before, present_rows(self, pool))
            set_latest(self, tables)
        finally:
            resume_gc(gc)
        return tables

    def holders(self, has_objects, bint is_captured=True):
        """The components that may have attributes outside the columns. It is quicker just after `capture`."""
        cdef Py_ssize_t row
        cdef Pool pool
        cdef bint all_do
        cdef list found = []
        for pool in list(self.store.pool_list):
            all_do = pool.count and has_objects(pool.layout.cls)
            if all_do or (pool in self.attribute_pools if is_captured else flag_attribute_rows(pool)):
                for row in range(pool.count):
                    if row < pool.count and not pool.flags[row] & GONE:
                        if all_do or pool.flags[row] & HAS_ATTRIBUTES:
                            found.append(record_at(self.store, pool, row))
        return found

    def note(self, list records not None):
        """Make sure that restoring the latest tables gives these attached components their rows."""
        cdef Record record
        if not is_current(self):
            raise StateError("the world changed while its state was being taken; take it again")
        for record in records:
            rows = None if record is None else self.latest.slot_state.rows.get(record.pool)
            if rows is not None:
                (<Rows>rows).records[record.row] = record

    def restore(self, Tables tables not None, set unattached not None):
        """Put the tables back. `unattached` has the ids of components that must get no row.

        Returns the components that are back from death or removal, those that had no attributes of their
        own then but have now, and things to keep until it is safe for finalizers to run.
        """
        cdef list revived = [], strays = [], garbage = [self.latest]
        cdef dict named = None, moved = {}
        if tables.store is not self.store:
            raise StateError("these tables are another world's")
        cdef list dead = None
        if not is_current(self) or self.latest.slot_state is not tables.slot_state:
            dead = dead_in(tables)
            named = names_in(tables.slot_state, dead)
        cdef int gc = pause_gc()
        try:
            if dead is not None:
                moved = changed_pools(self, tables.slot_state)
                restore_slots(self.store, tables.slot_state, moved, named, unattached, revived, garbage)
                for handle in dead:
                    (<Handle>handle).living = False
            for pool, cells in tables.cells.items():
                put_cells(<Pool>pool, <tuple>cells, pool not in moved, strays)
            self.store.tick = tables.tick
            set_latest(self, tables)
        finally:
            resume_gc(gc)
        return revived, strays, garbage

    def blank_entity(self, int64_t entity_id, name):
        """A dead entity, which tables from `assemble` may bring to life."""
        cdef Handle handle = self.store.new_handle()
        handle.entity_id, handle.entity_name = entity_id, name
        return handle

    def assemble(self, list entities not None, list pools not None, int64_t next_id, int64_t tick):
        """Tables from what `entities` and `pools` give, with no gaps, and with components added to `pools`.

        The caller has checked that the two agree.
        """
        cdef Store store = self.store
        cdef Tables tables = Tables.__new__(Tables)
        cdef SlotState slot_state = SlotState.__new__(SlotState)
        cdef Rows rows
        cdef Archetype archetype
        cdef dict archetypes = {}
        tables.store, tables.slot_state, tables.tick, tables.cells = store, slot_state, tick, {}
        slot_state.archetypes, slot_state.handles, slot_state.extras = [], [], []
        slot_state.rows, slot_state.next_id = {}, next_id
        for handle, classes, name, order, recipe, unloaded, children in entities:
            archetype = archetypes.get(classes)
            if archetype is None:
                archetype = store.archetypes.root
                for cls in classes:
                    archetype = store.archetypes.plus(archetype, store.pool(layout_of(cls)))
                check_siblings(archetype, <Handle?>handle, "spawn")
                archetypes[classes] = archetype
            slot_state.archetypes.append(archetype)
            slot_state.handles.append(handle)
            if name is not None or order is not None or recipe is not None or children:
                slot_state.extras.append((handle, name, order, recipe, unloaded, *children))
        for cls, slots, given, columns, records in pools:
            rows = Rows.__new__(Rows)
            rows.pool, rows.slots, rows.records = store.pool(layout_of(cls)), slots, records
            flags = bytearray(given)
            for row, record in enumerate(records):
                if record is not None and has_attributes(<PyObject*><Record?>record):
                    flags[row] |= HAS_ATTRIBUTES
            slot_state.rows[rows.pool] = rows
            tables.cells[rows.pool] = (bytes(flags), *columns)
        slot_state.living = sum([not flag & DEAD for flag in tables.cells[store.transforms][0]])
        return tables


cdef bint flag_attribute_rows(Pool pool) noexcept:
    """Flag the rows whose objects have attributes, which nothing reports. Returns whether any has."""
    cdef Py_ssize_t row
    cdef bint found = False
    for row in range(pool.count if has_managed_dict(<PyObject*>pool.layout.cls) else 0):
        if peek_record(pool, row) != <PyObject*>None and row_has_attributes(pool, row):
            pool.flags[row] |= HAS_ATTRIBUTES
            found = True
        else:
            pool.flags[row] &= ~HAS_ATTRIBUTES
    return found


cdef uint64_t stamp_of(Store store) noexcept:
    cdef uint64_t stamp = store.version
    for pool in store.pool_list:
        stamp += (<Pool>pool).version
    return stamp


cdef inline bint is_current(TableStore table_store) noexcept:
    return table_store.latest is not None and table_store.stamp == stamp_of(table_store.store)


cdef int set_latest(TableStore table_store, Tables tables) except -1:
    table_store.versions = {pool: (<Pool>pool).version for pool in tables.slot_state.rows}
    table_store.stamp = stamp_of(table_store.store)
    table_store.latest = tables
    return 0


cdef Rows present_rows(TableStore table_store, Pool pool):
    """The latest rows, if the pool still has just those."""
    if table_store.latest is not None and table_store.versions.get(pool) == pool.version:
        return <Rows>table_store.latest.slot_state.rows[pool]
    return None


cdef SlotState capture_slots(TableStore table_store, Tables tables):
    cdef Store store = table_store.store
    cdef SlotState slot_state = SlotState.__new__(SlotState)
    cdef Py_ssize_t slot, end = len(store.archetype_by_slot)
    cdef Pool pool
    cdef Rows rows
    cdef dict before = {}
    if table_store.latest is not None:
        before = {<size_t><PyObject*>extras[0]: extras for extras in table_store.latest.slot_state.extras}
    while end and list_item(<PyObject*>store.archetype_by_slot, end - 1) == <PyObject*>None:
        end -= 1
    slot_state.extras, slot_state.rows = [], {}
    slot_state.next_id, slot_state.living = store.next_id, store.living
    for slot in range(end):
        # Every entity gets its handle now, since one that is made later could not be found once dead.
        if list_item(<PyObject*>store.archetype_by_slot, slot) != <PyObject*>None:
            extras = extras_of(store.handle(<int32_t>slot))
            if extras is not None:
                old = before.get(<size_t><PyObject*>extras[0])
                if old is not None and same_items(<tuple>old, extras):
                    extras = old
                else:
                    tables.nbytes += EXTRAS_SIZE
                slot_state.extras.append(extras)
    slot_state.archetypes, slot_state.handles = store.archetype_by_slot[:end], store.handle_by_slot[:end]
    tables.nbytes += (2 * end + len(slot_state.extras)) * sizeof(PyObject*)
    for pool in store.pool_list:
        if pool.count or pool is store.transforms:
            rows = present_rows(table_store, pool)
            if rows is None:
                if pool.count <= FEW_ROWS:
                    make_objects(store, pool)
                rows = Rows.__new__(Rows)
                rows.pool, rows.records, rows.tombstones = pool, pool.records[:pool.count], pool.tombstones
                rows.slots = PyBytes_FromStringAndSize(<char*>pool.slots, pool.count * sizeof(int32_t))
                tables.nbytes += 160 + pool.count * (sizeof(int32_t) + sizeof(PyObject*))
            slot_state.rows[pool] = rows
    return slot_state


cdef int make_objects(Store store, Pool pool) except -1:
    """Make every row's object now: one made later would be lost to the snapshot if its entity died."""
    cdef Py_ssize_t row
    for row in range(pool.count):
        if peek_record(pool, row) == <PyObject*>None and not pool.flags[row] & GONE:
            store.make_record(pool, row)
    return 0


cdef tuple extras_of(Handle handle):
    """(entity, name, order, recipe, is unloaded, *children), or None if there is nothing to say."""
    if (
        handle.entity_name is None and handle.order is None and handle.recipe is None
        and not handle.child_handles
    ):
        return None
    cdef tuple own = (handle, handle.entity_name, handle.order, handle.recipe, handle.unloaded)
    return own + tuple(handle.child_handles) if handle.child_handles else own


cdef bint same_items(tuple one, tuple other) noexcept:
    cdef Py_ssize_t index
    if len(one) != len(other):
        return False
    for index in range(len(one)):
        if one[index] is not other[index]:
            return False
    return True


cdef tuple copy_cells(Tables tables, Pool pool, tuple before, Rows present):
    cdef Py_ssize_t index, size
    cdef const char* source
    cdef list cells = []
    for index in range(1 + pool.first_mirror):
        source = <const char*>pool.columns[index - 1] if index else <const char*>pool.flags
        size = pool.count * sizeof(Cell) if index else pool.count
        if index > pool.layout.width and present is not None:  # the ids, which change only with the rows
            cells.append(before[index])
        elif before is not None and len(<bytes>before[index]) == size and (
            not size or memcmp(PyBytes_AS_STRING(before[index]), source, size) == 0
        ):
            cells.append(before[index])
        else:
            cells.append(PyBytes_FromStringAndSize(source, size))
            tables.nbytes += BYTES_HEADER + size
    cdef tuple now = tuple(cells)
    if before is not None and same_items(before, now):
        return before
    tables.nbytes += 80 + len(now) * sizeof(PyObject*)
    return now


cdef list dead_in(Tables tables):
    cdef Pool pool = tables.store.transforms
    cdef const int32_t* slots = <const int32_t*>PyBytes_AS_STRING((<Rows>tables.slot_state.rows[pool]).slots)
    cdef bytes flags = tables.cells[pool][0]
    cdef const uint8_t* flag = <const uint8_t*>PyBytes_AS_STRING(flags)
    cdef Py_ssize_t row
    return [tables.slot_state.handles[slots[row]] for row in range(len(flags)) if flag[row] & DEAD]


cdef dict names_in(SlotState slot_state, list dead):
    cdef dict named = {}
    cdef set gone = {(<Handle>handle).entity_id for handle in dead}
    with_names = [
        ((<Handle>extras[0]).entity_id, extras) for extras in slot_state.extras if extras[1] is not None
    ]
    for entity_id, extras in sorted(with_names):
        if entity_id not in gone:
            named.setdefault(key_of(extras[1]), {})[entity_id] = extras[0]
    return named


cdef dict changed_pools(TableStore table_store, SlotState slot_state):
    """The pools whose rows differ from the SlotState's, each with the objects that it has now."""
    cdef Pool pool
    cdef Rows rows, present
    cdef dict moved = {}
    for pool in table_store.store.pool_list:
        rows, present = <Rows>slot_state.rows.get(pool), present_rows(table_store, pool)
        if pool.count if rows is None else rows is not present:
            moved[pool] = pool.records[:pool.count]
            if present is not None:
                present.records = moved[pool][:]  # so that coming back finds the objects made since
    return moved
