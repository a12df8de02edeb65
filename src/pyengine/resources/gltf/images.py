"""A model's images. All are measured before any is decoded, so that too many pixels are refused at once."""

from io import BytesIO
from pathlib import Path

from pyengine._core.spatial3d.glossiness import convert_maps
from pyengine.resources.formats import check_whole
from pyengine.resources.gltf import limits
from pyengine.resources.gltf.element import Element
from pyengine.resources.gltf.sources import Sources, path_of
from pyengine.resources.media import Pixels, _read, decode_image
from pyengine.resources.resource import Resource, UnusableFile
from pyengine.resources.sizes import image_size

_WHITE = Pixels(1, 1, b"\xff" * 4)


class TextureFile(Resource[Pixels]):
    """An image that models share. Unlike an `Image` it ignores Exif's orientation, as modelling tools do."""

    _is_saved = False

    def load(self) -> Pixels:
        return decode_image(_read(self.path))


class Images:
    """While `is_measuring`, it counts what it is asked for against the limits, and gives placeholders."""

    def __init__(self, sources: Sources) -> None:
        self.is_measuring = True
        self._sources = sources
        self._pixels = limits.Budget(limits.PIXELS, "pixels in its textures", "make them smaller")
        self._copied = limits.Budget(limits.FILE_BYTES, "bytes in its textures", "make them smaller")
        self._origins: dict[str, Path | bytes] = {}  # by place
        self._placeholders: dict[str | Path, Pixels] = {}  # by place, and by file
        self._decoded: dict[str, Pixels] = {}
        self._converted: dict[tuple[object, ...], tuple[Pixels, Pixels]] = {}

    def pixels(self, image: Element) -> Pixels:
        return self._measure(image) if self.is_measuring else self._decode(image)

    def converted(
        self, diffuse: Pixels | None, specular: Pixels, factors: tuple[float, ...]
    ) -> tuple[Pixels, Pixels]:
        """The color and metallic-roughness maps that stand for a specular-glossiness material's."""
        if (key := (diffuse := diffuse or _WHITE, specular, factors)) not in self._converted:
            if self.is_measuring:
                # Even the smallest takes some work.
                self._pixels.spend(2 * max(4096, *(each.width * each.height for each in (diffuse, specular))))
                self._converted[key] = diffuse, specular
            else:
                width, height, colors, finishes = convert_maps(diffuse, specular, factors)
                self._converted[key] = Pixels(width, height, colors), Pixels(width, height, finishes)
        return self._converted[key]

    def _measure(self, image: Element) -> Pixels:
        place = image.place()
        if place in self._placeholders:
            return self._placeholders[place]
        file = None if image.has("bufferView") else path_of(image, self._sources.folder)
        if file is not None and file in self._placeholders:
            self._origins[place] = file
            return self._placeholders.setdefault(place, self._placeholders[file])
        data = self._sources.viewed(image) if image.has("bufferView") else self._sources.contents(image)
        self._copied.spend(len(data))
        try:
            check_whole(data)
            if (size := image_size(BytesIO(data))) is None:
                raise UnusableFile("it is damaged, or is not PNG, JPEG or WebP; save it as one of those")
        except UnusableFile as error:
            raise _about(image, file, error) from None
        self._pixels.spend(size[0] * size[1])
        self._origins[place] = file or data
        self._placeholders[place] = self._placeholders[file or place] = Pixels(*size, b"")
        return self._placeholders[place]

    def _decode(self, image: Element) -> Pixels:
        place = image.place()
        if place not in self._decoded:
            origin = self._origins[place]
            try:
                pixels = decode_image(origin) if isinstance(origin, bytes) else TextureFile(origin).value
            except UnusableFile as error:
                raise _about(image, None, error) from None
            self._decoded[place] = pixels
        return self._decoded[place]


def _about(image: Element, file: Path | None, error: UnusableFile) -> UnusableFile:
    name = image.place() if file is None else f"'{file}'"
    return type(error)(f"its texture {name} cannot be used: {error}")
