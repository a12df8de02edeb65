"""Images, sounds and fonts as people save them, and the paths that lead to them."""

import array
import os
import struct
import subprocess
import sys
import wave
import zlib
from pathlib import Path

import pytest

import pyengine as pe

MEDIA = Path(__file__).parents[1] / "media"
ORANGE = (255, 128, 0, 255)
IMAGES = sorted(file.name for file in MEDIA.glob("orange*"))
SOUNDS = sorted(file.name for file in MEDIA.glob("tone*"))


class Holder(pe.Component):
    resource: pe.Resource


def load(resource, assets):
    world = pe.World(assets=assets)
    world.spawn(Holder(resource), name="hero")
    world.wait_for_resources()
    assert resource.ready
    return resource.value


def failure(resource, assets):
    with pytest.raises(pe.ResourceError, match="for Holder on entity 'hero'") as caught:
        load(resource, assets)
    assert not resource.ready
    return str(caught.value)


def png(rows, depth=8, color_type=6, interlace=0, **chunks):
    """A PNG of 2 x 1 pixels."""
    header = struct.pack(">2I5B", 2, 1, depth, color_type, 0, 0, interlace)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    data = b"\x89PNG\r\n\x1a\n"
    for name, body in {"IHDR": header, **chunks, "IDAT": pixels, "IEND": b""}.items():
        chunk = name.encode() + body
        data += struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return data


RGBA = [1, 2, 3, 4, 5, 6, 7, 8]
PLAIN = png([RGBA])


def write_wav(file):
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, 44100, 0, "NONE", ""))
        sound.writeframes(array.array("h", range(4410)).tobytes())


def run_python(*arguments, cwd, **environment):
    source = str(Path(pe.__file__).parent.parent)
    done = subprocess.run(
        [sys.executable, "-W", "error", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": source, **environment},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        pytest.param(PLAIN, RGBA, id="rgba"),
        pytest.param(png([[1, 2, 3, 5, 6, 7]], color_type=2), [1, 2, 3, 255, 5, 6, 7, 255], id="rgb"),
        pytest.param(png([[9, 90]], color_type=0), [9, 9, 9, 255, 90, 90, 90, 255], id="grey"),
        pytest.param(png([[9, 1, 90, 2]], color_type=4), [9, 9, 9, 1, 90, 90, 90, 2], id="grey and alpha"),
        pytest.param(png([[0b01000000]], 1, 0), [0, 0, 0, 255, 255, 255, 255, 255], id="1 bit"),
        pytest.param(png([[byte for value in RGBA for byte in (value, value)]], 16), RGBA, id="16 bits"),
        pytest.param(png([RGBA[:4], RGBA[4:]], interlace=1), RGBA, id="interlaced"),
        pytest.param(png([[0, 1]], 8, 3, PLTE=b"\1\2\3\5\6\7", tRNS=b"\4\10"), RGBA, id="palette"),
        pytest.param(
            png([[0x01]], 4, 3, PLTE=b"\1\2\3\5\6\7", tRNS=b"\0"), [1, 2, 3, 0, 5, 6, 7, 255], id="colour key"
        ),
    ],
)
def test_every_kind_of_png_becomes_rgba(tmp_path, data, expected):
    (tmp_path / "a.png").write_bytes(data)
    image = load(pe.Image("a.png"), tmp_path)
    assert (image.width, image.height, list(image.data)) == (2, 1, expected)


@pytest.mark.parametrize("name", IMAGES)
def test_other_image_formats_load(name):
    image = load(pe.Image(name), MEDIA)
    assert (image.width, image.height) == (16, 8)
    assert list(image.data) == pytest.approx(ORANGE * 128, abs=2)


@pytest.mark.parametrize("name", ["a.jpg", "a.tga", "a", "héros 日本.png"])
def test_the_content_decides_the_format_whatever_the_name(tmp_path, name):
    (tmp_path / name).write_bytes(PLAIN)
    assert list(load(pe.Image(name), tmp_path).data) == RGBA


def test_a_wav_keeps_its_samples(tmp_path):
    write_wav(tmp_path / "a.wav")
    sound = load(pe.Sound("a.wav"), tmp_path)
    assert (sound.rate, sound.channels, sound.duration) == (44100, 2, 0.1)
    assert list(array.array("h", sound.data)[::2]) == list(range(4410))


@pytest.mark.parametrize("name", SOUNDS)
def test_compressed_sounds_are_decoded(name):
    sound = load(pe.Sound(name), MEDIA)
    assert 0.24 < sound.duration < 0.4  # an MP3 is padded to whole frames
    assert max(array.array("h", sound.data)) == pytest.approx(16384, rel=0.15)


def test_a_sound_loads_with_no_audio_device_and_leaves_sdl_as_it_was(tmp_path):
    code = f"""
import pyengine as pe
print(round(pe.Sound({str(MEDIA / "tone.flac")!r}).value.duration, 2))
from pyengine.backends.sdl.library import sdl2
print(sdl2.SDL_WasInit(0), sdl2.SDL_GetHint(b"SDL_AUDIODRIVER"))
"""
    assert run_python("-c", code, cwd=tmp_path, SDL_AUDIODRIVER="absent") == "0.25\n0 b'absent'"


