"""The sample in a real window, played with real key presses. It waits on what the screen shows."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

PATIENCE = 90  # seconds before giving up; nothing waits this long unless the game is broken
HINT, DEATH = "b9b4d0", "ff5068"  # the colors of the list of controls, and of "YOU DIED"


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Display:
    """A virtual X display whose pixels are in a file."""

    def __init__(self, number, folder):
        self.screen = folder / "Xvfb_screen0"
        self.environment = {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}

    def do(self, words):
        subprocess.run(["xdotool", *words.split()], env=self.environment, check=True, timeout=PATIENCE)

    def shows(self, color):
        return self.screen.read_bytes().count(bytes.fromhex(color)[::-1]) > 100

    def wait(self, game, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert game.poll() is None, game.stdout.read()
            assert time.monotonic() < deadline, "the screen never changed as it should"
            time.sleep(0.05)


@pytest.fixture
def display(tmp_path):
    options = ("-displayfd", "1", "-screen", "0", "800x480x24", "-nolisten", "tcp", "-noreset")
    with running("Xvfb", *options, "-fbdir", tmp_path, stderr=subprocess.DEVNULL) as server:
        yield Display(int(server.stdout.readline()), tmp_path)


def test_real_keys_run_shoot_die_restart_and_quit(display):
    command = (sys.executable, "-m", "pyengine", "demo")
    with running(*command, env=display.environment, stderr=subprocess.STDOUT) as game:
        display.wait(game, lambda: display.shows(HINT))
        display.do("mousemove 400 240 keydown x keydown Right")  # through two gems and a monster, into lava
        display.wait(game, lambda: display.shows(DEATH))
        display.do("keyup x keyup Right key r")
        display.wait(game, lambda: not display.shows(DEATH))
        display.do("key Escape")
        output, _ = game.communicate(timeout=PATIENCE)
    assert game.returncode == 0
    assert re.fullmatch(r"playing: score 0 in [\d.]+ s, attempt 2, best 150", output.splitlines()[-1]), output
