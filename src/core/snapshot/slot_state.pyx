"""The structure of a snapshot: which entity has each slot and row, and the code that restores that.

tables.pyx captures a SlotState, and calls `restore_slots` only if the structure has changed since. A restore
first does all that can fail, and then commits without running Python. Versions only ever grow, so caches see
a restore as one more change.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.object cimport PyObject
from libc.math cimport NAN
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport (
    ABSENT, DISABLED, HAS_ATTRIBUTES, PAGE_BITS, PAGE_SIZE, Record, peek_record, row_has_attributes, row_of,
)
from pyengine._core.storage.store cimport Frame, Handle, log_many_changes
from pyengine._core.support.attributes cimport has_managed_dict
from pyengine._core.support.interpreter cimport list_item, put_item
from pyengine._core.support.memory cimport resize

from pyengine._core.support.errors import StateError


@cython.final
cdef class Rows:
    """The slots and objects of one pool's rows. Snapshots share it until a row comes, goes or moves."""


@cython.final
cdef class SlotState:
    """The state that only a structural change alters. Snapshots share it until the next such change."""


cdef int restore_slots(
    Store store, SlotState slot_state, dict moved, dict named, set unattached, list revived, list garbage
) except -1:
    """Restore the entities, and the rows of the `moved` pools. The garbage collector must be paused."""
    cdef Pool pool
    for pool in moved:
        if pool in slot_state.rows:
            make_room(store, pool, <Rows>slot_state.rows[pool], revived)
    cdef list child_sets = prepare_slots(store, slot_state, garbage)
    garbage += (moved, store.named)

    # From here nothing can fail, and no Python runs.
    for pool in moved:
        clear_rows(pool)
    restore_entities(store, slot_state, child_sets)
    for pool in moved:
        if pool in slot_state.rows:
            restore_rows(store, pool, <Rows>slot_state.rows[pool])
    for pool, records in moved.items():
        if pool in slot_state.rows:
            keep_later_objects(pool, records, unattached)
    store.named = named
    return 0


cdef int make_room(Store store, Pool pool, Rows rows, list revived) except -1:
    cdef const int32_t* slots = <const int32_t*>PyBytes_AS_STRING(rows.slots)
    cdef Py_ssize_t row, page = -1
    cdef Record record
    pool.reserve(len(rows.records) - pool.count)
    for row in range(len(rows.records)):
        if slots[row] >= 0 and slots[row] >> PAGE_BITS != page:
            page = slots[row] >> PAGE_BITS
            pool.reserve_slot(slots[row])
        record = <Record>rows.records[row]
        if record is None:
            continue
        if record.pool is not None and record.pool is not pool:
            raise StateError(f"a {type(record).__name__} of this snapshot has been given to another world")
        if record.pool is None or pool.flags[record.row] & ABSENT:
            revived.append(record)
    return 0


cdef list prepare_slots(Store store, SlotState slot_state, list garbage):
    """The fallible half of `restore_entities`. Returns the children, or None, for each of the extras."""
    cdef Py_ssize_t capacity = len(store.archetype_by_slot)
    cdef list child_sets = [
        dict.fromkeys(extras[5:]) if len(extras) > 5 else None for extras in slot_state.extras
    ]
    if len(slot_state.archetypes) > capacity:
        store.reserve(Archetype(()), len(slot_state.archetypes) - capacity + store.free_count)
        capacity = len(store.archetype_by_slot)
    if store.parents == NULL and any(child_sets):
        resize(&store.frames, capacity, sizeof(Frame))
        resize(&store.parents, capacity, sizeof(int32_t))
        memset(store.parents, 0xFF, capacity * sizeof(int32_t))
    garbage += (store.handle_by_slot[:], store.archetype_by_slot[:])
    for handle in store.handle_by_slot:
        if handle is not None and (
            (<Handle>handle).recipe is not None or (<Handle>handle).entity_name is not None
        ):
            garbage += ((<Handle>handle).recipe, (<Handle>handle).entity_name)
    return child_sets


cdef inline void set_row(Pool pool, int32_t slot, Py_ssize_t row) noexcept:
    pool.pages[slot >> PAGE_BITS][slot & (PAGE_SIZE - 1)] = <int32_t>row


cdef void clear_rows(Pool pool) noexcept:
    cdef Py_ssize_t row
    for row in range(pool.count):
        if peek_record(pool, row) != <PyObject*>None:
            pool.release(row)
        elif pool.slots[row] >= 0:
            set_row(pool, pool.slots[row], -1)
    pool.count = pool.tombstones = 0
    pool.version += 1
    pool.writes += 1


