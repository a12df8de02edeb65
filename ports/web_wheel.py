"""`dev.py wheel --web`: the engine's wheel for Pyodide.

The wheel also holds, as data, what `pyengine package --web` needs beside the engine: the Pyodide that it was
built for, and zengl. So packaging takes one file, uses no network, and cannot mix versions.
"""

import base64
import csv
import hashlib
import io
import json
import re
import sys
import tomllib
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ports import web_toolchain as toolchain
from ports.core import Module, compile_all, translate
from ports.toolchains import ROOT, say

DATA_FOLDER = "share/pyengine/web"
"""In the wheel's data. tools/shipping/web_wheels.py reads it."""

_COMPILE = ("-fPIC", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm", "-msimd128", "-w")
# -O0 only keeps wasm-opt from running. conda-forge's is too old for this Emscripten.
_LINK = ("-O0", "-g0", "-fwasm-exceptions", "-sSIDE_MODULE=2", "-Wno-version-check", "-Wl,--strip-all")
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
    files |= _compiled(translate())
    data = _runtime() | {_file_name("zengl", toolchain.ZENGL): _zengl()}
    files |= {f"{name}-{version}.data/data/{DATA_FOLDER}/{path}": content for path, content in data.items()}
    wheel = folder / _file_name(name, version)
    partial = wheel.with_suffix(".part")
    folder.mkdir(parents=True, exist_ok=True)
    partial.write_bytes(_wheel(project["name"], version, files, ROOT / "LICENSE"))
    return partial.replace(wheel)


def _compiled(modules: Sequence[Module]) -> dict[str, bytes]:
    headers = toolchain.pyodide() / "include"

    def compile_and_link(module: Module, target: Path) -> None:
        code = target.with_suffix(".o")
        flags = (*_COMPILE, *module.flags, f"-I{headers}")
        toolchain.run_tool("emcc", "-c", *flags, module.source, "-o", code)
        entry = f"-sEXPORTED_FUNCTIONS=_PyInit_{module.name.rpartition('.')[2]}"
        toolchain.run_tool("emcc", *_LINK, entry, code, "-o", target)

    recipe = repr((toolchain.PYODIDE, toolchain.EMSCRIPTEN, _COMPILE, _LINK))
    built = compile_all(modules, toolchain.WEB_CACHE / "modules", recipe, compile_and_link)
    return {module.path(toolchain.EXTENSION_SUFFIX): file.read_bytes() for module, file in built.items()}


def _zengl() -> bytes:
    source = toolchain.source_of("zengl", toolchain.ZENGL)
    # Its bindings to WebGL, which it carries as a C string.
    bindings = json.dumps(re.sub(r"\s+", " ", (source / "zengl.js").read_text(encoding="utf-8")))
    module = Module("zengl", source / "zengl.c", (), ("-O2", "-DNDEBUG", f"-DEXTERN_GL={bindings}"))
    files = _compiled([module]) | {"_zengl.py": (source / "_zengl.py").read_bytes()}
    return _wheel("zengl", toolchain.ZENGL, files, source / "LICENSE")


def _runtime() -> dict[str, bytes]:
    folder = toolchain.pyodide()
    files = {f"pyodide/{name}": (folder / "package" / name).read_bytes() for name in toolchain.RUNTIME_FILES}
    # Pyodide's own lists hundreds of libraries that are not here.
    lock = json.loads((folder / "package/pyodide-lock.json").read_bytes())
    info = lock["info"] | {"version": toolchain.PYODIDE}
    files["pyodide/pyodide-lock.json"] = json.dumps({"info": info, "packages": {}}).encode()
    return files | {f"licences/{file.name}": file.read_bytes() for file in (folder / "licences").iterdir()}


def _file_name(name: str, version: str) -> str:
    return f"{name}-{version}-{toolchain.WHEEL_TAG}.whl"


def _wheel(name: str, version: str, files: Mapping[str, bytes], licence: Path) -> bytes:
    about = f"{name.replace('-', '_')}-{version}.dist-info"
    wheel = f"Wheel-Version: 1.0\nGenerator: pyengine\nRoot-Is-Purelib: false\nTag: {toolchain.WHEEL_TAG}\n"
    files = dict(sorted(files.items())) | {
        f"{about}/licenses/{licence.name}": licence.read_bytes(),
        f"{about}/METADATA": f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n".encode(),
        f"{about}/WHEEL": wheel.encode(),
    }
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([path, f"sha256={digest}", len(content)])
    rows.writerow([f"{about}/RECORD", "", ""])
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for path, content in (files | {f"{about}/RECORD": record.getvalue().encode()}).items():
            entry = zipfile.ZipInfo(path)  # with no date, so that the same sources give the same wheel
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return result.getvalue()


if __name__ == "__main__":
    say(f"built {build().relative_to(ROOT)}")
