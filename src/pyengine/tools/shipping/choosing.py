"""Choosing what a package holds: the game's folder, and whatever else its code and data name.

Only code that the script can import is read, so a tool that lies beside the game adds nothing. Where a
choice could either leak a file or break the game, the author is asked to make it.
"""

import ast
import glob
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pyengine._core.support.errors import BadValueError
from pyengine.resources.paths import twin_of
from pyengine.tools.file_kinds import ASSET_SUFFIXES
from pyengine.tools.shipping.code_paths import HERE, CodePaths, Mention
from pyengine.tools.shipping.data_paths import paths_in
from pyengine.tools.shipping.files import EXCLUDED, Selection, may_be_secret

# A full path to any other kind of file, such as /etc/os-release, is taken to mean the player's own.
_GAME_DATA = (
    *ASSET_SUFFIXES,
    *(".json", ".txt", ".csv", ".toml", ".xml", ".yaml", ".yml", ".sav", ".rec", ".bin"),
)
_MOST_PROBLEMS = 10


class Contents(Selection):
    """What to ship for a script. Making one raises if the author has something to decide."""

    def __init__(
        self, script: Path, root: Path, include: Sequence[str], exclude: Sequence[str], out: Path | None
    ) -> None:
        super().__init__(root, exclude, out)
        self.late_imports: set[str] = set()  # modules that no `import` statement leads to
        self.excluded_imports: set[str] = set()
        self._home = script.parent
        self._code = CodePaths(self._home)
        self._read: set[Path] = set()
        self._bases = {HERE}  # the folders that a relative path may be taken from
        self._problems: dict[Path, str] = {}
        self.add_folder(root)
        self.add(script)
        for pattern in include:
            self._include(pattern)
        self._read_module(script)
        self._imported = set(self._read)
        self._follow()
        if problems := list(self._problems.values()):
            more = [f"and {len(problems) - _MOST_PROBLEMS} more"] * (len(problems) > _MOST_PROBLEMS)
            raise BadValueError("\n".join([*problems[:_MOST_PROBLEMS], *more]))

    @property
    def top(self) -> Path:
        """The folder that holds it all, whose layout the package keeps."""
        return Path(os.path.commonpath([self.root, *self.folders, *(file.parent for file in self.files)]))

    @property
    def modules(self) -> set[Path]:
        """Those of the game's own that the script may import."""
        return set(self._read)

    @property
    def optional_modules(self) -> set[Path]:
        """Those that the game can start without."""
        return self._read - self._imported

    def _include(self, pattern: str) -> None:
        text = pattern.replace("\\", "/")
        names = [text] if os.path.exists(self.root / text) else glob.glob(text, root_dir=self.root)
        if not names:
            raise BadValueError(f"--include '{pattern}' matches nothing; give a path from '{self.root}'")
        for path in (Path(os.path.normpath(self.root / name)) for name in sorted(names)):
            if path.anchor != self.root.anchor or self.root.is_relative_to(path):
                raise BadValueError(
                    f"--include '{pattern}' holds the game, or is on another drive; use --root, or move it"
                )
            if text.endswith("*") or self.is_excluded(path) or not (path.is_dir() or path.is_file()):
                self.offer(path)
            elif path.is_dir():
                self.add_folder(path)
            else:
                self.add(path)

    def _follow(self) -> None:
        """Add what is named, and then what that names, until there is no more."""
        data: dict[Path, set[str]] = {}
        state = None
        while state != (state := (len(self.files), len(self._read), len(self._bases))):
            for pattern in self._code.late_imports():
                self._import_late(pattern)
            data.update({file: paths_in(file) for file in self.files - data.keys()})
            for mention in dict.fromkeys(self._code.mentions()):
                self._consider(mention)
            for file in sorted(data):
                beside = f"{HERE}/{Path(os.path.relpath(file.parent, self._home)).as_posix()}"
                for text in sorted(data[file]):
                    self._consider_data(text, file, beside)

    def _read_module(self, first: Path) -> None:
        waiting = [first]
        while waiting:
            if (file := waiting.pop()) in self._read:
                continue
            self._read.add(file)
            try:
                with warnings.catch_warnings(action="ignore"):
                    tree = ast.parse(file.read_bytes())
            except (SyntaxError, ValueError):  # the freezer reports it, if it would stop the game
                continue
            self._code.read(file, tree)
            package = Path(os.path.relpath(file.parent, self._home)).parts
            for name in _imports(tree, package):
                waiting += self._take_module(name)

    def _take_module(self, name: str) -> Iterator[Path]:
        """Add the game's own files that importing this would run."""
        parts = name.split(".")
        for count in range(1, len(parts) + 1):
            stem = self._home.joinpath(*parts[:count])
            for file in filter(os.path.isfile, (stem / "__init__.py", Path(f"{stem}.py"))):
                if file not in self.files and self.is_excluded(file):
                    self.excluded_imports.add(".".join(parts[:count]))
                    return
                self.add(file)
                yield file

    def _import_late(self, pattern: str) -> None:
        own = filter(None, map(self._module_name, self.files - self._read))
        for name in [name for name in own if fnmatchcase(name, pattern)] if "*" in pattern else [pattern]:
            if all(part.isidentifier() or part.isalnum() for part in name.split(".")):
                self.late_imports.add(name)
                for file in self._take_module(name):
                    self._read_module(file)

    def _module_name(self, file: Path) -> str:
        if file.suffix != ".py" or not file.is_relative_to(self._home):
            return ""
        return ".".join(file.relative_to(self._home).with_suffix("").parts).removesuffix(".__init__")

    def _consider(self, mention: Mention) -> None:
        text = re.sub(r"^\*/(?=\.\./)", "", re.sub(r"\*+", "*", mention.text))
        if text.lstrip("/").startswith("*"):
            return
        is_complete = text.startswith(HERE) or os.path.isabs(text)
        direct = text if is_complete else f"{HERE}/{text}"
        spellings = [text] if is_complete else [f"{base}/{text}" for base in sorted(self._bases)]
        suffix = os.path.splitext(text.replace("*", "_"))[1]
        if "*" not in text and mention.is_asset_folder:
            self._take_asset_folder(direct, mention.source)
        elif "*" not in text:
            for spelling in spellings:
                self._consider_path(spelling, mention)
        elif mention.is_part:
            return
        elif suffix[1:].isalnum():
            for spelling in spellings:
                self._consider_pattern(spelling, mention.source)
        else:  # any file of a folder, as in a function that is given the name
            folder = direct.partition("*")[0].rpartition("/")[0]
            self._add_base(folder)
            self._consider_path(folder, mention)

    def _take_asset_folder(self, spelling: str, source: Path) -> None:
        if os.path.isdir(path := self._locate(spelling)):
            self._add_base(spelling)
            if not spelling.startswith(HERE):
                self._refuse_full_path(path, source)
            elif not self.root.is_relative_to(path) and not self.is_excluded(path):
                self.add_folder(path)

    def _consider_path(self, spelling: str, mention: Mention) -> None:
        path, source = self._locate(spelling), mention.source
        if os.path.isfile(path):
            self._take(path, source, is_portable=spelling.startswith(HERE))
        elif os.path.isdir(path) and spelling.startswith(HERE) and not mention.is_part:
            is_outside = not path.is_relative_to(self.root) and not self.root.is_relative_to(path)
            if is_outside and path not in self.folders:
                self._ask(path, source, "a folder outside the game's")

    def _consider_pattern(self, spelling: str, source: Path) -> None:
        is_portable = spelling.startswith(HERE)
        pattern = os.path.normpath(re.sub(r"[\[?]", r"[\g<0>]", spelling.replace(HERE, ".", 1)))
        for name in sorted(glob.glob(pattern, root_dir=self._home)):
            if os.path.isfile(file := Path(os.path.normpath(self._home / name))):
                is_safe = file.is_relative_to(self.root) or file.suffix.lower() in ASSET_SUFFIXES
                if is_safe or not is_portable:
                    self._take(file, source, is_portable=is_portable)
                elif file not in self.files:
                    self._ask(file, source, "as one of many files outside the game's folder")

    def _consider_data(self, text: str, source: Path, beside: str) -> None:
        """A path in a data file is from that file's folder, or else is one that the game passes on."""
        spellings = [f"{base}/{text}" for base in (beside, *sorted(self._bases))]
        if os.path.isabs(text):  # as older exporters write a sheet's image, which is then sought beside it
            spellings = [f"{beside}/{Path(text).name}"] * (source.suffix.lower() == ".json") + [text]
        for spelling in spellings:
            path = self._locate(spelling)
            is_exact = path.is_relative_to(self.root) or os.path.exists(path)  # a map may have the case wrong
            if os.path.isfile(file := path if is_exact else twin_of(path) or path):
                self._take(file, source, is_portable=spelling.startswith(HERE))
                return

    def _add_base(self, spelling: str) -> None:
        if spelling and os.path.isdir(path := self._locate(spelling)):
            is_portable = spelling.startswith(HERE)
            from_home = Path(os.path.relpath(path, self._home)) if is_portable else path
            self._bases.add((f"{HERE}/" * is_portable + from_home.as_posix()).removesuffix("/."))

    def _locate(self, spelling: str) -> Path:
        return Path(os.path.normpath(spelling.replace(HERE, str(self._home), 1).replace(HERE, "")))

    def _take(self, file: Path, source: Path, *, is_portable: bool) -> None:
        if not is_portable:
            if file.suffix.lower() in _GAME_DATA:
                self._refuse_full_path(file, source)
        elif file in self.files:
            return
        elif self.is_excluded(file):
            self.left_out[file] = EXCLUDED
        elif may_be_secret(file):
            self._ask(file, source, "which may hold a secret")
        else:
            self.add(file)

    def _ask(self, path: Path, source: Path, what: str) -> None:
        if self.is_excluded(path):
            self.left_out[path] = EXCLUDED
            return
        name = self.name_of(path)
        self._problems[path] = (
            f"{self.name_of(source)} names '{name}', {what}; "
            f"give --include '{name}' to let players have it, or --exclude '{name}' to leave it out"
        )

    def _refuse_full_path(self, path: Path, source: Path) -> None:
        if not self.is_excluded(path):
            self._problems[path] = (
                f"{self.name_of(source)} names '{path}' by its full path, which players will not have; "
                f"use a relative path, or give --exclude '{path}' if the game can do without it"
            )


def _imports(tree: ast.Module, package: tuple[str, ...]) -> Iterator[str]:
    """The full name of each module that may be imported."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else ()
            for alias in node.names:
                yield ".".join([*above, *filter(None, [node.module]), alias.name])
