"""Where a packaged game begins."""

import argparse
import sys
from pathlib import Path

from pyengine._core.support.errors import EngineError
from pyengine.compiler import pipes
from pyengine.render.device import DisplayError
from pyengine.tools.launching import add_options, launched
from pyengine.tools.run import play_script
from pyengine.tools.shipping.windows_console import connect_streams

GAME_FOLDER = "game"
"""In the bundle, the copy of the game's own folder."""


class _ForThePlayer(Exception):
    """The game cannot run here, or was given a bad option. That needs no traceback."""


def play(script: str) -> int:
    """Run a script as `pyengine run` would, and return the exit status. Unknown options go to the script."""
    if sys.argv[1:] == [pipes.WORKER_OPTION]:
        from pyengine.compiler.llvm import worker

        worker.main()
        return 0
    pipes.program_is_worker = True
    if not connect_streams():
        return _play(script)  # PyInstaller shows an exception in a dialog box
    try:
        return _play(script)
    except _ForThePlayer as error:
        print(f"{Path(sys.executable).stem}: {error}", file=sys.stderr)
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
    return 1


def _play(script: str) -> int:
    parser = argparse.ArgumentParser(prog=Path(sys.executable).stem, allow_abbrev=False)
    add_options(parser)
    options, others = parser.parse_known_args()
    is_playing = False
    try:
        with launched(options) as launch:
            is_playing = True
            play_script(Path(vars(sys)["_MEIPASS"], GAME_FOLDER, script), launch, others)
            is_playing = False
    except EngineError as error:
        if is_playing and not isinstance(error, DisplayError):
            raise  # the game's own fault, for which its author needs the traceback
        raise _ForThePlayer(error) from None
    except KeyboardInterrupt:
        return 130
    return 0
