"""A whole map as one PNG, drawn a part at a time by the renderer that games use.

For `pyengine map --png`. A camera steps across the map in horizontal bands, and each band's rows are
compressed as they are read, so the uncompressed picture need not fit in memory.
"""

import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from pyengine._core.render.opacity import unmultiply
from pyengine._core.support.errors import LimitError
from pyengine.app.pictures import write_picture
from pyengine.backends.sdl.render_devices import device_for
from pyengine.backends.sdl.screen import Screen
from pyengine.graphics.camera import Camera
from pyengine.graphics.drawable import Drawable
from pyengine.render.renderer import Renderer
from pyengine.render.rendering import Rendering
from pyengine.render.text_cache import TextCache
from pyengine.render.textures import Textures
from pyengine.tilemap.layers import MapDrawable
from pyengine.tilemap.tiled.model import MapData
from pyengine.world.world import World

_MOST_PIXELS = 1 << 30
_PART_WIDTH = 2048
_BAND_PIXELS = 1 << 22


def save_picture(map_file: Path, file: Path) -> None:
    """Draw a map as Tiled exports it: with no parallax and no background."""
    world = World(assets=Path.cwd())
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # the command has printed them
        data = world.load_map(map_file, solid=())._source.value.data
    for drawable in world.query(MapDrawable):
        drawable.parallax_x = drawable.parallax_y = 1.0
    for drawn in world.query(Drawable):
        drawn.layer = 0  # they were spawned in Tiled's order, which a `layer` property does not change
    left, top, width, height = _area(data)
    if width * height > _MOST_PIXELS or width > _BAND_PIXELS:
        raise LimitError(
            f"{map_file}: its picture would be {width} x {height} pixels, and the limit is "
            f"{_MOST_PIXELS:,} in all and {_BAND_PIXELS:,} a row; split the map"
        )
    stream = zlib.compressobj(3)
    parts = [stream.compress(b"\0" + row) for row in _rows(world, left, top, width, height)]
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunks = [b"IHDR" + header, *(b"IDAT" + part for part in (*parts, stream.flush()) if part), b"IEND"]
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    write_picture(file, b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def _area(data: MapData) -> tuple[int, int, int, int]:
    """The (left, top, width, height) to draw: the map's bounds, widened by the layers' offsets."""
    bounds = data.bounds()
    xs, ys = zip((0.0, 0.0), *(layer.offset for layer in data.layers if layer.kind != "group"), strict=True)
    left, top = math.floor(bounds.left) + math.floor(min(xs)), math.floor(bounds.top) + math.floor(min(ys))
    width = math.floor(bounds.width) + math.ceil(max(xs)) - math.floor(min(xs))
    return left, top, width, math.floor(bounds.height) + math.ceil(max(ys)) - math.floor(min(ys))


def _rows(world: World, left: int, top: int, width: int, height: int) -> Iterator[bytes]:
    sides = min(width, _PART_WIDTH), min(height, _BAND_PIXELS // width, 2048)
    # Even, so that the camera is on a whole pixel and nothing is rounded.
    part_width, part_height = world._screen_size = sides[0] + sides[0] % 2, sides[1] + sides[1] % 2
    camera = world.spawn(Camera()).transform
    with ExitStack() as owned:
        screen = Screen((part_width, part_height))
        owned.callback(screen.close)
        textures = Textures(device_for(screen))
        rendering = Rendering(world, textures, TextCache(textures), Renderer)
        owned.callback(rendering.close)
        for y in range(0, height, part_height):
            parts = []
            for x in range(0, width, part_width):
                camera.x, camera.y = left + x + part_width / 2, top + y + part_height / 2
                screen.erase()
                rendering.draw((0, 0, 0, 0), 0.0)
                parts.append(unmultiply(screen.read(alpha=True)))
            for row in range(min(part_height, height - y)):
                start = 4 * part_width * row
                yield b"".join(part[start : start + 4 * part_width] for part in parts)[: 4 * width]
