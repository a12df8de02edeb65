"""A game on Windows whose Direct3D 11 device is removed, as by a driver's update."""

import ctypes
import sys

import pyengine as pe
from pyengine.backends.sdl.library import sdl2

DEVICE_REMOVED = 0x887A0005


def words(address, count):
    """Zeros where there is no memory."""
    found = (ctypes.c_uint64 * count)()
    process, size = ctypes.c_void_p(-1), ctypes.c_size_t(8 * count)
    ctypes.windll.kernel32.ReadProcessMemory(process, ctypes.c_void_p(address), found, size, None)
    return list(found)


sdl2.SDL_SetHintWithPriority(b"SDL_RENDER_DRIVER", b"direct3d11", sdl2.SDL_HINT_OVERRIDE)
image = pe.Image.from_pixels(2, 2)
image.fill("orange")
world = pe.World()
world.spawn(pe.Transform(1, 1), pe.Sprite(image))
with pe.Game(world, size=(8, 8), scale=1) as game:
    game.frame()
    screen = game._platform.screen
    before, renderer = screen.read(), ctypes.addressof(screen.renderer.contents)
    get_device = ctypes.CDLL(sdl2.dll.get_dll_file()).SDL_RenderGetD3D11Device
    get_device.restype = ctypes.c_uint64
    if not (device := get_device(ctypes.c_void_p(renderer))):
        sys.exit(print("no Direct3D 11", end=""))
    # Find SDL's swap chain, and have its Present and Present1 fail.
    data = next(found for word in words(renderer, 120) if device in (found := words(word, 10)))
    chain = data[data.index(device) + 2]
    methods = (ctypes.c_uint64 * 29)(*words(words(chain, 1)[0], 29))
    failures = []
    fail = ctypes.WINFUNCTYPE(ctypes.c_uint32)(lambda: failures.append(1) or DEVICE_REMOVED)
    methods[8] = methods[22] = ctypes.cast(fail, ctypes.c_void_p).value
    ctypes.c_uint64.from_address(chain).value = ctypes.addressof(methods)
    for _ in range(3):
        game.frame()
    is_same = any(before) and screen.read() == before
    print(f"{len(failures)} failure, the same picture: {is_same}", end="")
