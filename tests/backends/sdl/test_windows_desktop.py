"""What only Windows does to a window. `dev.py windows` runs these under Wine, at a display scale of 125%."""

import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.mark.parametrize(("size", "scale"), [((320, 180), None), ((320, 180), 1), ((301, 171), 2)])
def test_the_frame_fills_a_new_window_at_any_display_scale(world, size, scale):
    with pe.Game(world, size=size, scale=scale) as game:
        game.frame()
        window = game._platform.window
        shown, (width, height) = window.placement(), window.dots
    assert shown.w % size[0] == 0 and shown.w >= size[0] * (scale or 2)
    assert 0 <= width - shown.w <= 1 and 0 <= height - shown.h <= 1


def test_a_game_draws_on_after_direct3d_loses_its_device():
    command = [Path(sys.executable).with_name("pythonw.exe"), Path(__file__).with_name("lost_device.py")]
    result = subprocess.run(command, input="", capture_output=True, text=True, timeout=300)
    if result.stdout == "no Direct3D 11":
        pytest.skip(result.stdout)
    assert (result.stdout, result.returncode) == ("1 failure, the same picture: True", 0), result.stderr