def test_a_font_is_its_bytes():
    assert load(pe.Font("square.ttf"), MEDIA) == (MEDIA / "square.ttf").read_bytes()


# Final bytes that a file loads intact without: a checksum, a trailer, a footer and padding.
OPTIONAL_TAILS = {"orange.png": 4, "orange.gif": 1, "orange.tga": 26, "square.ttf": 2}


@pytest.mark.parametrize("name", [*IMAGES, *SOUNDS, "square.ttf", "orange.png", "tone.wav"])
def test_a_file_that_is_cut_short_is_refused_quietly(tmp_path, capfd, name):
    write_wav(tmp_path / "tone.wav")
    (tmp_path / "orange.png").write_bytes(PLAIN)
    data = (MEDIA / name if (MEDIA / name).exists() else tmp_path / name).read_bytes()
    cls = {"o": pe.Image, "t": pe.Sound, "s": pe.Font}[name[0]]
    longest = len(data) - OPTIONAL_TAILS.get(name, 0) - 1
    for length in range(longest, 0, -max(longest // 30, 1)):
        cut = f"{length}-{name}"
        (tmp_path / cut).write_bytes(data[:length])
        message = failure(cls(cut), tmp_path)
        assert cut in message
        assert any(cause in message for cause in ("is cut short", "is damaged", "is no TrueType"))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("cls", [pe.Image, pe.Sound, pe.Font])
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"hi " * 99, "is no "),
    ],
)
def test_a_file_of_something_else_is_refused(tmp_path, cls, data, words):
    (tmp_path / "thing").write_bytes(data)
    message = failure(cls("thing"), tmp_path)
    assert words in message and f"{cls.__name__}('thing')" in message


def test_a_folder_is_refused(tmp_path):
    (tmp_path / "art").mkdir()
    assert "is a folder" in failure(pe.Image("art"), tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_rather_than_read_for_ever(tmp_path):
    os.mkfifo(tmp_path / "a.png")
    assert "not an ordinary file" in failure(pe.Image("a.png"), tmp_path)


def test_an_unreadable_file_is_named(tmp_path):
    class Locked(pe.Resource):
        def load(self):
            raise PermissionError(13, "Permission denied", str(self.path))

    assert "save.dat' cannot be read (Permission denied)" in failure(Locked("save.dat"), tmp_path)


def test_a_missing_file_is_named_in_full_with_its_near_miss(tmp_path):
    (tmp_path / "hero.png").write_bytes(PLAIN)
    message = failure(pe.Image("hreo.png"), tmp_path)
    assert str(tmp_path / "hreo.png") in message and "did you mean 'hero.png'?" in message
    assert "World(assets=...)" in failure(pe.Image("tree.bmp"), tmp_path)


def test_a_file_that_differs_in_letter_case_is_named(tmp_path):
    (tmp_path / "Art").mkdir()
    (tmp_path / "Art" / "Hero.PNG").write_bytes(PLAIN)
    if (tmp_path / "art").exists():
        pytest.skip("this file system ignores case")
    assert str(tmp_path / "Art" / "Hero.PNG") in failure(pe.Image("art/hero.png"), tmp_path)


def test_backslashes_separate_folders(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "tree.png").write_bytes(PLAIN)
    assert load(pe.Image("art\\tree.png"), tmp_path).width == 2
    assert "control character" in failure(pe.Image("art\tree.png"), tmp_path)


@pytest.mark.parametrize("path", [None, 3, b"a.png"])
def test_a_resource_needs_a_path(path):
    with pytest.raises(TypeError, match=r"Image\(\) takes a path"):
        pe.Image(path)


def test_under_a_test_runner_the_asset_folder_is_the_callers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert pe.World().assets == Path(__file__).parent
    assert pe.World(assets="../media").assets.resolve() == MEDIA


def test_the_asset_folder_is_the_main_scripts_whatever_the_working_directory(tmp_path):
    game = tmp_path / "my gâme"
    (game / "scenes").mkdir(parents=True)
    (game / "hero.png").write_bytes(PLAIN)
    (game / "scenes" / "menu.py").write_text("import pyengine as pe\nworld = pe.World()\n")
    (game / "main.py").write_text(
        """
import sys
import pyengine as pe
from scenes.menu import world
print("sdl2" in sys.modules)
world.preload(image := pe.Image("hero.png"))
world.wait_for_resources()
print(image.value.width)
"""
    )
    assert run_python(game / "main.py", cwd=tmp_path) == "False\n2"


def test_a_program_exits_cleanly_with_loads_pending(tmp_path):
    code = f"""
import threading
import pyengine as pe

class Stuck(pe.Resource):
    def load(self):
        threading.Event().wait()

held = [pe.Image({str(MEDIA / "orange.jpg")!r}), pe.Sound({str(MEDIA / "tone.ogg")!r})]
held += [Stuck(str(number)) for number in range(50)]
world = pe.World()
world.preload(held)
world.step()
print("bye")
"""
    assert run_python("-c", code, cwd=tmp_path) == "bye"
