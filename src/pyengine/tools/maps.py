"""`pyengine map`: check, describe or draw a Tiled map."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from pyengine._core.support.errors import BadValueError
from pyengine.resources.paths import portable_path
from pyengine.resources.usage import files_used, is_among
from pyengine.tilemap.tiled.element import MapError
from pyengine.tools.console import say


def add_command(commands: Any) -> None:
    about = "check, describe or draw a Tiled map"
    parser = commands.add_parser("map", help=about, description=f"{about[0].upper()}{about[1:]}.")
    parser.set_defaults(command=_map)
    parser.add_argument("file", metavar="FILE", help="a .tmx, .tmj or .json file")
    parser.add_argument("--json", action="store_true", help="print all that it holds, for a script")
    parser.add_argument("--png", metavar="FILE", help="draw the whole of it, on a transparent ground")
    parser.add_argument("--strict", action="store_true", help="fail if there is any warning")


def _map(options: argparse.Namespace) -> None:
    from pyengine.tilemap.source import decode_images
    from pyengine.tilemap.tiled.checks import all_images
    from pyengine.tilemap.tiled.description import as_json, describe
    from pyengine.tilemap.tiled.reader import read_map

    picture = Path(options.png or "")
    if options.png is not None and (picture.suffix.lower() != ".png" or not picture.parent.is_dir()):
        raise BadValueError(
            f"cannot save a picture as {options.png!r}; name a .png file, in a folder that exists"
        )
    with files_used() as documents:
        data = read_map(portable_path(options.file, "map"))
    if options.png is not None and is_among(picture, [*documents, *(each.file for each in all_images(data))]):
        raise BadValueError(f"cannot save the picture as '{picture}', which the map uses; name another file")
    decode_images(data)
    text = json.dumps(as_json(data)) if options.json else describe(data)
    say(text)
    for warning in data.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if data.missing:
        print(
            "warning: a game cannot load this map while an image that it shows is unusable", file=sys.stderr
        )
    if options.strict and data.warnings:
        raise MapError(f"{data.file}: --strict allows no warnings, and there are {len(data.warnings)}")
    if options.png is not None:
        from pyengine.app.map_picture import save_picture

        save_picture(data.file, picture)
