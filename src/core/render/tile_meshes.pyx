# cython: cdivision=True
"""Tile layers that stay on the graphics card.

A mesh has the tiles of an area somewhat larger than the view, in the layer's own pixels, so a device uploads
it once and then draws it under any transform. It is built again only when the view leaves that area, or one
of its cells is edited. Animation rewrites just the table of its tiles. In the draw list a mesh is a single
quad, whose page is a `PlacedMesh`.
"""

cimport cython
from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, uint32_t

from pyengine._core.render.brush cimport Brush
from pyengine._core.render.quads cimport Affine, Corners, Detail, Float2, Picture, is_aligned
from pyengine._core.render.tilemap cimport (
    Area, Palette, TileFrames, TilemapPainter, VisibleCell, area_seen, arrange, blocks_under, color_of,
    gather, place, prepare, read, stamp_for,
)

cdef enum:
    LARGEST_VIEW = 500000  # cells; a layer that is seen from further off is drawn tile by tile

cdef double MARGIN = 0.25  # of the view's size, on each side


cdef struct Placement:  # of the same size and shape as a PackedQuad
    Float2 corner       # of the cell, from the mesh's origin
    uint32_t unused
    int32_t detail      # one for each gid, whose corners are measured from the cell's


@cython.final
cdef class TileMesh:
    cdef readonly bytes quads, details
    cdef readonly list runs    # (page, first quad, count)
    cdef Palette palette
    cdef list blocks           # as `blocks_under` gave them
    cdef Area area
    cdef list stamps, frames   # for each Detail, its TileFrames and the frame that it has
    cdef bint is_animated
    cdef object __weakref__


@cython.final
cdef class PlacedMesh:
    cdef readonly TileMesh mesh
    cdef readonly tuple transform  # from the mesh's origin to the view: x, y, xx, xy, yx and yy
    cdef readonly bint snaps       # whether edges are to be rounded to whole pixels


@cython.final
cdef class TileMeshes:
    """Paints tile layers as meshes, and keeps those that the last frame used."""
    cdef TilemapPainter painter
    cdef dict kept, used  # id of a layer -> its meshes, one for each camera that is somewhere else

    def __cinit__(self, TilemapPainter painter not None):
        self.painter, self.kept, self.used = painter, {}, {}

    def start_frame(self):
        self.kept, self.used = self.used, {}

    def paint(self, layer, Brush brush not None):
        cdef Palette palette = prepare(self.painter, read(layer, "source"))
        cdef Affine at = place(layer, brush)
        cdef Area seen = area_seen(&at, brush)
        cdef dict blocks = read(layer, "blocks")
        cdef double cells = size_of(seen) / (palette.box.x * palette.box.y)
        # Sorted by y, tiles go between other things; and a material has values for each.
        if brush.depth.y > -INFINITY or brush.quads.style is not None or not cells <= LARGEST_VIEW:
            return self.painter.paint_cells(layer, brush)
        if self.painter.busy or blocks is None:
            return
        cdef TileMesh mesh = mesh_for(self, id(layer), palette, blocks, seen)
        if mesh.runs:
            add_mesh(mesh, brush, at, color_of(layer, brush))


cdef inline double size_of(Area area) noexcept:
    return (area.right - area.left) * (area.bottom - area.top)


cdef TileMesh mesh_for(TileMeshes meshes, object key, Palette palette, dict blocks, Area seen):
    cdef TileMesh mesh
    cdef list used = meshes.used.setdefault(key, [])
    for mesh in (*used, *meshes.kept.get(key, ())):
        if serves(mesh, palette, blocks, seen) and animate(mesh, meshes.painter.milliseconds):
            break
    else:
        meshes.painter.busy = True  # making a stamp runs Python, which must not overwrite the painter's cells
        try:
            mesh = build(meshes.painter, palette, blocks, seen)
        finally:
            meshes.painter.busy = False
    if mesh not in used:
        used.append(mesh)
    return mesh


cdef bint serves(TileMesh mesh, Palette palette, dict blocks, Area seen) except -1:
    cdef Area area = mesh.area
    return (
        mesh.palette is palette and size_of(area) <= 4 * size_of(seen)
        and area.left <= seen.left and area.top <= seen.top
        and seen.right <= area.right and seen.bottom <= area.bottom
        and blocks_under(palette, blocks, area) == mesh.blocks
    )


