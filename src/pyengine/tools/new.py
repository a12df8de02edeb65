"""`pyengine new`: start a game from the template."""

import argparse
import os
import shlex
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from pyengine._core.support.errors import BadValueError
from pyengine.saves.atomic_write import write_atomically
from pyengine.saves.container import system_refusal
from pyengine.tools.console import say

_TEMPLATE = Path(__file__).parent / "template"
_FILES = ("main.py", "test_main.py", "assets/chime.wav", "assets/gem.png", "assets/player.png")


def add_command(commands: Any) -> None:
    about = "start a game: a small playable one, with assets and a test"
    parser = commands.add_parser("new", help=about, description=f"{about[0].upper()}{about[1:]}.")
    parser.set_defaults(command=_new)
    parser.add_argument("folder", metavar="DIR", help="made if it is missing; no file in it is overwritten")


def _new(options: argparse.Namespace) -> None:
    folder = Path(options.folder).expanduser()
    for needed in (folder / "assets", folder, *folder.parents):
        if os.path.lexists(needed) and not needed.is_dir():
            raise BadValueError(f"'{needed}' is a file, where a folder is needed; name another folder")
    contents = {name: (_TEMPLATE / name).read_bytes() for name in _FILES}
    taken = [name for name in _FILES if os.path.lexists(folder / name)]
    # A command that was killed leaves some of the files, each one whole.
    is_unfinished = len(taken) < len(_FILES) and all(_holds(folder / name, contents[name]) for name in taken)
    if not is_unfinished:
        raise BadValueError(f"'{folder}' already has {', '.join(taken)}; name another folder")
    _write_all({folder / name: data for name, data in contents.items() if name not in taken})
    quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(str(folder))
    say(f"Made a game in {folder}. To play it, and to test it:\n")
    say(f"    cd {quoted}\n    python main.py\n    python test_main.py")


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data


def _write_all(contents: dict[Path, bytes]) -> None:
    """Write these new files, or leave none of them, nor any folder that was made for them."""
    with ExitStack() as undo:
        for file, data in contents.items():
            for path in (*reversed(file.parents), file):
                if not os.path.lexists(path):
                    undo.callback(_remove, path)
            try:
                write_atomically(file, data)
            except OSError as error:
                raise system_refusal(f"cannot write '{file}'", error) from error
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        (os.rmdir if path.is_dir() else os.unlink)(path)
