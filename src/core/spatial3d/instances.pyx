# vectorise
"""Frustum culling and instancing: turns a view's meshes into records for the GPU, and batches of them.

A record is a matrix of 12 floats and a `Finish`. Matrices are relative to the eye, so that floats are precise
enough far from the origin. Consecutive instances that can share a draw form a run. Opaque runs are sorted by
look, and blended instances from far to near; neighbours that are then alike are merged.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from pyengine._core.render.styles cimport Styles, style_of
from pyengine._core.spatial3d.affine3 cimport (
    Affine, Point3, column_of, cross, determinant, dot, length, minus, most_stretch, moved, product,
    read_affine, scaled, set_column,
)
from pyengine._core.spatial3d.instance_blocks cimport (
    BLOCK, PLANES, Block, Volume, find_gaps, make_matrices, read_poses,
)
from pyengine._core.spatial3d.mesh_table cimport (
    ANIMATED, BLENDED, CASTS_SHADOW, FACING, FADED, HIDDEN, IN_VIEW, MIRRORED, ON_SCREEN, UPRIGHT, Finish,
    Item, Look, MeshTable, PoolItems,
)
from pyengine._core.spatial3d.placements cimport Placements, inherits, local_matrix, past_row
from pyengine._core.storage.pool cimport WAITING, Pool, row_of
from pyengine._core.storage.store cimport pool_for, record_at
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.support.memory cimport grown_capacity, resize
from pyengine._core.support.radix cimport Key, float_word, sort_keys

cdef enum:
    FEW = 8  # a shorter block does not repay its loops

cdef double FARTHEST = 1e30  # well within a float


cdef struct Instance:
    float[12] matrix
    Finish finish


cdef struct Run:
    PyObject* look
    PyObject* style
    PyObject* table
    Py_ssize_t first, count
    double depth
    uint32_t traits


@cython.final
cdef class InstanceList:
    cdef Affine camera     # its rotation alone
    cdef Point3 eye
    cdef Volume view, shadow
    cdef bint has_shadow
    cdef bint is_animated  # whether the table that is being read has any animators
    cdef dict styles       # MeshTable -> Styles
    cdef bytearray found, found_slots, ordered, ordered_slots
    cdef Py_ssize_t count
    cdef Run* runs
    cdef Py_ssize_t run_count, run_capacity
    cdef bint is_reordered

    def __cinit__(self):
        self.styles = {}
        self.found, self.found_slots = bytearray(), bytearray()
        self.ordered, self.ordered_slots = bytearray(), bytearray()

    def __dealloc__(self):
        PyMem_Free(self.runs)

    def add_table(self, MeshTable table not None, material):
        """Draw these meshes too. Those with components of the class `material` get a style."""
        cdef Styles styles = Styles(table.placements.store)
        styles.choose(material)
        self.styles[table] = styles

    def gather(self, camera, view, shadow):
        """Returns the batches, each as (look, style, animator, traits, first instance, count).

        `camera` is its world matrix. `view` and `shadow` are six planes each, relative to the eye;
        `shadow` may be None.
        """
        cdef Affine matrix
        cdef Volume seen, shaded
        read_affine(camera, &matrix)
        read_volume(view, &seen)
        read_volume(view if shadow is None else shadow, &shaded)
        cdef int gc = pause_gc()
        try:
            self.camera, self.eye, self.view, self.shadow = matrix, column_of(&matrix, 3), seen, shaded
            set_column(&self.camera, 3, Point3(0, 0, 0))
            self.has_shadow, self.count, self.run_count = shadow is not None, 0, 0
            for table, styles in self.styles.items():
                (<Styles>styles).survey()
                for items in (<MeshTable>table).prepare():
                    add_items(self, table, styles, items)
            return batches_of(self)
        finally:
            resume_gc(gc)

    def records(self):
        """A view of the instances' records, in the batches' order. Release it before the next `gather`."""
        return memoryview(self.ordered if self.is_reordered else self.found)[: self.count * sizeof(Instance)]

    def slots(self, Py_ssize_t first, Py_ssize_t count):
        """The slots of these instances' entities, for `Style.write_values_of`."""
        slots = self.ordered_slots if self.is_reordered else self.found_slots
        return bytes(slots[4 * first : 4 * (first + count)])

    def matrix(self, Py_ssize_t index):
        """That of one instance."""
        cdef const Instance* instance = instance_at(self, index)
        return tuple([instance.matrix[at] for at in range(12)])

    def visibility(self, Py_ssize_t index, double radius):
        """IN_VIEW and CASTS_SHADOW, for a sphere around an instance's origin, in its own units."""
        cdef Affine matrix
        cdef int at
        cdef const Instance* instance = instance_at(self, index)
        for at in range(12):
            matrix.m[at] = instance.matrix[at]
        return visibility(self, column_of(&matrix, 3), radius * most_stretch(&matrix), CASTS_SHADOW)


