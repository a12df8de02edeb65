"""Turning the bytes of image and sound files into pixels and samples, with the browser's own decoders."""

from io import BytesIO

from pyengine.backends.web.browser import page, wait
from pyengine.resources.image_files import _exif_of, orientation_of
from pyengine.resources.media import Pixels
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sizes import check_pixels, image_size
from pyengine.resources.sound_files import SoundReader


def decode_image(data: bytes) -> Pixels:
    """The format is told by the content."""
    if data.startswith(b"qoif") and (size := image_size(BytesIO(data))):
        return Pixels(*size, page().images.decodeQoi(data, size[0] * size[1]).to_bytes())
    is_cut_short = data.startswith(b"\x89PNG") and b"IEND" not in data  # a browser would show a part of it
    image = None if is_cut_short else wait(page().images.open(as_stored(data)))
    if not image:
        raise UnusableFile(
            "the file is damaged, or is no image that this browser reads; export it again as PNG"
        )
    check_pixels(image.width, image.height)
    return Pixels(image.width, image.height, wait(page().images.read(image)).to_bytes())


def as_stored(data: bytes) -> bytes:
    """Without its Exif data, since the engine turns a picture upright itself."""
    if orientation_of(data) == 1:
        return data
    exif = _exif_of(data)
    start = data.index(exif)
    if data.startswith(b"\x89PNG"):  # a chunk has a checksum, so it goes whole
        return data[: start - 8] + data[start + len(exif) :]
    return data[:start] + bytes(len(exif)) + data[start + len(exif) :]


def open_sound(data: bytes) -> SoundReader:
    """Its decoder is imported only by a game that has sounds."""
    from pyengine.backends.web.sound_reader import BrowserReader

    return BrowserReader(data)
