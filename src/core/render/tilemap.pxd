cimport cython
from libc.stdint cimport uint32_t

from pyengine._core.render.brush cimport Brush
from pyengine._core.render.quads cimport Affine

cdef enum:
    SIDE = 32  # of a block, in cells


cdef struct Pair:
    double x, y


cdef struct Area:
    double left, top, right, bottom


cdef struct VisibleCell:  # a non-empty cell in view
    double first, second  # the sort key for the draw order
    Pair corner
    uint32_t gid


@cython.final
cdef class TileFrames:
    cdef list pictures
    cdef Affine* placements
    cdef double* ends
    cdef double period
    cdef bint spills

    cdef Py_ssize_t frame_at(self, double milliseconds) noexcept


@cython.final
cdef class Palette:
    cdef object stamp_of
    cdef dict stamps, sized_stamps
    cdef Pair origin, across, down, stagger, box, order
    cdef bint staggers_columns, staggers_odd
    cdef double reach


@cython.final
cdef class TilemapPainter:
    cdef object world, palette_of
    cdef double milliseconds  # the world's time, by which tiles are animated
    cdef dict palettes
    cdef VisibleCell* visible
    cdef Py_ssize_t count, capacity
    cdef bint busy


cdef object read(object component, str role)
cdef Palette prepare(TilemapPainter tilemap, source)
cdef TileFrames stamp_for(Palette palette, uint32_t gid)
cdef uint32_t color_of(component, Brush brush) except? 0
cdef Affine place(component, Brush brush) except *
cdef Area area_seen(Affine* at, Brush brush) noexcept
cdef list blocks_under(Palette palette, dict blocks, Area area)
cdef int gather(TilemapPainter tilemap, Palette palette, list blocks, Area area) except -1
cdef int arrange(TilemapPainter tilemap, Palette palette) except -1
