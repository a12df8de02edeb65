"""The columns of one pool that drawing reads, and a cache of each row's pictures and size.

The class's `ColumnMap` says which field, or which constant, plays each of the roles in `__cinit__`. In a
large pool, the pool's journal says which rows have changed, so that one change does not cost a scan.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport INFINITY, fabs

from pyengine._core.render.quads cimport Frames
from pyengine._core.storage.column_map cimport column_named
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Storage
from pyengine._core.storage.pool cimport GONE, is_journal_complete, peek_record, row_of
from pyengine._core.storage.store cimport record_at
from pyengine._core.support.interpreter cimport list_item
from pyengine._core.support.memory cimport resize

cdef enum:
    LEAST_JOURNALED = 512  # rows; fewer are scanned faster than a journal is kept
    ROWS_AN_ENTRY = 32     # a write is slower while it is logged, so the journal is short


@cython.final
cdef class DrawColumns:
    def __cinit__(
        self, Store store not None, Pool pool not None, ColumnMap declared not None, frames_of, paint,
        estimate,
    ):
        self.store, self.pool, self.layout, self.declared = store, pool, pool.layout, declared
        self.frames_of, self.paint, self.estimate = frames_of, paint, estimate
        self.owners, self.frames = [], []
        self.repeats = "parallax_x" in declared.by_role
        self.is_plain_sprite = frames_of is not None and "frame" in declared.by_role and not self.repeats
        self.layer = source_of(self, "layer", INT, 0)
        self.visible = source_of(self, "visible", BOOL, True)
        self.alpha = source_of(self, "alpha", FLOAT, 1.0)
        self.screen = source_of(self, "screen", BOOL, False)
        self.blend = source_of(self, "blend", INT, 0)
        self.y_sort = source_of(self, "y_sort", BOOL, False)
        self.sort_offset = source_of(self, "sort_offset", FLOAT, 0.0)
        self.color = source_of(self, "color", INT, 0xFFFFFFFF)
        self.origin_x = source_of(self, "origin_x", FLOAT, 0.5)
        self.origin_y = source_of(self, "origin_y", FLOAT, 0.5)
        self.width = source_of(self, "width", FLOAT, 0.0)
        self.height = source_of(self, "height", FLOAT, 0.0)
        self.outline = source_of(self, "outline", FLOAT, 0.0)
        self.kind = source_of(self, "kind", INT, 0)
        self.revision = source_of(self, "revision", INT, 0)
        self.frame = source_of(self, "frame", INT, 0)
        self.flip_x = source_of(self, "flip_x", BOOL, False)
        self.flip_y = source_of(self, "flip_y", BOOL, False)
        self.parallax_x = source_of(self, "parallax_x", FLOAT, 0.0)
        self.parallax_y = source_of(self, "parallax_y", FLOAT, 0.0)
        self.repeat_x = source_of(self, "repeat_x", BOOL, False)
        self.repeat_y = source_of(self, "repeat_y", BOOL, False)
        self.culled = source_of(self, "culled", BOOL, False)
        self.passes = source_of(self, "passes", INT, 0)
        self.clip_left = source_of(self, "clip_left", FLOAT, 0.0)
        self.clip_top = source_of(self, "clip_top", FLOAT, 0.0)
        self.clip_right = source_of(self, "clip_right", FLOAT, 0.0)
        self.clip_bottom = source_of(self, "clip_bottom", FLOAT, 0.0)

    def __dealloc__(self):
        PyMem_Free(self.revisions)
        PyMem_Free(self.radii)
        PyMem_Free(self.summaries)

    cdef int refresh(self) except -1:
        """Update the caches if the pool has changed. This may run Python, which may change the pool again."""
        cdef Pool pool = self.pool
        cdef Py_ssize_t row
        cdef bint settled = True
        if self.settled and self.changes == pool.writes + pool.version:
            return 0
        cdef bint follows = (
            self.settled and pool.journal.limit > 0 and is_journal_complete(pool)
            and pool.journal.opened <= self.writes and pool.compactions == self.compactions
        )
        cdef uint64_t seen = self.writes
        cdef bint has_lost_rows = pool.tombstones != self.tombstones
        self.settled = False
        self.changes, self.writes = pool.writes + pool.version, pool.writes
        self.compactions, self.tombstones = pool.compactions, pool.tombstones
        fit_rows(self, pool.count)
        if follows:
            settled = follow_journal(self, seen)
            if has_lost_rows:
                drop_tombstones(self)
        else:
            for row in range(self.count):
                settled &= refresh_row(self, row)
        # Not after every look, since a pool that is drawn in several passes has a reader for each.
        if pool.count >= LEAST_JOURNALED and not (
            is_journal_complete(pool) and 2 * pool.journal.count < pool.journal.limit
        ):
            pool.open_journal(pool.count // ROWS_AN_ENTRY)
        self.settled = settled
        return 0

    cdef int fetch(self, Py_ssize_t row) except -1:
        """Get the frames of a DEFERRED row. This runs Python."""
        cdef bint settled = self.settled
        self.settled = False
        self.settled = update_frames(self, row) and settled
        self.radii[row] = <float>reach_of(self, row) if row < self.pool.count else 0
        return 0


cdef int follow_journal(DrawColumns drawn, uint64_t seen) except -1:
    """Refresh the rows of the writes after `seen`. False if some row may still be out of date."""
    cdef Pool pool = drawn.pool
    cdef uint64_t opened = pool.journal.opened
    cdef Py_ssize_t index, row
    cdef bint settled = True
    for index in range(<Py_ssize_t>(seen - opened), pool.journal.count):
        if pool.journal.opened != opened or index >= pool.journal.count:
            return False
        row = row_of(pool, pool.journal.slots[index])
        if 0 <= row < drawn.count:
            settled &= refresh_row(drawn, row)
    return settled


cdef int drop_tombstones(DrawColumns drawn) except -1:
    """Let go of components that have left, whose rows no slot leads to any more."""
    cdef Py_ssize_t row
    for row in range(drawn.count):
        if row < drawn.pool.count and drawn.pool.flags[row] & GONE:
            forget_row(drawn, row)
    return 0


cdef inline int forget_row(DrawColumns drawn, Py_ssize_t row) except -1:
    if list_item(<PyObject*>drawn.owners, row) != <PyObject*>None:
        drawn.summaries[row].flags, drawn.revisions[row] = 0, -1
        drawn.owners[row] = drawn.frames[row] = None
    return 0


cdef inline int refresh_row(DrawColumns drawn, Py_ssize_t row) except -1:
    """False if the row's frames are not available yet."""
    cdef bint settled = True
    if row < drawn.pool.count and cell(drawn, drawn.culled, row).i:
        forget_row(drawn, row)
        return True
    drawn.summaries[row].flags = 0
    if drawn.frames_of is not None and row < drawn.pool.count and not is_current(drawn, row):
        if drawn.estimate is not None and not drawn.pool.flags[row] & NOT_DRAWN:
            return defer(drawn, row)
        settled = update_frames(drawn, row)
    drawn.radii[row] = <float>reach_of(drawn, row) if row < drawn.pool.count else 0
    return settled


