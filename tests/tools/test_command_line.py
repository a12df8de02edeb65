import os
import subprocess
import sys

import pytest

import pyengine as pe
from pyengine.tools.cli import main

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def python(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-W", "error", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_sdl_is_imported_only_for_a_game_and_nothing_is_printed():
    result = python(
        "-c",
        "import sys, pyengine as pe\n"
        "world = pe.World()\n"
        "world.spawn(pe.Shape(), pe.Text('a'), pe.Camera())\n"
        "world.step()\n"
        "assert 'sdl2' not in sys.modules\n"
        "pe.Game(world, headless=True).frame()\n",
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@needs_linux
def test_with_no_display_the_demo_names_headless():
    result = python("-m", "pyengine", "demo", "--ticks", "1")
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "pyengine: there is no display to open a window on; use --headless to run without one"
    ]


def test_the_headless_demo_repeats_exactly(tmp_path, capsys):
    runs = []
    for name, ticks in (("a.png", "90"), ("b.png", "90"), ("c.png", "0")):
        file = tmp_path / name
        assert main(["demo", "--headless", "--autoplay", "--ticks", ticks, "--screenshot", str(file)]) == 0
        runs.append((capsys.readouterr().out, pe.Image(file).value.data))
    assert runs[0] == runs[1]
    assert runs[0][1] != runs[2][1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["shoter"], "did you mean 'shooter'"), (["--screenshot", "no/such/a.png"], "make that folder")],
)
def test_a_mistake_is_reported_before_playing(capsys, arguments, words):
    assert main(["demo", "--headless", *arguments]) == 1
    printed = capsys.readouterr()
    assert words in printed.err
    assert not printed.out


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [(["--version"], 0, "pyengine "), (["demo", "--ticks", "-1"], 2, "is not a count")],
)
def test_the_parser_answers_by_itself(capsys, arguments, status, words):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    assert stopped.value.code == status
    assert words in "".join(capsys.readouterr())
