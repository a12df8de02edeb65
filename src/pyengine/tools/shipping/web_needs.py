"""The libraries that a game needs in a browser, and what would not work there.

A library is taken whole, with those that it requires. A wheel that was given comes first; otherwise it must
be installed here and have no compiled code.
"""

import sys
from collections.abc import Iterator
from importlib import metadata
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

from pyengine._core.support.errors import EngineError
from pyengine.tools.shipping import web_code
from pyengine.tools.shipping.choosing import Contents
from pyengine.tools.shipping.files import Selection
from pyengine.tools.shipping.needs import EXTRAS
from pyengine.tools.shipping.web_wheels import Library, Wheels, normal_name

_OF_PYODIDE = ("js", "pyodide", "pyodide_js")
_COMPILED = (".so", ".pyd", ".dylib", ".dll")
_MAY_BE_MAPS = (".tmx", ".tmj", ".json", ".xml", ".js")
# What pip notes about an installation, which may hold this machine's paths.
_LOCAL_RECORDS = ("RECORD", "direct_url.json", "INSTALLER", "REQUESTED", "SOURCES.txt")


class _Unavailable(Exception):
    """Its text follows "which", after the name of the module."""


class Needs:
    """Found from the modules that the script can import. Making one does not run the game."""

    def __init__(self, contents: Contents, script: Path, wheels: Wheels) -> None:
        self.libraries: dict[str, Library] = {}
        self.engine_modules: set[str] = set()
        self.faults: list[str] = []  # each would stop the game from starting
        self.warnings: list[str] = []
        self._contents, self._home, self._wheels = contents, script.parent, wheels
        self._take(wheels.libraries["zengl"])
        if any(map(_may_have_zstd, contents.files)):
            self._take(wheels.libraries["backports-zstd"])
        for file in sorted(contents.modules):
            self._read(contents.name_of(file), file.read_bytes(), file not in contents.optional_modules)
        for module in sorted(contents.late_imports):
            self._import(script.name, web_code.Import(module, is_certain=False))

    def _read(self, title: str, source: bytes, is_needed: bool) -> None:
        try:
            tree = web_code.parse(source, self._wheels.python_version)
        except (SyntaxError, ValueError) as error:
            self._report(
                f"{title} has a syntax error in Python {self._wheels.python_version}: {error}", is_needed
            )
            return
        for module, is_certain in web_code.imports(tree):
            self._import(title, web_code.Import(module, is_certain and is_needed))
        for lack, (line, name) in web_code.impossible_uses(tree).items():
            self._report(f"{title}, line {line}, uses {name}, but a browser has no {lack}", False)
        mentioned = web_code.names(tree)
        for extra, names in EXTRAS.items():
            for name in sorted(names & mentioned)[:1]:
                self._import(title, web_code.Import(extra, is_certain=False), f"uses {name}, and so needs")

    def _import(self, title: str, wanted: web_code.Import, verb: str = "imports") -> None:
        top = wanted.module.partition(".")[0]
        try:
            self._find(wanted.module, top, wanted.is_certain)
        except _Unavailable as why:
            self._report(f"{title} {verb} {top}, which {why}", wanted.is_certain)

    def _find(self, module: str, top: str, is_needed: bool) -> None:
        if any(f"{module}.".startswith(f"{name}.") for name in self._contents.excluded_imports):
            raise _Unavailable("--exclude leaves out, in whole or in part")
        own = self._home / top
        if own.with_suffix(".py") in self._contents.files or own / "__init__.py" in self._contents.files:
            return
        if top == "pyengine":
            self.engine_modules.add(module)
        elif top in web_code.MISSING_MODULES:
            raise _Unavailable("Python in a browser lacks")
        elif top in sys.stdlib_module_names or top in _OF_PYODIDE:
            return
        elif given := [library for library in self._wheels.libraries.values() if library.provides(top)]:
            self._take(*given)
        elif not any(library.provides(top) for library in self.libraries.values()):
            spec = None if top == "__main__" else find_spec(top)
            if spec is not None and not (spec.origin is None and own in self._contents.folders):
                self._take_installed(spec, is_needed)
            elif own not in self._contents.folders and top != "__main__":
                raise _Unavailable("is not installed or in the game's folder")

    def _take_installed(self, spec: ModuleSpec, is_needed: bool) -> None:
        places = [Path(place) for place in spec.submodule_search_locations or [str(spec.origin)]]
        owners = [
            metadata.distribution(name) for name in set(metadata.packages_distributions().get(spec.name, ()))
        ]
        if any(Path(str(owner.locate_file(places[0].name))) == places[0] and owner.files for owner in owners):
            self._take(*map(self._installed, owners))
            return
        # It is on PYTHONPATH, or is an editable install, so it is chosen from and read as the game is.
        files: dict[str, bytes] = {}
        for place in places:
            selection = Selection(place.parent)
            selection.offer(place)
            files |= {selection.name_of(file): file.read_bytes() for file in sorted(selection.files)}
            left_out = (item for item in selection.left_out.items() if item[0].name != "__pycache__")
            self.warnings += [f"left out {selection.name_of(path)} ({why})" for path, why in left_out]
        self._refuse_compiled(spec.name, iter(files))
        self.libraries[spec.name] = Library(spec.name, "", files)
        for name in [name for name in files if name.endswith(".py")]:
            self._read(
                name, files[name], is_needed and name in (f"{spec.name}.py", f"{spec.name}/__init__.py")
            )

    def _installed(self, distribution: metadata.Distribution) -> Library:
        paths = [
            path
            for path in distribution.files or ()
            if not path.is_absolute()
            and {"..", "__pycache__"}.isdisjoint(path.parts)
            and not (path.parts[0].endswith("-info") and path.name in _LOCAL_RECORDS)
            and Path(str(path.locate())).is_file()
        ]
        name = normal_name(distribution.name)
        self._refuse_compiled(name, map(str, paths))
        files = {path.as_posix(): path.read_binary() for path in paths}
        return Library(name, distribution.version, files, tuple(distribution.requires or ()))

    def _refuse_compiled(self, name: str, paths: Iterator[str]) -> None:
        if any(path.endswith(_COMPILED) for path in paths):
            raise _Unavailable(
                f"needs the compiled code of {name}; give --wheel a build of that for {self._wheels.platform}"
            )

    def _take(self, *first: Library) -> None:
        """Add them with all that they require, or else none of those."""
        found = {library.name: library for library in first if library.name not in self.libraries}
        waiting = [(library, "") for library in found.values()]
        for library, extra in waiting:
            for name, extras in self._requirements(library, extra):
                if name == self._wheels.engine.name:
                    continue
                if name not in found:
                    found[name] = self.libraries.get(name) or self._required(name)
                waiting += [
                    (found[name], each) for each in ("", *extras) if (found[name], each) not in waiting
                ]
        self.libraries |= found

    def _required(self, name: str) -> Library:
        try:
            return self._wheels.libraries.get(name) or self._installed(metadata.distribution(name))
        except metadata.PackageNotFoundError:
            raise _Unavailable(f"needs {name}; install that, or give --wheel a file of it") from None

    def _requirements(self, library: Library, extra: str) -> Iterator[tuple[str, set[str]]]:
        """The names and the extras of those that apply in a browser."""
        if not library.requirements:
            return
        if find_spec("packaging") is None:
            advice = "run: python -m pip install packaging"
            raise EngineError(f"finding what {library.name} requires takes the library 'packaging'; {advice}")
        from packaging.requirements import Requirement

        python = self._wheels.python_version
        browser = {
            "os_name": "posix",
            "sys_platform": "emscripten",
            "platform_system": "Emscripten",
            "python_version": python.rpartition(".")[0],
            "python_full_version": python,
            "platform_machine": "wasm32",
            "extra": extra,
        }
        for wanted in map(Requirement, library.requirements):
            if wanted.marker is None or wanted.marker.evaluate(browser):
                yield normal_name(wanted.name), wanted.extras

    def _report(self, text: str, is_fatal: bool) -> None:
        if text not in (texts := self.faults if is_fatal else self.warnings):
            texts.append(text)


def _may_have_zstd(file: Path) -> bool:
    """Whether it may be a map whose layers are compressed so."""
    suffix = file.suffix.lower()
    # Without its zeros, UTF-16 is found too.
    return suffix == ".gz" or (suffix in _MAY_BE_MAPS and b"zstd" in file.read_bytes().replace(b"\0", b""))
