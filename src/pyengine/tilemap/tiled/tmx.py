"""Tiled's XML formats, restated in the shape of its JSON format so that one reader serves both.

`open_document` calls `parse_xml`. As each element closes, its values are merged into its parent's. Entities
are refused, and depth and element count are limited while parsing, so a small file cannot expand into a huge
one.
"""

from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers import expat

from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import LINE, MapError, MapLimitError

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "frame": "animation",
    "chunk": "chunks",
    "property": "properties",
    "item": "items",
}
_IMAGE_KEYS = {"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}
_DEEPEST = 3 * limits.NESTING + 8  # groups, and within them properties, which take two elements a level


class _Open(NamedTuple):
    tag: str
    values: dict[str, Any]
    text: list[str]


def parse_xml(data: bytes, file: Path) -> dict[str, Any]:
    """The root's values, with its tag as their "type"."""
    return _Parser(file).parse(data)


class _Parser:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._expat = expat.ParserCreate()
        self._open = [_Open("", {}, [])]
        self._count = 0

    def parse(self, data: bytes) -> dict[str, Any]:
        parser = self._expat
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = lambda text: self._open[-1].text.append(text)
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        try:
            parser.Parse(data, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            cause = "it ends too soon" if cause == expat.errors.XML_ERROR_NO_ELEMENTS else cause
            raise self._error(
                f"the XML is damaged ({cause}); correct it, or save it again as UTF-8"
            ) from None
        except MapError:
            raise
        except (LookupError, ValueError) as error:  # it declares an unknown or a multi-byte encoding
            raise self._error(f"its encoding cannot be read ({error}); save it again as UTF-8") from None
        return self._open[0].values

    def _error(self, problem: str, kind: type[MapError] = MapError) -> MapError:
        tag = self._open[-1].tag
        line = self._expat.CurrentLineNumber
        return kind(f"{self._file}, line {line}: {f'<{tag}>: ' if tag else ''}{problem}")

    def _refuse_entity(self, name: str, *details: object) -> None:
        raise self._error(f"the XML entity {name!r} is not expanded; write its text out, and remove it")

    def _start(self, tag: str, attributes: dict[str, Any]) -> None:
        if len(self._open) > _DEEPEST:
            raise self._error(f"elements nest deeper than the limit of {limits.NESTING}", MapLimitError)
        self._count += not self._is_cell(tag)
        if self._count > limits.FILE_ELEMENTS:
            raise self._error(
                f"the file has more than the limit of {limits.FILE_ELEMENTS:,} elements", MapLimitError
            )
        attributes[LINE] = self._expat.CurrentLineNumber
        self._open.append(_Open(tag, attributes, []))

    def _is_cell(self, tag: str) -> bool:
        return tag == "tile" and self._open[-1].tag in ("data", "chunk")

    def _end(self, tag: str) -> None:
        _, values, pieces = self._open.pop()
        parent_tag, parent, _ = self._open[-1]
        text = "".join(pieces)
        if not parent_tag:
            parent.update(values, type=tag)
        elif self._is_cell(tag):
            _append(parent, "data", values.get("gid", 0))
        elif parent_tag == "template" or (parent_tag, tag) == ("tile", "objectgroup"):
            parent[tag] = values
        elif tag in _LAYER_TYPES:
            _append(parent, "layers", {**values, "type": _LAYER_TYPES[tag]})
        elif tag in _LISTS:
            if tag == "chunk":
                values.setdefault("data", text)
            elif tag in ("property", "item"):
                values.setdefault("value", text)
            _append(parent, _LISTS[tag], values)
        elif tag in ("properties", "animation"):
            for item in values.get(tag, ()):
                _append(parent, tag, item)
        elif tag == "data":
            parent.update(
                {key: values[key] for key in ("encoding", "compression", "chunks") if key in values}
            )
            parent["data"] = values.get("data", text)
        elif tag == "image":
            parent.update({key: values[name] for name, key in _IMAGE_KEYS.items() if name in values})
            parent["imagedata"] = values.get("data")
        elif tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in values.get("points", "").split())
            parent[tag] = [{"x": x or "?", "y": y or "?", LINE: values[LINE]} for x, _, y in pairs]
        elif tag in ("ellipse", "point", "capsule"):
            parent[tag] = True
        elif tag == "text":
            parent[tag] = {**values, "text": text}
        elif tag in ("tileoffset", "grid"):
            parent[tag] = values


def _append(values: dict[str, Any], key: str, item: object) -> None:
    if not isinstance(values.get(key), list):
        values[key] = []
    values[key].append(item)
