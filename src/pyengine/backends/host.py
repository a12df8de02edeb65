"""The decoders, fonts and text rules of the system that this is: a desktop's or a browser's.

A world uses them with no window. Each is imported when first needed, so a world alone never loads SDL.
"""

import sys

from pyengine.graphics.text_layout import Face
from pyengine.graphics.unicode_rules import Rules
from pyengine.resources.media import Decoders, Font


def decoders() -> Decoders:
    if sys.platform == "emscripten":
        from pyengine.backends.web import decoders
    else:
        from pyengine.backends.sdl import decoders
    return decoders


def open_face(font: Font, size: int) -> Face:
    if sys.platform == "emscripten":
        from pyengine.backends.web.faces import open_face
    else:
        from pyengine.backends.sdl.faces import open_face
    return open_face(font, size)


def text_rules() -> Rules:
    if sys.platform == "emscripten":
        from pyengine.backends.web import unicode_rules
    else:
        from pyengine.backends import native_unicode_rules as unicode_rules
    return unicode_rules
