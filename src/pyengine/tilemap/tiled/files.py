"""Opening a map, a tileset or a template, and finding the files that one refers to.

The bytes go to expat or to `json` undecoded, so a file's encoding is whatever its format's own rules say.
"""

import json
import os
import re
import stat
import zlib
from pathlib import Path
from urllib.parse import unquote

from pyengine.resources.paths import nearby, twin_of, why_missing
from pyengine.resources.usage import note_use
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element, MapError, MapLimitError
from pyengine.tilemap.tiled.tmx import parse_xml

_SCRIPT = re.compile(rb"\(function\s*\(name,\s*data\).{0,1000}?\}\)\(\"[^\n]{0,1000}?\",\s*(?=\{)", re.DOTALL)
_FIRST_CHARACTER = re.compile(rb"[!-~]")  # the first visible ASCII one, which tells the formats apart
_KEY_OF_KIND = {"map": "layers", "tileset": "tilewidth", "template": "object"}


def open_document(file: Path, kind: str, warnings: list[str]) -> Element:
    """The outermost element of a file, which must be a "map", a "tileset" or a "template"."""
    note_use(file)
    data = _read(file)
    first = _FIRST_CHARACTER.search(data)
    if first and first[0] == b"<":
        values = parse_xml(data, file)
    elif first and first[0] == b"{":
        values = _parse_json(data, file)
    elif first and (call := _SCRIPT.match(data, first.start())):  # a JavaScript export wraps JSON in a call
        skipped_lines = b"\n" * data.count(b"\n", 0, call.end())
        values = _parse_json(skipped_lines + data[call.end() :].rstrip(b"); \t\r\n"), file)
    else:
        state = "is neither XML nor JSON" if data.strip() else "is empty"
        raise MapError(f"{file}: it {state}; save the {kind} from Tiled, as XML or JSON in UTF-8")
    # Before Tiled 1.0, JSON files did not say what they were.
    found = str(values.get("type") or "").strip().lower() or (_KEY_OF_KIND[kind] in values and kind)
    if found != kind:
        hint = f"of the type {found[:40]!r}, " if found else ""
        raise MapError(f"{file}: it is {hint}not a Tiled {kind}; name a {kind}'s file")
    return Element(values, file, kind, warnings)


def open_json(file: Path, kind: str, warnings: list[str]) -> Element:
    """The outermost element of a file that is always JSON."""
    return Element(_parse_json(_read(file), file), file, kind, warnings)


def path_in(element: Element, key: str) -> Path:
    """The path that an element gives, taken from the folder of its own file."""
    text = element.text(key).replace("\\", "/")
    if "\0" in text:
        raise element.error(f"its {key} has a null character; correct the path")
    if text.startswith("file:"):
        text = re.sub(r"^file:(//)?(/(?=\w:))?", "", unquote(text).replace("\0", ""))
    return Path(os.path.normpath(element.file.parent / text))


def locate(element: Element, key: str) -> Path:
    """As `path_in`, but tolerant of letter case, since maps often come from case-insensitive systems."""
    file = path_in(element, key)
    if os.path.exists(file):
        return file
    found = twin_of(file.absolute())
    if found is None and (found := nearby(element.file.parent, element.text(key))) is not None:
        element.warn(f"there is no file {element.text(key)!r}, so '{found}' is used; correct the path")
    return found or file


def why_absent(file: Path) -> str:
    """The error text for a file that a map names but that is missing."""
    if os.path.isdir(file):
        return f"'{file}' is a folder; name a file in it"
    return why_missing(file.absolute()).replace(", or set the folder with World(assets=...)", "")


def _read(file: Path) -> bytes:
    too_large = f"{file}: it is larger than the limit of {limits.FILE_BYTES >> 20} MiB"
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
            raise MapError(f"{file}: it is not an ordinary file; name one that Tiled saved")
        if status.st_size > limits.FILE_BYTES:
            raise MapLimitError(f"{too_large}; save it with a compressed tile layer format")
        data = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise MapError(f"{file}: {why_absent(file)}") from None
    except OSError as error:
        raise MapError(f"{file}: it cannot be read ({error.strerror})") from None
    if data.startswith(b"\x1f\x8b"):  # the first Tiled could save a whole map as .tmx.gz
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, limits.FILE_BYTES + 1)
        except zlib.error as error:
            raise MapError(f"{file}: its gzip data is damaged ({error}); save it again") from None
        if len(data) > limits.FILE_BYTES:
            raise MapLimitError(f"{too_large} once decompressed")
    return data


def _parse_json(data: bytes, file: Path) -> dict[str, object]:
    if data.count(b"{") + data.count(b"[") > limits.FILE_ELEMENTS:
        raise MapLimitError(f"{file}: it has more than the limit of {limits.FILE_ELEMENTS:,} elements")
    try:
        values: dict[str, object] = json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        place = f"{file}, line {error.lineno}, column {error.colno}"
        cause = f"the JSON is damaged ({error.msg})"
        raise MapError(f"{place}: {cause}; correct it, or save it again as UTF-8") from None
    except UnicodeDecodeError as error:
        cause = f"its text is not valid {error.encoding.upper()} ({error.reason} at byte {error.start:,})"
        raise MapError(f"{file}: {cause}; save it again as UTF-8") from None
    except RecursionError:
        raise MapLimitError(f"{file}: its elements nest deeper than the limit of {limits.NESTING}") from None
    except ValueError:
        raise MapError(f"{file}: it has a number with thousands of digits; correct it") from None
    return values
