"""Keeping each module's text as it is imported, since the file may be saved again while the game starts."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import PathFinder
from pathlib import Path


class Sources:
    """An import finder that finds nothing, but reads the files in a folder that are about to be imported."""

    def __init__(self, folder: Path) -> None:
        self._folder = os.path.join(folder, "")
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
        places = sys.path if path is None else path
        ours = [place for place in places if os.path.abspath(f"{place}/_").startswith(self._folder)]
        spec = PathFinder.find_spec(name, ours) if ours and name not in sys.modules else None
        if spec is not None and spec.origin is not None and spec.origin.endswith(".py"):
            self.keep(spec.origin)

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