cdef int defer(DrawColumns drawn, Py_ssize_t row) except -1:
    record = record_at(drawn.store, drawn.pool, row)
    drawn.revisions[row], drawn.has_deferred = DEFERRED, True
    cdef double reach = drawn.estimate(record)
    drawn.radii[row] = <float>reach if reach < 1e30 else INFINITY
    if drawn.owners[row] is not record:
        drawn.frames[row] = None
        drawn.owners[row] = record
    return True


cdef Source source_of(DrawColumns drawn, str role, Storage storage, object default) except *:
    cdef Source source = Source(-1, Cell(i=0))
    given = drawn.declared.by_role.get(role, default)
    if type(given) is str:
        source.column = column_named(drawn.pool, given, storage)
    elif storage == FLOAT:
        source.constant.f = given
    else:
        source.constant.i = given
    return source


cdef inline double reach_of(DrawColumns drawn, Py_ssize_t row) noexcept:
    cdef double reach, span
    cdef PyObject* frames
    if cell(drawn, drawn.screen, row).i or drawn.repeats:
        return INFINITY
    if drawn.frames_of is None:
        reach = span = max(cell(drawn, drawn.width, row).f, cell(drawn, drawn.height, row).f)
    else:
        frames = list_item(<PyObject*>drawn.frames, row)
        if frames == <PyObject*>None:
            return 0
        reach, span = (<Frames>frames).reach, (<Frames>frames).span
    reach += span * fabs(cell(drawn, drawn.origin_x, row).f - 0.5)
    reach += span * fabs(cell(drawn, drawn.origin_y, row).f - 0.5)
    return reach


cdef int fit_rows(DrawColumns drawn, Py_ssize_t count) except -1:
    cdef Py_ssize_t row, known = drawn.count
    if count > known:
        resize(&drawn.radii, count, sizeof(float))
        resize(&drawn.summaries, count, sizeof(SpriteSummary))
        resize(&drawn.revisions, count, sizeof(int64_t))
        for row in range(known, count):
            drawn.revisions[row], drawn.radii[row], drawn.summaries[row].flags = -1, 0, 0
        drawn.frames[known:] = [None] * (count - known)
        drawn.owners[known:] = [None] * (count - known)
    drawn.count = count
    del drawn.owners[count:]
    del drawn.frames[count:]
    return 0


cdef inline bint is_current(DrawColumns drawn, Py_ssize_t row) noexcept:
    cdef PyObject* owner = list_item(<PyObject*>drawn.owners, row)
    if drawn.pool.flags[row] & NOT_DRAWN:
        return owner == <PyObject*>None
    if owner != peek_record(drawn.pool, row):
        return False
    return drawn.revisions[row] == cell(drawn, drawn.revision, row).i


cdef int update_frames(DrawColumns drawn, Py_ssize_t row) except -1:
    """Fetch a row's frames again. False if they are not available yet."""
    cdef int64_t revision = cell(drawn, drawn.revision, row).i
    record = None if drawn.pool.flags[row] & NOT_DRAWN else record_at(drawn.store, drawn.pool, row)
    drawn.revisions[row] = -1
    if drawn.owners[row] is not record:
        drawn.frames[row] = None
        drawn.owners[row] = record
    if record is not None:
        frames = drawn.frames_of(record)
        if frames is None:
            return False
        drawn.frames[row] = <Frames?>frames
        drawn.revisions[row] = revision
    return True
