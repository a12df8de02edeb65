"""A model's images. All are measured before any is decoded, so that too many pixels are refused at once."""

from io import BytesIO
from pathlib import Path

from pyengine.resources.formats import check_whole
from pyengine.resources.gltf import limits
from pyengine.resources.gltf.element import Element
from pyengine.resources.gltf.sources import Sources, path_of
from pyengine.resources.media import Pixels, _read, decode_image
from pyengine.resources.resource import Resource, UnusableFile
from pyengine.resources.sizes import image_size

_UNDECODED = Pixels(1, 1, bytes(4))


class TextureFile(Resource[Pixels]):
    """An image that models share. Unlike an `Image` it ignores Exif's orientation, as modelling tools do."""

    _is_saved = False

    def load(self) -> Pixels:
        return decode_image(_read(self.path))


class Images:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._pixels = limits.Budget(limits.PIXELS, "pixels in its textures", "make them smaller")
        self._copied = limits.Budget(limits.FILE_BYTES, "bytes in its textures", "make them smaller")
        self._origins: dict[str, Path | bytes] = {}  # by place
        self._files: set[Path] = set()
        self._decoded: dict[str, Pixels] = {}

    def measure(self, image: Element) -> Pixels:
        """Count an image against the limits, and give a placeholder."""
        if image.place() in self._origins:
            return _UNDECODED
        file = None if image.has("bufferView") else path_of(image, self._sources.folder)
        if file in self._files:
            self._origins[image.place()] = file
            return _UNDECODED
        data = self._sources.viewed(image) if image.has("bufferView") else self._sources.contents(image)
        self._copied.spend(len(data))
        try:
            check_whole(data)
            if (size := image_size(BytesIO(data))) is None:
                raise UnusableFile("it is damaged, or is not PNG, JPEG or WebP; save it as one of those")
        except UnusableFile as error:
            raise _about(image, file, error) from None
        self._pixels.spend(size[0] * size[1])
        self._origins[image.place()] = file or data
        self._files.update([file] if file else ())
        return _UNDECODED

    def decode(self, image: Element) -> Pixels:
        """The pixels of an image that has been measured."""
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
