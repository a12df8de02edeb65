"""What each mesh of a world shows, kept in plain arrays for the loops that draw and cast rays.

Python turns a component's model and image into a `Look`, and is asked again only when the component or its
revision has changed. A pool's other fields are packed into `Item`s, again only after a write to that pool.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memset

from pyengine._core.spatial3d.affine3 cimport read_point
from pyengine._core.storage.column_map cimport ColumnMap, declared_by
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell, Storage
from pyengine._core.storage.pool cimport ABSENT, WAITING, Record, cell_of, peek_record, row_of
from pyengine._core.storage.store cimport record_at
from pyengine._core.support.interpreter cimport list_item, pause_gc, resume_gc
from pyengine._core.support.memory cimport grown_capacity, resize

cdef uint64_t looks_made = 0


cdef class Look:
    """What meshes that can be drawn together share. A subclass holds the model."""

    def __init__(self, center, double radius):
        global looks_made
        looks_made += 1
        self.center, self.radius, self.serial = read_point(center), radius, looks_made
        self.has_opaque = True


@cython.final
cdef class MeshTable:
    """Of the components of `cls`, each of which declares `__mesh_columns__`."""

    def __cinit__(self, Placements placements not None, cls, animator):
        self.placements, self.by_pool = placements, {}
        self.family, self.animators = placements.store.family(cls), placements.store.family(animator)

    def reset(self):
        """After a restore, since revisions may have gone back."""
        self.by_pool = {}

    def update(self, look_of):
        """Call `look_of` for each component that needs it. If it gives None, it is asked again next time."""
        cdef Pool pool
        cdef Record record
        cdef PoolItems known
        cdef Look look
        for pool in self.family.pools:
            known = self.by_pool.get(pool)
            if known is None:
                known = self.by_pool[pool] = PoolItems(pool)
            if known.checked_at == state_of(pool):
                continue
            state, is_whole = state_of(pool), True
            for record in outdated(self, known):
                look = look_of(record)
                is_whole = is_whole and look is not None
                if look is not None and record.pool is pool:
                    assign(known, record, look)
            known.checked_at = state if is_whole else 0

    cdef list prepare(self):
        """The `PoolItems`, whose items are valid until Python next runs. The collector must be paused."""
        cdef PoolItems known
        cdef list found = [self.by_pool[pool] for pool in self.family.pools if pool in self.by_pool]
        for known in found:
            known.refresh()
        self.placements.prepare()
        return found


@cython.final
cdef class PoolItems:
    def __cinit__(self, Pool pool not None):
        self.pool, self.records, self.looks = pool, [], []

    def __dealloc__(self):
        PyMem_Free(self.revisions)
        PyMem_Free(self.items)

    cdef int refresh(self) except -1:
        cdef Pool pool = self.pool
        cdef Py_ssize_t row
        cdef int32_t slot
        cdef Item* item
        if self.listed_at == state_of(pool):
            return 0
        self.count = self.listed_at = 0
        if pool.count > self.capacity:
            resize(&self.items, grown_capacity(self.capacity, pool.count), sizeof(Item))
            self.capacity = grown_capacity(self.capacity, pool.count)
        cdef const Cell* color = cells(pool, "color", INT)
        cdef const Cell* alpha = cells(pool, "alpha", FLOAT)
        cdef const Cell* glow = cells(pool, "glow", FLOAT)
        cdef const Cell* metallic = cells(pool, "metallic", FLOAT)
        cdef const Cell* roughness = cells(pool, "roughness", FLOAT)
        cdef const Cell* unlit = cells(pool, "unlit", BOOL)
        cdef const Cell* visible = cells(pool, "visible", BOOL)
        cdef const Cell* shadows = cells(pool, "shadows", BOOL)
        cdef const Cell* screen = cells(pool, "screen", BOOL)
        cdef const Cell* blend = cells(pool, "blend", INT)
        cdef const Cell* facing = cells(pool, "facing", INT)
        cdef const Cell* layer = cells(pool, "layer", INT)
        for row in range(pool.count):
            slot = pool.slots[row]
            if pool.flags[row] & (ABSENT | WAITING) or slot >= len(self.records):
                continue
            if list_item(<PyObject*>self.records, slot) != peek_record(pool, row):
                continue
            item = &self.items[self.count]
            item.look, item.slot, item.layer = list_item(<PyObject*>self.looks, slot), slot, layer[row].i
            if item.look == <PyObject*>None:
                continue
            item.finish = Finish(
                <uint32_t>color[row].i,
                <float>within(alpha[row].f, 1),
                <float>within(glow[row].f, 1e6),
                as_byte(metallic[row].f) | as_byte(roughness[row].f) << 8 | (unlit[row].i != 0) << 16,
            )
            item.traits = (
                (CASTS_SHADOW if shadows[row].i and not (screen[row].i or blend[row].i) else 0)
                | (FADED if item.finish.alpha < 1 or item.finish.color & 255 < 255 else 0)
                | (FADED | ADDED if blend[row].i else 0)
                | (ON_SCREEN if screen[row].i else 0)
                | (FACING if facing[row].i else 0)
                | (UPRIGHT if facing[row].i == 2 else 0)
                | (0 if visible[row].i and item.finish.alpha > 0 else HIDDEN)
            )
            self.count += 1
        self.listed_at = state_of(pool)
        return 0


cdef inline uint64_t state_of(Pool pool) noexcept:
    return pool.writes + pool.version + 1


cdef int column_for(Pool pool, str role, Storage storage) except -1:
    cdef ColumnMap roles = declared_by(pool.layout.cls, "__mesh_columns__")
    return roles.column(pool, role, storage)


cdef const Cell* cells(Pool pool, str role, Storage storage) except? NULL:
    return pool.columns[column_for(pool, role, storage)]


cdef inline double within(double number, double most) noexcept:
    return min(number, most) if number > 0 else 0


cdef inline uint32_t as_byte(double share) noexcept:
    return <uint32_t>(within(share, 1) * 254 + 0.5) if share >= 0 else 255


cdef list outdated(MeshTable table, PoolItems known):
    """Also lets go of the components that have left, so that their models can be freed."""
    cdef Pool pool = known.pool
    cdef Py_ssize_t row, slots = len(table.placements.store.archetype_by_slot)
    cdef int32_t slot
    cdef list found = [], left = []
    cdef int gc = pause_gc()
    try:
        revision = column_for(pool, "revision", INT)
        if slots > len(known.records):
            resize(&known.revisions, slots, sizeof(int64_t))
            memset(known.revisions + len(known.records), 0, (slots - len(known.records)) * sizeof(int64_t))
            known.looks += [None] * (slots - len(known.looks))
            known.records += [None] * (slots - len(known.records))
        known.listed_at = 0
        for slot in range(len(known.records)):
            if known.records[slot] is not None and row_of(pool, slot) < 0:
                left.append((known.records[slot], known.looks[slot]))  # freed once no row is in use
                known.records[slot] = known.looks[slot] = None
        for row in range(pool.count):
            if not pool.flags[row] & (ABSENT | WAITING):
                slot, record = pool.slots[row], record_at(table.placements.store, pool, row)
                is_revised = known.revisions[slot] != pool.columns[revision][row].i
                if known.records[slot] is not record or is_revised:
                    found.append(record)
    finally:
        resume_gc(gc)
    return found


cdef int assign(PoolItems known, Record record, Look look) except -1:
    cdef int64_t revision = cell_of(record, column_for(known.pool, "revision", INT)).i
    cdef int32_t slot = known.pool.slots[record.row]
    if 0 <= slot < len(known.records):
        _old = known.records[slot], known.looks[slot]  # freed last, since that may run Python
        known.records[slot], known.looks[slot], known.revisions[slot] = record, look, revision
        known.listed_at = 0
    return 0
