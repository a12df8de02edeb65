"""Reading a whole map.

`read_map` is the package's entry point, for `World.load_map` and `pyengine map`. It resolves tilesets and
templates, and flattens groups into a list of layers that inherit their settings. Cells are counted against
the limit before they are decoded.
"""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pyengine.physics.cell_blocks import TILE_BITS, Blocks, paste, room_for
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.checks import check_map
from pyengine.tilemap.tiled.element import Element, MapLimitError, as_integer
from pyengine.tilemap.tiled.encodings import decode_cells
from pyengine.tilemap.tiled.files import locate, open_document, why_absent
from pyengine.tilemap.tiled.grid import Grid
from pyengine.tilemap.tiled.images import read_image
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData, Properties, Tileset
from pyengine.tilemap.tiled.objects import read_object, with_class
from pyengine.tilemap.tiled.project import Project
from pyengine.tilemap.tiled.properties import read_properties, with_defaults
from pyengine.tilemap.tiled.tilesets import read_tileset

_KINDS = {"tilelayer": "tiles", "objectgroup": "objects", "imagelayer": "image", "group": "group"}
_UNKNOWN_COUNT = 1 << 20  # the gids reserved for a tileset of unknown size


def read_map(file: Path) -> MapData:
    """Read a TMX or JSON map, with its tilesets and templates, or raise `MapError`."""
    data = _Reader(open_document(file, "map", [])).read()
    check_map(data)
    return data


def _read_grid(root: Element) -> Grid:
    tile_width, tile_height = (
        root.integer(key, None, 1, limits.COORDINATE) for key in ("tilewidth", "tileheight")
    )
    size = 0 if root.truth("infinite") else None
    return Grid(
        orientation=root.choice("orientation", ("orthogonal", "isometric", "staggered", "hexagonal")),
        columns=root.integer("width", size, 0, limits.COORDINATE),
        rows=root.integer("height", size, 0, limits.COORDINATE),
        tile_width=tile_width,
        tile_height=tile_height,
        render_order=root.style("renderorder", ("right-down", "right-up", "left-down", "left-up")),
        stagger_axis=root.choice("staggeraxis", ("y", "x")),
        stagger_index=root.choice("staggerindex", ("odd", "even")),
        hex_side=max(root.integer("hexsidelength", 0, high=limits.COORDINATE), 0),
    )


def _parallax(layer: Element, axis: str, above: float) -> float:
    """A layer's parallax factor, multiplied by its groups'."""
    return above * layer.number(f"parallax{axis}", 1.0, limits.MAGNITUDE / max(abs(above), 1))


