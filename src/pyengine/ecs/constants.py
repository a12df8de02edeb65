"""The objects that a game's modules and classes hold."""


def note_constants() -> None:
    """Called when a world is made."""
