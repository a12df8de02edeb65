"""What a sound file says of itself, which the decoders do not report: its length and its loop.

The decoders also read a truncated file with no error, so this is where one is refused.
"""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from pyengine.resources.resource import UnusableFile

CUT_SHORT = "the file is cut short; copy or export it again"

_UNKNOWN_SIZE = 0x7FFF0000  # a program that writes a WAV to a pipe gives this size or more
_LOOP_TAG = re.compile(rb"LOOP[-_]?(START|END|LENGTH)=\s*([\d:.]{1,20})\s*", re.IGNORECASE)
_FIRST_PAGE, _LAST_PAGE = 2, 4  # flags of an Ogg page


class Header(NamedTuple):
    frames: int = 0  # that it says it has, or 0
    slack: int = 0  # how many fewer may be decoded from a whole file
    loop: dict[str, str] = {}  # its "start", and "end" or "length": each in frames, or as [h:]m:s


def read_header(data: bytes) -> Header:
    try:
        if data.startswith((b"RIFF", b"RF64")) and data[8:12] == b"WAVE":
            return _wav(data)
        start = id3_size(data)
        if data.startswith(b"OggS", start):
            return _ogg(data, start)
        if data.startswith(b"fLaC", start):
            return _flac(data, start)
        return _mp3(data, start) if data[start] == 0xFF else Header()
    except (IndexError, struct.error):
        raise UnusableFile(CUT_SHORT) from None


def decodable(data: bytes) -> bytes:
    """Without what trips the decoders: an ID3 tag, or the zero size of a WAV that was never finished."""
    if data.startswith(b"RIFF"):
        for name, at, size in _wav_chunks(data):
            if name == b"data" and _is_unfinished(data, at, size):
                sizes = struct.pack("<I", len(data) - 8), struct.pack("<I", len(data) - at)
                return b"".join((b"RIFF", sizes[0], data[8 : at - 4], sizes[1], data[at:]))
    return data[id3_size(data) :]


def id3_size(data: bytes) -> int:
    if not data.startswith(b"ID3") or len(data) < 10:
        return 0
    footer = 10 if data[5] & 0x10 else 0
    return 10 + footer + (data[6] << 21 | data[7] << 14 | data[8] << 7 | data[9])


def _wav_chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """The name, offset and size of each."""
    at = 12
    while at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, at + 8, size
        if name == b"data" and _is_unfinished(data, at + 8, size):
            return
        at += 8 + size + size % 2


def _is_unfinished(data: bytes, at: int, size: int) -> bool:
    return size == 0 and int.from_bytes(data[4:8], "little") + 8 <= at < len(data)


def _wav(data: bytes) -> Header:
    frame_size, long_size, size, loop = 0, 0, None, {}
    for name, at, stated in _wav_chunks(data):
        if name == b"ds64":
            (long_size,) = struct.unpack_from("<Q", data, at + 8)
        elif name == b"fmt ":
            encoding, block = struct.unpack_from("<H10xH", data, at)
            frame_size = block if encoding in (1, 3, 6, 7, 0xFFFE) else 0  # the rest are compressed
        elif name == b"data" and size is None:
            stated = long_size or stated
            if stated < _UNKNOWN_SIZE and at + stated > len(data):
                raise UnusableFile(CUT_SHORT)
            size = min(stated, len(data) - at)
        elif name == b"smpl" and stated >= 60 and at + 60 <= len(data):
            count, start, last = struct.unpack_from("<28xI12xII", data, at)
            loop = {"start": str(start), "end": str(last + 1)} if count else {}
    if size is None:
        raise UnusableFile(CUT_SHORT)
    return Header(size // frame_size if frame_size else 0, 0, loop)


def _ogg(data: bytes, at: int) -> Header:
    packets, size, streams, flags, frames = [bytearray()], len(data), 0, 0, 0
    while data.startswith(b"OggS", at):
        flags, frames, count = struct.unpack_from("<Bq12xB", data, at + 5)
        streams += bool(flags & _FIRST_PAGE)
        segments, at = data[at + 27 : at + 27 + count], at + 27 + count
        if len(packets) > 2:  # the second packet has the tags
            at += sum(segments)
            continue
        for segment in segments:
            packets[-1] += data[at : at + segment]
            at += segment
            if segment < 255:
                packets.append(bytearray())
    if at > size or not flags & _LAST_PAGE:
        raise UnusableFile(CUT_SHORT)
    if len(packets) > 2 and packets[1].startswith(b"OpusTags"):
        return Header(loop=_loop_tags(bytes(packets[1]), 8))
    if streams > 1:
        raise UnusableFile("the file holds several Ogg streams; export its sound again as one")
    if len(packets) > 2 and packets[1].startswith(b"\3vorbis"):
        # A stream that was cut from a longer one need not count its frames from 0.
        return Header(max(frames, 0), max(frames, 0), _loop_tags(bytes(packets[1]), 7))
    return Header()


def _flac(data: bytes, start: int) -> Header:
    at, loop, is_last = start + 4, {}, False
    while not is_last:
        is_last, kind, size = data[at] > 0x7F, data[at] & 0x7F, int.from_bytes(data[at + 1 : at + 4])
        if kind == 4:
            loop = _loop_tags(data[at + 4 : at + 4 + size], 0)
        at += 4 + size
    return Header(int.from_bytes(data[start + 21 : start + 26]) & (1 << 36) - 1, 0, loop)


def _mp3(data: bytes, start: int) -> Header:
    """Only a file with the usual Xing header says how long it should be."""
    at = max(data.find(tag, start, start + 42) for tag in (b"Xing", b"Info"))
    flags, count, size = struct.unpack_from(">3I", data, at + 4) if at >= 0 else (0, 0, 0)
    if flags & 3 != 3:
        return Header()
    if size > len(data):
        raise UnusableFile(CUT_SHORT)
    frames = 1152 if data[start + 1] & 8 else 576  # in each of MPEG's own, for version 1 or later ones
    return Header(count * frames, 5 * 1152)  # the encoder's padding is not decoded


def _loop_tags(comments: bytes, at: int) -> dict[str, str]:
    """From a block of Vorbis comments: a vendor's name, a count, and that many texts."""
    at += 8 + struct.unpack_from("<I", comments, at)[0]
    tags = {}
    for _ in range(struct.unpack_from("<I", comments, at - 4)[0]):
        (size,) = struct.unpack_from("<I", comments, at)
        if tag := _LOOP_TAG.fullmatch(comments, at + 4, at + 4 + size):
            tags[tag[1].decode().lower()] = tag[2].decode()
        at += 4 + size
    return tags
