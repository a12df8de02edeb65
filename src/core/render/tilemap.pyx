# cython: cdivision=True
"""Tilemap drawing: culls a layer to the cells in view, sorts them, and adds a quad for each tile.

The draw list calls TilemapPainter's methods as paint callbacks. The grid is any lattice, so orthogonal,
isometric and staggered maps share the code. Python supplies each gid's pictures, so no file format is known
here.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, fabs, floor, fmod
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport qsort

from pyengine._core.render.brush cimport Brush, add_parallax
from pyengine._core.render.quads cimport Affine, DrawOrder, Picture, faded, shift
from pyengine._core.storage.column_map cimport declared_by
from pyengine._core.support.memory cimport grown_capacity, resize

from pyengine._core.support.errors import LimitError

cdef enum:
    MOST_CELLS = 4000000  # in one view of one layer
    MOST_SIZED_STAMPS = 65536

cdef double FARTHEST_CELL = 1e9


@cython.final
cdef class TileFrames:
    """The animation frames of one gid: each is (picture or None, six affine numbers, milliseconds).

    `spills` says that the tile reaches outside its cell, so that the draw order matters.
    """

    def __cinit__(self, list frames not None, bint spills):
        cdef Affine* at
        cdef double milliseconds
        self.spills = spills
        self.pictures = []
        frames = frames[:]
        resize(&self.placements, len(frames) + 1, sizeof(Affine))
        resize(&self.ends, len(frames) + 1, sizeof(double))
        for picture, placement, milliseconds in frames:
            at = &self.placements[len(self.pictures)]
            at.x, at.y, at.xx, at.xy, at.yx, at.yy = placement
            self.period += milliseconds if milliseconds > 0 else INFINITY  # Tiled stays on such a frame
            self.ends[len(self.pictures)] = self.period
            self.pictures.append(None if picture is None else <Picture?>picture)

    def __dealloc__(self):
        PyMem_Free(self.placements)
        PyMem_Free(self.ends)

    cdef Py_ssize_t frame_at(self, double milliseconds) noexcept:
        cdef Py_ssize_t frame = 0, count = len(self.pictures)
        cdef double time = fmod(milliseconds, self.period) if count > 1 else 0
        while frame + 1 < count and time >= self.ends[frame]:
            frame += 1
        return frame


@cython.final
cdef class Palette:
    """One map's stamps, each made by `stamp_of(gid, size or None)` when first seen, and its grid.

    No tile in a layer is further than `reach` from the corner of its cell. `order` is the signs of x and y
    in the drawing order.
    """

    def __cinit__(self, stamp_of, lattice, bint staggers_columns, bint staggers_odd, order, double reach):
        self.stamp_of = stamp_of
        self.stamps, self.sized_stamps = {}, {}
        self.origin, self.across, self.down = pair(lattice[0]), pair(lattice[1]), pair(lattice[2])
        self.stagger, self.box, self.order = pair(lattice[3]), pair(lattice[4]), pair(order)
        self.staggers_columns, self.staggers_odd = staggers_columns, staggers_odd
        self.reach = reach


@cython.final
cdef class TilemapPainter:
    """Paints a map's components with `palette_of(source)`, which is kept until `forget(id(source))`."""

    def __cinit__(self, world, palette_of):
        self.world = world
        self.palette_of = palette_of
        self.palettes = {}

    def __dealloc__(self):
        PyMem_Free(self.visible)

    def forget(self, key):
        self.palettes.pop(key, None)

    def paint_tile(self, sprite, Brush brush not None):
        cdef Palette palette = prepare(self, read(sprite, "source"))
        key = (read(sprite, "gid"), read(sprite, "width"), read(sprite, "height"))
        stamp = palette.sized_stamps.get(key)
        if stamp is None:
            if len(palette.sized_stamps) >= MOST_SIZED_STAMPS:
                palette.sized_stamps.clear()
            stamp = palette.sized_stamps[key] = palette.stamp_of(key[0], key[1:])
        cdef Affine at = place(sprite, brush)
        draw_tile(self, <TileFrames?>stamp, brush, at, color_of(sprite, brush), brush.depth)

    # A piece of an image layer, whose whole image is `width` by `height`.
    def paint_image(self, layer, Picture picture not None, double width, double height, Brush brush not None):
        """A piece of an image of that size."""
        cdef Affine copy, at = place(layer, brush)
        cdef uint32_t color = color_of(layer, brush)
        cdef Area seen = area_seen(&at, brush), copies = Area(0, 0, 0, 0)
        cdef Py_ssize_t column, row
        if read(layer, "repeat_x"):
            copies.left, copies.right = floor(seen.left / width), floor(seen.right / width)
        if read(layer, "repeat_y"):
            copies.top, copies.bottom = floor(seen.top / height), floor(seen.bottom / height)
        cdef double columns = copies.right - copies.left + 1, rows = copies.bottom - copies.top + 1
        if not (columns >= 1 and rows >= 1 and columns * rows <= MOST_CELLS):
            return
        for row in range(<Py_ssize_t>rows):
            for column in range(<Py_ssize_t>columns):
                copy = at
                shift(&copy, (copies.left + column) * width, (copies.top + row) * height)
                brush.quads.picture(&copy, picture, color, brush.depth)

    def paint_cells(self, layer, Brush brush not None):
        cdef Palette palette = prepare(self, read(layer, "source"))
        cdef Affine at = place(layer, brush)
        cdef uint32_t color = color_of(layer, brush)
        cdef dict blocks = read(layer, "blocks")
        cdef Area seen = area_seen(&at, brush)
        if self.busy or blocks is None:
            return
        self.busy = True  # making a stamp runs Python, which must not re-enter and overwrite `visible`
        try:
            gather(self, palette, blocks_under(palette, blocks, seen), seen)
            arrange(self, palette)
            draw_cells(self, palette, brush, at, color)
        finally:
            self.busy = False


