"""A frame of a tile map costs what is in view, whatever the map's size."""

import base64
import json
import struct
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path

import pyengine as pe
from benchmarks.contest import Contender, Target, race

TILE = 16
KINDS = 64
FRAMES = 4
SIZE = (640, 360)


def write_tiles(file: Path) -> None:
    """A row of tiles, each of another color, as a TGA."""
    row = b"".join(bytes((4 * kind, 255 - 4 * kind, 37 * kind % 256)) * TILE for kind in range(KINDS))
    file.write_bytes(struct.pack("<3B9x2H2B", 0, 0, 2, KINDS * TILE, TILE, 24, 32) + row * TILE)


def write_map(file: Path, side: int) -> None:
    """Two layers, one full and one sparse. Maps of any size are alike around their middles."""
    span = range(-side // 2, side // 2)
    ground = [1 + (7 * x + 13 * y) % KINDS for y in span for x in span]
    layers = []
    for gids in (ground, [gid if gid % 5 == 0 else 0 for gid in reversed(ground)]):
        data = base64.b64encode(zlib.compress(struct.pack(f"<{len(gids)}I", *gids))).decode()
        layers.append({"type": "tilelayer", "encoding": "base64", "compression": "zlib", "data": data})
    tile = {"tilewidth": TILE, "tileheight": TILE}
    tileset = {"firstgid": 1, "image": "tiles.tga", "imagewidth": KINDS * TILE, "imageheight": TILE, **tile}
    file.write_text(
        json.dumps({"width": side, "height": side, "tilesets": [tileset], "layers": layers, **tile})
    )


def contender(folder: Path, side: int, games: ExitStack) -> Contender:
    write_map(folder / f"{side}.tmj", side)
    world = pe.World(assets=folder)
    world.load_map(f"{side}.tmj", x=-side * TILE / 2, y=-side * TILE / 2)
    camera = world.spawn(pe.Camera()).transform
    game = games.enter_context(pe.Game(world, size=SIZE, headless=True))

    def pan() -> None:
        for frame in range(FRAMES):
            camera.x, camera.y = 17.3 * frame, -9.1 * frame
            game.frame()

    def last_frame() -> bytes:
        game.screenshot(folder / f"{side}.bmp")
        return (folder / f"{side}.bmp").read_bytes()

    return Contender(pan, last_frame)


def run() -> bool:
    with tempfile.TemporaryDirectory() as name, ExitStack() as games:
        folder = Path(name)
        write_tiles(folder / "tiles.tga")
        contenders = {f"{side} x {side} map": contender(folder, side, games) for side in (100, 1000)}
        target = Target("1000 x 1000 map", "100 x 100 map", 1 / 1.2)
        return race("Tile map, one frame of 640 x 360 in software", contenders, FRAMES, [target], rounds=60)
