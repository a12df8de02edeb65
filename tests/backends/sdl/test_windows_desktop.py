"""What only Windows does to a window. `dev.py windows` runs these under Wine, at a display scale of 125%."""

import ctypes
import sys

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

DEVICE_REMOVED = 0x887A0005


@pytest.mark.parametrize(("size", "scale"), [((320, 180), None), ((320, 180), 1), ((301, 171), 2)])
def test_the_frame_fills_a_new_window_at_any_display_scale(world, size, scale):
    with pe.Game(world, size=size, scale=scale) as game:
        game.frame()
        window = game._platform.window
        shown, (width, height) = window.placement(), window.dots
    assert shown.w % size[0] == 0 and shown.w >= size[0] * (scale or 2)
    assert 0 <= width - shown.w <= 1 and 0 <= height - shown.h <= 1


def words(address, count):
    """Zeros where there is no memory."""
    found = (ctypes.c_uint64 * count)()
    process, size = ctypes.c_void_p(-1), ctypes.c_size_t(8 * count)
    ctypes.windll.kernel32.ReadProcessMemory(process, ctypes.c_void_p(address), found, size, None)
    return list(found)


def test_a_game_draws_on_after_direct3d_loses_its_device(world, png, monkeypatch):
    monkeypatch.setenv("SDL_RENDER_DRIVER", "direct3d11")
    world.spawn(pe.Transform(1, 1), pe.Sprite(png("flag.png", "RG", "BY")))
    world.wait_for_resources()
    with pe.Game(world, size=(8, 8), scale=1) as game:
        game.frame()
        screen = game._platform.screen
        before, renderer = screen.read(), ctypes.addressof(screen.renderer.contents)
        get_device = ctypes.CDLL(sdl2.dll.get_dll_file()).SDL_RenderGetD3D11Device
        get_device.restype = ctypes.c_uint64
        if not (device := get_device(ctypes.c_void_p(renderer))):
            pytest.skip("needs Direct3D 11")
        # As after a driver's update, the swap chain's Present and Present1 fail.
        data = next(found for word in words(renderer, 120) if device in (found := words(word, 10)))
        chain = data[data.index(device) + 2]
        methods = (ctypes.c_uint64 * 29)(*words(words(chain, 1)[0], 29))
        fail = ctypes.WINFUNCTYPE(ctypes.c_uint32)(lambda: DEVICE_REMOVED)
        methods[8] = methods[22] = ctypes.cast(fail, ctypes.c_void_p).value
        ctypes.c_uint64.from_address(chain).value = ctypes.addressof(methods)
        for _ in range(3):
            game.frame()
        assert (game._platform.window.resets, screen.read()) == (1, before)
        assert any(before)