class _Reader:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._grid = _read_grid(root)
        self._project = Project(root.file, root.warnings)
        self._tilesets: list[Tileset] = []
        self._templates: dict[Path, ObjectData] = {}
        self._template_files: set[Path] = set()
        self._room = limits.CELLS

    def read(self) -> MapData:
        root = self._root
        for element in root.parts("tilesets", "tileset"):
            self._add_tileset(element, element.integer("firstgid", self._next_gid(), 0, TILE_BITS))
        layers = tuple(self._layers(root, LayerData(), ()))
        data = MapData(
            file=root.file,
            grid=self._grid,
            infinite=root.truth("infinite"),
            type=root.text("class"),
            background=root.color("backgroundcolor"),
            parallax_origin=(root.number("parallaxoriginx"), root.number("parallaxoriginy")),
            properties=self._properties(root, "map"),
            tilesets=tuple(sorted(self._tilesets, key=lambda tileset: tileset.first_gid)),
            layers=layers,
            warnings=root.warnings,
            missing=[],
            templates=frozenset(self._template_files),
        )
        # Last, since a template may add the tileset that gives an object its class.
        layers = tuple(replace(layer, objects=self._classed(data, layer)) for layer in layers)
        return replace(data, layers=layers, project=self._project.file)

    def _classed(self, data: MapData, layer: LayerData) -> tuple[ObjectData, ...]:
        return tuple(with_class(item, self._project, data.tile(item.gid)) for item in layer.objects)

    def _properties(self, element: Element, use: str) -> Properties:
        own = read_properties(element, self._project)
        return with_defaults(own, self._project, element.text("class"), use)

    def _add_tileset(self, element: Element, first_gid: int) -> Tileset:
        self._tilesets.append(read_tileset(element, first_gid, self._grid, self._project, self._shape))
        return self._tilesets[-1]

    def _next_gid(self) -> int:
        if not self._tilesets:
            return 1
        last = self._tilesets[-1]
        return min(last.first_gid + (_UNKNOWN_COUNT if last.count is None else last.count), TILE_BITS)

    def _layers(
        self, parent: Element, above: LayerData, groups: tuple[LayerData, ...]
    ) -> Iterator[LayerData]:
        if len(groups) > limits.NESTING:
            raise parent.error(f"groups nest deeper than the limit of {limits.NESTING}", MapLimitError)
        for element in parent.parts("layers", "layer"):
            layer = self._layer(element, above, groups)
            yield layer
            if layer.kind == "group":
                yield from self._layers(element, layer, (*groups, layer))

    def _layer(self, element: Element, above: LayerData, groups: tuple[LayerData, ...]) -> LayerData:
        kind = _KINDS[element.choice("type", list(_KINDS))]
        x, y = element.number("offsetx"), element.number("offsety")
        if kind == "image" and not element.has("offsetx"):  # before Tiled 0.15
            x, y = element.number("x"), element.number("y", y) or y
        blend = element.text("mode") or "normal"
        if blend not in ("normal", "add", "multiply"):
            element.warn(f"its blend mode {blend!r} is not supported, and is drawn as normal")
            blend = "normal"
        tint = element.color("tintcolor") or (255, 255, 255, 255)
        red, green, blue, alpha = (round(a * b / 255) for a, b in zip(tint, above.tint, strict=True))
        return LayerData(
            kind=kind,
            place=element.place,
            id=as_integer(element.values.get("id")) or 0,
            name=element.text("name"),
            type=element.text("class"),
            groups=groups,
            offset=(above.offset[0] + x, above.offset[1] + y),
            opacity=above.opacity * min(max(element.number("opacity", 1.0), 0.0), 1.0),
            visible=element.truth("visible", True) and above.visible,
            tint=(red, green, blue, alpha),
            parallax=(_parallax(element, "x", above.parallax[0]), _parallax(element, "y", above.parallax[1])),
            properties=self._properties(element, "layer"),
            blocks=self._cells(element) if kind == "tiles" else {},
            objects=tuple(map(self._object, element.parts("objects", "object"))),
            sorts_by_y=element.text("draworder") != "index",
            image=read_image(element) if kind == "image" else None,
            repeat=(element.truth("repeatx"), element.truth("repeaty")),
            blend=blend,
        )

    def _cells(self, layer: Element) -> Blocks:
        far = limits.COORDINATE
        blocks: Blocks = {}
        chunks = layer.parts("chunks", "chunk")
        data = layer.values.get("data")
        if not chunks and (
            data is None or (self._root.truth("infinite") and not str(data).strip("[] \t\r\n"))
        ):
            return blocks
        for holder in chunks or [layer]:
            column, row = (holder.integer(key, 0, -far, far) for key in ("x", "y"))
            width = holder.integer("width", None if chunks else self._grid.columns, 0, far)
            height = holder.integer("height", None if chunks else self._grid.rows, 0, far)
            if max(room_for(column, row, width, height), len(blocks)) > self._room:
                raise holder.error(
                    f"its {width} x {height} cells take the map past the limit of {limits.CELLS:,}; "
                    "split the map",
                    MapLimitError,
                )
            before = len(blocks)
            paste(blocks, column, row, width, decode_cells(layer, holder, width, height))
            self._room -= max(width * height, (len(blocks) - before) * room_for(0, 0, 1, 1))
        return blocks

    def _object(self, element: Element) -> ObjectData:
        if not element.has("template"):
            return read_object(element, self._project)
        file = self._template_file(element)
        if file not in self._templates:
            root, template = self._open_template(element, file)
            self._templates[file] = replace(template, gid=self._translate(root, template.gid))
        return read_object(element, self._project, self._templates[file])

    def _shape(self, element: Element) -> ObjectData:
        """A tile's collision shape. Its template's tileset is not followed, so there can be no cycle."""
        template = ObjectData()
        if element.has("template"):
            template = self._open_template(element, self._template_file(element))[1]
        return with_class(read_object(element, self._project, template), self._project)

    def _template_file(self, element: Element) -> Path:
        file = locate(element, "template")
        if not os.path.exists(file):
            raise element.error(f"its template is missing: {why_absent(file)}")
        return file

    def _open_template(self, user: Element, file: Path) -> tuple[Element, ObjectData]:
        self._template_files.add(file)
        root = open_document(file, "template", user.warnings)
        if not root.has("object"):
            raise root.error("it has no object; save the template again from Tiled")
        element = root.part(root.values["object"], "object")
        if element.has("template"):
            raise element.error("a template cannot use a template; detach it in Tiled")
        return root, read_object(element, self._project)

    def _translate(self, template: Element, gid: int) -> int:
        """Convert a template's gid to the map's, adding the template's tileset if the map lacks it."""
        if not gid:
            return 0
        element = template.part(template.values.get("tileset") or {}, "tileset")
        id = (gid & TILE_BITS) - element.integer("firstgid", 1)
        if not element.has("source") or id < 0:
            raise template.error(f"its tile {gid & TILE_BITS} is in no tileset; save it again from Tiled")
        file = os.path.realpath(locate(element, "source"))
        same = (
            tileset for tileset in self._tilesets if tileset.file and os.path.realpath(tileset.file) == file
        )
        tileset = next(same, None)
        if tileset is None:
            self._tilesets.sort(key=lambda tileset: tileset.first_gid)
            tileset = self._add_tileset(element, self._next_gid())
        return gid & ~TILE_BITS | min(tileset.first_gid + id, TILE_BITS)
