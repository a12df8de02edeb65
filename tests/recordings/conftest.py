import time
from pathlib import Path

import pytest

from pyengine.tools.cli import main


@pytest.fixture
def file(tmp_path):
    return tmp_path / "play.rec"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """`pyengine run`, of the diary or of a script's text. Gives the status, lines printed and errors.

    With `frames`, it has an unseen window and a false clock: each value is how many ticks a frame took, and
    the player presses Ctrl-C after the last.
    """
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_RENDER_VSYNC", "0")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")

    def run(*options, source=None, frames=None):
        script = Path(__file__).with_name("diary.py")
        if source is not None:
            script = tmp_path / "main.py"
            script.write_text(f"import pyengine as pe\n{source}", encoding="utf-8")
        now = [0.0]

        def sleep(seconds):
            if (ticks := next(frames, None)) is None:
                raise KeyboardInterrupt
            now[0] += ticks / 60 + 1e-9

        with monkeypatch.context() as patch:
            if frames is not None:
                patch.setattr(time, "perf_counter", lambda: now[0])
                patch.setattr(time, "sleep", sleep)
            status = main(["run", str(script), *map(str, options), *["--headless"] * (frames is None)])
        printed = capsys.readouterr()
        return status, printed.out.splitlines(), printed.err

    return run
