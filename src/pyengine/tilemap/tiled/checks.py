"""Checks that need the whole map: whether the tiles, images and objects that it refers to exist."""

from collections.abc import Iterator
from typing import Any

from pyengine.physics.cell_blocks import TILE_BITS, distinct_gids, filled_cells
from pyengine.tilemap.tiled.element import MapError, as_truth
from pyengine.tilemap.tiled.images import with_suggestion
from pyengine.tilemap.tiled.model import ImageSource, LayerData, MapData, Reference
from pyengine.tilemap.tiled.names import match_name

_MOST_SUGGESTIONS = 10  # a renamed collection may have thousands of missing images
_MOST_SHRINKING = 8  # how many times its present size a tileset may once have been


def check_map(data: MapData) -> None:
    """Raise `MapError` for fatal faults, and add the others to the map's warnings."""
    shown: set[ImageSource | None] = {layer.image for layer in data.layers}
    for gid, user in _uses(data):
        _check_tile(data, gid, user)
        shown.update(_images_of(data, gid))
    data.warnings.extend(tileset.problem for tileset in data.tilesets if tileset.problem)
    absent = [(image, image.problem) for image in all_images(data) if image.problem]
    for index, (image, problem) in enumerate(sorted(absent, key=lambda pair: pair[0] not in shown)):
        data.warnings.append(with_suggestion(image) if index < _MOST_SUGGESTIONS else problem)
        if image in shown:
            data.missing.append(data.warnings[-1])
    for layer in data.layers:
        for name in ("solid", "one_way"):
            key = match_name(name, layer.properties)
            if key and layer.properties[key] is not None and as_truth(layer.properties[key]) is None:
                data.warnings.append(f"{layer.place}: its property {key!r} is ignored; make it a bool")
    ids = {item.id for item in data.objects()}
    for item in data.objects():
        for name, value in item.properties.items():
            for id in references_in(value):
                if id not in ids:
                    data.warnings.append(f"{item.place}: {dangling(name, id)}")


def dangling(name: str, id: int) -> str:
    return f"its property {name!r} refers to object {id}, which is not in the map; pick another, or clear it"


def all_images(data: MapData) -> list[ImageSource]:
    images = [tileset.image for tileset in data.tilesets] + [layer.image for layer in data.layers]
    images += [tile.image for tileset in data.tilesets for tile in tileset.tiles.values()]
    return [image for image in dict.fromkeys(images) if image is not None]


def references_in(value: Any) -> Iterator[int]:
    if isinstance(value, Reference):
        yield value.id
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from references_in(member)


def is_shown(data: MapData, image: ImageSource) -> bool:
    in_layer = any(layer.image == image for layer in data.layers)
    return in_layer or any(image in _images_of(data, gid) for gid, _ in _uses(data))


def _uses(data: MapData) -> Iterator[tuple[int, LayerData | str]]:
    """Gids, each with its tile layer or the place of its object."""
    for layer in data.layers:
        for gid in sorted({gid & TILE_BITS for gid in distinct_gids(layer.blocks)} - {0}):
            yield gid, layer
        for item in layer.objects:
            if item.gid & TILE_BITS:
                yield item.gid & TILE_BITS, item.place


def _images_of(data: MapData, gid: int) -> list[ImageSource | None]:
    if not data.has(gid):
        return []
    tileset, id = data.tileset_of(gid)
    return [tileset.image_of(each) for each in (id, *(frame.id for frame in tileset.tile(id).frames))]


def _check_tile(data: MapData, gid: int, user: LayerData | str) -> None:
    if data.has(gid):
        return
    if (found := data.find(gid)) is not None:
        tileset, id = found
        if tileset.problem:
            raise MapError(tileset.problem)
        if tileset.is_editors:
            return
        # Tiled keeps a tile that has since been cut from its tileset, and games have shipped with them.
        # One far beyond the last tileset is more likely damage.
        if tileset is not data.tilesets[-1] or id < max(
            _MOST_SHRINKING * (tileset.count or 0), tileset.noted_count
        ):
            place = user if isinstance(user, str) else user.place
            data.warnings.append(
                f"{place}: tileset {tileset.name!r} no longer has tile {id}, so it is not drawn"
            )
            return
    if not isinstance(user, str):
        cell = next((x, y) for x, y, other in filled_cells(user.blocks) if other & TILE_BITS == gid)
        user = f"{user.place}, cell {cell}"
    raise MapError(f"{user}: no tileset has the gid {gid}; erase that tile, or add its tileset to the map")
