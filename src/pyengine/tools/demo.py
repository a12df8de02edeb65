"""`pyengine demo`: play a sample game."""

import argparse
import importlib
import pkgutil
from typing import Any

import pyengine as pe
from pyengine._core.support.errors import BadValueError, suggest
from pyengine.tools.developing import add_inspector
from pyengine.tools.launching import add_options, launched
from pyengine.tools.recording import add_recording_options, recorded

_SAMPLES = "pyengine.samples"
_SEED = 1
_MOST_HEADLESS_TICKS = 10_800
_TICKS_A_FRAME = 10  # in software, drawing costs far more than playing


def add_command(commands: Any) -> None:
    parser = commands.add_parser("demo", help="play a sample game", description="Play a sample game.")
    parser.set_defaults(command=_demo)
    parser.add_argument("name", nargs="?", default="shooter", metavar="NAME", help="default: %(default)s")
    parser.add_argument("--autoplay", action="store_true", help="let a bot play")
    add_options(parser)
    add_recording_options(parser)


def _demo(options: argparse.Namespace) -> None:
    found = pkgutil.iter_modules(importlib.import_module(_SAMPLES).__path__)
    names = [module.name for module in found if module.ispkg]
    if options.name not in names:
        raise BadValueError(f"there is no demo {options.name!r}; {suggest(options.name, names)}")
    sample = importlib.import_module(f"{_SAMPLES}.{options.name}")
    name = f"demo {options.name}{' --autoplay' * options.autoplay}"
    with launched(options) as launch, recorded(options, launch, name, sample.__path__[0]):
        add_inspector(options, launch)
        world = pe.World(_SEED)
        with pe.Game(world, title=sample.TITLE, size=sample.SIZE) as game:
            sample.setup(world, autoplay=options.autoplay)
            world.wait_for_resources()
            if launch.headless and launch.ticks is None:
                game._ticks_a_frame = _TICKS_A_FRAME
                game.run(ticks=_MOST_HEADLESS_TICKS, until=sample.finished)
            else:
                game.run()
            print(sample.summary(world))
