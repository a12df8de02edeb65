"""Printing users' names and paths."""

import sys


def say(text: str) -> None:
    """Print at once, with escapes for the letters that the output's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def listed(names: list[str], most: int = 12) -> str:
    """The first of these names, and a count of the rest."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")