cdef TileMesh build(TilemapPainter painter, Palette palette, dict blocks, Area seen):
    cdef TileMesh mesh = TileMesh()
    cdef double across = MARGIN * (seen.right - seen.left), down = MARGIN * (seen.bottom - seen.top)
    cdef Area area = Area(
        floor(seen.left - across), floor(seen.top - down), seen.right + across, seen.bottom + down
    )
    mesh.palette, mesh.area, mesh.blocks = palette, area, blocks_under(palette, blocks, area)
    mesh.stamps, mesh.frames, mesh.runs = [], [], []
    gather(painter, palette, mesh.blocks, area)
    arrange(painter, palette)
    cdef bytearray memory = bytearray(painter.count * sizeof(Placement))
    cdef Placement* placements = <Placement*><char*>memory
    cdef VisibleCell* tile
    cdef dict known = {}  # gid -> its Detail's index, and its page
    cdef Py_ssize_t index, first = 0
    cdef int32_t detail = 0
    page = run_page = None
    for index in range(painter.count):
        tile = &painter.visible[index]
        if index == 0 or tile.gid != painter.visible[index - 1].gid:
            if tile.gid not in known:
                known[tile.gid] = add_stamp(mesh, stamp_for(palette, tile.gid), painter.milliseconds)
            detail, page = known[tile.gid]
            if page is not None and page is not run_page:
                if run_page is not None:
                    mesh.runs.append((run_page, first, index - first))
                run_page, first = page, index
        placements[index].corner.x = <float>(tile.corner.x - area.left)
        placements[index].corner.y = <float>(tile.corner.y - area.top)
        placements[index].detail = detail
    if run_page is not None:
        mesh.runs.append((run_page, first, painter.count - first))
    mesh.quads = bytes(memory)
    write_details(mesh)
    return mesh


cdef tuple add_stamp(TileMesh mesh, TileFrames stamp, double milliseconds):
    cdef Py_ssize_t frame = stamp.frame_at(milliseconds)
    mesh.stamps.append(stamp)
    mesh.frames.append(frame)
    mesh.is_animated |= len(stamp.pictures) > 1
    return len(mesh.stamps) - 1, page_of(stamp, frame)


cdef inline object page_of(TileFrames stamp, Py_ssize_t frame):
    picture = stamp.pictures[frame] if stamp.pictures else None
    return None if picture is None else (<Picture>picture).page


cdef bint animate(TileMesh mesh, double milliseconds) except -1:
    """False if a tile's new frame is on another page, so that the runs no longer hold."""
    cdef TileFrames stamp
    if not mesh.is_animated:
        return True
    cdef list frames = [stamp.frame_at(milliseconds) for stamp in mesh.stamps]
    if frames != mesh.frames:
        for stamp, old, new in zip(mesh.stamps, mesh.frames, frames):
            if page_of(stamp, old) is not page_of(stamp, new):
                return False
        mesh.frames = frames
        write_details(mesh)
    return True


cdef int write_details(TileMesh mesh) except -1:
    """A tile with no picture is left with no area."""
    cdef bytearray memory = bytearray(len(mesh.stamps) * sizeof(Detail))
    cdef Detail* detail = <Detail*><char*>memory
    cdef TileFrames stamp
    cdef Picture picture
    cdef Affine* at
    cdef Py_ssize_t frame
    cdef int corner
    cdef double x, y
    for stamp, frame in zip(mesh.stamps, mesh.frames):
        if page_of(stamp, frame) is not None:
            picture, at = stamp.pictures[frame], &stamp.placements[frame]
            detail.texels = picture.texels
            for corner in range(4):
                x = (corner == 1 or corner == 2) * picture.width - picture.origin_x
                y = (corner >= 2) * picture.height - picture.origin_y
                detail.corners[corner].x = <float>(at.x + x * at.xx + y * at.yx)
                detail.corners[corner].y = <float>(at.y + x * at.xy + y * at.yy)
        detail += 1
    mesh.details = bytes(memory)
    return 0


cdef int add_mesh(TileMesh mesh, Brush brush, Affine at, uint32_t color) except -1:
    cdef PlacedMesh placed = PlacedMesh()
    cdef double x = mesh.area.left, y = mesh.area.top
    cdef Corners corners
    placed.mesh, placed.snaps = mesh, is_aligned(&at)
    placed.transform = at.x + x * at.xx + y * at.yx, at.y + x * at.xy + y * at.yy, at.xx, at.xy, at.yx, at.yy
    corners.x[:] = [0, 0, 0, 0]
    corners.y[:] = [0, 0, 0, 0]
    brush.check()
    return brush.quads.add(&corners, Picture(placed, 0, 0, 0, 0), color, &brush.depth)
