cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from pyengine._core.render.quads cimport faded
from pyengine._core.storage.column_map cimport ColumnMap
from pyengine._core.storage.layout cimport Cell, Layout
from pyengine._core.storage.pool cimport ABSENT, IDLE, WAITING, Pool
from pyengine._core.storage.store cimport Store


cdef enum:
    NOT_DRAWN = ABSENT | IDLE | WAITING  # the row flags that keep a component from being drawn
    DEFERRED = -2  # in `revisions`: the row's frames are out of date, and are fetched when it nears a view


cdef struct SpriteSummary:  # a cached digest of one sprite's columns; see sprite_fast_path.pyx
    PyObject* picture  # borrowed from the row's frames
    uint32_t color     # the tint times alpha, in memory order
    int32_t flags      # 0 until the row is next near a view


cdef struct Source:  # where one role's value comes from
    int column       # -1 if it is the same for every row
    Cell constant


@cython.final
cdef class DrawColumns:
    cdef Store store
    cdef Pool pool
    cdef Layout layout         # the pool's layout when the columns were looked up
    cdef ColumnMap declared    # the class's map from roles to fields
    # the callbacks for pictures and for painters: at most one; neither for shapes
    cdef object frames_of, paint
    cdef object estimate       # gives a bound for a component's reach without its frames; or None
    cdef bint is_plain_sprite  # whether the pictures are centered and do not repeat, as the fast path needs
    cdef bint repeats          # whether the class scrolls with parallax, and may tile the view

    cdef Source layer, visible, alpha, screen, blend, y_sort, sort_offset, color
    cdef Source origin_x, origin_y
    cdef Source width, height, kind, outline
    cdef Source revision, frame, flip_x, flip_y
    cdef Source parallax_x, parallax_y, repeat_x, repeat_y
    cdef Source culled  # true for a row that has been scrolled out of sight; it gets no frames
    cdef Source passes, clip_left, clip_top, clip_right, clip_bottom  # of a group; see inheritance.pyx

    # Caches by row, for `count` rows. Frames are valid while the row has the same object and revision.
    cdef Py_ssize_t count
    cdef list owners, frames  # each row's component, and its Frames or None
    cdef int64_t* revisions   # the revision that the frames are for; -1 while new frames are awaited
    cdef float* radii         # the bounding radius about the transform at scale 1, for culling
    cdef SpriteSummary* summaries
    cdef uint64_t changes     # the pool's `writes` plus `version` at the last refresh
    cdef uint64_t writes, compactions  # the pool's, then
    cdef Py_ssize_t tombstones
    cdef bint settled         # whether that refresh got every row's frames
    cdef bint has_deferred    # whether any row may be DEFERRED

    cdef int refresh(self) except -1
    cdef int fetch(self, Py_ssize_t row) except -1


cdef inline Cell cell(DrawColumns drawn, Source source, Py_ssize_t row) noexcept:
    return source.constant if source.column < 0 else drawn.pool.columns[source.column][row]


cdef inline uint32_t color_of(DrawColumns drawn, Py_ssize_t row) noexcept:
    return faded(<uint32_t>cell(drawn, drawn.color, row).i, cell(drawn, drawn.alpha, row).f)


cdef inline Py_ssize_t skip_hidden(DrawColumns drawn, Py_ssize_t row, Py_ssize_t end) noexcept:
    """Pass over a run of rows that cannot show, as most of a long list's are."""
    cdef const Cell* cells
    if drawn.culled.column >= 0:
        cells = drawn.pool.columns[drawn.culled.column]
        while row < end and cells[row].i:
            row += 1
    elif drawn.visible.column >= 0:
        cells = drawn.pool.columns[drawn.visible.column]
        while row < end and not cells[row].i:
            row += 1
    return row
