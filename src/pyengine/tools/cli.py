"""The `pyengine` command."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence

import pyengine as pe
from pyengine._core.errors import BadValueError, suggest
from pyengine.tools import maps, new

_SAMPLES = "pyengine.samples"
_SEED = 1
_MOST_HEADLESS_TICKS = 7200


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = _parser()
    options = parser.parse_args(argv)
    if options.command is None:
        parser.print_help()
        return 0
    try:
        options.command(options)
    except KeyboardInterrupt:
        return 130
    except (pe.EngineError, OSError) as error:
        print(f"pyengine: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pyengine", description="A 2D game engine for Python.")
    parser.add_argument("--version", action="version", version=f"pyengine {_version()}")
    parser.set_defaults(command=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    demo = commands.add_parser("demo", help="play a sample game", description="Play a sample game.")
    demo.set_defaults(command=_demo)
    demo.add_argument("name", nargs="?", default="shooter", metavar="NAME", help="default: %(default)s")
    demo.add_argument("--headless", action="store_true", help="run with no window, at full speed")
    demo.add_argument("--autoplay", action="store_true", help="let a bot play")
    demo.add_argument("--ticks", type=_count, metavar="N", help="stop after N ticks")
    demo.add_argument("--screenshot", metavar="FILE", help="save the last frame, as a PNG, BMP or JPEG")
    maps.add_command(commands)
    new.add_command(commands)
    return parser


def _version() -> str:
    from importlib import metadata

    try:
        return metadata.version("pyengine-ecs")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a count; give a whole number, 0 or more")
    return int(text)


def _demo(options: argparse.Namespace) -> None:
    from pyengine.sdl.screenshot import check_destination

    found = pkgutil.iter_modules(importlib.import_module(_SAMPLES).__path__)
    names = [module.name for module in found if module.ispkg]
    if options.name not in names:
        raise BadValueError(f"there is no demo {options.name!r}; {suggest(options.name, names)}")
    if options.screenshot is not None:
        check_destination(options.screenshot)
    sample = importlib.import_module(f"{_SAMPLES}.{options.name}")
    world = pe.World(_SEED)
    try:
        game = pe.Game(world, title=sample.TITLE, size=sample.SIZE, headless=options.headless)
    except pe.DisplayError as error:
        raise pe.DisplayError(str(error).replace("headless=True", "--headless")) from None
    with game:
        sample.setup(world, autoplay=options.autoplay)
        world.wait_for_resources()
        if options.headless and options.ticks is None:
            game.run(ticks=_MOST_HEADLESS_TICKS, until=sample.finished)
        else:
            game.run(ticks=options.ticks)
        print(sample.summary(world))
        if options.screenshot is not None:
            game.screenshot(options.screenshot)
