"""`pyengine run`: run a game's script, with options that the script knows nothing of."""

import argparse
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

import pyengine as pe
from pyengine._core.support.errors import BadValueError, suggest
from pyengine.app.launch import Launch
from pyengine.tools.launching import add_options, launched
from pyengine.tools.recording import add_recording_options, recorded

# The modules whose frames lie above the script's, and are trimmed from its tracebacks.
_OURS = ("pyengine.", "contextlib", "importlib.", "_frozen_importlib", "pathlib")


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "run",
        help="run a game's script",
        description="Run a game's script.",
        epilog="What follows '--' is given to the script, in sys.argv.",
    )
    parser.set_defaults(command=_run)
    parser.add_argument("file", metavar="FILE", help="a Python script, or a folder that has a main.py")
    parser.add_argument("--reload", action="store_true", help="apply code, images and maps as they are saved")
    add_options(parser)
    add_recording_options(parser)


def _run(options: argparse.Namespace) -> int:
    # Imported here, since a packaged game includes this module but not `developing`.
    from pyengine.tools.developing import add_inspector, check_reload, play_reloading

    check_reload(options)
    script = find_script(options.file)
    name = " ".join([script.name, *map(_without_folders, options.arguments)])
    try:
        with launched(options) as launch, recorded(options, launch, name, str(script.parent)):
            add_inspector(options, launch)
            if options.reload:
                play_reloading(script, launch, lambda: play_script(script, launch, options.arguments))
            else:
                play_script(script, launch, options.arguments)
    except Exception as error:
        if isinstance(error, pe.DisplayError | pe.DivergenceError) or not _show_traceback(error):
            raise
        return 1
    return 0


def _without_folders(argument: str) -> str:
    """A recording holds the script's arguments, and should not say where the player's files are."""
    option, equals, value = argument.rpartition("=")
    return option + equals + (Path(value).name if os.path.isabs(value) else value)


def find_script(path: str | os.PathLike[str]) -> Path:
    """The absolute path of the script that this names."""
    script = Path(path)
    if script.is_dir():
        script /= "main.py"
    if not script.is_file():
        others = [other.name for other in script.parent.glob("*.py")]
        raise BadValueError(
            f"there is no script '{script}'" + (f"; {suggest(script.name, others)}" if others else "")
        )
    return script.resolve()


def play_script(script: Path, launch: Launch, arguments: Sequence[str] = ()) -> None:
    """Run a script as `python script` would. If it makes no game, play its `setup`."""
    loader = SourceFileLoader("__main__", str(script))
    main = ModuleType("__main__")
    main.__file__, main.__loader__ = str(script), loader
    with _as_main(main, script, arguments):
        try:
            exec(loader.source_to_code(script.read_bytes(), str(script)), vars(main))
            if not launch.games_made:
                if not callable(setup := getattr(main, "setup", None)):
                    raise BadValueError(
                        f"'{script.name}' ended without making a game; call pe.run(setup) in it"
                    )
                pe.run(setup, title=script.stem)
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                raise


@contextmanager
def _as_main(main: ModuleType, script: Path, arguments: Sequence[str]) -> Iterator[None]:
    before = sys.modules["__main__"], sys.argv, sys.path[:]
    sys.modules["__main__"], sys.argv = main, [str(script), *arguments]
    sys.path.insert(0, str(script.parent))
    try:
        yield
    finally:
        sys.modules["__main__"], sys.argv, sys.path[:] = before


def script_traceback(error: BaseException) -> TracebackType | None:
    """An error's traceback from the game's first stack frame on. None if no game code is in it."""
    trace = error.__traceback__
    while trace and str(trace.tb_frame.f_globals.get("__name__")).startswith(_OURS):
        trace = trace.tb_next
    return trace


def _show_traceback(error: Exception) -> bool:
    """Print the game's part of a traceback. False if there is none."""
    trace = script_traceback(error)
    if trace is None and not isinstance(error, SyntaxError):
        return False
    traceback.print_exception(type(error), error, trace)
    return True
