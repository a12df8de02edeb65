"""What PyInstaller must collect for a game, beyond the imports that it can see. The hook calls this."""

import logging
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import Any

from pyengine.tools.shipping.files import Selection

_SHADED = {"Material", "PostEffect", "Flash", "Outline", "PaletteSwap", "Dissolve", "Blur", "Bloom", "CRT"}
_DRAWN_IN_3D = {"Camera3D", "Mesh", "Billboard", "Skybox"}
EXTRAS = {
    "gymnasium": {"Environment"},
    "numpy": {"arrays"},
    "pymunk": {"RigidBody"},
    "zengl": {*_SHADED, *_DRAWN_IN_3D, "opengl"},
}
"""Each optional library, and the names by which a game's code comes to need it."""

_ENGINE = Path(__file__).parents[2]
_ON_REQUEST = ("__main__", "samples", "tools")  # collected only if imported
_WITH_SOURCE = "pyz+py"  # the block compiler needs a method's source

# Extensions have no bytecode to read imports from, so they are imported and watched.
_WATCH_IMPORTS = """
import builtins, importlib, sys
original = builtins.__import__
def watch(name, scope=None, *rest, **options):
    if str((scope or {}).get("__name__")).startswith("pyengine._core."):
        print(name)
    return original(name, scope, *rest, **options)
builtins.__import__ = watch
for name in sys.argv[1:]:
    importlib.import_module(name)
"""


def collect(api: Any) -> None:
    """Add the engine, the extras that the game uses, the sources, and `assets` beside the script."""
    modules = list(_engine_modules())
    api.add_imports(*modules, *_imports_of([name for name in modules if name.startswith("pyengine._core.")]))
    api.set_module_collection_mode("pyengine", _WITH_SOURCE)
    api.set_module_collection_mode("bidi", "py")  # under the LGPL, so players must be able to replace it
    mentioned: set[str] = set()
    for node in game_modules(api.module_graph):
        mentioned.update(_names(node.code))
        file = Path(node.filename)
        if type(node).__name__ == "Script":
            _add_files(api, file.parent, [file, *_files_in(file.parent / "assets")], Path())
        else:
            api.set_module_collection_mode(node.identifier, _WITH_SOURCE)
        if file.parent.parent == _ENGINE / "samples" and file.name == "__init__.py":
            _add_files(api, _ENGINE, _files_in(file.parent), Path("pyengine"))
    extras = [extra for extra, names in EXTRAS.items() if names & mentioned and find_spec(extra)]
    api.add_imports(*extras)
    if "zengl" in extras:
        api.add_imports("_zengl")  # its extension imports this
        _add_files(api, _ENGINE, sorted(_ENGINE.rglob("*.glsl")), Path("pyengine"))


def lacks_gpu(graph: Any) -> bool:
    """Whether the game has shaders or 3D, but the extra that draws them is not installed."""
    mentioned = {name for node in game_modules(graph) for name in _names(node.code)}
    return bool(EXTRAS["zengl"] & mentioned) and not find_spec("zengl")


def game_modules(graph: Any) -> Iterator[Any]:
    """The nodes of the game's own code, and of installed libraries that use the engine."""
    users = graph.get_code_using("pyengine")
    installed = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    for node in list(graph.iter_graph()):
        if getattr(node, "code", None) is None or not str(node.filename).endswith((".py", ".pyw")):
            continue
        file, name = Path(node.filename), node.identifier
        if name.partition(".")[0] == "pyengine" and type(node).__name__ != "Script":
            if name.startswith("pyengine.samples."):
                yield node
        elif name in users or not (
            {"site-packages", "dist-packages"}.intersection(file.parts)
            or any(map(file.is_relative_to, installed))
        ):
            yield node


def _engine_modules() -> Iterator[str]:
    for file in sorted(_ENGINE.rglob("*")):
        *folders, name = file.relative_to(_ENGINE).parts
        stem, dot, suffix = name.partition(".")
        if dot + suffix in (".py", *EXTENSION_SUFFIXES) and [*folders, stem][0] not in _ON_REQUEST:
            yield ".".join(["pyengine", *folders, stem]).removesuffix(".__init__")


def _imports_of(extensions: list[str]) -> list[str]:
    command = [sys.executable, "-P", "-c", _WATCH_IMPORTS, *extensions]
    return sorted(set(subprocess.check_output(command, text=True).split()))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        elif isinstance(constant, str):  # as for getattr()
            yield constant


def _files_in(folder: Path) -> list[Path]:
    selection = Selection(folder.parent)
    if folder.is_dir():
        selection.add_folder(folder)
    for path, reason in selection.left_out.items():
        if path.name != "__pycache__":
            logging.getLogger("PyInstaller").warning(
                "pyengine left out %s (%s); --add-data adds it", path, reason
            )
    return sorted(selection.files)


def _add_files(api: Any, root: Path, files: list[Path], into: Path) -> None:
    api.add_datas([(os.fspath(file), os.fspath(into / file.parent.relative_to(root))) for file in files])
