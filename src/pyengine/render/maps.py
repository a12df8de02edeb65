"""Drawing tile maps.

The core's `TilemapPainter` walks the visible cells. The first time that it meets a gid, it asks here for a
`TileFrames`: the picture, placement and duration of each of that tile's animation frames.
"""

from weakref import WeakKeyDictionary, finalize, ref

from pyengine._core.render.brush import Brush
from pyengine._core.render.quads import Picture
from pyengine._core.render.tile_meshes import TileMeshes
from pyengine._core.render.tilemap import Palette, TileFrames, TilemapPainter
from pyengine.render.textures import Textures
from pyengine.resources.media import Pixels
from pyengine.tilemap.layers import ImageLayer, TileLayer
from pyengine.tilemap.source import LoadedMap, MapFile
from pyengine.tilemap.tiled.geometry import Affine, fit_tile, place_tile, size_in_layer
from pyengine.tilemap.tiled.model import Frame, MapData, Point, Tileset
from pyengine.world.world import World

_PIECE = 2048  # an image layer is cut into squares of this side, which every renderer takes


class Maps:
    """Draws the maps of one world."""

    def __init__(self, world: World, textures: Textures) -> None:
        self._textures = textures
        self._painter = TilemapPainter(world, self._palette)
        self._pieces: WeakKeyDictionary[Pixels, list[Picture]] = WeakKeyDictionary()
        self._meshes = TileMeshes(self._painter)
        self.paint_tile, self.start_frame = self._painter.paint_tile, self._meshes.start_frame

    def paint_cells(self, layer: TileLayer, brush: Brush) -> None:
        """A device with shaders keeps the tiles, and needs only their transform in each frame."""
        if self._textures.device.shaders is None:
            self._painter.paint_cells(layer, brush)
        else:
            self._meshes.paint(layer, brush)

    def _palette(self, source: MapFile) -> Palette:
        finalize(source, _forget, ref(self), id(source))
        data = source.value.data
        grid = data.grid
        order = grid.render_order if grid.orientation == "orthogonal" else "right-down"
        return Palette(
            _StampMaker(source.value, self._textures).stamp,
            grid.lattice[:5],
            grid.lattice.staggers_columns,
            grid.lattice.staggers_odd,
            (-1 if "left" in order else 1, -1 if "up" in order else 1),
            max(grid.lattice.box) + max((_reach(data, tileset) for tileset in data.tilesets), default=0),
        )

    def paint_image(self, layer: ImageLayer, brush: Brush) -> None:
        loaded = layer._source.value
        image = loaded.data.layers[layer._index].image if layer._index < len(loaded.data.layers) else None
        if image not in loaded.pixels:  # the map has changed since the game was saved
            return
        pixels = loaded.pixels[image]
        if pixels not in self._pieces:
            self._pieces[pixels] = [
                self._textures.picture(
                    pixels,
                    str(image.file),
                    (x, y, min(pixels.width - x, _PIECE), min(pixels.height - y, _PIECE)),
                    origin=(-x, -y),
                )
                for y in range(0, pixels.height, _PIECE)
                for x in range(0, pixels.width, _PIECE)
            ]
        for piece in self._pieces[pixels]:
            self._painter.paint_image(layer, piece, pixels.width, pixels.height, brush)


def _forget(maps: "ref[Maps]", key: int) -> None:
    if (alive := maps()) is not None:
        alive._painter.forget(key)


def _reach(data: MapData, tileset: Tileset) -> float:
    """How far from the bottom left of its cell any of these tiles may be drawn."""
    ids = [0, *tileset.tiles]
    longest = max(max(size_in_layer(data, tileset, id)) for id in ids)
    least = max(min(min(tileset.size_of(id)) for id in ids), 1)
    offset = max(map(abs, tileset.offset)) * (longest / least if tileset.fits_grid else 1)
    return offset + longest * (1.25 if data.grid.orientation == "hexagonal" else 1)


class _StampMaker:
    """Makes the stamps of one map."""

    def __init__(self, loaded: LoadedMap, textures: Textures) -> None:
        self._loaded = loaded
        self._textures = textures
        self._pictures: dict[tuple[int, int], Picture | None] = {}  # by first gid and id

    def stamp(self, gid: int, size: Point | None) -> TileFrames:
        """The stamp for a tile object of this size, or for a cell if `size` is None."""
        data = self._loaded.data
        if not data.has(gid):
            return TileFrames([], False)
        tileset, id = data.tileset_of(gid)
        frames = [frame for frame in tileset.tile(id).frames if tileset.has(frame.id)] or [Frame(id, 0)]
        places = [
            place_tile(data, gid, f.id) if size is None else fit_tile(data, gid, size, f.id) for f in frames
        ]
        spills = data.grid.orientation != "orthogonal" or any(
            _spills(place, tileset.size_of(frame.id), data.grid.lattice.box)
            for frame, place in zip(frames, places, strict=True)
        )
        pictures = [self._picture(tileset, frame.id) for frame in frames]
        return TileFrames(
            list(zip(pictures, places, (frame.milliseconds for frame in frames), strict=True)), spills
        )

    def _picture(self, tileset: Tileset, id: int) -> Picture | None:
        if (tileset.first_gid, id) not in self._pictures:
            image = tileset.image_of(id)
            picture = None
            if image is not None and (pixels := self._loaded.pixels.get(image)) is not None:
                x, y, width, height = tileset.region_of(id, pixels.width, pixels.height)
                if width > 0 and height > 0:
                    picture = self._textures.picture(
                        pixels, str(image.file), (x, y, width, height), origin=(0, 0)
                    )
            self._pictures[tileset.first_gid, id] = picture
        return self._pictures[tileset.first_gid, id]


def _spills(place: Affine, size: Point, box: Point) -> bool:
    corners = place(0, 0), place(*size)
    return not all(-1e-9 <= corner[i] <= box[i] + 1e-9 for corner in corners for i in (0, 1))
