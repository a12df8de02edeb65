"""The options that `run`, `demo` and a packaged game share, and the `Launch` that they ask for."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from pyengine.app.launch import Launch


def add_options(parser: argparse.ArgumentParser) -> None:
    """Declare --headless, --ticks, --screenshot and --backend."""
    parser.add_argument("--headless", action="store_true", help="run with no window, at full speed")
    parser.add_argument("--ticks", type=_count, metavar="N", help="stop after N ticks")
    parser.add_argument("--screenshot", metavar="FILE", help="save the last frame, as a PNG, BMP or JPEG")
    parser.add_argument("--backend", choices=("auto", "sdl", "opengl"), help="draw with this back end")


@contextmanager
def launched(options: argparse.Namespace) -> Iterator[Launch]:
    """Inside the block, every `pe.Game` obeys these options. Add tools before the first is made."""
    from pyengine.render.device import DisplayError

    try:
        with Launch(options.headless, options.ticks, options.screenshot, backend=options.backend) as launch:
            yield launch
    except DisplayError as error:
        error.args = (str(error).replace("headless=True", "--headless"),)
        raise


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a count; give a whole number, 0 or more")
    return int(text)
