"""Decoding a tile layer's cells: CSV, lists of gids, or base64 with optional zlib, gzip or zstd."""

import binascii
import reprlib
import sys
import zlib
from array import array
from typing import Any

from pyengine.tilemap.tiled.element import LINE, Element, as_integer

_AGAIN = "save the map again from Tiled"


def decode_cells(layer: Element, holder: Element, width: int, height: int) -> bytes:
    """The data of `holder`, which is the layer or one of its chunks, as little-endian 32-bit gids."""
    data = holder.values.get("data")
    size = 4 * width * height
    if isinstance(data, list):
        cells = _pack(holder, data)
        if LINE in holder.values and len(cells) < size:  # of all encodings, Tiled lets only <tile>s end early
            holder.warn(f"it has only {len(data)} of its {width} x {height} cells; the rest are left empty")
            cells = cells.ljust(size, b"\0")
    elif not isinstance(data, str):
        raise holder.error(f"it has no tile data; {_AGAIN}")
    elif not data.strip():
        return bytes(size)
    elif layer.choice("encoding", ("csv", "base64")) == "csv":
        if data.count(",") > width * height + height:
            raise holder.error(f"its data has more than the {width} x {height} cells of its size; {_AGAIN}")
        cells = _pack(holder, data.replace(",", " ").split())
    else:
        compression = layer.choice("compression", ("none", "zlib", "gzip", "zstd"))
        cells = _decompress(holder, decode_base64(holder, data), compression, size)
    if len(cells) > size:
        raise holder.error(f"its data has more than the {width} x {height} cells of its size; {_AGAIN}")
    if len(cells) < size:
        raise holder.error(
            f"its data has {len(cells) // 4} cells, but its size is {width} x {height}; {_AGAIN}"
        )
    return cells


def decode_base64(element: Element, text: str) -> bytes:
    text = "".join(text.split()).rstrip("=")
    try:
        return binascii.a2b_base64(text + "=" * (-len(text) % 4), strict_mode=True)
    except ValueError as error:
        raise element.error(f"its base64 data is damaged ({error}); {_AGAIN}") from None


def _pack(holder: Element, values: list[Any]) -> bytes:
    try:
        gids = array("I", map(int, values) if values and isinstance(values[0], str) else values)
    except (TypeError, ValueError, OverflowError):
        gids = array("I", (_gid(holder, index, value) for index, value in enumerate(values)))
    if sys.byteorder == "big":
        gids.byteswap()
    return gids.tobytes()


def _gid(holder: Element, index: int, value: object) -> int:
    gid = as_integer(value)
    # Some exporters write a flipped tile as a negative number.
    if gid is None or not -(2**31) <= gid < 2**32:
        raise holder.error(
            f"value {index + 1} of its data is {reprlib.repr(value)}, which is no tile's number"
        )
    return gid % 2**32


def _decompress(holder: Element, data: bytes, compression: str, size: int) -> bytes:
    """Decompress at most `size` + 1 bytes, so that a decompression bomb cannot exhaust memory."""
    if compression == "none":
        return data
    # wbits=47 accepts a zlib or a gzip header, as Tiled does.
    stream, failure = _zstd(holder) if compression == "zstd" else (zlib.decompressobj(wbits=47), zlib.error)
    try:
        cells: bytes = stream.decompress(data, size + 1)
    except failure as error:
        raise holder.error(f"its {compression} data is damaged ({error}); {_AGAIN}") from None
    if len(cells) < size and not stream.eof:
        raise holder.error(f"its {compression} data is cut short; {_AGAIN}")
    return cells


def _zstd(holder: Element) -> tuple[Any, type[Exception]]:
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError as error:
        raise holder.error(f"this Python cannot read zstd data ({error}); save the map with zlib") from None
    return zstd.ZstdDecompressor(), zstd.ZstdError
