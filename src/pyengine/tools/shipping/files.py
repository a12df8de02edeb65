"""Which files of a folder players are given, and why the others are left out."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch, fnmatchcase
from pathlib import Path

from pyengine._core.support.errors import LimitError
from pyengine.saves.atomic_write import RECORDING_MAGIC
from pyengine.tools.file_kinds import ASSET_SUFFIXES

MOST_FILES = 50_000
MANIFEST = "_internal/pyengine-files.json"
"""The file that lists a package's contents, and marks a folder as a package."""

SECRET = "possible secrets"
EXCLUDED = "excluded"
_WORKING = "tests, builds and tools' files"

_SECRETS = (
    *("*.env", "*.env.*", ".envrc", ".netrc", ".npmrc", ".pypirc", ".secret*", ".token*", "secrets.toml"),
    *("*.key", "*.pem", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.gpg"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*credentials*", "client_secret*"),
)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY")
_BYTES_SEARCHED = 16384
_WORKING_NAMES = (
    *("__pycache__", "node_modules", "*.egg-info", "test_*.py", "conftest.py"),
    *("*~", "#*#", "*.bak", "*.orig", "thumbs.db", "desktop.ini"),
)
_NOT_AT_THE_TOP = ("build", "dist", "tests")
_FOREIGN_IF_IT_HAS = ("pyvenv.cfg", "conda-meta", MANIFEST)


class Selection:
    """The files chosen so far. A pattern in `exclude` matches a name, or a path from `root`."""

    def __init__(self, root: Path, exclude: Sequence[str] = (), out: Path | None = None) -> None:
        self.root = root
        self.files: set[Path] = set()
        self.folders: set[Path] = set()  # since a game may list an empty one, or write in it
        self.left_out: dict[Path, str] = {}  # each with the reason; a folder stands for all that it holds
        self.unused_patterns = list(exclude)
        self._patterns = {given: given.replace("\\", "/").removeprefix("./").rstrip("/") for given in exclude}
        self._out = out

    def add(self, file: Path) -> None:
        self.files.add(file)
        self.left_out.pop(file, None)
        if len(self.files) > MOST_FILES:
            advice = "give the game a folder of its own, or use --exclude"
            raise LimitError(f"'{self.root}' has over {MOST_FILES:,} files; {advice}")

    def add_folder(self, folder: Path, above: frozenset[str] = frozenset()) -> None:
        """Add what it holds, following links, but for what is usually left out."""
        if (real := os.path.realpath(folder)) in above:
            self.left_out[folder] = "links that lead nowhere, or in a circle"
            return
        self.folders.add(folder)
        self.left_out.pop(folder, None)
        for path in sorted(folder.iterdir()):
            self.offer(path, above | {real})

    def offer(self, path: Path, above: frozenset[str] = frozenset()) -> None:
        """Add a file or a folder, unless it is of a kind that is left out."""
        if path in self.files or path in self.folders:
            return
        if reason := self._why_not(path):
            self.left_out[path] = reason
        elif path.is_dir():
            self.add_folder(path, above)
        else:
            self.add(path)

    def is_excluded(self, path: Path) -> bool:
        """Whether a pattern matches it, or a folder that holds it."""
        places = [path, *(folder for folder in path.parents if not self.root.is_relative_to(folder))]
        matched = [
            given
            for given, pattern in self._patterns.items()
            for place in places
            # The last is a path as the shell completes it, from the working folder.
            if fnmatch(place.name, pattern)
            or fnmatch(self.name_of(place), pattern)
            or self.name_of(place) == pattern
            or os.path.abspath(given) == str(place)
        ]
        self.unused_patterns = [given for given in self.unused_patterns if given not in matched]
        return bool(matched)

    def name_of(self, path: Path) -> str:
        """Its path from the root."""
        return Path(os.path.relpath(path, self.root) if path.anchor == self.root.anchor else path).as_posix()

    def _why_not(self, path: Path) -> str:
        name = path.name.lower()
        if self._patterns and self.is_excluded(path):
            return EXCLUDED
        if not os.path.isfile(path) and not os.path.isdir(path):
            return "links that lead nowhere, or in a circle" if path.is_symlink() else "not ordinary files"
        if name.startswith("."):
            return "hidden"
        if any(fnmatchcase(name, pattern) for pattern in _WORKING_NAMES):
            return _WORKING
        if path.is_dir():
            is_foreign = any(os.path.exists(path / mark) for mark in _FOREIGN_IF_IT_HAS)
            is_usual = path.parent == self.root and path.name in _NOT_AT_THE_TOP
            return _WORKING if is_foreign or is_usual or path == self._out else ""
        if may_be_secret(path):
            return SECRET
        return "recordings" if name.endswith(".rec") or _start_of(path).startswith(RECORDING_MAGIC) else ""


def may_be_secret(file: Path) -> bool:
    """Whether a file's name, or its target's, or its content is that of a key or a store of passwords."""
    real = file.resolve()
    if real.suffix.lower() in (".py", *ASSET_SUFFIXES):
        return False
    names = {file.name.lower(), real.name.lower()}
    is_named_so = any(fnmatchcase(name, pattern) for name in names for pattern in _SECRETS)
    return is_named_so or _PRIVATE_KEY.search(_start_of(file)) is not None


def _start_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(_BYTES_SEARCHED)
