"""Reading a tileset: embedded or external, one image or a collection, new or old."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from pyengine.physics.cell_blocks import TILE_BITS
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element, MapError, MapLimitError, as_integer
from pyengine.tilemap.tiled.files import locate, open_document, why_absent
from pyengine.tilemap.tiled.grid import Grid
from pyengine.tilemap.tiled.images import read_image
from pyengine.tilemap.tiled.model import Frame, ObjectData, Properties, TileData, Tileset
from pyengine.tilemap.tiled.project import Project
from pyengine.tilemap.tiled.properties import read_class, read_properties, with_defaults

ALIGNMENTS = {
    "unspecified": (0.0, 1.0),
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}
"""The point of a tile object, as a share of its size, that its x and y give."""


def read_tileset(
    element: Element,
    first_gid: int,
    grid: Grid,
    project: Project,
    read_shape: Callable[[Element], ObjectData],
) -> Tileset:
    if element.text("source").startswith((":/", "qrc:/")):  # Tiled's built-in automapping tiles
        element.warn(f"{element.text('source')!r} is inside the editor, so its tiles are not drawn")
        return Tileset(first_gid, element.text("source"), is_editors=True)
    file = locate(element, "source") if element.has("source") else None
    if file is not None:
        # A file that cannot be opened matters only if one of its tiles is used.
        if not os.path.exists(file):
            return Tileset(first_gid, file.stem, file, problem=f"{element.place}: {why_absent(file)}")
        try:
            element = open_document(file, "tileset", element.warnings)
        except MapLimitError:
            raise
        except MapError as error:
            return Tileset(first_gid, file.stem, file, problem=str(error))
    offset = element.part(element.values.get("tileoffset") or {}, "tileoffset")
    image = read_image(element)
    least = 0 if image is None else 1
    tileset = Tileset(
        first_gid=first_gid,
        name=element.text("name"),
        file=file,
        tile_width=element.integer("tilewidth", grid.tile_width, least, limits.COORDINATE),
        tile_height=element.integer("tileheight", grid.tile_height, least, limits.COORDINATE),
        noted_count=element.integer("tilecount"),
        margin=element.integer("margin", 0, 0, limits.COORDINATE),
        spacing=element.integer("spacing", 0, 0, limits.COORDINATE),
        image=image,
        offset=(offset.number("x"), offset.number("y")),
        alignment=element.choice("objectalignment", list(ALIGNMENTS)),
        fits_grid=element.choice("tilerendersize", ("tile", "grid")) == "grid",
        keeps_aspect=element.style("fillmode", ("stretch", "preserve-aspect-fit")) != "stretch",
        tiles={
            tile.integer("id", None, 0, TILE_BITS): _tile(tile, project, read_shape)
            for tile in _tiles(element)
        },
        properties=with_defaults(
            read_properties(element, project), project, element.text("class"), "tileset"
        ),
    )
    tileset = replace(tileset, isometric_grid=_isometric_grid(element, tileset))
    if image is None or tileset.noted_count:
        return tileset
    # An old file states no tile count, but does state its image's size at the time.
    columns, rows = tileset.layout(element.integer("imagewidth"), element.integer("imageheight"))
    return replace(tileset, noted_count=columns * rows)


def _isometric_grid(element: Element, tileset: Tileset) -> Grid | None:
    grid = element.part(element.values.get("grid") or {}, "grid")
    if grid.text("orientation") != "isometric":
        return None
    width, height = (grid.integer(key, 0, high=limits.COORDINATE) for key in ("width", "height"))
    if min(width, height) <= 0:
        width, height = max(tileset.tile_width, 1), max(tileset.tile_height, 1)
    return Grid("isometric", 1, 1, width, height)


def _tiles(tileset: Element) -> list[Element]:
    listed = tileset.parts("tiles", "tile") if isinstance(tileset.values.get("tiles"), list) else None
    if listed is not None and not tileset.has("tileproperties"):
        return listed

    # JSON before Tiled 1.2 keeps three tables, each by id.
    def table(key: str) -> dict[str, Any]:
        return tileset.part(tileset.values.get(key) or {}, key).values

    entries = table("tiles") if listed is None else {tile.text("id"): tile.values for tile in listed}
    tiles = {id: {**tileset.part(values, "tile").values, "id": id} for id, values in entries.items()}
    for old, new in (("tileproperties", "properties"), ("tilepropertytypes", "propertytypes")):
        for id, values in table(old).items():
            tiles.setdefault(id, {"id": id})[new] = values
    return [tileset.part(values, "tile") for values in tiles.values()]


def _tile(element: Element, project: Project, read_shape: Callable[[Element], ObjectData]) -> TileData:
    x, y, width, height = (
        element.integer(key, 0, 0, limits.COORDINATE) for key in ("x", "y", "width", "height")
    )
    shapes = element.part(element.values.get("objectgroup") or {}, "collision")
    # As in Tiled, the properties of a tile's collision layer count as the tile's.
    properties = read_properties(shapes, project) | read_properties(element, project)
    frames = tuple(
        Frame(frame.integer("tileid", None), frame.integer("duration", 0, 0, 2**31))
        for frame in element.parts("animation", "frame")
    )
    return TileData(
        type=read_class(element),
        properties=with_defaults(properties, project, read_class(element), "tile"),
        image=read_image(element),
        region=(x, y, width, height),
        frames=frames or tuple(_frames_in(properties)),
        shapes=tuple(map(read_shape, shapes.parts("objects", "object"))),
    )


def _frames_in(properties: Properties) -> Iterator[Frame]:
    """Before Tiled had animations, games spelled them as properties, which it still plays."""
    for index in count():
        id, delay = (as_integer(properties.get(f"animation-{part}{index}")) for part in ("frame", "delay"))
        if id is None or delay is None or not 0 <= 10 * delay <= 2**31:
            return
        yield Frame(id, 10 * delay)