cdef int restore_entities(Store store, SlotState slot_state, list child_sets) except -1:
    cdef Py_ssize_t slot, index, end = len(slot_state.archetypes), capacity = len(store.archetype_by_slot)
    cdef Handle handle
    for slot in range(capacity):
        handle = <Handle>list_item(<PyObject*>store.handle_by_slot, slot)
        if handle is not None:
            handle.slot, handle.living = -1, False
            handle.transform_record = handle.parent_handle = handle.child_handles = None
    store.free_count = 0
    for slot in reversed(range(capacity)):
        handle = <Handle>list_item(<PyObject*>slot_state.handles, slot) if slot < end else None
        put_item(store.handle_by_slot, slot, handle)
        if handle is None:
            put_item(store.archetype_by_slot, slot, None)
            store.free_slots[store.free_count] = <int32_t>slot
            store.free_count += 1
        else:
            put_item(store.archetype_by_slot, slot, <object>list_item(<PyObject*>slot_state.archetypes, slot))
            handle.slot, handle.living, handle.unloaded = <int32_t>slot, True, False
            handle.entity_name = handle.order = handle.recipe = None
    if store.parents != NULL:
        memset(store.parents, 0xFF, capacity * sizeof(int32_t))
    for index in range(len(child_sets)):
        extras = <tuple>slot_state.extras[index]
        handle = <Handle>extras[0]
        handle.entity_name, handle.order, handle.recipe = extras[1], extras[2], extras[3]
        handle.unloaded = extras[4]
        handle.child_handles = child_sets[index]
        if handle.child_handles is not None:
            store.frames[handle.slot].writes = store.transforms.writes
            store.frames[handle.slot].pose.rotation = NAN  # as `link` does
            for child in handle.child_handles:
                (<Handle>child).parent_handle = handle
                store.parents[(<Handle>child).slot] = handle.slot
    store.next_id, store.living = slot_state.next_id, slot_state.living
    store.version += 1
    log_many_changes(store)
    return 0


cdef void restore_rows(Store store, Pool pool, Rows rows) noexcept:
    cdef Py_ssize_t row
    cdef PyObject* record
    cdef int32_t slot
    pool.count, pool.tombstones = len(rows.records), rows.tombstones
    if pool.count:
        memcpy(pool.slots, PyBytes_AS_STRING(rows.slots), pool.count * sizeof(int32_t))
    for row in range(pool.count):
        slot = pool.slots[row]
        if slot >= 0:
            set_row(pool, slot, row)
            record = list_item(<PyObject*>rows.records, row)
            if record != <PyObject*>None:
                pool.adopt(<Record>record, row, <object>list_item(<PyObject*>store.handle_by_slot, slot))


cdef int keep_later_objects(Pool pool, list records, set unattached) except -1:
    """Keep each object that was first made after the snapshot attached to its entity's row."""
    cdef Py_ssize_t row
    for record in records:
        if record is not None and (<Record>record).pool is None:
            row = row_of(pool, (<Handle>(<Record>record).handle).slot)
            if row >= 0 and peek_record(pool, row) == <PyObject*>None:
                if not unattached or <size_t><PyObject*>record not in unattached:
                    pool.adopt(<Record>record, row, (<Record>record).handle)
    return 0


cdef int put_cells(Pool pool, tuple cells, bint same_rows, list strays) except -1:
    """Restore a pool's columns and flags. `strays` gets the components that have gained attributes since."""
    cdef const uint8_t* flags = <const uint8_t*>PyBytes_AS_STRING(cells[0])
    cdef Py_ssize_t row, column
    cdef Record record
    pool.writes += 1
    if not pool.count:
        return 0
    for column in range(pool.layout.width if same_rows else pool.first_mirror):
        memcpy(pool.columns[column], PyBytes_AS_STRING(cells[1 + column]), pool.count * sizeof(Cell))
    for column in range(pool.first_mirror, pool.width):
        memset(pool.columns[column], 0, pool.count * sizeof(Cell))
    for row in range(pool.count if has_managed_dict(<PyObject*>pool.layout.cls) else 0):
        if peek_record(pool, row) != <PyObject*>None and not flags[row] & HAS_ATTRIBUTES:
            if row_has_attributes(pool, row):
                strays.append(<object>peek_record(pool, row))
    if same_rows and memcmp(pool.flags, flags, pool.count) == 0:
        return 0
    memcpy(pool.flags, flags, pool.count)
    for row in range(pool.count):
        record = <Record>peek_record(pool, row)
        if record is not None:
            record.own_flags = flags[row] & DISABLED
    return 0
