"""`dev.py wheel --web`: the engine's wheel for Pyodide.

The wheel also holds, as data, what `pyengine package --web` needs beside the engine: the Pyodide that it was
built for, and the engine's libraries. So packaging takes one file, uses no network, and cannot mix versions.
"""

import json
import sys
import tomllib
from pathlib import Path

from ports import web_libraries
from ports import web_toolchain as toolchain
from ports.core import translate
from ports.toolchains import ROOT, say
from ports.web_build import compiled, file_name, pack

DATA_FOLDER = "share/pyengine/web"
"""In the wheel's data. tools/shipping/web_wheels.py reads it."""

_BUILT_HERE = (".so", ".pyd", ".pyc")


def build(folder: Path = ROOT / "wheels") -> Path:
    if sys.platform != "linux":
        sys.exit("dev.py: the web wheel is built on Linux; the wheel itself then works on any system")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    name, version = project["name"].replace("-", "_"), project["version"]
    sources = (path for path in (ROOT / "src/pyengine").rglob("*") if path.is_file())
    files = {
        path.relative_to(ROOT / "src").as_posix(): path.read_bytes()
        for path in sources
        if path.suffix not in _BUILT_HERE
    }
    files |= compiled(translate())
    data = _runtime() | web_libraries.wheels()
    files |= {f"{name}-{version}.data/data/{DATA_FOLDER}/{path}": content for path, content in data.items()}
    wheel = folder / file_name(name, version)
    partial = wheel.with_suffix(".part")
    folder.mkdir(parents=True, exist_ok=True)
    partial.write_bytes(pack(project["name"], version, files, {"LICENSE": ROOT / "LICENSE"}))
    return partial.replace(wheel)


def _runtime() -> dict[str, bytes]:
    folder = toolchain.pyodide()
    files = {f"pyodide/{name}": (folder / "package" / name).read_bytes() for name in toolchain.RUNTIME_FILES}
    # Pyodide's own lists hundreds of libraries that are not here.
    lock = json.loads((folder / "package/pyodide-lock.json").read_bytes())
    info = lock["info"] | {"version": toolchain.PYODIDE}
    files["pyodide/pyodide-lock.json"] = json.dumps({"info": info, "packages": {}}).encode()
    return files | {f"licences/{file.name}": file.read_bytes() for file in (folder / "licences").iterdir()}


if __name__ == "__main__":
    say(f"built {build().relative_to(ROOT)}")
