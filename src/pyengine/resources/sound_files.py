"""Loading a sound or measuring a piece of music, with a decoder that a back end supplies."""

from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO
from typing import NamedTuple, Protocol

from pyengine.resources.resource import UnusableFile
from pyengine.resources.sizes import check_seconds
from pyengine.resources.sound_headers import CUT_SHORT, Header, read_header

FRAME = 4  # bytes: a 16-bit sample for each ear
_CHUNK = 1 << 16  # frames
_PROBE = 100_000  # frames: past an Ogg file's first pages


class Loop(NamedTuple):
    """The part of a file that repeats, in seconds."""

    start: float
    end: float


class SoundReader(Protocol):
    """Decodes one file to 16-bit stereo at the file's own rate, for one thread at a time."""

    rate: int
    frames: int  # 0 if it cannot tell without decoding

    def read(self, frames: int) -> bytes:
        """Up to that many frames; none at the end."""

    def seek(self, frame: int) -> bool:
        """Whether it could go there."""

    def close(self) -> None:
        """Free the decoder."""


def decode_sound(data: bytes, open_sound: Callable[[bytes], SoundReader]) -> tuple[int, bytes, Loop | None]:
    """Its rate, its samples and its loop."""
    header, samples = read_header(data), BytesIO()
    with closing(open_sound(data)) as reader:
        check_seconds((_known_frames(reader, header) or header.frames - header.slack) / reader.rate)
        for chunk in _chunks(reader):
            samples.write(chunk)
            check_seconds(samples.tell() / FRAME / reader.rate)
    frames = samples.tell() // FRAME
    _check_length(frames, reader, header)
    return reader.rate, samples.getvalue(), _loop(header, reader.rate, frames)


def measure_music(data: bytes, open_sound: Callable[[bytes], SoundReader]) -> tuple[float, Loop | None]:
    """Its length in seconds, and its loop."""
    header = read_header(data)
    with closing(open_sound(data)) as reader:
        frames = _known_frames(reader, header) or sum(map(len, _chunks(reader))) // FRAME
    _check_length(frames, reader, header)
    if not frames:
        raise UnusableFile("the music has no length; export it again")
    return frames / reader.rate, _loop(header, reader.rate, frames)


def _known_frames(reader: SoundReader, header: Header) -> int:
    """Its length if that can be confirmed without decoding it all, or else 0."""
    if reader.frames or not header.frames or 0 < header.slack < header.frames:
        return reader.frames
    ends_there = header.frames > 2 * _PROBE and _seeks_truly(reader) and _ends_at(reader, header.frames)
    if not reader.seek(0):
        raise UnusableFile(CUT_SHORT)
    return header.frames if ends_there else 0


def _seeks_truly(reader: SoundReader) -> bool:
    """An Ogg file that was trimmed without encoding it again does not number its frames from 0."""
    read = reader.read(_PROBE + 64)[FRAME * _PROBE :]
    return reader.seek(_PROBE) and reader.read(64) == read


def _ends_at(reader: SoundReader, frames: int) -> bool:
    return reader.seek(frames - 1) and len(reader.read(2)) == FRAME


def _chunks(reader: SoundReader) -> Iterator[bytes]:
    while chunk := reader.read(_CHUNK):
        yield chunk


def _check_length(frames: int, reader: SoundReader, header: Header) -> None:
    if frames < max(header.frames - header.slack, reader.frames):
        raise UnusableFile(CUT_SHORT)


def _loop(header: Header, rate: int, frames: int) -> Loop | None:
    """Editors keep the tags of a file that they trim or resample, so these may not fit it any more."""

    def frame(text: str) -> int:
        if ":" not in text:
            return int(text)
        return round(rate * sum(float(part or 0) * 60**at for at, part in enumerate(text.split(":")[::-1])))

    try:
        tags = {name: frame(text) for name, text in header.loop.items()}
    except ValueError:
        return None
    start = tags.get("start", 0)
    end = min(start + tags["length"] if tags.get("length") else tags.get("end") or frames, frames)
    return Loop(start / rate, end / rate) if tags and start < end else None
