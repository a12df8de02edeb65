"""A glTF model: read, posed, described and measured. Only `ResourceError` may come.

An input is a model's JSON and its binary chunk, with `SEPARATOR` between them, or else a whole file.
"""

import base64
import contextlib
import io
import json
import re
import struct
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import pyengine as pe
from fuzz.trees import mutate_json_text
from pyengine.resources.gltf.container import EXTENSIONS
from pyengine.scene3d.posing import pieces
from pyengine.tools.cli import main

SEPARATOR = b"\n----\n"
PICTURE = (Path(__file__).parent.parent / "tests/media/orange.bmp").read_bytes()
WORDS = (
    *EXTENSIONS,
    *re.findall(
        r"\S+",
        """SCALAR VEC2 VEC3 VEC4 MAT4 STEP LINEAR CUBICSPLINE translation rotation scale weights matrix sparse
        normalized byteStride byteOffset mode indices targets skin mesh children uri ../picture.bmp
        data:;base64,AAAA data:,%00 file:///none http://localhost/ . MASK BLEND texCoord JOINTS_1 WEIGHTS_1
        TEXCOORD_2 COLOR_0 KHR_draco_mesh_compression EXT_meshopt_compression minVersion scene""",
    ),
)
_COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_IDENTITY = [float(at % 5 == 0) for at in range(16)]


def _seed(*, is_animated: bool) -> bytes:
    binary, views, accessors = bytearray(), [], []

    def view(data: bytes) -> int:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary.extend(data)
        return len(views) - 1

    def add(kind: str, code: str, *numbers: float, **more: Any) -> int:
        place = {"bufferView": view(struct.pack(f"<{len(numbers)}{code}", *numbers)), "byteOffset": 0}
        count = len(numbers) // _WIDTHS[kind]
        accessors.append({**place, "componentType": _COMPONENTS[code], "type": kind, "count": count, **more})
        return len(accessors) - 1

    corners = add("VEC3", "f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)
    where = {"bufferView": view(b"\1"), "componentType": 5121}
    moved = add("VEC3", "h", *range(12), sparse={"count": 1, "indices": where, "values": {"bufferView": 0}})
    primitive: dict[str, Any] = {"attributes": {"POSITION": corners, "NORMAL": moved}, "mode": 5}
    nodes: list[Any] = [{"children": [1], "matrix": _IDENTITY}, {"mesh": 0, "rotation": [0, 0, 0, 1]}]
    root: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}]}
    if is_animated:
        joints, weights = add("VEC4", "B", *[0, 1] * 8), add("VEC4", "B", *[64] * 16, normalized=True)
        primitive["attributes"] |= {"JOINTS_0": joints, "WEIGHTS_0": weights}
        primitive["targets"] = [{"POSITION": moved, "NORMAL": corners}]
        nodes[1] |= {"skin": 0, "weights": [0.5], "name": "body"}
        root["skins"] = [{"joints": [0, 1], "inverseBindMatrices": add("MAT4", "f", *_IDENTITY * 2)}]
        times = add("SCALAR", "f", 0, 1)
        outputs = {
            "rotation": ("LINEAR", add("VEC4", "b", 0, 0, 0, 127, 0, 127, 0, 0, normalized=True)),
            "scale": ("STEP", add("VEC3", "f", 1, 1, 1, 2, 2, 2)),
            "weights": ("CUBICSPLINE", add("SCALAR", "f", 0, 0, 1, 1, 1, 0)),
        }
        samplers = [{"input": times, "interpolation": how, "output": keys} for how, keys in outputs.values()]
        channels = [
            {"sampler": at, "target": {"node": at // 2, "path": path}} for at, path in enumerate(outputs)
        ]
        root["animations"] = [{"name": "wave", "samplers": samplers, "channels": channels}]
    else:
        primitive["attributes"] |= {"TEXCOORD_0": add("VEC2", "H", *range(8)), "COLOR_0": corners}
        primitive |= {"indices": add("SCALAR", "H", 0, 1, 3), "material": 0}
        nodes[1]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": corners}}}
        use = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}
        shine = {
            "specularFactor": [1, 0.5, 0],
            "specularGlossinessTexture": use,
            "diffuseTexture": {"index": 1},
        }
        glossy = {"KHR_materials_pbrSpecularGlossiness": shine}
        maps = {"normalTexture": {"index": 1, "texCoord": 1}, "emissiveTexture": {"index": 2}}
        core = {"metallicRoughnessTexture": use, "metallicFactor": 0.5}
        root["materials"] = [
            {"pbrMetallicRoughness": core, "alphaMode": "MASK", "extensions": glossy, **maps}
        ]
        root["textures"] = [{"source": source, "sampler": 0} for source in range(3)]
        root["samplers"] = [{"magFilter": 9728, "wrapS": 33071}]
        embedded = "data:image/bmp;base64," + base64.b64encode(PICTURE).decode()
        root["images"] = [{"uri": "picture.bmp"}, {"uri": embedded}, {"bufferView": view(PICTURE)}]
        root["extensionsRequired"] = ["KHR_mesh_quantization"]
    root |= {"nodes": nodes, "meshes": [{"primitives": [primitive]}], "accessors": accessors}
    root |= {"bufferViews": views, "buffers": [{"byteLength": len(binary)}]}
    return json.dumps(root).encode() + SEPARATOR + binary


def seeds() -> list[bytes]:
    return [_seed(is_animated=False), _seed(is_animated=True)]


def _as_file(data: bytes) -> bytes:
    text, separator, binary = data.partition(SEPARATOR)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks if separator else data


def check(data: bytes, folder: Path) -> bool:
    (folder / "picture.bmp").write_bytes(PICTURE)
    (file := folder / "model.glb").write_bytes(_as_file(data))
    try:
        model = pe.Model(file).value
    except pe.ResourceError as error:
        if "its load() raised" in str(error):  # the reader did not foresee it
            raise
        assert file.name in str(error), "the error names no file"
        return False
    for clip in model.clips[:3]:
        pieces(model, [(clip, clip.duration * share, 0.5) for share in (0.3, 1)])
    with (
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        main(["model", str(file)])
    return True


def mutate(data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes:
    text, separator, binary = data.partition(SEPARATOR)
    choice = random.randrange(8)
    if choice == 0:
        return mutate_bytes(_as_file(data))
    if choice == 1:  # of the same length, so that the views still fit
        return text + separator + mutate_bytes(binary).ljust(len(binary), b"\xff")
    return (mutate_json_text(text, random, WORDS) or mutate_bytes(text)) + separator + binary
