"""`pyengine new`: start a game from the template."""

import argparse
import os
import shlex
from pathlib import Path
from typing import Any

from pyengine._core.support.errors import BadValueError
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
    if taken := [name for name in _FILES if os.path.lexists(folder / name)]:
        raise BadValueError(f"'{folder}' already has {', '.join(taken)}; name another folder")
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    for name in _FILES:
        with open(folder / name, "xb") as file:
            file.write((_TEMPLATE / name).read_bytes())
    quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(str(folder))
    say(f"Made a game in {folder}. To play it, and to test it:\n")
    say(f"    cd {quoted}\n    python main.py\n    python test_main.py")
