"""What the web back end reads and writes in files by itself, against the desktop's libraries."""

from contextlib import closing
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.backends.sdl import decoders
from pyengine.backends.sdl.faces import open_face
from pyengine.backends.web.faces import BrowserFace, line_metrics
from pyengine.backends.web.screenshot import encode_screenshot
from pyengine.backends.web.sound_reader import BrowserReader
from pyengine.resources.resource import UnusableFile

MEDIA = Path(__file__).resolve().parents[2] / "media"
DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
SOUNDS = [
    *MEDIA.glob("tone.*"),
    *MEDIA.glob("steps.*"),
    Path(pe.__file__).parent / "samples/shooter/assets/caves.ogg",
]


@pytest.mark.parametrize("file", sorted(SOUNDS), ids=lambda file: file.name)
def test_a_sound_has_its_own_rate_and_any_length_that_it_states(file):
    reader = BrowserReader(file.read_bytes())
    with closing(decoders.open_sound(file.read_bytes())) as desktop:
        frames = sum(map(len, iter(lambda: desktop.read(1 << 16), b""))) // 4
    assert reader.rate == desktop.rate
    assert reader.frames == (frames if file.suffix in (".ogg", ".flac") else 0)


def test_a_rate_that_no_browser_plays_is_refused(wav):
    data = bytearray(wav("low.wav", 0.01).read_bytes())
    assert BrowserReader(bytes(data)).frames == 441
    data[24:28] = (2000).to_bytes(4, "little")
    with pytest.raises(UnusableFile, match="rate of 2,000 Hz"):
        BrowserReader(bytes(data))


@pytest.mark.parametrize("file", [MEDIA / "square.ttf", DEJAVU], ids=lambda file: file.name)
def test_lines_of_text_are_as_far_apart_as_on_a_desktop(file):
    if not file.exists():
        pytest.skip(f"needs {file}")
    font = pe.Font(file)
    for size in range(6, 50):
        face, desktop = BrowserFace(None, line_metrics(font.value), size), open_face(font, size)
        assert (size, face.height, face.gap) == (size, desktop.height, desktop.gap)


@pytest.mark.parametrize("suffix", [".png", ".BMP"])
def test_a_screenshot_reads_back_opaque(suffix):
    pixels = decoders.decode_image(encode_screenshot(bytes(range(24)), 3, 2, suffix))
    assert (pixels.width, pixels.height) == (3, 2)
    assert pixels.data == bytes(255 if at % 4 == 3 else at for at in range(24))
