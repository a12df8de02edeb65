"""Printing users' names and paths."""

import sys


def say(text: str) -> None:
    """Print at once, with escapes for the letters that the output's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
