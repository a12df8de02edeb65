"""How much is run: PYENGINE_SEED chooses other cases, and PYENGINE_ROUNDS above 1 makes a long run."""

import itertools
import os

ROUNDS = int(os.environ.get("PYENGINE_ROUNDS", "1"))
SEED = int(os.environ.get("PYENGINE_SEED", "0"))


def pairings(many, few):
    """Each of the many with one of the few in turn; in a long run, with all of them."""
    if ROUNDS > 1:
        return list(itertools.product(many, few))
    return list(zip(many, itertools.islice(itertools.cycle(few), SEED % len(few), None), strict=False))
