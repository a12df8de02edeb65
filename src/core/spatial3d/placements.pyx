"""World matrices of 3D entities, for drawing, ray casts and triggers.

A matrix is the product of the local poses of an entity and its ancestors; each parent's is worked out once
for each `prepare`. For drawing between ticks, `remember` copies the pose columns before a tick, and each
local pose is then interpolated, so that a child keeps to its parent's curve.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memcpy, memset

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.spatial3d.affine3 cimport product
from pyengine._core.storage.column_map cimport column_named
from pyengine._core.storage.layout cimport FLOAT
from pyengine._core.storage.store cimport Handle, pool_for
from pyengine._core.support.memory cimport resize


@cython.final
cdef class Placements:
    """`fields` names the columns of `cls` that hold a position, a quaternion and a scale."""

    def __cinit__(self, WorldCore world not None, cls, tuple fields not None):
        if world.store is None or len(fields) != PARTS:
            raise ValueError("Placements needs a whole world, and ten fields")
        self.store, self.fields = world.store, fields
        self.family = self.store.family(cls)
        self.past_tick = -2

    def __dealloc__(self):
        PyMem_Free(self.frames)
        PyMem_Free(self.past)
        PyMem_Free(self.past_rows)
        PyMem_Free(self.past_parents)

    def ride_on(self, Placements host not None, carrier):
        """Place each root that has a `carrier` on the host's entity whose id is in its first column."""
        if host.host is not None or host is self:
            raise ValueError("a host cannot ride on another")
        self.host, self.carriers = host, self.store.family(carrier)

    def remember(self):
        """Record the poses. Call it just before a tick."""
        cdef Store store = self.store
        cdef Py_ssize_t slots = len(store.archetype_by_slot), row
        cdef int part
        self.prepare()
        cdef Pool pool = self.pool
        cdef bint is_fresh = self.past_tick < -1 or not self.is_same_structure
        self.past_tick, self.lag = -2, 0
        if pool is None:
            return
        if pool.count > self.past_capacity:
            resize(&self.past, PARTS * pool.capacity, sizeof(double))
            self.past_capacity, is_fresh = pool.capacity, True
        is_fresh = is_fresh or pool.compactions != self.past_compactions
        if is_fresh or self.has_forgotten:
            self.past_slot_count = 0
            resize(&self.past_rows, slots + 1, sizeof(int32_t))
            resize(&self.past_parents, slots + 1, sizeof(int32_t))
            for row in range(slots):
                self.past_rows[row] = <int32_t>row_of(pool, <int32_t>row)
                self.past_parents[row] = -1 if store.parents == NULL else store.parents[row]
            self.past_slot_count, self.has_forgotten = slots, False
        if is_fresh or self.past_writes != pool.writes:
            for part in range(PARTS if pool.count else 0):
                memcpy(self.past + part * self.past_capacity, self.now[part], pool.count * sizeof(double))
        self.past_writes, self.past_compactions = pool.writes, pool.compactions
        self.past_version = store.version
        self.past_tick, self.first_new_id = store.tick, store.next_id

    def reset(self):
        """After a restore."""
        self.past_tick, self.lag = -2, 0

    def start_frame(self, double lag, teleported):
        """From now on, give the matrices of `lag` of a tick ago, but not for the entities with those ids."""
        cdef int32_t slot
        self.lag = min(lag, 1.0) if lag > 0 and self.past_tick + 1 == self.store.tick else 0
        for entity_id in teleported:
            slot = self.store.slot_with_id(entity_id)
            if 0 <= slot < self.past_slot_count:
                self.past_rows[slot], self.has_forgotten = -1, True
        return self.lag

    def matrix(self, Handle entity not None):
        """An entity's world matrix, as three rows of four numbers."""
        cdef Affine matrix
        if entity.store is not self.store or entity.slot < 0:
            raise ValueError("the entity is not in this world")
        self.prepare()
        world_matrix(self, entity.slot, &matrix)
        return tuple([number for number in matrix.m])

    cdef int prepare(self) except -1:
        """Runs no Python unless it fails."""
        cdef Py_ssize_t slots = len(self.store.archetype_by_slot)
        cdef int part
        if self.host is not None:
            self.host.prepare()
        self.pool = self.family.exact
        for part in range(0 if self.pool is None else PARTS):
            self.now[part] = self.pool.columns[column_named(self.pool, self.fields[part], FLOAT)]
        if self.store.parents != NULL and slots > self.frame_count:
            resize(&self.frames, slots, sizeof(ParentFrame))
            memset(self.frames + self.frame_count, 0, (slots - self.frame_count) * sizeof(ParentFrame))
            self.frame_count = slots
        self.stamp += 1
        self.is_same_structure = self.store.version == self.past_version
        return 0

    cdef void inherit(self, int32_t slot, Affine* matrix) noexcept:
        """Make an entity's local matrix its world matrix."""
        cdef int32_t parent = -1 if self.store.parents == NULL else self.store.parents[slot]
        if parent < 0:
            carry(self, slot, matrix)
        else:
            matrix[0] = product(ancestors_matrix(self, parent), matrix)


cdef const Affine* ancestors_matrix(Placements self, int32_t slot) noexcept:
    """Climbs to the first ancestor that is known, and comes down again, so that any depth will do."""
    cdef const int32_t* parents = self.store.parents
    cdef ParentFrame* frames = self.frames
    cdef int32_t at = slot, below = -1
    while at >= 0 and frames[at].stamp != self.stamp:
        frames[at].below, below, at = below, at, parents[at]
    while below >= 0:
        local_matrix(self, below, &frames[below].matrix)
        if at < 0:
            carry(self, below, &frames[below].matrix)
        else:
            frames[below].matrix = product(&frames[at].matrix, &frames[below].matrix)
        frames[below].stamp = self.stamp
        at, below = below, frames[below].below
    return &frames[slot].matrix


cdef void carry(Placements self, int32_t root, Affine* matrix) noexcept:
    cdef Affine carrier
    if self.host is None:
        return
    cdef Pool pool = pool_for(self.store, self.carriers, root)
    if pool is None or not pool.layout.width:
        return
    cdef int32_t slot = self.host.store.slot_with_id(pool.columns[0][row_of(pool, root)].i)
    if slot >= 0:
        world_matrix(self.host, slot, &carrier)
        matrix[0] = product(&carrier, matrix)