cdef object read(object component, str role):
    return getattr(component, declared_by(type(component), "__tile_columns__").field(role))


cdef inline Pair pair(values) except *:
    cdef Pair both
    both.x, both.y = values
    return both


cdef Palette prepare(TilemapPainter tilemap, source):
    tilemap.milliseconds = <double>tilemap.world.time * 1000 + 1e-6  # lest rounding hold a frame back
    key = id(source)
    palette = tilemap.palettes.get(key)
    if palette is None:
        palette = tilemap.palettes[key] = tilemap.palette_of(source)
    return <Palette?>palette


cdef TileFrames stamp_for(Palette palette, uint32_t gid):
    key = <object>gid
    stamp = palette.stamps.get(key)
    if stamp is None:
        stamp = palette.stamps[key] = palette.stamp_of(key, None)
    return <TileFrames?>stamp


cdef uint32_t color_of(component, Brush brush) except? 0:
    return faded(<uint32_t><int64_t>read(component, "tint"), brush.alpha)


cdef Affine place(component, Brush brush) except *:
    """The component's transform to the screen. Parallax is measured from a point, as in Tiled."""
    cdef double lag_x = 1 - <double>read(component, "parallax_x")
    cdef double lag_y = 1 - <double>read(component, "parallax_y")
    cdef double x, y
    brush.check()
    cdef Affine at = brush.at
    if (lag_x != 0 or lag_y != 0) and not brush.depth.screen:
        x = (brush.view.x - <double>read(component, "origin_x")) * lag_x
        y = (brush.view.y - <double>read(component, "origin_y")) * lag_y
        add_parallax(&at, &brush.view, x, y)
    return at


cdef Area area_seen(Affine* at, Brush brush) noexcept:
    """The box around the screen, in a transform's local pixels. It has NaNs if the transform is singular."""
    cdef double half_x = brush.quads.width / 2, half_y = brush.quads.height / 2
    cdef double x = half_x - at.x, y = half_y - at.y, area = at.xx * at.yy - at.xy * at.yx
    cdef double middle_x = (x * at.yy - y * at.yx) / area, middle_y = (y * at.xx - x * at.xy) / area
    cdef double reach_x = (half_x * fabs(at.yy) + half_y * fabs(at.yx)) / fabs(area)
    cdef double reach_y = (half_x * fabs(at.xy) + half_y * fabs(at.xx)) / fabs(area)
    return Area(middle_x - reach_x, middle_y - reach_y, middle_x + reach_x, middle_y + reach_y)


