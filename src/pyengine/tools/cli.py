"""The `pyengine` command. Each subcommand is a module whose `add_command` declares it."""

import argparse
import sys
from collections.abc import Sequence

from pyengine._core.support.errors import EngineError
from pyengine.tools import demo, maps, models, new, package, run
from pyengine.tools.recording import settle_hash_seed
from pyengine.values.version import version

_COMMANDS = (demo, new, run, maps, models, package)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = _parser()
    words = list(sys.argv[1:] if argv is None else argv)
    # By hand, since what argparse makes of "--" depends on Python's version.
    cut = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
    options = parser.parse_args(words[:cut])
    options.arguments = words[cut + 1 :]
    if options.command is None:
        parser.print_help()
        return 0
    try:
        if argv is None:  # else a program is calling, and its process is not ours to replace
            settle_hash_seed(options)
        return options.command(options) or 0
    except KeyboardInterrupt:
        return 130
    except (EngineError, OSError) as error:
        print(f"pyengine: {error}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pyengine", description="A 2D and 3D game engine for Python.")
    parser.add_argument("--version", action="version", version=f"pyengine {version()}")
    parser.set_defaults(command=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _COMMANDS:
        module.add_command(commands)
    return parser
