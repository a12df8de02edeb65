"""Small maps and images, written as Tiled writes them, and pictures read back as letters."""

import json
import struct
import zlib
from pathlib import Path

import pyengine as pe

LETTERS = {
    ".": (0, 0, 0),
    "W": (255, 255, 255),
    "R": (255, 0, 0),
    "G": (0, 255, 0),
    "B": (0, 0, 255),
    "Y": (255, 255, 0),
    "M": (255, 0, 255),
}
H, V, D = 1 << 31, 1 << 30, 1 << 29

# Four tiles of 2 x 2: red, green, blue, and one whose every corner differs.
COLORS = (
    '<tileset firstgid="1" name="colors" tilewidth="2" tileheight="2" tilecount="4" columns="4">'
    '<image source="colors.png" width="8" height="2"/>{}</tileset>'
)
COLORS_ROWS = ("RRGGBBRG", "RRGGBBBY")


def write_png(file, *rows):
    """A space is transparent."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    dots = {letter: bytes((*color, 255)) for letter, color in LETTERS.items()} | {" ": bytes(4)}
    data = b"".join(b"\0" + b"".join(map(dots.get, row)) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(data), b"IEND")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))
    return file


def letters(file):
    """Each pixel as its letter, a space if it is transparent, or '?'."""
    pixels = pe.Image(file).value
    known = {bytes((*color, 255)): letter for letter, color in LETTERS.items()}
    dots = [pixels.data[start : start + 4] for start in range(0, len(pixels.data), 4)]
    text = "".join(known.get(dot, "?" if dot[3] else " ") for dot in dots)
    return [text[start : start + pixels.width] for start in range(0, len(text), pixels.width)]


def attributes(values):
    return "".join(f' {name.rstrip("_")}="{value}"' for name, value in values.items())


def tag(name, /, *inside, **values):
    return f"<{name}{attributes(values)}>{''.join(inside)}</{name}>"


def properties(**values):
    """A pair is (type, text)."""
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    pairs = {n: v if isinstance(v, tuple) else (kinds[type(v)], str(v)) for n, v in values.items()}
    return tag("properties", *(tag("property", name=n, type=t, value=v) for n, (t, v) in pairs.items()))


def layer(*rows, name="ground", inside="", **values):
    data = tag("data", ",\n".join(",".join(map(str, row)) for row in rows), encoding="csv")
    return tag("layer", inside, data, name=name, width=len(rows[0]), height=len(rows), **values)


def objects(*inside, name="things", **values):
    return tag("objectgroup", *inside, name=name, **values)


def item(id, *inside, **values):
    return tag("object", *inside, id=id, **values)


class Maker:
    def __init__(self, folder: Path):
        self.folder = folder
        write_png(folder / "colors.png", *COLORS_ROWS)

    def file(self, name, content):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def text(self, *inside, tiles="", tilesets=None, **values):
        values = {
            "orientation": "orthogonal",
            "width": 2,
            "height": 2,
            "tilewidth": 2,
            "tileheight": 2,
        } | values
        tilesets = COLORS.format(tiles) if tilesets is None else tilesets
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + tag(
            "map", "\n", tilesets, "\n", *inside, **values
        )

    def tmx(self, *inside, name="level.tmx", **options):
        return self.file(name, self.text(*inside, **options))

    def json(self, *layers, name="level.tmj", **values):
        tileset = {"firstgid": 1, "name": "colors", "tilewidth": 2, "tileheight": 2, "image": "colors.png"}
        root = {"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 2}
        root |= {"tileheight": 2, "tilesets": [tileset], "layers": layers} | values
        return self.file(name, json.dumps(root, ensure_ascii=False, indent=1))

    def png(self, name, *rows):
        return write_png(self.folder / name, *rows)
