"""The sample in a real window, played with real key presses. It waits on what the screen shows."""

import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 90  # seconds before giving up; nothing waits this long unless the game is broken
LOGO, DEATH = "8f2247", "ff5068"  # the colors of the logo's shadow, and of "YOU DIED"
SKY, HINT = "1d1845", "b9b4d0"  # of the sky, which a rewind tints, and of a menu's list of controls


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def shows(display, color):
    return display.screen.read_bytes().count(bytes.fromhex(color)[::-1]) > 1500


def wait(game, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert game.poll() is None, game.stdout.read()
        assert time.monotonic() < deadline, "the screen never changed as it should"
        time.sleep(0.05)


def test_real_keys_start_run_shoot_die_rewind_pause_and_quit(display, tmp_path):
    command = (sys.executable, "-m", "pyengine", "demo")
    environment = {**display.environment, "XDG_DATA_HOME": str(tmp_path), "SDL_AUDIODRIVER": "dummy"}
    with running(*command, env=environment, stderr=subprocess.STDOUT) as game:
        wait(game, lambda: shows(display, LOGO))
        display.do("mousemove", 400, 60, "key", "Return")
        wait(game, lambda: not shows(display, LOGO))
        display.do("keydown", "x", "keydown", "Right")  # through a monster, into lava
        wait(game, lambda: shows(display, DEATH))
        display.do("keyup", "x", "keyup", "Right", "keydown", "c")
        wait(game, lambda: not shows(display, SKY) and not shows(display, DEATH))
        display.do("keyup", "c")
        wait(game, lambda: shows(display, SKY))
        display.do("key", "Escape")
        wait(game, lambda: shows(display, HINT))
        display.do("key", "Up", "key", "Return")  # round to the last button
        wait(game, lambda: shows(display, LOGO))
        display.do("key", "Up", "key", "Return")
        output, _ = game.communicate(timeout=PATIENCE)
    assert (game.returncode, output.splitlines()[-1]) == (0, "at the title"), output
