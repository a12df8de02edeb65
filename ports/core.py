"""The core as C files, for a cross-compiler. setup.py does the translation, and chooses the flags."""

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from setuptools import Distribution

import setup
from ports.toolchains import ROOT, say

_DAYS_CACHED = 30


@dataclass(frozen=True)
class Module:
    """An extension module. Its paths are relative to the checkout."""

    name: str
    source: Path
    headers: tuple[Path, ...]
    flags: tuple[str, ...]
    """For GCC or Clang. Only the folder of Python's own headers is lacking."""

    def path(self, suffix: str) -> str:
        """Where it belongs, from the folder that it is imported from."""
        return self.name.replace(".", "/") + suffix


def translate() -> list[Module]:
    """Run Cython on what has changed. The C is the same for every platform."""
    with contextlib.chdir(ROOT):
        extensions = [setup.extension_for(source) for source in sorted(setup.CORE.rglob("*.pyx"))]
        command = setup.BuildCore(Distribution({"ext_modules": extensions}))
        command.ensure_finalized()
        command.parallel, command.verbose = os.cpu_count(), False
        command.translate()
    common = ("-DNDEBUG", "-fwrapv", f"-I{setup.CORE}", *setup.GCC_FLAGS)  # the first two are Python's own
    return [
        Module(
            extension.name,
            Path(extension.sources[0]),
            tuple(map(Path, extension.depends)),
            (*common, *extension.extra_compile_args),
        )
        for extension in extensions
    ]


def compile_all(
    modules: Sequence[Module], cache: Path, recipe: str, build: Callable[[Module, Path], None]
) -> dict[Module, Path]:
    """Each module's built file, which `build(module, target)` makes unless the cache has it.

    `recipe` stands for all else that the result depends on, such as the compiler's version and its flags.
    """
    cache.mkdir(parents=True, exist_ok=True)
    built = {module: cache / _key(module, recipe) for module in modules}

    def add(module: Module) -> None:
        with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
            target = Path(scratch, module.name.rpartition(".")[2] + ".so")
            build(module, target)
            target.replace(built[module])

    if missing := [module for module in modules if not built[module].exists()]:
        say(f"compiling {len(missing)} of {len(modules)} modules")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(add, missing))
    for file in built.values():
        file.touch()
    for file in cache.iterdir():
        if file.stat().st_mtime < time.time() - _DAYS_CACHED * 86400:
            file.unlink()
    return built


def _key(module: Module, recipe: str) -> str:
    texts = [(ROOT / file).read_bytes() for file in (module.source, *module.headers)]
    return hashlib.sha256(repr((recipe, module.name, module.flags, texts)).encode()).hexdigest()
