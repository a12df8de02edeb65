"""The content of a save or a data file: a JSON document, and the blob of binary data that it refers to."""

import contextlib
import json
import os
import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyengine._core.support.errors import EngineError
from pyengine.saves.container import Container, SaveLimitError
from pyengine.saves.declarations import TooMuch, Unloadable

LENGTH = struct.Struct("<I")
LONGEST_JSON = 64 << 20

_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_DEEPEST_JSON = 16


class Document(NamedTuple):
    fields: dict[str, Any]
    blob: memoryview
    version: int


def join(fields: dict[str, Any], blob: bytes | bytearray, what: str) -> bytes:
    """`what` is being saved, for an error."""
    text = json.dumps(fields, separators=(",", ":"), allow_nan=False).encode()
    if len(text) > LONGEST_JSON:
        raise SaveLimitError(
            f"{what} cannot be saved: what is not in columns or bytes takes {len(text):,} bytes, "
            f"over the limit of {LONGEST_JSON:,}"
        )
    return LENGTH.pack(len(text)) + text + blob


def split(content: memoryview, version: int) -> Document:
    """The reverse of `join`."""
    (length,) = LENGTH.unpack_from(content)
    if length > LONGEST_JSON:
        raise TooMuch(f"its description takes {length:,} bytes, over the limit of {LONGEST_JSON:,}")
    fields = _parse(bytes(content[LENGTH.size : LENGTH.size + length]))
    if not isinstance(fields, dict):
        raise Unloadable("it is malformed: its content is not of the right kind")
    return Document(fields, content[LENGTH.size + length :], version)


@contextlib.contextmanager
def blaming(container: Container, path: str | os.PathLike[str]) -> Iterator[None]:
    """Whatever goes wrong in the block becomes a `SaveError` that names the file."""
    try:
        yield
    except (Unloadable, EngineError, ImportError) as error:
        raise container.error(path, str(error), is_limit=isinstance(error, TooMuch)) from error.__cause__
    except MemoryError:
        raise
    except Exception as error:  # whatever a wrong shape makes the code that expected another raise
        cause = f"it is malformed ({type(error).__name__}: {str(error)[:200]})"
        raise container.error(path, cause) from error


def _parse(text: bytes) -> object:
    """The depth is checked first, since the parser recurses in C."""
    brackets = _STRINGS.sub(b"", text).translate(bytes.maketrans(b"{}", b"[]"), _NOT_BRACKETS)
    for _ in range(_DEEPEST_JSON):
        brackets = brackets.replace(b"[]", b"")
    if brackets:
        raise Unloadable("it is malformed: its description is unbalanced, or nests too deeply")
    return json.loads(text.decode())
