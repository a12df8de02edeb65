"""Emscripten, Pyodide and the headers to build against it, installed in the cache when first needed.

The versions go together: Pyodide loads only modules from the Emscripten that built it.
"""

import json
import os
import re
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

from ports.toolchains import CACHE, conda_environment, installing, run, say

PYODIDE = "0.29.5"
EMSCRIPTEN = "4.0.9"
PYTHON, PYTHON_RELEASE = "3.13", "3.13.2"
WHEEL_TAG = "cp313-cp313-pyemscripten_2025_0_wasm32"
EXTENSION_SUFFIX = ".cpython-313-wasm32-emscripten.so"
FOR_PYODIDE = ("--platform", WHEEL_TAG.split("-")[-1], "--python-version", PYTHON, "--only-binary=:all:")
"""Options of pip."""

WEB_CACHE = CACHE / "web"
RUNTIME_FILES = ("pyodide.mjs", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip")

# What Pyodide has inside it. Its npm package has no licences, so they come from these.
_LIBRARIES = ("bzip2", "libexpat", "libffi", "libmpdec", "libzlib")
_EMSCRIPTEN_LICENCES = {
    "Emscripten": "LICENSE",
    "musl": "system/lib/libc/musl/COPYRIGHT",
    "LLVM runtime libraries": "system/lib/libcxx/LICENSE.TXT",
}


def environment() -> Path:
    """Has emcc, Node, npm, and the desktop's build of Pyodide's version of Python."""
    packages = f"emscripten={EMSCRIPTEN}", f"python={PYTHON_RELEASE}"
    return conda_environment(WEB_CACHE / f"emscripten-{EMSCRIPTEN}", *packages)


def run_tool(name: str, *arguments: str | Path, **options: Path) -> None:
    programs = environment() / "bin"
    run(programs / name, *arguments, PATH=os.pathsep.join([str(programs), *os.get_exec_path()]), **options)


def pyodide() -> Path:
    """A folder with the npm package in `package`, Python's headers in `include`, and `licences`."""
    folder = WEB_CACHE / f"pyodide-{PYODIDE}"
    with installing(folder) as is_needed:
        if is_needed:
            folder.mkdir()
            run_tool("npm", "pack", "--loglevel=error", f"pyodide@{PYODIDE}", cwd=folder)
            _unpack(folder / f"pyodide-{PYODIDE}.tgz")
            shutil.copytree(environment() / f"include/python{PYTHON}", folder / "include")
            _configure(folder / "include/pyconfig.h", folder / "package/python_stdlib.zip")
            _copy_licences(folder / "licences")
    return folder


def source_of(name: str, version: str) -> Path:
    """A library's unpacked sdist."""
    folder = WEB_CACHE / f"{name}-{version}"
    with installing(folder) as is_needed:
        if is_needed:
            say(f"downloading the source of {name} {version}")
            only = ("--no-deps", "--no-binary", name, "--no-build-isolation")
            pip("download", *only, "--dest", folder, f"{name}=={version}")
            _unpack(next(folder.glob("*.tar.gz")))
    return next(folder.glob(f"*-{version}"))


def wheel_of(name: str, version: str) -> Path:
    """The wheel that a library publishes for Pyodide."""
    folder = WEB_CACHE / f"{name}-{version}"
    with installing(folder) as is_needed:
        if is_needed:
            pip("download", *FOR_PYODIDE, "--no-deps", "--dest", folder, f"{name}=={version}")
    return next(folder.glob("*.whl"))


def pip(*arguments: str | Path) -> None:
    run(sys.executable, "-m", "pip", *arguments, "--quiet", "--disable-pip-version-check")


def _unpack(archive: Path) -> None:
    with tarfile.open(archive) as files:
        files.extractall(archive.parent, filter="data")
    archive.unlink()


def _configure(header: Path, library: Path) -> None:
    """Rewrite a desktop's pyconfig.h with the values that Pyodide was built with."""
    with zipfile.ZipFile(library) as files:
        text = files.read("_sysconfigdata__emscripten_wasm32-emscripten.py").decode()
    values = dict(re.findall(r"'(\w+)': (-?[1-9]\d*)[,}]", text))  # zero stands for undefined
    names = dict.fromkeys(re.findall(r"#\s*(?:define|undef) (\w+)", header.read_text(encoding="utf-8")))
    defined = [name for name in names if name in values]
    lines = ["#ifndef Py_PYCONFIG_H", "#define Py_PYCONFIG_H", "#define _GNU_SOURCE 1"]
    lines += [f"#define {name} {values[name]}" for name in defined if name != "_GNU_SOURCE"]
    header.write_text("\n".join([*lines, "#endif\n"]), encoding="utf-8")


def _copy_licences(folder: Path) -> None:
    tools = environment()
    files = {"Python": [tools / f"lib/python{PYTHON}/LICENSE.txt"]}
    for part, path in _EMSCRIPTEN_LICENCES.items():
        files[part] = [tools / f"lib/emscripten-{EMSCRIPTEN}" / path]
    for name in _LIBRARIES:
        record = json.loads(next(tools.glob(f"conda-meta/{name}-[0-9]*.json")).read_bytes())
        files[name] = sorted(Path(record["extracted_package_dir"], "info/licenses").iterdir())
    folder.mkdir()
    for part, paths in files.items():
        (folder / f"{part}.txt").write_bytes(b"\n".join(map(Path.read_bytes, paths)))
