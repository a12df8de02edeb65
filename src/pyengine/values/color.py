"""Colors: parsing the forms that users write, and packing one into the integer that a column stores."""

import re
from functools import lru_cache
from operator import index
from typing import TypeAlias

from pyengine._core.support.errors import ArgumentError, BadValueError, suggest

Color: TypeAlias = str | tuple[int, int, int] | tuple[int, int, int, int]
"""A name, `"#rgb"`, `"#rgba"`, `"#rrggbb"`, `"#rrggbbaa"`, or red, green, blue and optional alpha (0-255)."""

RGBA: TypeAlias = tuple[int, int, int, int]

WHITE = 0xFFFFFFFF

# The values are those of CSS.
_NAMES = {
    "black": "#000000",
    "blue": "#0000ff",
    "brown": "#a52a2a",
    "cyan": "#00ffff",
    "gold": "#ffd700",
    "gray": "#808080",
    "green": "#008000",
    "grey": "#808080",
    "lime": "#00ff00",
    "magenta": "#ff00ff",
    "maroon": "#800000",
    "navy": "#000080",
    "olive": "#808000",
    "orange": "#ffa500",
    "pink": "#ffc0cb",
    "purple": "#800080",
    "red": "#ff0000",
    "silver": "#c0c0c0",
    "skyblue": "#87ceeb",
    "teal": "#008080",
    "transparent": "#00000000",
    "white": "#ffffff",
    "yellow": "#ffff00",
}
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")


def pack_color(color: Color) -> int:
    """The color as 0xRRGGBBAA."""
    if isinstance(color, str):
        return _parse(color)
    if not isinstance(color, tuple | list) or len(color) not in (3, 4):
        raise ArgumentError(f"{color!r} is not a color; give a name, '#rrggbb' or (red, green, blue)")
    try:
        return int.from_bytes(bytes(map(index, color)).ljust(4, b"\xff"))
    except (TypeError, ValueError):
        raise BadValueError(f"{color!r} is not a color; give whole numbers from 0 to 255") from None


def unpack_color(packed: int) -> RGBA:
    """The red, green, blue and alpha of 0xRRGGBBAA."""
    return packed >> 24 & 255, packed >> 16 & 255, packed >> 8 & 255, packed & 255


@lru_cache(maxsize=256)
def _parse(color: str) -> int:
    text = color.lower()
    match = _HEX.fullmatch(_NAMES.get(text, text))
    if match is None:
        forms = "'#rgb', '#rgba', '#rrggbb' or '#rrggbbaa'"
        fix = f"write {forms}" if text.startswith("#") else suggest(text, _NAMES)
        raise BadValueError(f"{color!r} is not a color; {fix}")
    digits = match[1] if len(match[1]) > 4 else "".join(digit * 2 for digit in match[1])
    return int(digits.ljust(8, "f"), 16)
