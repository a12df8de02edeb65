"""Sound files as recorders, editors and taggers save them."""

import re
import struct
import sys
from array import array
from pathlib import Path

import pytest

import pyengine as pe

MEDIA = Path(__file__).parents[1] / "media"
KINDS = pytest.mark.parametrize("kind", [pe.Sound, pe.Music])
RAMP = list(range(-2205 * 8, 2205 * 8, 8))  # a tenth of a second
PLAIN = array("h", RAMP).tobytes()
ID3 = b"ID3\3\0\0\0\0\1\0" + bytes(128)


def chunk(name, data, size=None):
    return name + struct.pack("<I", len(data) if size is None else size) + data + bytes(len(data) % 2)


def layout(encoding=1, bits=16, rate=44100, extra=b""):
    fields = struct.pack("<HHIIHH", encoding, 1, rate, rate * bits // 8, bits // 8, bits)
    return chunk(b"fmt ", fields + extra)


def riff(*chunks, size=None):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks), size)


EXTENSIBLE = struct.pack("<HHI", 22, 24, 4) + bytes.fromhex("0100000000001000800000aa00389b71")
TAGS = chunk(b"LIST", b"INFO" + chunk(b"INAM", b"hit"))
WAVS = {
    "24-bit": riff(
        layout(0xFFFE, 24, extra=EXTENSIBLE),
        chunk(b"data", b"".join((sample << 8).to_bytes(3, "little", signed=True) for sample in RAMP)),
    ),
    "float": riff(layout(3, 32), chunk(b"data", array("f", [sample / 32768 for sample in RAMP]).tobytes())),
    "tagged": riff(chunk(b"JUNK", bytes(27)), layout(), TAGS, chunk(b"data", PLAIN), chunk(b"id3 ", ID3)),
    "piped by ffmpeg": riff(layout(), TAGS, chunk(b"data", PLAIN, 0xFFFFFFFF), size=0xFFFFFFFF),
    "piped by sox": riff(layout(), chunk(b"data", PLAIN, 0x7FFFF000), size=0x7FFFF024),
    "never finished": riff(layout(), chunk(b"data", PLAIN, 0), size=36),
    "with a loop past its end": riff(
        layout(), chunk(b"data", PLAIN), chunk(b"smpl", struct.pack("<28xI12xII8x", 1, 90_000, 99_000))
    ),
}


def load(kind, tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return kind(tmp_path / "file").value


@pytest.mark.parametrize("name", WAVS)
def test_a_wav_reads_as_a_plain_one_does(tmp_path, name):
    assert load(pe.Music, tmp_path, WAVS[name]).duration == 0.1
    assert list(array("h", load(pe.Sound, tmp_path, WAVS[name]).data)[::2]) == pytest.approx(RAMP, abs=1)


@pytest.mark.parametrize("rate", [8000, 11025, 37800, 192000])
def test_any_rate_keeps_its_length_and_level(tmp_path, rate):
    level = array("h", [9000] * rate).tobytes()
    sound = load(pe.Sound, tmp_path, riff(layout(rate=rate), chunk(b"data", level)))
    assert (sound.duration, sound.rate, len(sound.data)) == (1, 44100, 4 * 44100)
    assert set(array("h", sound.data)[200:-200]) == {9000}


@KINDS
@pytest.mark.parametrize("suffix", ["ogg", "opus", "mp3", "flac"])
def test_tags_and_an_encoders_padding_add_no_length(tmp_path, kind, suffix):
    tagged = ID3 + (MEDIA / f"steps.{suffix}").read_bytes() + b"TAG" + bytes(125)
    assert load(kind, tmp_path, tagged).duration == 0.3


@KINDS
@pytest.mark.parametrize("suffix", ["ogg", "opus", "mp3", "flac"])
def test_a_file_is_refused_wherever_it_is_cut(tmp_path, kind, suffix):
    if sys.platform == "emscripten" and (kind, suffix) == (pe.Music, "flac"):
        pytest.xfail("a browser decodes such music only when it is played")
    data = (MEDIA / f"steps.{suffix}").read_bytes()
    boundaries = [found.start() for found in re.finditer(b"OggS|\xff\xf8|\xff\xfb", data)][1:]
    assert boundaries
    for length in (*boundaries, len(data) // 2, len(data) - 1):
        with pytest.raises(pe.ResourceError, match=r"cut short|damaged"):
            load(kind, tmp_path, data[:length])


@KINDS
def test_ogg_files_joined_end_to_end_are_refused_rather_than_half_played(tmp_path, kind):
    with pytest.raises(pe.ResourceError, match="several Ogg streams"):
        load(kind, tmp_path, (MEDIA / "steps.ogg").read_bytes() * 2)