cdef inline Area reached_from(Palette palette, Area area) noexcept:
    """Where the corners of the cells are whose tiles may reach into an area."""
    cdef double reach = palette.reach
    return Area(area.left - reach, area.top - reach, area.right + reach, area.bottom + reach)


cdef list blocks_under(Palette palette, dict blocks, Area area):
    """((x, y), cells) for each block whose tiles may reach into an area."""
    cdef Area cells = cells_under(palette, reached_from(palette, area))
    cdef int64_t x, y
    cdef list found = []
    if not (cells.left <= cells.right and cells.top <= cells.bottom):
        return found
    cdef int64_t left = <int64_t>floor(cells.left / SIDE), right = <int64_t>floor(cells.right / SIDE)
    cdef int64_t top = <int64_t>floor(cells.top / SIDE), bottom = <int64_t>floor(cells.bottom / SIDE)
    if (right - left + 1) * (bottom - top + 1) > len(blocks):
        for item in list(blocks.items()):
            x, y = item[0]
            if left <= x <= right and top <= y <= bottom:
                found.append(item)
        return found
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            block = blocks.get((x, y))
            if block is not None:
                found.append(((x, y), block))
    return found


cdef int gather(TilemapPainter tilemap, Palette palette, list blocks, Area area) except -1:
    """Find the cells whose tiles may reach into an area, among what `blocks_under` gave for it."""
    cdef Area near = reached_from(palette, area), cells = cells_under(palette, near)
    cdef int64_t x, y
    tilemap.count = 0
    for (x, y), block in blocks:
        gather_block(tilemap, palette, block, x * SIDE, y * SIDE, cells, near)
    return 0


cdef Area cells_under(Palette palette, Area area) noexcept:
    """A range of columns and rows that includes every cell with its corner in an area; inverted if none."""
    cdef Pair across = palette.across, down = palette.down
    cdef double size = across.x * down.y - across.y * down.x
    cdef double x = (area.left + area.right) / 2 - palette.origin.x, half_x = (area.right - area.left) / 2
    cdef double y = (area.top + area.bottom) / 2 - palette.origin.y, half_y = (area.bottom - area.top) / 2
    cdef double column = (x * down.y - y * down.x) / size, row = (y * across.x - x * across.y) / size
    cdef double columns = (half_x * fabs(down.y) + half_y * fabs(down.x)) / fabs(size) + 1
    cdef double rows = (half_x * fabs(across.y) + half_y * fabs(across.x)) / fabs(size) + 1
    if not fabs(column) + fabs(row) + columns + rows < INFINITY:
        return Area(1, 1, 0, 0)
    return Area(
        max(floor(column - columns), -FARTHEST_CELL), max(floor(row - rows), -FARTHEST_CELL),
        min(floor(column + columns), FARTHEST_CELL), min(floor(row + rows), FARTHEST_CELL),
    )


cdef int gather_block(
    TilemapPainter tilemap, Palette palette, bytes block, int64_t left, int64_t top, Area cells, Area near
) except -1:
    cdef int64_t column, row
    cdef const uint8_t* cell
    cdef uint32_t gid
    cdef Pair corner
    cdef VisibleCell tile
    cdef bint staggered
    if block is None or len(block) != 4 * SIDE * SIDE:
        raise ValueError("a block of cells has the wrong size")
    for row in range(max(top, <int64_t>cells.top), min(top + SIDE, <int64_t>cells.bottom + 1)):
        for column in range(max(left, <int64_t>cells.left), min(left + SIDE, <int64_t>cells.right + 1)):
            cell = <const uint8_t*>PyBytes_AS_STRING(block) + 4 * ((row - top) * SIDE + column - left)
            gid = cell[0] | cell[1] << 8 | cell[2] << 16 | <uint32_t>cell[3] << 24
            if gid == 0:
                continue
            staggered = ((column if palette.staggers_columns else row) & 1) == palette.staggers_odd
            corner.x = palette.origin.x + column * palette.across.x + row * palette.down.x
            corner.y = palette.origin.y + column * palette.across.y + row * palette.down.y
            if staggered:
                corner.x, corner.y = corner.x + palette.stagger.x, corner.y + palette.stagger.y
            if near.left <= corner.x <= near.right and near.top <= corner.y <= near.bottom:
                if tilemap.count == tilemap.capacity:
                    grow(tilemap)
                tile.first, tile.second = corner.y * palette.order.y, corner.x * palette.order.x
                tile.corner, tile.gid = corner, gid
                tilemap.visible[tilemap.count] = tile
                tilemap.count += 1
    return 0


