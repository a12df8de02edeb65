"""Wheels for Pyodide of the compiled libraries that the engine uses."""

import json
import re
from pathlib import Path

from ports import web_toolchain as toolchain
from ports.core import Module
from ports.web_build import compiled, file_name, pack

ZENGL = "2.7.3"
ZSTD = "1.9.0"
CFFI = "2.1.1"
PYMUNK = "7.4.0"
PYCPARSER = "2.23"


def wheels() -> dict[str, bytes]:
    """By file name."""
    published = [toolchain.wheel_of("pymunk", PYMUNK), toolchain.wheel_of("pycparser", PYCPARSER)]
    return dict([_zengl(), _zstd(), _cffi(), *((wheel.name, wheel.read_bytes()) for wheel in published)])


def _zengl() -> tuple[str, bytes]:
    source = toolchain.source_of("zengl", ZENGL)
    # Its bindings to WebGL, which it carries as a C string.
    bindings = json.dumps(re.sub(r"\s+", " ", (source / "zengl.js").read_text(encoding="utf-8")))
    module = Module("zengl", source / "zengl.c", (), ("-O2", "-DNDEBUG", f"-DEXTERN_GL={bindings}"))
    files = compiled([module]) | _python(source, "_zengl.py")
    return file_name("zengl", ZENGL), pack("zengl", ZENGL, files, {"LICENSE": source / "LICENSE"})


def _zstd() -> tuple[str, bytes]:
    """For Tiled's maps."""
    source = toolchain.source_of("backports.zstd", ZSTD)
    parts = [f"zstd/lib/{part}" for part in ("common", "compress", "decompress", "dictBuilder")]
    parts += ["compression_zstd", "compression_zstd/clinic", "compat", "pythoncapi-compat", "zstd/lib"]
    folders = [source / "src/c" / part for part in parts]
    first, *others = (file for folder in folders for file in sorted(folder.glob("*.c")))
    flags = ("-Os", "-DNDEBUG", "-DZSTD_NO_INLINE", *(f"-I{folder}" for folder in folders))
    files = compiled([Module("backports.zstd._zstd", first, tuple(others), flags)])
    files |= _python(source / "src/python", "backports/**/*.py")
    licences = {"LICENSE.txt": source / "LICENSE.txt", "LICENSE_zstd.txt": source / "src/c/zstd/LICENSE"}
    return file_name("backports-zstd", ZSTD), pack("backports-zstd", ZSTD, files, licences)


def _cffi() -> tuple[str, bytes]:
    """For pymunk. It calls the libffi that Pyodide has for ctypes."""
    source = toolchain.source_of("cffi", CFFI)
    target = Path("ports/libffi/ffitarget.h")
    # The desktop's headers are searched last, and give only ffi.h.
    flags = ("-O2", "-DNDEBUG", f"-I{target.parent}", f"-idirafter{toolchain.environment() / 'include'}")
    files = compiled([Module("_cffi_backend", source / "src/c/_cffi_backend.c", (target,), flags)])
    files |= _python(source / "src", "cffi/*.py")
    wheel = pack("cffi", CFFI, files, {"LICENSE": source / "LICENSE"}, requires=["pycparser"])
    return file_name("cffi", CFFI), wheel


def _python(folder: Path, pattern: str) -> dict[str, bytes]:
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.glob(pattern)}
