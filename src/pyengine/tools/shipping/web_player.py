"""Where a game begins in a browser. The page calls `play` once it has unpacked the game."""

import os
import sys
import traceback
from pathlib import Path

from pyengine.app.launch import Launch
from pyengine.tools.run import play_script, script_traceback


def play(script: str) -> str:
    """Run a script as `pyengine run` would. Returns the text of the error that ended it, if one did."""
    file = Path(script)
    os.chdir(file.parent)
    try:
        with Launch() as launch:
            play_script(file, launch)
    except SystemExit as leaving:
        return f"The game exited with: {leaving.code}"
    except BaseException as error:
        return "".join(traceback.format_exception(type(error), error, script_traceback(error)))
    finally:
        sys.stdout.flush()
    return ""
