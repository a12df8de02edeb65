"""A map as a resource: its components share it, and a saved game keeps only its path."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyengine._core.render.opacity import clear_color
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
        if data.missing:
            raise MapError(data.missing[0])
        pixels = {}
        for image in all_images(data):
            if image.problem is None:
                try:
                    pixels[image] = _keyed(_decode(image), image.transparent)
                except (ResourceError, UnusableFile) as error:
                    problem = f"{image.place}: {error}"
                    if is_shown(data, image):
                        raise MapError(problem) from None
                    data.warnings.append(problem)
        return LoadedMap(data, pixels)


def _decode(image: ImageSource) -> Pixels:
    return Image(image.file).value if image.data is None else decode_image(image.data, "")


def _keyed(pixels: Pixels, color: RGBA | None) -> Pixels:
    return (
        pixels if color is None else Pixels(pixels.width, pixels.height, clear_color(pixels.data, *color[:3]))
    )
