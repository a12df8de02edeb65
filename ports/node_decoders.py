"""Plain PNG, SVG and WAV files for the tests under Node, which has none of a browser's decoders.

With these, the tests of maps, sheets and saves can run there. The browser's own are tested in Chromium.
"""

import io
import re
import struct
import wave
import zlib
from array import array

from pyengine.resources.media import Pixels

_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type


def read_png(data: bytes) -> Pixels | None:
    """None unless it is whole, has 8 bits to a channel and is not interlaced."""
    if not data.startswith(b"\x89PNG") or not data.endswith(b"IEND\xaeB`\x82"):
        return None
    chunks, at = dict[bytes, bytes](), 8
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        chunks[name] = chunks.get(name, b"") + data[at + 8 : at + 8 + size]
        at += size + 12
    width, height, depth, kind, is_interlaced = struct.unpack(">IIBBxxB", chunks[b"IHDR"])
    if depth != 8 or is_interlaced or (b"tRNS" in chunks and kind != 3):
        return None
    step = _CHANNELS[kind]
    samples = _unfiltered(zlib.decompress(chunks[b"IDAT"]), width * step, step)
    if kind == 3:
        alphas = chunks.get(b"tRNS", b"").ljust(256, b"\xff")
        palette = [
            chunks[b"PLTE"][3 * index : 3 * index + 3] + alphas[index : index + 1] for index in range(256)
        ]
        return Pixels(width, height, b"".join(map(palette.__getitem__, samples)))
    pixels = bytearray(b"\xff" * (4 * width * height))
    for channel in range(3):
        pixels[channel::4] = samples[channel * (step > 2) :: step]
    if step % 2 == 0:
        pixels[3::4] = samples[step - 1 :: step]
    return Pixels(width, height, bytes(pixels))


def _unfiltered(data: bytes, length: int, step: int) -> bytes:
    rows = [bytearray(step + length)]
    for start in range(0, len(data), length + 1):
        method, above, row = data[start], rows[-1], bytearray(step) + data[start + 1 : start + 1 + length]
        for at in range(step, len(row)) if method else ():
            left, up, corner = row[at - step], above[at], above[at - step]
            if method == 4:
                distances = [abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)]
                guess = (left, up, corner)[distances.index(min(distances))]
            else:
                guess = (left, up, (left + up) // 2)[method - 1]
            row[at] = (row[at] + guess) % 256
        rows.append(row)
    return b"".join(row[step:] for row in rows[1:])


def read_svg(data: bytes) -> Pixels | None:
    """A white picture of its size, which is all that most tests want of one."""
    size = re.match(rb'<svg[^>]* width="(\d{1,3})" height="(\d{1,3})"', data)
    return size and Pixels(int(size[1]), int(size[2]), b"\xff" * (4 * int(size[1]) * int(size[2])))


def read_wav(data: bytes) -> bytes | None:
    """Stereo samples of 16 bits. None unless the file has 16 too."""
    try:
        with wave.open(io.BytesIO(data)) as file:
            if file.getsampwidth() != 2 or file.getnchannels() > 2:
                return None
            count, copies = file.getnframes(), 2 // file.getnchannels()
            start = data.index(b"data") + 8  # `wave` trusts the sizes of a streamed file
            samples = array("h", data[start : start + 4 * count // copies])
    except (wave.Error, EOFError, ValueError):
        return None
    stereo = samples * copies
    for channel in range(copies):
        stereo[channel::copies] = samples
    return stereo.tobytes()
