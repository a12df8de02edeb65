"""The envelope of a save or a recording: magic, version, checksum, compression and an atomic write."""

import contextlib
import hashlib
import os
import stat
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, SaveError
from pyengine.saves.atomic_write import write_atomically

_HEADER = struct.Struct("<8sIQQ")  # magic, version, bytes stored, bytes when inflated
_CHECKSUM = hashlib.sha256().digest_size


class SaveLimitError(SaveError, LimitError):
    """A file, or what is to go in one, is past a stated limit."""


class _SystemRefusal(SaveError, OSError):
    """The system would not read or write the file."""

    def __str__(self) -> str:
        return str(self.args[0])


class _NoSuchFile(_SystemRefusal, FileNotFoundError):
    pass


@dataclass(frozen=True)
class Container:
    """One kind of file. Every failure is a `SaveError` that names the file and the cause."""

    noun: str
    """What a message calls such a file."""
    magic: bytes
    """Eight bytes."""
    version: int
    """The one that is written, and the newest that is read."""
    limit: int = 256 << 20
    """The most bytes of content, before compression."""

    def write(self, path: str | os.PathLike[str], content: bytes) -> None:
        """Replace the file, whole or not at all, making its folder if need be."""
        file = as_path(path)
        if len(content) > self.limit:
            raise SaveLimitError(f"cannot write the {self.noun} '{file}': {self._too_large(len(content))}")
        stored = zlib.compress(content, 1)
        header = _HEADER.pack(self.magic, self.version, len(stored), len(content))
        try:
            write_atomically(file, header + _checksum(header, stored) + stored)
        except OSError as error:
            raise system_refusal(f"cannot write the {self.noun} '{file}'", error) from error

    def read(self, path: str | os.PathLike[str]) -> tuple[int, bytes]:
        """The file's version and content."""
        file = as_path(path)
        try:
            if not stat.S_ISREG(file.stat().st_mode):  # reading a pipe or a device might never end
                raise self.error(file, "it is a folder or a device, not a file")
            with file.open("rb") as stream:
                header, checksum = stream.read(_HEADER.size), stream.read(_CHECKSUM)
                present = os.fstat(stream.fileno()).st_size - _HEADER.size - _CHECKSUM
                version, size = self._check_header(file, header, present)
                stored = stream.read(present)
        except OSError as error:
            raise system_refusal(f"cannot load the {self.noun} '{file}'", error) from error
        if checksum != _checksum(header, stored):
            raise self.error(file, "it was altered or damaged: its checksum does not match")
        inflater = zlib.decompressobj()
        with contextlib.suppress(zlib.error):
            content = inflater.decompress(stored, size + 1)
            if len(content) == size and inflater.eof and not inflater.unused_data:
                return version, content
        raise self.error(file, "it is damaged: its content does not inflate to the stated size")

    def error(self, path: str | os.PathLike[str], cause: str, *, is_limit: bool = False) -> SaveError:
        """The error for a file that cannot be loaded."""
        return (SaveLimitError if is_limit else SaveError)(
            f"cannot load the {self.noun} '{os.fspath(path)}': {cause}"
        )

    def _check_header(self, file: Path, header: bytes, present: int) -> tuple[int, int]:
        if not header:
            raise self.error(file, "it is empty")
        if not self.magic.startswith(header[: len(self.magic)]):
            raise self.error(file, f"it is not a pyengine {self.noun}")
        if present < 0:
            raise self.error(file, "it is truncated within its header")
        _, version, stored, size = _HEADER.unpack(header)
        if version > self.version:
            raise self.error(
                file, f"its format is version {version}, newer than this pyengine's {self.version}; upgrade"
            )
        if present < stored:
            raise self.error(file, f"it is truncated: {stored - present:,} bytes are missing")
        if present > stored or version < 1:
            raise self.error(file, "it was altered or damaged: its header does not describe it")
        if size > self.limit or stored > self.limit + self.limit // 100 + 64:
            raise self.error(file, self._too_large(max(size, stored)), is_limit=True)
        return version, size

    def _too_large(self, size: int) -> str:
        return f"it holds {size:,} bytes, over the limit of {self.limit:,}"


def as_path(path: object) -> Path:
    """The path that a caller gave for a file."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, as a string or a pathlib.Path, not {path!r}")
    text = os.fsdecode(path)
    if not text or "\0" in text:
        raise BadValueError(f"{text!r} is not a path; give a file's name")
    return Path(text)


def _checksum(header: bytes, stored: bytes) -> bytes:
    checksum = hashlib.sha256(header)
    checksum.update(stored)
    return checksum.digest()


def system_refusal(what: str, error: OSError) -> SaveError:
    """The error for a file that the system would not read or write. It is an `OSError` too."""
    kind = _NoSuchFile if isinstance(error, FileNotFoundError) else _SystemRefusal
    refusal = kind(f"{what}: {error.strerror or error}")
    refusal.errno = error.errno
    return refusal
