"""Builds src/core as the extensions of pyengine._core; all else is in pyproject.toml."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

CORE = Path("src/core")
MOST_WORKERS = 16

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}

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
# A sin and a cos of one angle would become one call of sincos, which need not agree with them outside Linux.
NO_SINCOS = ["-fno-builtin-sin", "-fno-builtin-cos"]
VECTORISE = "# vectorise"  # the first line of a module whose loops pay for -O3

CHECKED_DIRECTIVES = {"boundscheck": True, "initializedcheck": True, "nonecheck": True}
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# -O0 compiles four times as fast as -O1. The last two undo Python's own flags, which hide faults.
CHECKED_FLAGS = [*SANITIZERS, "-O0", "-g1", "-UNDEBUG", "-fno-wrapv"]


# When a list comprehension runs out of memory, the C of Cython 3.3 releases the new item twice.
STEALING_APPEND = "__Pyx_ListComp_AppendAndDecref"
FAULTY_APPEND = "int result = PyList_Append(list, x);\n    Py_DECREF(x);"
MENDED_APPEND = "int result = PyList_Append(list, x);\n    if (result == 0) Py_DECREF(x);"


def mend_double_free(source: Path) -> None:
    text = source.read_text(encoding="utf-8")
    if FAULTY_APPEND in text:
        source.write_text(text.replace(FAULTY_APPEND, MENDED_APPEND), encoding="utf-8")
    elif STEALING_APPEND in text and MENDED_APPEND not in text:
        raise CompileError(
            f"Cython has changed {STEALING_APPEND}, so setup.py cannot mend its double free; "
            "build with the version that pyproject.toml names, or update mend_double_free()"
        )


def headers_of(source: Path) -> set[Path]:
    """The core's headers that a C file includes, at any depth."""
    names = re.findall(r'^#include "([\w/]+\.h)"', source.read_text(encoding="utf-8"), flags=re.MULTILINE)
    direct = {CORE / name for name in names if (CORE / name).exists()}
    return direct.union(*map(headers_of, direct))


def stage_sources(root: Path) -> Path:
    """Mirror the core as a package, because Cython finds cimports by folder alone."""
    package = root / "pyengine" / "_core"
    for source in CORE.rglob("*.p[xy][dx]"):
        staged = package / source.relative_to(CORE)
        staged.parent.mkdir(parents=True, exist_ok=True)
        if not staged.exists() or staged.read_bytes() != source.read_bytes():
            shutil.copyfile(source, staged)
    for folder in (package.parent, *package.parent.rglob("*/")):
        if folder.is_dir() and not (folder / "__init__.pxd").exists():
            (folder / "__init__.pxd").touch()
    return package


def extension_for(source: Path) -> Extension:
    name = ".".join(["pyengine._core", *source.relative_to(CORE).with_suffix("").parts])
    is_vectorised = source.read_text(encoding="utf-8").startswith(VECTORISE)
    return Extension(name, [source.as_posix()], extra_compile_args=["-O3"] * is_vectorised)


class BuildCore(build_ext):
    """Translates to C only when it builds, so that an sdist or the metadata costs no time."""

    user_options = [*build_ext.user_options, ("sanitize", None, "build with checks, for dev.py sanitize")]
    boolean_options = [*build_ext.boolean_options, "sanitize"]

    def initialize_options(self) -> None:
        super().initialize_options()
        self.sanitize = False

    def build_extensions(self) -> None:
        self.parallel = self.parallel or min(os.cpu_count() or 1, MOST_WORKERS)
        self.translate()
        for extension in self.extensions:
            if self.compiler.compiler_type == "msvc":
                extension.extra_compile_args = MSVC_FLAGS
            elif self.sanitize:
                extension.extra_compile_args = GCC_FLAGS + CHECKED_FLAGS
                extension.extra_link_args = SANITIZERS
            else:
                extension.extra_compile_args = (
                    GCC_FLAGS + NO_SINCOS * (sys.platform != "linux") + extension.extra_compile_args
                )
        super().build_extensions()

    def translate(self) -> None:
        root = Path("build/sanitize/cython" if self.sanitize else "build/cython")
        package = stage_sources(root)
        staged = [
            Extension(extension.name, [(package / Path(extension.sources[0]).relative_to(CORE)).as_posix()])
            for extension in self.extensions
        ]
        translated = cythonize(
            staged,
            include_path=[str(root)],
            compiler_directives=DIRECTIVES | (CHECKED_DIRECTIVES if self.sanitize else {}),
            nthreads=self.parallel,
            force=self.force,
            cache="CYTHON_CACHE_DIR" in os.environ,
            quiet=not self.verbose,
        )
        by_name = {extension.name: extension for extension in translated}
        for extension in self.extensions:
            extension.sources = by_name[extension.name].sources
            extension.depends = sorted(map(str, headers_of(Path(extension.sources[0]))))
            extension.include_dirs = [CORE.as_posix()]
            mend_double_free(Path(extension.sources[0]))


# Where processes are spawned, each of Cython's workers imports this file.
if __name__ == "__main__":
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit("pyengine needs the GIL, and this is a free-threaded build of Python; use an ordinary one")
    setup(
        cmdclass={"build_ext": BuildCore},
        ext_modules=[extension_for(source) for source in sorted(CORE.rglob("*.pyx"))],
    )
