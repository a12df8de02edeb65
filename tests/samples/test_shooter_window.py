"""The sample in a real window, played with real key presses. It waits on what the screen shows."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 90  # seconds before giving up; nothing waits this long unless the game is broken
HINT, DEATH = "b9b4d0", "ff5068"  # the colors of the list of controls, and of "YOU DIED"


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def shows(display, color):
    return display.screen.read_bytes().count(bytes.fromhex(color)[::-1]) > 100


def wait(game, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert game.poll() is None, game.stdout.read()
        assert time.monotonic() < deadline, "the screen never changed as it should"
        time.sleep(0.05)


def test_real_keys_run_shoot_die_restart_and_quit(display):
    command = (sys.executable, "-m", "pyengine", "demo")
    with running(*command, env=display.environment, stderr=subprocess.STDOUT) as game:
        wait(game, lambda: shows(display, HINT))
        display.do("mousemove", 400, 240)
        display.do("keydown", "x", "keydown", "Right")  # through two gems and a monster, into lava
        wait(game, lambda: shows(display, DEATH))
        display.do("keyup", "x", "keyup", "Right", "key", "r")
        wait(game, lambda: not shows(display, DEATH))
        display.do("key", "Escape")
        output, _ = game.communicate(timeout=PATIENCE)
    assert game.returncode == 0
    assert re.fullmatch(r"playing: score 0 in [\d.]+ s, attempt 2, best 150", output.splitlines()[-1]), output
