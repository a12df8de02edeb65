"""Just enough of a glTF writer for the sample's models."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np

_COMPONENTS = {"<f4": 5126, "<u2": 5123, "|u1": 5121}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    def __init__(self) -> None:
        self.tables: dict[str, list[Any]] = defaultdict(list)
        self.buffer = b""

    def add(self, table: str, **entry: Any) -> int:
        self.tables[table].append(entry)
        return len(self.tables[table]) - 1

    def accessor(self, values: Any, dtype: str = "<f4") -> int:
        rows = np.array(values, dtype).reshape(len(values), -1)
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.buffer), byteLength=rows.nbytes)
        self.buffer += rows.tobytes() + bytes(-rows.nbytes % 4)
        layout = {"componentType": _COMPONENTS[dtype], "type": _TYPES[rows.shape[1]], "count": len(rows)}
        return self.add(
            "accessors", bufferView=view, **layout, min=rows.min(0).tolist(), max=rows.max(0).tolist()
        )

    def material(
        self, color: str, roughness: float = 0.6, metallic: float = 0, glow: float = 0, **more: Any
    ) -> int:
        linear = [round((level / 255) ** 2.2, 4) for level in bytes.fromhex(color)]
        look = {"baseColorFactor": [*linear, 1], "roughnessFactor": roughness, "metallicFactor": metallic}
        emissive = [glow * level for level in linear]
        return self.add("materials", pbrMetallicRoughness=look, emissiveFactor=emissive, **more)

    def haze(self) -> int:
        """A material that shows only its vertices' colors and opacities, from both sides."""
        self.tables["extensionsUsed"] = ["KHR_materials_unlit"]
        return self.material(
            "ffffff", alphaMode="BLEND", doubleSided=True, extensions={"KHR_materials_unlit": {}}
        )

    def primitive(self, material: int, positions: Any, indices: Any, **attributes: int) -> dict[str, Any]:
        return {
            "attributes": {"POSITION": self.accessor(positions), **attributes},
            "indices": self.accessor(np.ravel(indices), "<u2"),
            "material": material,
        }

    def clip(self, name: str, duration: float, channels: dict[tuple[int, str], Any]) -> None:
        """Each channel's keys are spread evenly over the duration."""
        samplers, targets = [], []
        for (node, path), keys in channels.items():
            times = self.accessor(np.linspace(0, duration, len(keys)))
            targets.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": times, "output": self.accessor(keys)})
        self.add("animations", name=name, samplers=samplers, channels=targets)

    def finish(self, *roots: int) -> bytes:
        document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}], **self.tables}
        text = json.dumps(
            document | {"buffers": [{"byteLength": len(self.buffer)}]}, separators=",:"
        ).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
