"""The images that a map names: where each is, and its size, which is read without decoding it."""

import os
from io import BytesIO

from pyengine.resources.sizes import image_size
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element
from pyengine.tilemap.tiled.encodings import decode_base64
from pyengine.tilemap.tiled.files import locate, why_absent
from pyengine.tilemap.tiled.model import ImageSource

_MISSING = "{}: its image is missing: {}"


def read_image(owner: Element) -> ImageSource | None:
    """Locate an element's image. As in Tiled, the image file's size overrides the size in the map."""
    width, height = (owner.integer(key, 0, high=limits.COORDINATE) for key in ("imagewidth", "imageheight"))
    noted = (width, height) if width > 0 and height > 0 else None
    transparent = owner.color("transparentcolor")
    source = owner.text("image")
    if source.startswith("data:") or (owner.has("imagedata") and not source):
        data = decode_base64(owner, source.partition(",")[2] if source else owner.text("imagedata"))
        return ImageSource(owner.file, image_size(BytesIO(data)) or noted, transparent, data, owner.place)
    if not source:
        return None
    file = locate(owner, "image")
    if os.path.isfile(file):
        try:
            with file.open("rb") as stream:
                return ImageSource(file, image_size(stream) or noted, transparent, place=owner.place)
        except OSError as error:
            cause = f"'{file}' cannot be read ({error.strerror})"
    else:
        cause = f"there is no file '{file}'; correct the path"
    problem = _MISSING.format(owner.place, cause)
    return ImageSource(file, noted, transparent, place=owner.place, problem=problem)


def with_suggestion(image: ImageSource) -> str:
    """A missing image's problem, naming a file that may be meant. That is slow in a large folder."""
    if os.path.isfile(image.file):
        return image.problem or ""
    return _MISSING.format(image.place, why_absent(image.file))
