"""Turning the bytes of image and sound files into pixels and samples, with the browser's own decoders."""

import zlib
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
    """With its Exif data blanked, since the engine turns a picture upright itself."""
    if orientation_of(data) == 1:
        return data
    exif = _exif_of(data)
    start, blank = data.index(exif), bytes(len(exif))
    end = start + len(exif)
    if data.startswith(b"\x89PNG"):
        return data[:start] + blank + zlib.crc32(b"eXIf" + blank).to_bytes(4) + data[end + 4 :]
    return data[:start] + blank + data[end:]


def open_sound(data: bytes) -> SoundReader:
    """Its decoder is imported only by a game that has sounds."""
    from pyengine.backends.web.sound_reader import BrowserReader

    return BrowserReader(data)
