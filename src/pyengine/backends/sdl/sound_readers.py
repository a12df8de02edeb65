"""The decoders of sound files: opusfile, which comes with SDL, for Opus, and miniaudio for the rest.

SDL_mixer is no use for this: it decodes only at the rate of an open device, and streams one file at a time.
"""

import ctypes
import ctypes.util
import os
from functools import cache
from pathlib import Path

from _miniaudio import ffi, lib  # its Python wrapper would import numpy and urllib, and cannot seek

from pyengine.resources.resource import UnusableFile
from pyengine.resources.sound_files import FRAME, SoundReader
from pyengine.resources.sound_headers import decodable

_UNUSABLE = (
    "the file is damaged, or is no WAV, Ogg Vorbis, Opus, MP3 or FLAC sound that can be decoded; "
    "export it again as 16-bit WAV or Ogg Vorbis"
)
_OPUS_HOLE = -3  # a damaged page was skipped
_MAC = "SDL2_mixer.framework/Versions/A/Frameworks/{0}.framework/Versions/A/{0}"
# Where pysdl2-dll has opusfile on each system, after the libraries that it needs.
_OPUSFILE = (["libopusfile.so.0"], ["libopusfile-0.dll"], [_MAC.format("ogg"), _MAC.format("opus")])


def open_reader(data: bytes) -> SoundReader:
    data = decodable(data)
    is_opus = data.startswith(b"OggS") and data.startswith(b"OpusHead", 28)
    return _OpusReader(data) if is_opus else _MiniaudioReader(data)


class _MiniaudioReader:
    def __init__(self, data: bytes) -> None:
        self._data = data  # the decoder points into it
        self._decoder = ffi.new("ma_decoder *")
        config = lib.ma_decoder_config_init(lib.ma_format_s16, 2, 0)
        if lib.ma_decoder_init_memory(data, len(data), ffi.addressof(config), self._decoder):
            raise UnusableFile(_UNUSABLE)
        self.rate: int = self._decoder.outputSampleRate
        self.frames = 0

    def read(self, frames: int) -> bytes:
        samples, count = ffi.new("short[]", 2 * frames), ffi.new("ma_uint64 *")
        lib.ma_decoder_read_pcm_frames(self._decoder, samples, frames, count)
        return bytes(ffi.buffer(samples, FRAME * count[0]))

    def seek(self, frame: int) -> bool:
        return not lib.ma_decoder_seek_to_pcm_frame(self._decoder, frame)

    def close(self) -> None:
        lib.ma_decoder_uninit(self._decoder)


class _OpusReader:
    rate = 48000  # whatever it was recorded at

    def __init__(self, data: bytes) -> None:
        self._data = data  # the decoder points into it
        self._library = _opusfile()
        self._file = ctypes.c_void_p(self._library.op_open_memory(data, ctypes.c_size_t(len(data)), None))
        if not self._file:
            raise UnusableFile(_UNUSABLE)
        self.frames: int = max(self._library.op_pcm_total(self._file, -1), 0)

    def read(self, frames: int) -> bytes:
        samples, count = ctypes.create_string_buffer(FRAME * frames), 0
        while count < frames:  # it gives one packet at a time
            rest = ctypes.byref(samples, FRAME * count)
            got = self._library.op_read_stereo(self._file, rest, 2 * (frames - count))
            if got <= 0 and got != _OPUS_HOLE:
                break
            count += max(got, 0)
        return samples.raw[: FRAME * count]

    def seek(self, frame: int) -> bool:
        return not self._library.op_pcm_seek(self._file, ctypes.c_int64(frame))

    def close(self) -> None:
        self._library.op_free(self._file)


@cache
def _opusfile() -> ctypes.CDLL:
    folder = Path(os.environ.get("PYSDL2_DLL_PATH", ""))  # importing sdl2dll has set it
    bundled = next((names for names in _OPUSFILE if (folder / names[-1]).is_file()), [])
    paths = [str(folder / name) for name in bundled] or [ctypes.util.find_library("opusfile") or "opusfile"]
    try:
        *_, library = map(ctypes.CDLL, paths)
    except OSError as error:
        raise UnusableFile(f"Opus cannot be decoded here ({error}); export it as Ogg Vorbis") from None
    library.op_open_memory.restype = ctypes.c_void_p
    library.op_pcm_total.restype = ctypes.c_int64
    library.op_free.restype = None
    return library
