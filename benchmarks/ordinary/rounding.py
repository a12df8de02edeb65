"""Formulas that round alike on CPython and PyPy, for checking results only. They are never timed.

The two give different last bits for `math.degrees`, `math.hypot` and `x ** 2`, which PyPy works
out as `x * x` and CPython with C's `pow`.
"""

import math
from types import ModuleType


def hypot(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


# Those whose state depends on these last bits. Every other behaviour must be equal as it was timed.
AFFECTED = ("Creep", "ArcherTower", "RivalCar", "Soldier", "Peasant")
FORMULAS = {
    "degrees": lambda angle: angle * (180 / math.pi),
    "hypot": hypot,
}


def round_alike(game: ModuleType) -> None:
    """Make a session's own copy of a genre use these formulas."""
    if hasattr(game, "math"):
        game.math = ModuleType("math")
        vars(game.math).update(vars(math) | FORMULAS)
    if hasattr(game, "Vector"):  # the only `** 2` whose last bit reaches the state
        game.Vector.length = lambda vector: hypot(vector.x, vector.y)
