"""Listening to the file that SDL's disk driver writes."""

import sys
import time
from array import array

import pytest

import pyengine as pe

LEVEL = 10_000  # of the `wav` fixture
FRAME = 4  # bytes: a sample for each ear
UNDER_WAY = 4096  # frames that may have been mixed, but not yet written


class Ear:
    def __init__(self, game, file):
        self.game = game
        self.file = file

    def size(self):
        return self.file.stat().st_size // FRAME if self.file.exists() else 0

    def record(self, frames, start):
        deadline = time.monotonic() + 60
        while self.size() < start + frames:
            assert time.monotonic() < deadline
            time.sleep(0.002)
        samples = array("h", self.file.read_bytes()[FRAME * start : FRAME * (start + frames)])
        return list(zip(samples[::2], samples[1::2], strict=True))

    def frame(self):
        self.game.world.wait_for_resources()
        self.game.frame()

    def level(self):
        """After a frame, the steady (left, right), as shares of LEVEL."""
        self.frame()
        ((left, right),) = set(self.record(1000, self.size() + UNDER_WAY))
        return pytest.approx((left / LEVEL, right / LEVEL), abs=0.015)

    def everything(self, frames):
        """After a frame, the left side from the very start until this many more have come."""
        self.frame()
        return [left for left, _ in self.record(self.size() + UNDER_WAY + frames, 0)]


@pytest.fixture
def ear(windowed, tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("there SDL lets nobody read the file that it is writing")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "2")
    return Ear(windowed, tmp_path / "heard.raw")


@pytest.fixture
def hum(world, wav):
    sound = pe.Sound(wav("hum.wav", 0.05))
    world.preload(sound)
    world.wait_for_resources()
    return sound
