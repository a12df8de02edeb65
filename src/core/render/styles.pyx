"""Styles: which materials an entity has, and the values of their fields for each of its quads.

A style is the pools of an entity's materials, in order of attachment. The draw list marks each run of quads
with one, and batching.pyx keeps styles apart. A device then calls `write_values` for each batch, so only what
is in view is read.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, fabs
from libc.stdint cimport INT32_MAX, INT32_MIN, int64_t, uint32_t

from pyengine._core.render.batching cimport Batcher, check_span
from pyengine._core.storage.column_map cimport column_named
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Cell
from pyengine._core.storage.pool cimport IDLE, SKIPPED, Pool, row_of
from pyengine._core.storage.store cimport record_at
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.support.memory cimport resize
from pyengine._core.values.vec2 cimport Vec2

from pyengine._core.support.errors import BadValueError

cdef enum:
    MOST_ARCHETYPES = 4096


cpdef enum Kind:  # of a shader's variable
    ENABLED  # not a field: whether the material is started and enabled
    NUMBER, WHOLE, FLAG, COLOR
    VEC2, VEC3, VEC4
    IMAGE


cdef union Word:
    float f
    int32_t i


@cython.final
cdef class Styles:
    def __cinit__(self, Store store not None):
        self.store, self.by_archetype, self.by_pools = store, {}, {}

    cdef int choose(self, object cls) except -1:
        self.family = self.store.family(cls)
        return 0

    cdef int survey(self) except -1:
        """Call it before each view. Returns `is_in_use`."""
        self.is_in_use = self.family is not None and self.family.rows() > 0
        if len(self.by_archetype) > MOST_ARCHETYPES:
            self.by_archetype, self.by_pools, self.last = {}, {}, None
        return self.is_in_use

    cdef int look_up(self, Archetype archetype) except -1:
        cdef int gc
        style = self.by_archetype.get(archetype, self)
        if style is self:
            gc = pause_gc()
            try:
                style = self.by_archetype[archetype] = style_for(self, archetype)
            finally:
                resume_gc(gc)
        self.last, self.last_style = archetype, style
        return 0


cdef object style_for(Styles styles, Archetype archetype):
    cdef tuple pools = tuple([pool for pool in archetype.pools if pool in styles.family.pools])
    if pools and pools not in styles.by_pools:
        styles.by_pools[pools] = Style(styles.store, pools)
    return styles.by_pools.get(pools)


@cython.final
cdef class Style:
    cdef Store store
    cdef tuple pools

    def __cinit__(self, Store store not None, tuple pools not None):
        self.store, self.pools = store, tuple([<Pool?>pool for pool in pools if pool is not None])

    @property
    def classes(self):
        return tuple([(<Pool>pool).layout.cls for pool in self.pools])

    def write_values(
        self, Batcher batcher not None, Py_ssize_t first, Py_ssize_t count, tuple variables not None,
        Py_ssize_t stride, bytearray out not None, Py_ssize_t start,
    ):
        """Write `stride` 32-bit words for each of a batch's quads, from word `start` of `out` on.

        `variables` has a tuple for each class, of (kind, field, word). Returns a list for each IMAGE, of
        the image that each quad has.
        """
        check_span(batcher, first, count)
        return self.write(batcher.quads.slots, batcher.order + first, count, variables, stride, out, start)

    def write_values_of(
        self, bytes slots not None, tuple variables not None, Py_ssize_t stride, bytearray out not None
    ):
        """The same for entities' slots, which are 32-bit integers."""
        return self.write(<const int32_t*><char*>slots, NULL, len(slots) // 4, variables, stride, out, 0)

    cdef list write(
        self, const int32_t* slots, const int32_t* order, Py_ssize_t count, tuple variables,
        Py_ssize_t stride, bytearray out, Py_ssize_t start,
    ):
        cdef int32_t* rows = NULL
        cdef Word* words
        cdef Pool pool
        cdef Kind kind
        cdef Py_ssize_t word, index
        cdef list later = [], records
        resize(&rows, count + 1, sizeof(int32_t))
        cdef int gc = pause_gc()
        try:
            for pool, fields in zip(self.pools, variables):
                find_rows(pool, slots, order, count, rows)
                records = None
                for kind, name, word in <tuple?>fields:
                    if kind < VEC2:
                        words = words_in(out, start, word, 1, count, stride)
                        copy_column(pool, kind, name, rows, count, words, stride)
                        continue
                    if records is None:
                        records = [
                            None if rows[index] < 0 else record_at(self.store, pool, rows[index])
                            for index in range(count)
                        ]
                    later.append((kind, name, word, records))
        finally:
            resume_gc(gc)
            PyMem_Free(rows)
        # Reading an attribute may run Python, so no row is used from here on.
        images = []
        for kind, name, word, records in later:
            if kind == IMAGE:
                images.append([None if record is None else getattr(record, name) for record in records])
            else:
                copy_vectors(records, name, kind - VEC2 + 2, out, start, word, stride)
        return images


cdef Word* words_in(
    bytearray out, Py_ssize_t start, Py_ssize_t word, Py_ssize_t width, Py_ssize_t count, Py_ssize_t stride
) except NULL:
    cdef Py_ssize_t room = len(out) // 4
    if not (0 <= word <= stride - width and 0 <= start <= room and count <= (room - start) // stride):
        raise ValueError("there is no room for that many values")
    return <Word*><char*>out + start + word


cdef void find_rows(
    Pool pool, const int32_t* slots, const int32_t* order, Py_ssize_t count, int32_t* rows
) noexcept:
    """Each slot's row, or -1 if its material is not in use. `order` may be NULL."""
    cdef Py_ssize_t index, row
    for index in range(count):
        row = row_of(pool, slots[index if order == NULL else order[index]])
        rows[index] = <int32_t>row if row >= 0 and not pool.flags[row] & (SKIPPED | IDLE) else -1


cdef int copy_column(
    Pool pool, Kind kind, str name, const int32_t* rows, Py_ssize_t count, Word* words, Py_ssize_t stride
) except -1:
    """The words of a material that is not in use are left as they were, but for ENABLED."""
    cdef Py_ssize_t index
    cdef int64_t whole
    if kind == ENABLED:
        for index in range(count):
            words[index * stride].i = rows[index] >= 0
        return 0
    cdef int column = column_named(pool, name, FLOAT if kind == NUMBER else BOOL if kind == FLAG else INT)
    cdef const Cell* cells = pool.columns[column]
    if kind == NUMBER:
        for index in range(count):
            if rows[index] >= 0:
                words[index * stride].f = narrowed(cells[rows[index]].f)
    elif kind == WHOLE:
        for index in range(count):
            if rows[index] >= 0:
                whole = cells[rows[index]].i
                words[index * stride].i = <int32_t>min(max(whole, <int64_t>INT32_MIN), <int64_t>INT32_MAX)
    else:
        for index in range(count):
            if rows[index] >= 0:
                words[index * stride].i = <int32_t><uint32_t>cells[rows[index]].i
    return 0


cdef inline float narrowed(double number) noexcept:
    return <float>(number * INFINITY if fabs(number) > 3.4e38 else number)


cdef int copy_vectors(
    list records, str name, int size, bytearray out, Py_ssize_t start, Py_ssize_t word, Py_ssize_t stride
) except -1:
    cdef double[4] parts
    cdef Py_ssize_t index
    cdef int part
    cdef Word* words
    for index, record in enumerate(records):
        if record is None:
            continue
        value = getattr(record, name)
        if size == 2 and type(value) is Vec2:
            parts[0], parts[1] = (<Vec2>value).x, (<Vec2>value).y
        else:
            numbers = vector_in(record, name, value, size)
            for part in range(size):
                parts[part] = numbers[part]
        words = words_in(out, start + index * stride, word, size, 1, stride)
        for part in range(size):
            words[part].f = narrowed(parts[part])
    return 0


def vector_in(component, str name, value, int size):
    """A vector field's numbers."""
    try:
        numbers = [<double>number for number in value]
    except (TypeError, OverflowError):
        numbers = []
    if len(numbers) != size:
        raise BadValueError(
            f"{type(component).__name__}.{name} is a vec{size} in its shader, but holds {value!r}; "
            f"give it {size} numbers"
        )
    return numbers
