"""The images that a map names: where each is, and its size, which is read without decoding it."""

import os
import struct
from io import BytesIO
from typing import BinaryIO

from pyengine.tiled import limits
from pyengine.tiled.element import Element
from pyengine.tiled.encodings import decode_base64
from pyengine.tiled.files import locate, why_absent
from pyengine.tiled.model import ImageSource

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def read_image(owner: Element) -> ImageSource | None:
    """As in Tiled, the size in the image's own file counts for more than the one that was noted of it."""
    width, height = (owner.integer(key, 0, high=limits.COORDINATE) for key in ("imagewidth", "imageheight"))
    noted = (width, height) if width > 0 and height > 0 else None
    transparent = owner.color("transparentcolor")
    source = owner.text("image")
    if source.startswith("data:") or (owner.has("imagedata") and not source):
        data = decode_base64(owner, source.partition(",")[2] if source else owner.text("imagedata"))
        return ImageSource(owner.file, _size(BytesIO(data)) or noted, transparent, data, owner.place)
    if not source:
        return None
    file = locate(owner, "image")
    if os.path.isfile(file):
        try:
            with file.open("rb") as stream:
                return ImageSource(file, _size(stream) or noted, transparent, place=owner.place)
        except OSError as error:
            cause = f"'{file}' cannot be read ({error.strerror})"
    else:
        cause = why_absent(file)
    return ImageSource(file, noted, transparent, problem=f"{owner.place}: its image is missing: {cause}")


def _size(stream: BinaryIO) -> tuple[int, int] | None:
    head = stream.read(26).ljust(26, b"\0")
    width = height = 0
    if head.startswith(b"\x89PNG") and head[12:16] == b"IHDR":
        width, height = struct.unpack_from(">II", head, 16)
    elif head.startswith(b"GIF8"):
        width, height = struct.unpack_from("<HH", head, 6)
    elif head.startswith(b"BM") and head[14] >= 40:
        width, height = map(abs, struct.unpack_from("<ii", head, 18))
    elif head.startswith(b"\xff\xd8"):
        stream.seek(2)
        while len(segment := stream.read(9)) == 9 and segment[0] == 0xFF:
            if segment[1] in _JPEG_FRAMES:
                height, width = struct.unpack_from(">HH", segment, 5)
                break
            stream.seek(int.from_bytes(segment[2:4]) - 7, os.SEEK_CUR)
    return (width, height) if width and height else None
