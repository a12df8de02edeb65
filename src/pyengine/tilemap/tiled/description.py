"""A map in words for a person, or as JSON values for a script."""

from collections import Counter
from pathlib import Path
from typing import Any

from pyengine.physics.cell_blocks import count_filled, extent, get_cell
from pyengine.tilemap.tiled.model import ImageSource, LayerData, MapData, ObjectData, Reference, Tileset

_MOST_LISTED_CELLS = 1 << 22


def describe(data: MapData) -> str:
    grid = data.grid
    _, _, columns, rows = data.cell_bounds()
    kind = f"{'infinite, ' if data.infinite else ''}{grid.orientation}"
    lines = [
        f"{data.file}: {kind}, {columns} x {rows} cells of {grid.tile_width} x {grid.tile_height} pixels"
    ]
    if data.properties:
        lines.append(f"properties: {_listed(data.properties)}")
    lines.append("tilesets:" if data.tilesets else "no tilesets")
    lines += [f"  {tileset.name}: {_about_tileset(tileset)}" for tileset in data.tilesets]
    lines.append("layers, from the bottom:" if data.layers else "no layers")
    lines += [f"{'  ' * (len(layer.groups) + 1)}{layer.name}: {_about_layer(layer)}" for layer in data.layers]
    classes: dict[str, list[ObjectData]] = {}
    for item in data.objects():
        classes.setdefault(item.type or data.tile(item.gid).type, []).append(item)
    classes.pop("", None)
    if classes:
        lines.append("classes, with the properties that their prefabs are given:")
    for name, items in classes.items():
        names = Counter(name for item in items for name in item.defaults | item.properties)
        lines.append(f"  {name}({', '.join(names)}): {_counted(len(items), 'object')}")
    return "\n".join(lines)


def as_json(data: MapData) -> dict[str, Any]:
    grid = data.grid
    return {
        "file": _plain(data.file),
        "class": data.type,
        "orientation": grid.orientation,
        "infinite": data.infinite,
        "width": grid.columns,
        "height": grid.rows,
        "tile_width": grid.tile_width,
        "tile_height": grid.tile_height,
        "bounds": list(data.bounds()),
        "background": _plain(data.background),
        "properties": _plain(data.properties),
        "tilesets": [_tileset(tileset) for tileset in data.tilesets],
        "layers": [_layer(data, layer) for layer in data.layers if layer.kind != "group"],
        "groups": [_layer(data, layer) for layer in data.layers if layer.kind == "group"],
        "project": _plain(data.project),
        "warnings": data.warnings,
    }


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _listed(properties: dict[str, Any]) -> str:
    return ", ".join(f"{name}={_plain(value)!r}" for name, value in properties.items())


def _tile_count(tileset: Tileset) -> int | None:
    return tileset.count if tileset.image or not tileset.tiles else sum(map(tileset.has, tileset.tiles))


def _about_tileset(tileset: Tileset) -> str:
    count = _tile_count(tileset)
    source = tileset.image.file.name if tileset.image else "separate images"
    if tileset.problem or tileset.is_editors:
        source = "a file that cannot be opened"
    facts = [
        f"{'tiles' if count is None else _counted(count, 'tile')} from {source}",
        f"first gid {tileset.first_gid}",
    ]
    if animated := sum(bool(tile.frames) for tile in tileset.tiles.values()):
        facts.append(f"{animated} animated")
    if shaped := sum(bool(tile.shapes) for tile in tileset.tiles.values()):
        facts.append(f"{shaped} with collision shapes")
    return ", ".join(facts)


def _about_layer(layer: LayerData) -> str:
    contents = {
        "tiles": _counted(count_filled(layer.blocks), "tile"),
        "objects": _counted(len(layer.objects), "object"),
        "image": f"the image {layer.image.file.name}" if layer.image else "no image",
        "group": "a group",
    }
    facts = [contents[layer.kind]]
    if not layer.visible:
        facts.append("hidden")
    plain = LayerData()
    for name in ("offset", "opacity", "tint", "parallax"):
        if getattr(layer, name) != getattr(plain, name):
            facts.append(f"{name} {getattr(layer, name)}")
    return ", ".join([*facts, _listed(layer.properties)] if layer.properties else facts)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_plain(member) for member in value]
    if isinstance(value, tuple):
        return f"#{bytes(value).hex()}"
    if isinstance(value, ImageSource):
        return _plain(value.file)
    if isinstance(value, Reference):
        return {"object": value.id}
    return value.as_posix() if isinstance(value, Path) else value


def _tileset(tileset: Tileset) -> dict[str, Any]:
    return {
        "name": tileset.name,
        "file": _plain(tileset.file),
        "first_gid": tileset.first_gid,
        "tile_count": _tile_count(tileset),
        "tile_width": tileset.tile_width,
        "tile_height": tileset.tile_height,
        "image": _plain(tileset.image),
        "properties": _plain(tileset.properties),
        "tiles": [
            {
                "id": id,
                "class": tile.type,
                "image": _plain(tile.image),
                "properties": _plain(tile.properties),
                "animation": [frame._asdict() for frame in tile.frames],
                "shapes": [_object(shape) for shape in tile.shapes],
            }
            for id, tile in sorted(tileset.tiles.items())
        ],
    }


def _layer(data: MapData, layer: LayerData) -> dict[str, Any]:
    values: dict[str, Any] = {
        "name": layer.name,
        "kind": layer.kind,
        "class": layer.type,
        "groups": [group.name for group in layer.groups],
        "visible": layer.visible,
        "opacity": layer.opacity,
        "offset": layer.offset,
        "parallax": layer.parallax,
        "tint": _plain(layer.tint),
        "properties": _plain(layer.properties),
    }
    if layer.kind == "tiles":
        x, y, width, height = (extent(layer.blocks) or (0, 0, 0, 0)) if data.infinite else data.cell_bounds()
        values |= {"x": x, "y": y, "width": width, "height": height, "tile_count": count_filled(layer.blocks)}
        values["gids"] = None
        if width * height <= _MOST_LISTED_CELLS:
            rows, columns = range(y, y + height), range(x, x + width)
            values["gids"] = [[get_cell(layer.blocks, column, row) for column in columns] for row in rows]
    elif layer.kind == "objects":
        values["objects"] = []
        for item in layer.objects:
            tile = data.tile(item.gid)
            properties = _plain(data.properties_of(item))
            values["objects"].append(
                _object(item) | {"class": item.type or tile.type, "properties": properties}
            )
    elif layer.kind == "image":
        values |= {"image": _plain(layer.image), "repeat": layer.repeat}
    return values


def _object(item: ObjectData) -> dict[str, Any]:
    names = ("id", "name", "shape", "x", "y", "width", "height", "rotation", "visible", "gid", "points")
    return {name: getattr(item, name) for name in names} | {
        "class": item.type,
        "text": item.label and item.label.text,
        "properties": _plain(item.defaults | item.properties),
    }
