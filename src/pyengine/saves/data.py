"""One value of the game's own in a file, and the `info` of a save, which is written in the same way."""

import os
from typing import Any

from pyengine._core.snapshot.object_state import Forms
from pyengine.saves.container import Container, as_path
from pyengine.saves.decoder import Decoder
from pyengine.saves.document import blaming, join, split
from pyengine.saves.encoder import Encoder
from pyengine.saves.folders import Folders
from pyengine.saves.value_kinds import classify

DATA = Container("data file", b"\x89PEDATA\n", 2)


def save_data(path: str | os.PathLike[str], value: object, /) -> None:
    """Write one value to a file, whole or not at all, or raise `SaveError`.

    It may be made of numbers, text, containers, enums and the game's own classes, but no entity or function.
    """
    DATA.write(as_path(path), encode(value, "The data"))


def load_data(path: str | os.PathLike[str], /) -> Any:
    """The value that `save_data` wrote, or else `SaveError`. The game's classes must have been imported."""
    version, content = DATA.read(path)
    with blaming(DATA, as_path(path)):
        return decode(memoryview(content), version)


def encode(value: object, what: str) -> bytes:
    encoder = Encoder(Forms(classify), Folders(None, ()), root=value)
    encoder.place = what, ""
    fields = {"value": encoder.value(value)}
    return join(fields | encoder.finish(), encoder.blob, what.lower())


def decode(content: memoryview, version: int) -> Any:
    document = split(content, version)
    decoder = Decoder(document, Forms(classify), Folders(None, ()))
    value = decoder.value(document.fields["value"])
    decoder.finish()
    return value
