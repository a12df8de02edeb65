"""From the bytes of a .gltf or .glb file to its JSON and its binary chunk. The content tells which it is."""

import json
import re
import struct

from pyengine.resources.formats import check_whole
from pyengine.resources.gltf import limits
from pyengine.resources.gltf.element import AGAIN, Element, lacking
from pyengine.resources.resource import OversizedFile, UnusableFile

EXTENSIONS = (
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)
"""Those that a file may require."""

_CUT_SHORT = "the file is cut short; copy or export it again"
_NOT_GLTF = "it is not a glTF file; export the model as glTF 2.0 (.glb or .gltf)"
_FIRST_CHARACTER = re.compile(rb"[!-~]")


def open_document(data: bytes) -> tuple[Element, bytes | None]:
    """The root object, and the binary chunk if there is one."""
    check_whole(data)
    text, binary = _chunks(data) if data.startswith(b"glTF") else (data, None)
    root = Element(_parse(text))
    if not root.has("asset"):
        raise UnusableFile(_NOT_GLTF)
    asset = root.child("asset")
    version, least = asset.text("version"), asset.text("minVersion", "2.0")
    if version.partition(".")[0] != "2" or least not in ("2", "2.0"):
        raise _other_version(least if version.startswith("2.") else version)
    if lacked := [name for name in root.texts("extensionsRequired") if name not in EXTENSIONS]:
        raise lacking(*lacked[:10])
    return root, binary


def _other_version(version: str) -> UnusableFile:
    return UnusableFile(f"it is glTF version {version[:20]!r}; export the model as glTF 2.0")


def _chunks(data: bytes) -> tuple[bytes, bytes | None]:
    if len(data) < 20:
        raise UnusableFile(_CUT_SHORT)
    version, end = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise _other_version(str(version))
    if end > len(data):
        raise UnusableFile(_CUT_SHORT)
    chunks: list[bytes | None] = []
    start = 12
    for wanted in (b"JSON", b"BIN\0"):  # any others come after these
        size, kind = struct.unpack_from("<I4s", data, start) if start + 8 <= end else (0, b"")
        start += 8 + size
        if kind == wanted and start > len(data):
            raise UnusableFile(_CUT_SHORT)
        chunks.append(data[start - size : start] if kind == wanted else None)
    text, binary = chunks
    if text is None:
        raise UnusableFile(f"its first chunk is not JSON; {AGAIN}")
    return text.rstrip(b"\0"), binary  # some exporters pad with zeros, not spaces


def _parse(text: bytes) -> dict[str, object]:
    first = _FIRST_CHARACTER.search(text)
    if first is None or first[0] != b"{":
        raise UnusableFile(_NOT_GLTF)
    limits.Budget(limits.JSON_VALUES, "JSON values").spend(
        text.count(b",") + text.count(b"[") + text.count(b"{")
    )
    try:
        values: dict[str, object] = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UnusableFile(f"its JSON is damaged at {place} ({error.msg}); {AGAIN}") from None
    except UnicodeDecodeError as error:
        cause = f"its text is not valid {error.encoding.upper()} ({error.reason} at byte {error.start:,})"
        raise UnusableFile(f"{cause}; save it again as UTF-8") from None
    except RecursionError:
        raise OversizedFile(f"its JSON nests deeper than Python's recursion limit; {AGAIN}") from None
    except ValueError:
        raise UnusableFile(f"it has a number with thousands of digits; {AGAIN}") from None
    return values
