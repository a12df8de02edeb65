"""Writes small glTF files for tests."""

import base64
import json
import struct
import zlib

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLE = (0, 0, 0, 1, 0, 0, 0, 2, 0)


class Gltf:
    """One node that draws one primitive. A test changes `root`, `node`, `primitive` and `attributes`."""

    def __init__(self, positions=TRIANGLE):
        self.binary = bytearray()
        self.attributes, self.node = {}, {"mesh": 0}
        self.primitive = {"attributes": self.attributes}
        self.root = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [self.node],
            "meshes": [{"primitives": [self.primitive]}],
        }
        self.attributes["POSITION"] = self.accessor("VEC3", "f", positions)

    def add(self, table, entry):
        self.root.setdefault(table, []).append(entry)
        return len(self.root[table]) - 1

    def view(self, data, **more):
        self.binary += data
        start = len(self.binary) - len(data)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data), **more})

    def accessor(self, kind, code, numbers, **more):
        entry = {"type": kind, "componentType": COMPONENTS[code], "count": len(numbers) // WIDTHS[kind]}
        if numbers:
            entry["bufferView"] = self.view(struct.pack(f"<{len(numbers)}{code}", *numbers))
        return self.add("accessors", entry | more)

    def texture(self, image, **more):
        """Give it a material with this image, which is a URI or a file's bytes."""
        source = self.add(
            "images", {"uri": image} if isinstance(image, str) else {"bufferView": self.view(image)}
        )
        use = {"index": self.add("textures", {"source": source}), **more}
        self.primitive["material"] = self.add(
            "materials", {"pbrMetallicRoughness": {"baseColorTexture": use}}
        )
        return self.root["materials"][-1]

    def clip(self, path, kind, values, *, times=(0, 1), node=0, name=None, how="LINEAR"):
        keys = {"input": self.accessor("SCALAR", "f", times), "output": self.accessor(kind, "f", values)}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add(
            "animations", {"name": name, "channels": [channel], "samplers": [{**keys, "interpolation": how}]}
        )

    def text(self, uri=None):
        """As a .gltf file, whose buffer is embedded unless it has a `uri`."""
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return self._json({"uri": uri})

    def glb(self, padding=b" "):
        text, binary = self._json({}) + padding * 3, bytes(self.binary)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _json(self, buffer):
        return json.dumps({"buffers": [{"byteLength": len(self.binary), **buffer}], **self.root}).encode()


def plain_png(color, size=(1, 1)):
    """One pixel, whatever size it claims."""
    header = b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(bytes([0, *color])), b"IEND")
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
