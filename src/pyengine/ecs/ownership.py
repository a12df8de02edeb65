"""Telling the engine's own classes and functions from a game's, wherever in the engine they are."""

SAMPLES = "pyengine.samples"  # games, though they come with the engine; saves hold this name


def is_sample(module: str) -> bool:
    """Whether a module of this name belongs to one of the sample games."""
    return module.startswith(f"{SAMPLES}.")


def is_engines(module: str) -> bool:
    """Whether a module of this name is the engine's."""
    return module.partition(".")[0] == "pyengine" and not is_sample(module)


def is_stock(cls: type) -> bool:
    """Whether it is one of the engine's component classes, and not a game's subclass of one."""
    return vars(cls).get("__stock__") is cls
