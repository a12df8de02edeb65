"""`dev.py arm`: builds the core for Linux on 64-bit Arm, and runs it under qemu."""

import shlex
import sys
from pathlib import Path

from ports import core, foreign, selection
from ports.foreign import PYTHON
from ports.toolchains import CACHE, conda_environment, run

_FOLDER = CACHE / "arm"
_COMPILER = "aarch64-linux-gnu-gcc"
_TAGS = [f"manylinux_2_{glibc}_aarch64" for glibc in range(17, 37)] + ["manylinux2014_aarch64"]


def _build(prefix: Path) -> Path:
    def build(module: core.Module, target: Path) -> None:
        headers = f"-I{prefix}/include/python{PYTHON}"
        run(_COMPILER, "-shared", "-fPIC", *module.flags, headers, module.source, "-o", target)

    recipe = repr((foreign.first_line(_COMPILER, "--version"), PYTHON))
    return foreign.assemble("arm", core.compile_all(core.translate(), _FOLDER / "core", recipe, build), ".so")


def _launcher(prefix: Path) -> Path:
    """A script that runs Python under qemu, and is its `sys.executable`, so that it can start another."""
    script, python = prefix / "bin/python-under-qemu", shlex.quote(f"{prefix}/bin/python{PYTHON}")
    libraries = shlex.quote(f"LD_LIBRARY_PATH={prefix}/lib")  # its libstdc++ is newer than Debian's
    qemu = f"qemu-aarch64 -L /usr/aarch64-linux-gnu -E {libraries}"
    script.write_text(f'#!/bin/sh\nexec {qemu} -0 "$0" {python} "$@"\n')
    script.chmod(0o755)
    return script


def main(options: list[str]) -> int:
    foreign.install_from_debian("qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross")
    prefix = conda_environment(_FOLDER / f"python-{PYTHON}", f"python={PYTHON}", platform="linux-aarch64")
    # zengl has no wheel for Linux on Arm.
    foreign.install_wheels(prefix / f"lib/python{PYTHON}/site-packages", _TAGS, ["test", "jit"])
    python = foreign.Interpreter([_launcher(prefix)], {"PYTHONPATH": str(_build(prefix))})
    return foreign.check(python, selection.ARM, options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
