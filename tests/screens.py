"""Fixtures for tests that draw or use SDL's devices. The conftest.py of each such folder imports them."""

import struct
import sys
import time
import zlib
from ctypes import byref

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2

# SDL's offscreen driver gets OpenGL from EGL, which only Linux has.
GPU_DRIVER = {"win32": "windows", "darwin": "cocoa"}.get(sys.platform, "offscreen")
LETTERS = {
    ".": (0, 0, 0),
    "W": (255, 255, 255),
    "R": (255, 0, 0),
    "G": (0, 255, 0),
    "B": (0, 0, 255),
    "Y": (255, 255, 0),
}


class Frame:
    """A screenshot, read back from its file."""

    def __init__(self, file):
        self.pixels = pe.Image(file).value

    def __getitem__(self, at):
        start = 4 * (at[1] * self.pixels.width + at[0])
        return tuple(self.pixels.data[start : start + 3])

    @property
    def rows(self):
        """Each pixel as its letter, or '?'."""
        letters = {color: letter for letter, color in LETTERS.items()}
        xs, ys = range(self.pixels.width), range(self.pixels.height)
        return ["".join(letters.get(self[x, y], "?") for x in xs) for y in ys]

    @property
    def box(self):
        """The (left, top, right, bottom) around all that is not black, or None."""
        lit = [(x, y) for y, row in enumerate(self.rows) for x, letter in enumerate(row) if letter != "."]
        if not lit:
            return None
        xs, ys = zip(*lit, strict=True)
        return min(xs), min(ys), max(xs) + 1, max(ys) + 1


@pytest.fixture
def world(tmp_path):
    return pe.World(seed=1, assets=tmp_path)


@pytest.fixture
def png(tmp_path):
    """Writes an image, from rows of letters, into the world's asset folder. A space is transparent."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    def write(name, *rows):
        dots = {letter: bytes((*color, 255)) for letter, color in LETTERS.items()} | {" ": bytes(4)}
        data = b"".join(b"\0" + b"".join(map(dots.get, row)) for row in rows)
        header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(data), b"IEND")
        (tmp_path / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))
        return name

    return write


@pytest.fixture(params=["software", "sdl-gpu", "opengl"])
def look(request, world, tmp_path, monkeypatch):
    """Gives the world's next frame, from one game, on each renderer."""
    games = []

    def open_game(size, options):
        if request.param == "software":
            return pe.Game(world, size=size, headless=True, **options)
        monkeypatch.setenv("SDL_VIDEODRIVER", GPU_DRIVER)
        if request.param == "opengl":
            try:
                return pe.Game(world, size=size, headless=True, backend="opengl", **options)
            except pe.DisplayError as error:
                pytest.skip(str(error))
        monkeypatch.setenv("SDL_RENDER_DRIVER", "opengl")
        try:
            game = pe.Game(world, size=size, scale=1, **options)
        except pe.DisplayError as error:
            pytest.skip(f"no OpenGL: {error}")
        if game._platform.screen.is_software:
            game.close()
            pytest.skip("no OpenGL")
        return game

    def look(width=8, height=8, **options):
        if not games:
            games.append(open_game((width, height), options))
        world.wait_for_resources()
        games[0].frame()
        games[0].screenshot(tmp_path / "frame.png")
        return Frame(tmp_path / "frame.png")

    look.renderer, look.games = request.param, games
    yield look
    for game in games:
        game.close()


@pytest.fixture
def windowed(world, monkeypatch):
    """A game with a window that nobody sees, and with SDL's real event queue."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_RENDER_VSYNC", "0")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    with pe.Game(world, size=(64, 8), scale=1) as game:
        yield game


class Events:
    """Puts events in SDL's queue, as the system would."""

    def __init__(self, game):
        self.window_id = game._platform.window.id

    def key(self, name, down, repeat=False):
        event = sdl2.SDL_Event(sdl2.SDL_KEYDOWN if down else sdl2.SDL_KEYUP)
        event.key.windowID, event.key.repeat = self.window_id, repeat
        event.key.keysym.scancode = sdl2.SDL_GetScancodeFromName(name.encode())
        assert event.key.keysym.scancode
        assert sdl2.SDL_PushEvent(byref(event)) == 1

    def send(self, kind, part, **fields):
        event = sdl2.SDL_Event(kind)
        for name, value in {"windowID": self.window_id, **fields}.items():
            setattr(getattr(event, part), name, value)
        assert sdl2.SDL_PushEvent(byref(event)) == 1

    def window(self, what):
        event = sdl2.SDL_Event(sdl2.SDL_WINDOWEVENT)
        event.window.windowID, event.window.event = self.window_id, what
        assert sdl2.SDL_PushEvent(byref(event)) == 1


@pytest.fixture
def events(windowed):
    return Events(windowed)


@pytest.fixture
def play(windowed, monkeypatch):
    """Runs the game on a false clock: `frames` yields how long each frame took, and the game ends with it."""

    def play(frames):
        now, slept = [0.0], []

        def sleep(seconds):
            slept.append(seconds)
            length = next(frames, None)
            if length is None:
                raise KeyboardInterrupt
            now[0] += length

        with monkeypatch.context() as patch:
            patch.setattr(time, "perf_counter", lambda: now[0])
            patch.setattr(time, "sleep", sleep)
            windowed.run()
        return slept

    return play


@pytest.fixture
def shaded(world, tmp_path, monkeypatch):
    """As `look`, on the OpenGL back end alone."""
    monkeypatch.setenv("SDL_VIDEODRIVER", GPU_DRIVER)
    games = []

    def shaded(width=8, height=8, **options):
        if not games:
            try:
                games.append(pe.Game(world, size=(width, height), headless=True, backend="opengl", **options))
            except pe.DisplayError as error:
                pytest.skip(str(error))
        games[0].frame()
        games[0].screenshot(tmp_path / "frame.png")
        return Frame(tmp_path / "frame.png")

    shaded.games = games
    yield shaded
    for game in games:
        game.close()


@pytest.fixture
def glsl(tmp_path):
    """Writes a shader into the world's asset folder, from an expression or a whole file."""

    def write(text, name="my.glsl"):
        whole = text if "shade(" in text else f"vec4 shade(vec2 uv) {{\n    return {text};\n}}\n"
        (tmp_path / name).write_text(whole, encoding="utf-8")
        return name

    return write
