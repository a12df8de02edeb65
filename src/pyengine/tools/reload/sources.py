"""Keeping each module's text as it is imported, since the file may be saved again while the game starts."""

import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import PathFinder
from pathlib import Path

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Sources:
    """An import finder that finds nothing, but reads each file of the game's that is about to be imported."""

    def __init__(self) -> None:
        self._texts: dict[str, bytes] = {}

    @contextmanager
    def installed(self) -> Iterator[None]:
        # Python trusts cached bytecode after a save that kept the file's size, within the same second.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.dont_write_bytecode = before
            with suppress(ValueError):
                sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> None:
        spec = None if name.partition(".")[0] == "pyengine" else PathFinder.find_spec(name, path)
        if spec is not None and (file := spec.origin or "").endswith(".py") and not is_installed(Path(file)):
            self.keep(file)

    def __contains__(self, file: str) -> bool:
        return os.path.abspath(file) in self._texts

    def keep(self, file: str | os.PathLike[str]) -> None:
        with suppress(OSError):
            self._texts[os.path.abspath(file)] = Path(file).read_bytes()

    def text_of(self, file: str) -> bytes:
        """The text that was imported from a file, or failing that its text now."""
        kept = self._texts.get(os.path.abspath(file))
        return Path(file).read_bytes() if kept is None else kept

    def mention(self, name: str) -> bool:
        """Whether a file's name appears in any of the texts."""
        return any(os.fsencode(name) in text for text in list(self._texts.values()))


def is_installed(file: Path) -> bool:
    """Whether a module is part of Python or of an installed package."""
    return file.is_relative_to(_STANDARD_LIBRARY) or not {"site-packages", "dist-packages"}.isdisjoint(
        file.parts
    )
