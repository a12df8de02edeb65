"""The format specifications that the `text` intrinsic knows, and how it is told of them."""

import re

STRING, INTEGER, ZERO_FILLED, FIXED, SHORTEST, UNKNOWN = range(6)
_INTEGER = re.compile(r"(0?)([1-9][0-9]?)?d?")
_FIXED = re.compile(r"\.([0-9])f")


def format_codes(cls: type | None, spec: str) -> tuple[int, int]:
    """One of the styles above, and a width or a number of decimals."""
    if cls is int and (match := _INTEGER.fullmatch(spec)):
        return ZERO_FILLED if match[1] else INTEGER, int(match[2] or 0)
    if cls is float and (match := _FIXED.fullmatch(spec)):
        return FIXED, int(match[1])
    return (UNKNOWN if spec else STRING if cls is str else SHORTEST if cls is float else UNKNOWN), 0
