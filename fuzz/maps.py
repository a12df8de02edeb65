"""A map with its tileset, template and project: read, described, loaded, stepped and drawn.

Only `MapError` may come. An input is those four files, with `SEPARATOR` between them.
"""

import base64
import enum
import gzip
import json
import re
import struct
import sys
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any
from xml.etree import ElementTree

import pyengine as pe
from fuzz.trees import mutate_json_text, mutate_xml
from pyengine.tilemap.tiled.description import as_json, describe
from pyengine.tilemap.tiled.reader import read_map

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SEPARATOR = b"\n----\n"
NAMES = ("level", "tileset", "template", "game.tiled-project")
SEEDS = Path(__file__).parent / "seeds"
PICTURE = (Path(__file__).parent.parent / "tests/media/orange.bmp").read_bytes()
COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
GIDS = (0, 1, 2, 3, 4, 5, 6, 7, 1 | 1 << 31, 2 | 1 << 30, 3 | 1 << 29, 2 | 15 << 28, 1 << 28, 2**32 - 1)
WORDS = (
    *NAMES,
    *re.findall(
        r"\S+",
        """orthogonal isometric staggered hexagonal x y odd even left-up right-up csv base64 zlib gzip zstd
        int float bool color file object list class string true false solid one_way layer slime picture.bmp
        center bottomright grid preserve-aspect-fit justify index tilelayer objectgroup imagelayer group
        offsetx offsety parallaxx opacity rotation width height gid infinite source image data chunks margin
        spacing tileproperties tilepropertytypes propertytypes polygon polyline ellipse capsule point text
        Loot Mood propertytype mode add multiply""",
    ),
)


class Mood(enum.Flag):
    CALM = 1
    CROSS = 2


@dataclass
class Loot:
    coins: int = 0
    guard: pe.Entity | None = None


@pe.prefab
def slime(
    hp: int = 1,
    speed: float = 1.0,
    mood: Mood = Mood.CALM,
    loot: Loot | None = None,
    path: list[int] | None = None,
    **others: Any,
) -> tuple[pe.Component, ...]:
    return pe.Collider(2, 2), pe.Body(vx=30, gravity=900)


def seeds() -> list[bytes]:
    return [file.read_bytes() for file in sorted(SEEDS.glob("map-*.txt"))]


def _files_in(data: bytes) -> list[bytes]:
    *files, project = [*data.split(SEPARATOR), b"", b"", b""][:4]
    return [*files, project or b"{}"]


def check(data: bytes, folder: Path) -> bool:
    (folder / "picture.bmp").write_bytes(PICTURE)
    for name, content in zip(NAMES, _files_in(data), strict=True):
        (folder / name).write_bytes(content)
    world = pe.World(1, assets=folder)
    try:
        parsed = read_map(folder / "level")
        describe(parsed)
        json.dumps(as_json(parsed), allow_nan=False)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", re.escape(str(folder)), RuntimeWarning)
            level = world.load_map("level", [slime])
    except pe.MapError as error:
        assert str(folder) in str(error), "the error names no file"
        return False
    for layer in world.query(pe.TileLayer):
        layer.tile(*layer.cell_at(3, 3))
        layer.center_of(1, 1)
    world.spawn(pe.Transform(3, -2), pe.Collider(2, 2), pe.Body(vx=20, vy=200, gravity=900))
    world.spawn(pe.Camera(bounds=level.bounds))
    with pe.Game(world, size=(24, 16), headless=True) as game:
        world.step(3)
        game.frame()
    level.destroy()
    world.step()
    return True


def mutate(data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes:
    files = _files_in(data)
    index = random.choice((0, 0, 0, 0, 1, 1, 2, 3))
    changed = _mutate_document(files[index], random, mutate_bytes) if random.randrange(6) else None
    files[index] = mutate_bytes(files[index]) if changed is None else changed
    if not random.randrange(200):
        text = files[index].decode(errors="replace")
        files[index] = random.choice((gzip.compress(files[index]), text.encode("utf-16")))
    return SEPARATOR.join(files)


def _mutate_document(text: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes | None:
    if not text.startswith(b"<"):
        return mutate_json_text(text, random, WORDS)
    try:
        root = ElementTree.fromstring(text)
        layers = [layer for layer in root.iter("layer") if layer.find("data") is not None]
        if layers and not random.randrange(6):
            _refill(random.choice(layers), random, mutate_bytes)
        else:
            for _ in range(random.choice((1, 1, 2, 4))):
                mutate_xml(root, random, WORDS)
        return ElementTree.tostring(root)
    except (ElementTree.ParseError, LookupError, ValueError, RecursionError):
        return None


def _refill(layer: ElementTree.Element, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> None:
    """Give it new cells that fit its size, compressed properly or nearly so."""
    width, height = random.choice((1, 2, 3, 33)), random.choice((1, 2, 3, 33))
    gids = random.choices(random.sample(GIDS, 3), k=width * height)
    compression = random.choice(list(COMPRESSORS))
    packed = COMPRESSORS[compression](struct.pack(f"<{len(gids)}I", *gids))
    layer.attrib.update(width=str(width), height=str(height))
    for data in layer.findall("data"):
        data.clear()
        data.attrib.update(encoding="base64", compression=compression)
        data.text = base64.b64encode(packed if random.randrange(4) else mutate_bytes(packed)).decode()
