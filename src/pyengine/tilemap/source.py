"""A map as a resource: its components share it, and a saved game keeps only its path."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyengine._core.render.opacity import clear_color
from pyengine.resources.image_files import orientation_of
from pyengine.resources.media import Image, Pixels, decode_image
from pyengine.resources.resource import Resource, ResourceError, UnusableFile
from pyengine.tilemap.editions import Edition, Renumbering, edition_of
from pyengine.tilemap.placement import Placement
from pyengine.tilemap.tiled.checks import all_images, is_shown
from pyengine.tilemap.tiled.element import MapError
from pyengine.tilemap.tiled.model import ImageSource, MapData
from pyengine.tilemap.tiled.reader import read_map
from pyengine.values.color import RGBA


@dataclass(frozen=True, eq=False)
class LoadedMap:
    data: MapData
    pixels: dict[ImageSource, Pixels]  # without those that failed, none of which the map shows
    placement: Placement = field(default_factory=Placement)

    @cached_property
    def edition(self) -> Edition:
        """One object for all of the map's components, so that a save holds it once."""
        return edition_of(self.data, self.pixels)

    def is_as(self, earlier: Edition) -> bool:
        """By the hash alone, since a repainted image leaves a map as it was."""
        return earlier[0] == self.edition[0]

    def renumbering(self, earlier: Edition) -> Renumbering:
        """From the gids of an earlier edition of the file to this one's."""
        if earlier not in self._renumberings:
            self._renumberings[earlier] = Renumbering(earlier, self.edition, self.data, self.pixels)
        return self._renumberings[earlier]

    @cached_property
    def _renumberings(self) -> dict[Edition, Renumbering]:
        return {}


class MapFile(Resource[LoadedMap]):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.unshared: list[None] = []  # unhashable, so a map that was edited is never taken from the cache

    def load(self) -> LoadedMap:
        data = read_map(self.path)
        pixels = {} if data.missing else decode_images(data)
        if data.missing:
            raise MapError(data.missing[0])
        return LoadedMap(data, pixels)


def decode_images(data: MapData) -> dict[ImageSource, Pixels]:
    """One that fails is added to the map's warnings, and to its missing ones if the map shows it."""
    pixels = {}
    for image in all_images(data):
        if image.problem is None:
            try:
                pixels[image] = _keyed(_decode(image), image.transparent)
            except (ResourceError, UnusableFile, OSError) as error:
                data.warnings.append(f"{image.place}: {error}")
                if is_shown(data, image):
                    data.missing.append(data.warnings[-1])
    return pixels


def _decode(image: ImageSource) -> Pixels:
    if image.data is not None:
        return decode_image(image.data)
    pixels, data = Image(image.file.absolute()).value, image.file.read_bytes()
    return pixels if orientation_of(data) == 1 else decode_image(data)  # Tiled does not turn a photograph


def _keyed(pixels: Pixels, color: RGBA | None) -> Pixels:
    return (
        pixels if color is None else Pixels(pixels.width, pixels.height, clear_color(pixels.data, *color[:3]))
    )
