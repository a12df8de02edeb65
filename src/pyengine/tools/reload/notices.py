"""Drawing hot reload's notices and tracebacks over the game."""

import textwrap

from pyengine.backends.sdl.pen import Box, Ink, Pen

_SHADE: Ink = (16, 12, 20, 228)
_ALARM: Ink = (150, 32, 48, 255)
_PLAIN: Ink = (236, 236, 244, 255)
_FAINT: Ink = (160, 166, 188, 255)
_ERROR: Ink = (255, 138, 128, 255)
_NOTE: Ink = (255, 190, 92, 255)
_DONE: Ink = (120, 224, 143, 255)


def show_problem(pen: Pen, report: str) -> None:
    """Draw a traceback over the game. If it is too long, show the end, which names the error."""
    left, top, width, height = _room(pen)
    letters, room = max(width // pen.letter - 2, 1), max(height // pen.line - 3, 1)
    rows = [(part, _ink(line)) for line in report.splitlines()[-room:] for part in _wrap(line, letters)][
        -room:
    ]
    pen.fill(Box(left, top, width, min((len(rows) + 3) * pen.line, height)), _SHADE)
    pen.fill(Box(left, top, width, pen.line + 2 * pen.scale), _ALARM)
    pen.text(left + pen.letter, top, "PAUSED: mend this and save, and the game goes on"[:letters], _PLAIN)
    for index, (text, ink) in enumerate(rows):
        pen.text(left + pen.letter, top + (index + 2) * pen.line, text, ink)


def show_notice(pen: Pen, title: str, notes: list[str]) -> None:
    left, top, width, height = _room(pen)
    letters = max(width // pen.letter - 2, 1)
    lines = [(title, _DONE), *((note, _NOTE) for note in notes)]
    rows = [(part, ink) for line, ink in lines for part in _wrap(line, letters)][: height // pen.line]
    top += height - len(rows) * pen.line - 2 * pen.scale
    for index, (text, ink) in enumerate(rows):
        y = top + index * pen.line
        pen.fill(Box(left, y, (len(text) + 2) * pen.letter, pen.line), _SHADE)
        pen.text(left + pen.letter, y - pen.scale, text, ink)


def _room(pen: Pen) -> Box:
    """The window, less what the inspector covers."""
    right, bottom = pen.margins
    return Box(0, 0, pen.width - right, pen.height - bottom)


def _ink(line: str) -> Ink:
    if line.startswith(("Traceback", "  File", "During", "The above")):
        return _FAINT
    return _PLAIN if line.startswith(" ") else _ERROR


def _wrap(line: str, letters: int) -> list[str]:
    line = line.expandtabs(4)[: 20 * letters]
    return (
        textwrap.wrap(line, letters, subsequent_indent="  " if letters > 10 else "")
        if len(line) > letters
        else [line]
    )