cdef int read_volume(object planes, Volume* out) except -1:
    cdef int at
    for at in range(PLANES):
        out.x[at], out.y[at], out.z[at], out.w[at] = planes[at]
    return 0


cdef const Instance* instance_at(InstanceList self, Py_ssize_t index) except NULL:
    if not 0 <= index < self.count:
        raise IndexError("there is no such instance")
    return <Instance*>PyByteArray_AS_STRING(self.ordered if self.is_reordered else self.found) + index


cdef inline bint reaches(const Volume* volume, Point3 center, double radius) noexcept:
    cdef double[PLANES] gaps
    cdef int at
    for at in range(PLANES):
        gaps[at] = center.x * volume.x[at] + center.y * volume.y[at] + center.z * volume.z[at] + volume.w[at]
    return min(min(gaps[0], gaps[1]), min(gaps[2], gaps[3]), min(gaps[4], gaps[5])) >= -radius


cdef inline uint32_t visibility(InstanceList self, Point3 center, double radius, uint32_t traits) noexcept:
    cdef uint32_t found = IN_VIEW if reaches(&self.view, center, radius) else 0
    if self.has_shadow and traits & CASTS_SHADOW and reaches(&self.shadow, center, radius):
        found |= CASTS_SHADOW
    return found


cdef int make_room(bytearray array, Py_ssize_t count, Py_ssize_t size) except -1:
    if len(array) // size < count:
        PyByteArray_Resize(array, grown_capacity(len(array) // size, count) * size)
    return 0


cdef int add_items(InstanceList self, MeshTable table, Styles styles, PoolItems items) except -1:
    cdef Py_ssize_t index = 0
    cdef int count, at
    # A model with opaque and blended surfaces is listed twice.
    make_room(self.found, self.count + 2 * items.count, sizeof(Instance))
    make_room(self.found_slots, self.count + 2 * items.count, sizeof(int32_t))
    self.is_animated = table.animators.rows() > 0
    while index < items.count:
        count = block_length(table.placements, items.items + index, <int>min(items.count - index, BLOCK))
        if count >= FEW:
            add_block(self, table, styles, items.items + index, count)
        else:
            count = max(count, 1)
            for at in range(count):
                add_item(self, table, styles, items.items + index + at)
        index += count
    return 0


cdef inline int block_length(Placements placements, const Item* items, int most) noexcept:
    """How many of these items can go in one block."""
    cdef Pool pool = placements.pool
    if pool is None or placements.host is not None:
        return 0
    cdef const int32_t* parents = placements.store.parents
    cdef Py_ssize_t row = row_of(pool, items.slot)
    cdef Py_ssize_t past = past_row(placements, items.slot) if placements.lag > 0 else -1
    cdef int count = 0
    cdef int32_t slot
    most = <int>min(most, pool.count - row) if row >= 0 else 0
    while count < most:
        slot = items[count].slot
        if pool.slots[row + count] != slot or items[count].traits & (ON_SCREEN | FACING):
            break
        if parents != NULL and parents[slot] >= 0:
            break
        if placements.lag > 0 and past_row(placements, slot) != (past + count if past >= 0 else -1):
            break
        count += 1
    return count


cdef int add_block(InstanceList self, MeshTable table, Styles styles, const Item* items, int count) except -1:
    cdef Placements placements = table.placements
    cdef Block block
    cdef float[BLOCK] in_view, in_shadow
    cdef Py_ssize_t past = past_row(placements, items.slot) if placements.lag > 0 else -1
    cdef Instance* record
    cdef uint32_t seen
    cdef int at, part
    for at in range(count):
        block.sphere[0][at] = <float>(<Look>items[at].look).center.x
        block.sphere[1][at] = <float>(<Look>items[at].look).center.y
        block.sphere[2][at] = <float>(<Look>items[at].look).center.z
        block.sphere[3][at] = <float>(<Look>items[at].look).radius
    read_poses(&block, placements, row_of(placements.pool, items.slot), past, count, self.eye)
    make_matrices(&block, count)
    find_gaps(&block, &self.view, count, in_view)
    if self.has_shadow:
        find_gaps(&block, &self.shadow, count, in_shadow)
    for at in range(count):
        seen = IN_VIEW if in_view[at] >= 0 else 0
        if self.has_shadow and in_shadow[at] >= 0:
            seen |= items[at].traits & CASTS_SHADOW
        if not (seen or self.is_animated) or items[at].traits & HIDDEN or not block.size[at] < FARTHEST:
            continue
        record = <Instance*>PyByteArray_AS_STRING(self.found) + self.count
        for part in range(12):
            record.matrix[part] = block.matrix[part][at]
        if block.pose[7][at] * block.pose[8][at] * block.pose[9][at] < 0:
            seen |= MIRRORED
        keep(self, table, styles, items + at, record, seen)
    return 0


cdef int add_item(InstanceList self, MeshTable table, Styles styles, const Item* item) except -1:
    cdef Affine matrix
    cdef int part
    if item.traits & HIDDEN:
        return 0
    cdef double stretch = local_matrix(table.placements, item.slot, &matrix)
    if item.traits & (ON_SCREEN | FACING) or inherits(table.placements, item.slot):
        stretch = place(self, table.placements, item, &matrix)
    else:
        set_column(&matrix, 3, minus(column_of(&matrix, 3), self.eye))
    cdef Point3 center = moved(&matrix, (<Look>item.look).center)
    if not fabs(center.x) + fabs(center.y) + fabs(center.z) + fabs(stretch) < FARTHEST:
        return 0
    cdef uint32_t seen = visibility(self, center, (<Look>item.look).radius * fabs(stretch), item.traits)
    cdef Instance* record = <Instance*>PyByteArray_AS_STRING(self.found) + self.count
    for part in range(12):
        record.matrix[part] = <float>matrix.m[part]
    return keep(self, table, styles, item, record, seen | (MIRRORED if stretch < 0 else 0))


cdef inline int keep(
    InstanceList self, MeshTable table, Styles styles, const Item* item, Instance* record, uint32_t seen
) except -1:
    """List the next record, whose matrix has been written, unless nothing needs it."""
    cdef uint32_t traits = item.traits & ~CASTS_SHADOW | seen
    if self.is_animated and animator_pool(table, item.slot) is not None:
        traits |= item.traits | ANIMATED | IN_VIEW  # the caller culls it, since a clip may take it anywhere
    elif not seen & (IN_VIEW | CASTS_SHADOW):
        return 0
    cdef PyObject* style = style_of(styles, item.slot)
    record.finish = item.finish
    if traits & FADED or style != <PyObject*>None:  # a material may give any alpha
        traits |= BLENDED
    elif (<Look>item.look).has_blended:
        if (<Look>item.look).has_opaque:
            record[1] = record[0]
            extend_runs(self, table, item, style, traits)
        traits |= BLENDED
    return extend_runs(self, table, item, style, traits)


@cython.cdivision(True)
cdef double place(InstanceList self, Placements placements, const Item* item, Affine* matrix) noexcept:
    """Take a local matrix to the eye's space, the slow way. Returns its stretch, negated if it mirrors."""
    cdef Point3[3] axes
    cdef int axis
    cdef double sign
    if inherits(placements, item.slot):
        placements.inherit(item.slot, matrix)
    if item.traits & ON_SCREEN:
        matrix[0] = product(&self.camera, matrix)
    else:
        set_column(matrix, 3, minus(column_of(matrix, 3), self.eye))
    sign = -1 if determinant(matrix) < 0 else 1
    if item.traits & FACING:
        for axis in range(3):
            axes[axis] = column_of(&self.camera, axis)
        if item.traits & UPRIGHT:
            axes[1] = Point3(0, 1, 0)
            if axes[2].x * axes[2].x + axes[2].z * axes[2].z > 1e-12:
                axes[0] = cross(axes[1], axes[2])
            axes[0] = scaled(axes[0], 1 / length(axes[0]))
            axes[2] = cross(axes[0], axes[1])
        axes[0] = scaled(axes[0], sign)
        for axis in range(3):
            set_column(matrix, axis, scaled(axes[axis], length(column_of(matrix, axis))))
    return sign * most_stretch(matrix)


cdef inline Pool animator_pool(MeshTable table, int32_t slot):
    cdef Pool pool = pool_for(table.placements.store, table.animators, slot)
    return None if pool is None or pool.flags[row_of(pool, slot)] & WAITING else pool


cdef inline int extend_runs(
    InstanceList self, MeshTable table, const Item* item, PyObject* style, uint32_t traits
) except -1:
    cdef Run* run
    (<int32_t*>PyByteArray_AS_STRING(self.found_slots))[self.count] = item.slot
    self.count += 1
    if self.run_count and not traits & (BLENDED | ANIMATED):
        run = &self.runs[self.run_count - 1]
        if run.look == item.look and run.traits == traits:
            run.count += 1
            return 0
    return start_run(self, table, item.look, style, traits)


cdef int start_run(
    InstanceList self, MeshTable table, PyObject* look, PyObject* style, uint32_t traits
) except -1:
    cdef const Instance* record = <Instance*>PyByteArray_AS_STRING(self.found) + self.count - 1
    cdef Affine matrix
    cdef double depth = 0
    cdef int part
    if traits & BLENDED:
        for part in range(12):
            matrix.m[part] = record.matrix[part]
        depth = dot(moved(&matrix, (<Look>look).center), column_of(&self.camera, 2))
    if self.run_count == self.run_capacity:
        resize(&self.runs, grown_capacity(self.run_capacity, self.run_count + 1), sizeof(Run))
        self.run_capacity = grown_capacity(self.run_capacity, self.run_count + 1)
    self.runs[self.run_count] = Run(look, style, <PyObject*>table, self.count - 1, 1, depth, traits)
    self.run_count += 1
    return 0


cdef list batches_of(InstanceList self):
    cdef Key* keys = NULL
    cdef const Run* run
    cdef Py_ssize_t index, count = self.run_count
    resize(&keys, 2 * count + 1, sizeof(Key))
    try:
        for index in range(count):
            run = &self.runs[index]
            keys[index].words[0] = (2 if run.traits & ON_SCREEN else 0) + (1 if run.traits & BLENDED else 0)
            if run.traits & BLENDED:
                keys[index].words[1] = float_word(run.depth if run.depth == run.depth else 0)
                keys[index].words[2] = 0
            else:
                keys[index].words[1], keys[index].words[2] = (<Look>run.look).serial, run.traits
            keys[index].words[3] = index
        sort_keys(keys, keys + count, count)
        reorder(self, keys)
        return merged(self, keys)
    finally:
        PyMem_Free(keys)


cdef int reorder(InstanceList self, const Key* keys) except -1:
    cdef Py_ssize_t index = 0, first = 0
    cdef const Run* run
    while index < self.run_count and <Py_ssize_t>keys[index].words[3] == index:
        index += 1
    self.is_reordered = False
    if index == self.run_count:
        return 0
    make_room(self.ordered, self.count, sizeof(Instance))
    make_room(self.ordered_slots, self.count, sizeof(int32_t))
    cdef Instance* records = <Instance*>PyByteArray_AS_STRING(self.ordered)
    cdef int32_t* slots = <int32_t*>PyByteArray_AS_STRING(self.ordered_slots)
    cdef const Instance* old_records = <Instance*>PyByteArray_AS_STRING(self.found)
    cdef const int32_t* old_slots = <int32_t*>PyByteArray_AS_STRING(self.found_slots)
    for index in range(self.run_count):
        run = &self.runs[keys[index].words[3]]
        memcpy(records + first, old_records + run.first, run.count * sizeof(Instance))
        memcpy(slots + first, old_slots + run.first, run.count * sizeof(int32_t))
        first += run.count
    self.is_reordered = True
    return 0


cdef list merged(InstanceList self, const Key* keys):
    cdef const int32_t* slots = <int32_t*>PyByteArray_AS_STRING(self.found_slots)
    cdef const Run* run
    cdef const Run* other
    cdef Py_ssize_t index = 0, first = 0, count
    cdef Pool pool
    cdef list batches = []
    while index < self.run_count:
        run = &self.runs[keys[index].words[3]]
        count, animator = run.count, None
        index += 1
        while index < self.run_count and not run.traits & ANIMATED:
            other = &self.runs[keys[index].words[3]]
            if other.look != run.look or other.style != run.style or other.traits != run.traits:
                break
            count += other.count
            index += 1
        if run.traits & ANIMATED:
            pool = animator_pool(<MeshTable>run.table, slots[run.first])
            animator = record_at(pool.store, pool, row_of(pool, slots[run.first]))
        batches.append((<object>run.look, <object>run.style, animator, run.traits, first, count))
        first += count
    return batches
