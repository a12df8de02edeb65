"""The stock resources: images, sounds, music and fonts."""

from __future__ import annotations

import errno
import stat
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pyengine.resources.formats import check_font, check_whole
from pyengine.resources.resource import OversizedFile, Resource
from pyengine.resources.sizes import FILE_BYTES, check_pixels, image_size, is_tga
from pyengine.resources.sound_files import FRAME, Loop, SoundReader, decode_sound, measure_music

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from pyengine.resources.pixel_image import PixelImage


class Pixels:
    """A decoded image. `data` is its rows from the top, four bytes a pixel: red, green, blue and alpha."""

    __slots__ = ("__weakref__", "data", "height", "width")

    def __init__(self, width: int, height: int, data: bytes) -> None:
        self.width: int = width
        self.height: int = height
        self.data: bytes = data

    def __repr__(self) -> str:
        return f"<{self.width} x {self.height} pixels>"


class Samples:
    """A decoded sound. `data` is signed 16-bit samples in the machine's byte order, channels interleaved."""

    __slots__ = ("__weakref__", "_data", "_frame_rate", "_frames", "_loop")

    rate = 44100
    channels = 2

    def __init__(self, frame_rate: int, frames: bytes, loop: Loop | None = None) -> None:
        # The mixer plays these, at the file's own rate: a converted loop is rarely a whole number of frames.
        self._frame_rate = frame_rate
        self._frames = frames
        self._loop = loop
        self._data = frames if frame_rate == self.rate else None

    @property
    def data(self) -> bytes:
        """At `rate`, whatever the file's own is."""
        if self._data is None:
            from pyengine._core.audio.mixer import resampled

            self._data = resampled(self._frames, self._frame_rate / self.rate)
        return self._data

    @property
    def duration(self) -> float:
        """In seconds."""
        return len(self._frames) / (FRAME * self._frame_rate)

    def __repr__(self) -> str:
        return f"<{self.duration:.2f} s of sound>"


class Track:
    """A piece of music. `data` is its file's bytes, which are decoded as it plays."""

    __slots__ = ("__weakref__", "_loop", "data", "duration")

    def __init__(self, duration: float, data: bytes, loop: Loop | None = None) -> None:
        self.duration: float = duration
        self.data: bytes = data
        self._loop = loop

    def __repr__(self) -> str:
        return f"<{self.duration:.2f} s of music>"


class Decoders(Protocol):
    def decode_image(self, data: bytes) -> Pixels: ...
    def open_sound(self, data: bytes) -> SoundReader: ...


_decoders: Callable[[], Decoders]


def plug_in(decoders: Callable[[], Decoders]) -> None:
    """Say where decoders come from. It is called on a worker thread, and only when one is needed."""
    global _decoders
    _decoders = decoders


def decode_image(data: bytes) -> Pixels:
    """The pixels of an image file's bytes, whatever way up its Exif data says to show them."""
    from pyengine.resources import gif, image_files, svg, tga

    if data.startswith(b"GIF8"):
        return Pixels(*gif.decode_gif(data))
    if is_tga(data):
        return Pixels(*image_files.upright(*tga.decode_tga(data)))
    size, frame = image_size(BytesIO(data)), image_files.first_frame(data)
    check_pixels(*size or (0, 0))
    pixels = _decoders().decode_image(svg.restated(data) if frame is None else frame.file)
    if frame is None or size is None or (pixels.width >= size[0] and pixels.height >= size[1]):
        return pixels
    return Pixels(*size, image_files.on_canvas(pixels.data, pixels.width, frame.x, frame.y, size))


class Image(Resource[Pixels]):
    """A picture file, such as a PNG or JPEG. Its value has `width`, `height` and RGBA bytes in `data`."""

    @staticmethod
    def from_pixels(width: int, height: int, rgba: Buffer | None = None) -> PixelImage:
        """An image made in code, from rows of red, green, blue and alpha bytes; by default, transparent.

        It can be changed, and is saved and rewound with any world that holds it.
        """
        from pyengine.resources.pixel_image import PixelImage

        return PixelImage(width, height, rgba)

    def load(self) -> Pixels:
        from pyengine.resources.image_files import orientation_of, upright

        data = _read(self.path)
        stored = decode_image(data)
        return Pixels(*upright(stored.width, stored.height, stored.data, orientation_of(data)))


class Sound(Resource[Samples]):
    """A WAV, Ogg, MP3 or FLAC file. Its value has `duration`, `rate`, `channels` and 16-bit `data`."""

    def load(self) -> Samples:
        return Samples(*decode_sound(_read(self.path), _decoders().open_sound))


class Music(Resource[Track]):
    """A long WAV, Ogg, MP3 or FLAC file, decoded as it plays. Its value has `duration`."""

    def load(self) -> Track:
        data = _read(self.path)
        duration, loop = measure_music(data, _decoders().open_sound)
        return Track(duration, data, loop)


class Font(Resource[bytes]):
    """A TrueType or OpenType file. Its value is the file's bytes."""

    def load(self) -> bytes:
        data = _read(self.path)
        check_font(data)
        return data


def _read(file: Path) -> bytes:
    status = file.stat()
    if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
        raise OSError(errno.EINVAL, "it is not an ordinary file", str(file))
    if status.st_size > FILE_BYTES:
        raise OversizedFile(f"the file is over the limit of {FILE_BYTES >> 30} GiB; compress it, or split it")
    data = file.read_bytes()
    check_whole(data)
    return data