cdef int grow(TilemapPainter tilemap) except -1:
    cdef Py_ssize_t capacity = min(grown_capacity(tilemap.capacity, 0), <Py_ssize_t>MOST_CELLS)
    if tilemap.count == capacity:
        raise LimitError(f"a view shows at most {<int>MOST_CELLS:,} tiles of a layer; zoom in")
    resize(&tilemap.visible, capacity, sizeof(VisibleCell))
    tilemap.capacity = capacity
    return 0


cdef int arrange(TilemapPainter tilemap, Palette palette) except -1:
    """Sort the cells: in Tiled's order if tiles may overlap, else by gid, which gives fewer batches."""
    cdef Py_ssize_t index
    cdef uint32_t last = 0
    cdef bint spills = False
    for index in range(tilemap.count):
        if tilemap.visible[index].gid != last:
            last = tilemap.visible[index].gid
            if stamp_for(palette, last).spills:
                spills = True
                break
    if not spills:
        for index in range(tilemap.count):
            tilemap.visible[index].first, tilemap.visible[index].second = tilemap.visible[index].gid, 0
    if tilemap.count:
        qsort(tilemap.visible, tilemap.count, sizeof(VisibleCell), compare)
    return 0


cdef int compare(const void* left, const void* right) noexcept nogil:
    cdef const VisibleCell* a = <const VisibleCell*>left
    cdef const VisibleCell* b = <const VisibleCell*>right
    if a.first != b.first:
        return 1 if a.first > b.first else -1
    return (a.second > b.second) - (a.second < b.second)


cdef int draw_cells(
    TilemapPainter tilemap, Palette palette, Brush brush, Affine at, uint32_t color
) except -1:
    cdef Py_ssize_t index
    cdef TileFrames stamp = None
    cdef VisibleCell tile
    cdef Affine cell
    cdef DrawOrder depth = brush.depth
    cdef double scale = (at.yx * brush.view.at.yx + at.yy * brush.view.at.yy) / brush.view.zoom ** 2
    for index in range(tilemap.count):
        tile = tilemap.visible[index]
        if index == 0 or tile.gid != tilemap.visible[index - 1].gid:
            stamp = stamp_for(palette, tile.gid)
        cell = at
        shift(&cell, tile.corner.x, tile.corner.y)
        if brush.depth.y > -INFINITY:  # sorted by y, each tile by the bottom of its cell
            depth.y = brush.depth.y + (tile.corner.y + palette.box.y) * scale
        draw_tile(tilemap, stamp, brush, cell, color, depth)
    return 0


cdef inline int draw_tile(
    TilemapPainter tilemap, TileFrames stamp, Brush brush, Affine at, uint32_t color, DrawOrder depth
) except -1:
    if not stamp.pictures:
        return 0
    cdef Py_ssize_t frame = stamp.frame_at(tilemap.milliseconds)
    picture = stamp.pictures[frame]
    if picture is None:
        return 0
    cdef Affine* own = &stamp.placements[frame]
    shift(&at, own.x, own.y)
    at = Affine(
        at.x, at.y,
        own.xx * at.xx + own.xy * at.yx, own.xx * at.xy + own.xy * at.yy,
        own.yx * at.xx + own.yy * at.yx, own.yx * at.xy + own.yy * at.yy,
    )
    return brush.quads.picture(&at, <Picture>picture, color, depth)
