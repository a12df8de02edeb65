"""Importing the compilers where no frame has to wait long for it: while a game loads, or else one a slice."""

import importlib
import math
import sys

_BLOCKS = (
    "graph values flow arithmetic identities assumptions context members comparisons functions calls tables "
    "source expressions statements methods precheck assemble compilation"
)
# Each comes after all that it imports, so that no step imports more than one.
MODULES = (
    "opcode",
    "dis",
    "ast",
    "inspect",
    "tokenize",
    "pyengine._core.symbols",
    "pyengine._core.sources",
    "pyengine._core.inputs",
    "pyengine.compiler.blocks",
    *(f"pyengine.compiler.blocks.{name}" for name in _BLOCKS.split()),
)
_STEP = 0.0015  # the seconds that a slice must have; an import cannot be divided


def import_compilers(seconds: float = math.inf) -> bool:
    """Import what there is time for. Returns whether all are there and the time is still the caller's."""
    for name in MODULES:
        if name not in sys.modules:
            if seconds >= _STEP:
                importlib.import_module(name)
            if seconds < math.inf:
                return False
    return True
