"""Where one pool keeps what drawing needs, and what has been worked out from that for each row."""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport INFINITY, fabs

from pyengine._core.render.quads cimport Frames
from pyengine._core.storage.layout cimport BOOL, FLOAT, INT, Entry, Storage
from pyengine._core.storage.pool cimport peek_record
from pyengine._core.storage.store cimport record_at
from pyengine._core.support.interpreter cimport list_item
from pyengine._core.support.memory cimport resize

from pyengine._core.support.errors import ArgumentError


@cython.final
cdef class DrawColumns:
    def __cinit__(self, Store store not None, Pool pool not None, cls, str color, frames_of, paint):
        self.store = store
        self.pool = pool
        self.frames_of = frames_of
        self.paint = paint
        self.owners = []
        self.frames = []
        self.layer = column(pool, "layer", INT)
        self.visible = column(pool, "visible", BOOL)
        self.alpha = column(pool, "alpha", FLOAT)
        self.screen = column(pool, "screen", BOOL)
        self.blend = column(pool, "_blend", INT)
        self.y_sort = column(pool, "y_sort", BOOL)
        self.sort_offset = column(pool, "sort_offset", FLOAT)
        if paint is not None:
            return
        self.color = column(pool, color, INT)
        self.origin_x = declared(pool, cls, "origin_x", FLOAT)
        self.origin_y = -1 if self.origin_x < 0 else column(pool, "origin_y", FLOAT)
        self.parallax_x = -1
        if frames_of is None:
            self.width = column(pool, "width", FLOAT)
            self.height = column(pool, "height", FLOAT)
            self.outline = column(pool, "outline", FLOAT)
            self.kind = column(pool, "_kind", INT)
            return
        self.revision = column(pool, "_revision", INT)
        self.frame = declared(pool, cls, "frame", INT)
        self.flip_x = declared(pool, cls, "flip_x", BOOL)
        self.flip_y = declared(pool, cls, "flip_y", BOOL)
        if getattr(pool.layout.cls, "_is_backdrop", False):
            self.parallax_x = column(pool, "parallax_x", FLOAT)
            self.parallax_y = column(pool, "parallax_y", FLOAT)
            self.repeat_x = column(pool, "repeat_x", BOOL)
            self.repeat_y = column(pool, "repeat_y", BOOL)

    def __dealloc__(self):
        PyMem_Free(self.revisions)
        PyMem_Free(self.reaches)
        PyMem_Free(self.summaries)

    cdef int refresh(self) except -1:
        """Catch up with the pool. This may run Python, which may change the pool again."""
        cdef Py_ssize_t row
        cdef bint settled = True
        if self.settled and self.changes == self.pool.writes + self.pool.version:
            return 0
        self.settled = False
        self.changes = self.pool.writes + self.pool.version
        fit_rows(self, self.pool.count)
        for row in range(self.count):
            if self.frames_of is not None and row < self.pool.count and not is_current(self, row):
                settled &= update_frames(self, row)
            self.reaches[row] = <float>reach_of(self, row) if row < self.pool.count else 0
            self.summaries[row].traits = 0
        self.settled = settled
        return 0


cdef int column(Pool pool, str name, Storage storage) except -1:
    cdef Entry* entry = NULL if name is None else pool.layout.search(name)
    if entry == NULL or entry.storage != storage:
        raise ArgumentError(
            f"{pool.layout.cls.__name__}.{name} cannot be drawn from; give it the annotation that it inherits"
        )
    return entry.index


cdef int declared(Pool pool, object cls, str name, Storage storage) except -2:
    """The column, if the stock class has it; a subclass's own field of that name means something else."""
    return column(pool, name, storage) if hasattr(cls, name) else -1


cdef inline double reach_of(DrawColumns drawn, Py_ssize_t row) noexcept:
    cdef double reach, span
    cdef PyObject* frames
    if cell(drawn, drawn.screen, row).i or drawn.parallax_x >= 0:
        return INFINITY
    if drawn.frames_of is None:
        reach = span = max(cell(drawn, drawn.width, row).f, cell(drawn, drawn.height, row).f)
    else:
        frames = list_item(<PyObject*>drawn.frames, row)
        if frames == <PyObject*>None:
            return 0
        reach, span = (<Frames>frames).reach, (<Frames>frames).span
    if drawn.origin_x >= 0:
        reach += span * fabs(cell(drawn, drawn.origin_x, row).f - 0.5)
        reach += span * fabs(cell(drawn, drawn.origin_y, row).f - 0.5)
    return reach


cdef int fit_rows(DrawColumns drawn, Py_ssize_t count) except -1:
    cdef Py_ssize_t row, known = drawn.count
    if count > known:
        resize(&drawn.reaches, count, sizeof(float))
        resize(&drawn.summaries, count, sizeof(SpriteSummary))
        resize(&drawn.revisions, count, sizeof(int64_t))
        for row in range(known, count):
            drawn.revisions[row] = -1
        drawn.frames[known:] = [None] * (count - known)
        drawn.owners[known:] = [None] * (count - known)
    drawn.count = count
    del drawn.owners[count:]
    del drawn.frames[count:]
    return 0


cdef inline bint is_current(DrawColumns drawn, Py_ssize_t row) noexcept:
    cdef PyObject* owner = list_item(<PyObject*>drawn.owners, row)
    if drawn.pool.flags[row] & UNSEEN:
        return owner == <PyObject*>None
    if owner != peek_record(drawn.pool, row):
        return False
    return drawn.revisions[row] == cell(drawn, drawn.revision, row).i


cdef int update_frames(DrawColumns drawn, Py_ssize_t row) except -1:
    """False if they are not to be had yet."""
    cdef int64_t revision = cell(drawn, drawn.revision, row).i
    record = None if drawn.pool.flags[row] & UNSEEN else record_at(drawn.store, drawn.pool, row)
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
