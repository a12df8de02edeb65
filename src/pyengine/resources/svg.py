"""Restating an SVG file for SDL, which draws a color that has its own alpha as opaque gray."""

import re

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_PAINT = re.compile(
    rb"""(?P<name>fill|stroke|stop-color)\s*(?:=\s*(?P<quote>["'])|:)\s*"""
    rb"""(?P<color>transparent|rgba?\([\d\s.,%/]{5,60}\)|\#[0-9a-f]{8}\b|\#[0-9a-f]{4}\b)""",
    re.IGNORECASE,
)
_NUMBER = re.compile(rb"(\d*\.?\d+)(%?)")


def restated(data: bytes) -> bytes:
    """Any other file is returned as it is."""
    start = data.find(b"<svg") if _START.match(data) else -1  # SDL looks for this only near the start
    return data if start < 0 else _PAINT.sub(_split_paint, data[start:])


def _split_paint(paint: re.Match[bytes]) -> bytes:
    """An opacity, then the color without its alpha."""
    name, quote, color = paint["name"].lower(), paint["quote"], paint["color"].lower()
    if color == b"transparent":
        if name != b"stop-color":  # an opacity would be inherited by parts that have colors of their own
            return paint[0].removesuffix(paint["color"]) + b"none"
        channels = [0.0] * 4
    elif color.startswith(b"#"):
        digits = color[1:].decode()
        channels = [
            each / 255 for each in bytes.fromhex(digits if digits[4:] else re.sub("(.)", r"\1\1", digits))
        ]
    else:
        parts = zip(_NUMBER.findall(color), (255, 255, 255, 1), strict=False)
        channels = [min(float(number) / (100 if percent else most), 1) for (number, percent), most in parts]
    if len(channels) < 4:
        return paint[0]
    opacity, rgb = (
        name.removesuffix(b"-color") + b"-opacity",
        bytes(round(255 * each) for each in channels[:3]),
    )
    if quote is None:
        return b"%s:%f;%s:#%s" % (opacity, channels[3], name, rgb.hex().encode())
    return b'%s="%f" %s=%s#%s' % (opacity, channels[3], name, quote, rgb.hex().encode())
