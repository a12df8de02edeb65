"""Compiling extension modules for Pyodide, and packing them as wheels."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ports import web_toolchain as toolchain
from ports.core import Module, compile_all

_COMPILE = ("-fPIC", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm", "-msimd128", "-w")
# -O0 only keeps wasm-opt from running. conda-forge's is too old for this Emscripten.
_LINK = ("-O0", "-g0", "-fwasm-exceptions", "-sSIDE_MODULE=2", "-Wno-version-check", "-Wl,--strip-all")


def compiled(modules: Sequence[Module]) -> dict[str, bytes]:
    """By path in a wheel. Any C files among a module's `headers` are compiled and linked with it."""
    headers = toolchain.pyodide() / "include"

    def compile_and_link(module: Module, target: Path) -> None:
        sources = [module.source, *(file for file in module.headers if file.suffix == ".c")]
        code = [target.with_name(f"{number}.o") for number in range(len(sources))]
        for source, result in zip(sources, code, strict=True):
            toolchain.run_tool("emcc", "-c", *_COMPILE, *module.flags, f"-I{headers}", source, "-o", result)
        entry = f"-sEXPORTED_FUNCTIONS=_PyInit_{module.name.rpartition('.')[2]}"
        toolchain.run_tool("emcc", *_LINK, entry, *code, "-o", target)

    recipe = repr((toolchain.PYODIDE, toolchain.EMSCRIPTEN, _COMPILE, _LINK))
    built = compile_all(modules, toolchain.WEB_CACHE / "modules", recipe, compile_and_link)
    return {module.path(toolchain.EXTENSION_SUFFIX): file.read_bytes() for module, file in built.items()}


def file_name(name: str, version: str) -> str:
    return f"{name.replace('-', '_')}-{version}-{toolchain.WHEEL_TAG}.whl"


def pack(
    name: str,
    version: str,
    files: Mapping[str, bytes],
    licences: Mapping[str, Path],
    requires: Sequence[str] = (),
) -> bytes:
    about = f"{name.replace('-', '_')}-{version}.dist-info"
    wheel = f"Wheel-Version: 1.0\nGenerator: pyengine\nRoot-Is-Purelib: false\nTag: {toolchain.WHEEL_TAG}\n"
    metadata = f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n"
    metadata += "".join(f"Requires-Dist: {library}\n" for library in requires)
    files = dict(sorted(files.items())) | {
        **{f"{about}/licenses/{name}": licence.read_bytes() for name, licence in licences.items()},
        f"{about}/METADATA": metadata.encode(),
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
