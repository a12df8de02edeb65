"""The editing commands of a text field, which travel among the typed characters so that they stay in order.

A command is its words between two escape characters. `ui/text_field.py` carries them out:

    left, right, home, end     move the caret; after `word`, by a word; after `select`, to select
    delete, backspace          delete a character; after `word`, a word
    all, cut                   select everything; delete the selection
    compose TEXT               an input method's unfinished text, or none
"""

from collections.abc import Container, Iterator

MARK = "\x1b"
CARET_KEYS = ("left", "right", "home", "end", "delete")


def command(words: str) -> str:
    """A command, as it is fed among the text."""
    return f"{MARK}{words.replace(MARK, '')}{MARK}"


def command_for_key(key: str, down: Container[str]) -> str:
    """What pressing a key does while the keys in `down` are held; "" for nothing."""
    shift, ctrl, alt = (
        f"left_{name}" in down or f"right_{name}" in down for name in ("shift", "ctrl", "alt")
    )
    if key in CARET_KEYS:
        return command("select " * shift + "word " * (ctrl or alt) + key)
    return command("all") if key == "a" and ctrl and not alt else ""  # Ctrl with Alt is AltGr on Windows


def characters_in(stream: str) -> str:
    """What was typed, without the commands."""
    return "".join(stream.split(MARK)[::2])


def steps_of(stream: str) -> Iterator[tuple[bool, str]]:
    """Each command or run of characters in turn, and whether it is a command."""
    return ((bool(index % 2), part) for index, part in enumerate(stream.split(MARK)) if part)
