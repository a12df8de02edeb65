"""A `SoundReader` over the browser's decoder, which takes a whole file at once.

The browser resamples to any rate that it is asked for, and does not tell the file's own. Loop points count
frames at that rate, so it is read from the header here.
"""

import struct
from functools import cached_property

from pyengine.backends.web.browser import page, wait
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sound_files import FRAME
from pyengine.resources.sound_headers import _wav_chunks, decodable, read_header

_UNUSABLE = (
    "the file is damaged, or is no WAV, Ogg Vorbis, Opus, MP3 or FLAC sound that this browser decodes; "
    "export it again as 16-bit WAV or Ogg Vorbis"
)
_RATES = range(3000, 768_001)  # that Web Audio takes
_OPUS_RATE = 48000  # whatever it was recorded at
_MPEG_RATES = (44100, 48000, 32000, 0)
_MPEG_DIVISORS = (4, 1, 2, 1)  # by version: 2.5, none, 2 and 1


class BrowserReader:
    """It decodes on the first `read`, so that music whose length is stated loads at once."""

    def __init__(self, data: bytes) -> None:
        self._data = decodable(data)
        self._at = 0
        self.rate = native_rate(self._data)
        self.frames = _stated_frames(self._data)

    def read(self, frames: int) -> bytes:
        chunk = self._samples[self._at : self._at + FRAME * frames]
        self._at += len(chunk)
        return chunk

    def seek(self, frame: int) -> bool:
        self._at = FRAME * frame
        return True

    def close(self) -> None:
        """There is nothing to free."""

    @cached_property
    def _samples(self) -> bytes:
        decoded = wait(page().audio.decode(self._data, self.rate))
        if not decoded:
            raise UnusableFile(_UNUSABLE)
        samples = bytes(decoded.to_bytes())
        # Decoders differ in whether they trim an Ogg file's last block.
        is_ogg = self.frames and self._data.startswith(b"OggS")
        return samples[: FRAME * self.frames].ljust(FRAME * self.frames, b"\0") if is_ogg else samples


def native_rate(data: bytes) -> int:
    """Of a file with no ID3 tag."""
    rate = _stated_rate(data) or _OPUS_RATE
    if rate not in _RATES:
        raise UnusableFile(f"a browser cannot play its rate of {rate:,} Hz; export it again at 44,100 Hz")
    return rate


def _stated_rate(data: bytes) -> int:
    try:
        if data.startswith((b"RIFF", b"RF64")):
            at = next((at for name, at, _ in _wav_chunks(data) if name == b"fmt "), len(data))
            return int(struct.unpack_from("<I", data, at + 4)[0])
        if data.startswith(b"\1vorbis", 28):
            return int(struct.unpack_from("<I", data, 40)[0])
        if data.startswith(b"fLaC"):
            return int.from_bytes(data[18:21]) >> 4
        if data[0] == 0xFF:
            return _MPEG_RATES[data[2] >> 2 & 3] // _MPEG_DIVISORS[data[1] >> 3 & 3]
    except (IndexError, struct.error):
        raise UnusableFile(_UNUSABLE) from None
    return 0


def _stated_frames(data: bytes) -> int:
    """0 unless the header can be trusted."""
    header = read_header(data)
    is_exact = not header.slack or (data.startswith(b"OggS") and _counts_from_zero(data))
    return header.frames if is_exact else 0


def _counts_from_zero(vorbis: bytes) -> bool:
    """A stream that was cut from a longer one gives its first page more frames than its packets hold."""
    at, most_in_a_packet = 0, 1 << (vorbis[56] >> 4) - 1
    while vorbis.startswith(b"OggS", at):
        frames, count = struct.unpack_from("<q12xB", vorbis, at + 6)
        segments = vorbis[at + 27 : at + 27 + count]
        if frames > 0:
            return bool(frames <= most_in_a_packet * (count - segments.count(255)))
        at += 27 + count + sum(segments)
    return False
