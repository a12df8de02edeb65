"""The wheels that a package for browsers is made from: the engine's, and those of compiled libraries.

The engine's also holds Pyodide, Pyodide's licences, and the wheels of the libraries that the engine uses.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from pathlib import Path, PurePosixPath

from pyengine._core.support.errors import BadValueError

HOW_TO_BUILD = (
    "run 'python3 dev.py wheel --web' in a checkout of pyengine, and give --wheel the file in wheels/"
)
_ENGINE = "pyengine-ecs"
_DATA = "data/share/pyengine/web/"


@dataclass(frozen=True)
class Library:
    """A distribution, as it is to be installed in the browser."""

    name: str
    version: str
    files: dict[str, bytes]
    """By path from site-packages."""
    requirements: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    def provides(self, module: str) -> bool:
        return any(re.match(rf"{re.escape(module)}(/|\.py$|\.(.+\.)?so$)", path) for path in self.files)


class Wheels:
    """The files given as --wheel. Raises if one is not for the browser, or none is the engine's."""

    def __init__(self, paths: Sequence[str]) -> None:
        given = {path: _read_file(Path(path).expanduser()) for path in paths}
        engines = [(path, *read) for path, read in given.items() if read[0].name == _ENGINE]
        if not engines:
            raise BadValueError(f"--web needs the engine's WebAssembly wheel; {HOW_TO_BUILD}")
        if len(engines) > 1:
            raise BadValueError(f"'{engines[0][0]}' and '{engines[1][0]}' are both the engine; give one")
        path, self.engine, data = engines[0]
        if "pyodide/pyodide-lock.json" not in data:
            raise BadValueError(f"'{path}' is not the engine's wheel for browsers; {HOW_TO_BUILD}")
        self.runtime = {name: content for name, content in data.items() if name.startswith("pyodide/")}
        self.licences = {
            PurePosixPath(name).stem: content
            for name, content in data.items()
            if name.startswith("licences/")
        }
        about = json.loads(data["pyodide/pyodide-lock.json"])["info"]
        self.pyodide_version: str = about["version"]
        self.python_version: str = about["python"]
        self.platform = f"pyemscripten_{about['abi_version']}_wasm32"
        bundled = [_read(name, content)[0] for name, content in data.items() if name.endswith(".whl")]
        self.libraries = {library.name: library for library in bundled}
        for path, (library, _) in given.items():
            if not any(map(self._suits, library.tags)):
                raise BadValueError(
                    f"'{path}' is not for this browser's Python; give one for {self.platform}"
                )
            if library is not self.engine:
                self.libraries[library.name] = library

    def _suits(self, tag: str) -> bool:
        python, _, rest = tag.partition("-")
        abi, _, platform = rest.partition("-")
        if platform == "any":
            return True
        is_same_python = python == "cp" + "".join(self.python_version.split(".")[:2]) or abi in (
            "abi3",
            "none",
        )
        # Pyodide's own wheels have the older name for the same platform.
        return is_same_python and platform.replace("pyodide_", "pyemscripten_") == self.platform


def normal_name(name: str) -> str:
    """A distribution's name in the form by which PyPI compares it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _read_file(path: Path) -> tuple[Library, dict[str, bytes]]:
    if not path.is_file():
        raise BadValueError(f"--wheel '{path}' is not a file; for the engine's, {HOW_TO_BUILD}")
    return _read(str(path), path.read_bytes())


def _read(title: str, content: bytes) -> tuple[Library, dict[str, bytes]]:
    """The library, and whatever it has in the engine's data folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = {
                entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise BadValueError(f"'{title}' is not a wheel, or is damaged ({error})") from None
    files, data, headers = {}, {}, {}
    for path, text in entries.items():
        top, _, rest = path.partition("/")
        if top.endswith(".dist-info") and rest in ("METADATA", "WHEEL"):
            headers[rest] = BytesHeaderParser().parsebytes(text)
        if not top.endswith(".data"):
            files[path] = text
        elif rest.startswith(("purelib/", "platlib/")):
            files[rest.partition("/")[2]] = text
        elif rest.startswith(_DATA):
            data[rest.removeprefix(_DATA)] = text
    if len(headers) < 2 or not headers["METADATA"]["Name"]:
        raise BadValueError(f"'{title}' is not a wheel: it has no metadata")
    about = headers["METADATA"]
    requirements, tags = about.get_all("Requires-Dist", []), headers["WHEEL"].get_all("Tag", [])
    return Library(
        normal_name(about["Name"]), about["Version"], files, tuple(requirements), tuple(tags)
    ), data
