"""Builds src/core as the extensions of pyengine._core; all else is in pyproject.toml."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/core")
STAGE = Path("build/cython")
PACKAGE = STAGE / "pyengine" / "_core"

# Native results must equal CPython's, so the compiler may not fuse or reorder float operations.
MSVC_FLAGS = ["/fp:precise"]
GCC_FLAGS = [
    "-O2",
    "-g0",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-strict-aliasing",
]
VECTORISED = {"pyengine._core.binding", "pyengine._core.executor"}


def stage_sources() -> list[Path]:
    """Mirror the flat core as a package, because Cython finds cimports by folder alone."""
    PACKAGE.mkdir(parents=True, exist_ok=True)
    for marker in (PACKAGE.parent / "__init__.pxd", PACKAGE / "__init__.pxd"):
        if not marker.exists():
            marker.touch()
    for source in CORE.iterdir():
        staged = PACKAGE / source.name
        if not staged.exists() or staged.read_bytes() != source.read_bytes():
            shutil.copyfile(source, staged)
    return [PACKAGE / source.name for source in sorted(CORE.glob("*.pyx"))]


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        for extension in self.extensions:
            if self.compiler.compiler_type == "msvc":
                extension.extra_compile_args = MSVC_FLAGS
            else:
                extension.extra_compile_args = GCC_FLAGS + ["-O3"] * (extension.name in VECTORISED)
        super().build_extensions()


setup(
    cmdclass={"build_ext": BuildCore},
    ext_modules=cythonize(
        [
            Extension(f"pyengine._core.{path.stem}", [path.as_posix()], include_dirs=[PACKAGE.as_posix()])
            for path in stage_sources()
        ],
        include_path=[str(STAGE)],
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "binding": False,
            "embedsignature": True,
            "embedsignature.format": "clinic",
        },
    ),
)
