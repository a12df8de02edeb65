"""The part of `pyengine package` that runs inside PyInstaller, in place of a spec file."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis

from pyengine.tools.shipping import hook_folders
from pyengine.tools.shipping.needs import game_modules, lacks_gpu
from pyengine.tools.shipping.notices import gather
from pyengine.tools.shipping.player import GAME_FOLDER
from pyengine.tools.shipping.stripping import strip


def freeze(work: str) -> None:
    """Build what `order.json` in this folder asks for, and write `report.json` beside it."""
    order = json.loads(Path(work, "order.json").read_bytes())
    root, script = Path(order["root"]), Path(order["script"])
    files = {root / name for name in order["files"]}
    entry = Path(work, "pyengine_player.py")
    call = f"play({script.relative_to(root).as_posix()!a})"
    entry.write_text(f"from pyengine.tools.shipping.player import play\nraise SystemExit({call})\n")

    # Debuggers would bring readline, which is under the GPL.
    excludes = ["readline", "pyengine.tools.developing", *order["excluded_imports"]]
    found = Analysis(
        [str(script), str(entry)],
        hookspath=hook_folders(),
        hiddenimports=[*order["late_imports"], *["llvmlite.binding"] * order["jit"]],
        excludes=excludes,
    )
    report: dict[str, Any] = {"faults": sorted(set(_broken_imports(found.graph, order)))}
    report["lacks_gpu"] = lacks_gpu(found.graph)
    if not report["faults"]:
        # The game's own modules run from the copy of its folder, so their relative paths still work.
        pure = [item for item in found.pure if not _is_own(item, files, script.parent)]
        skipped = {*files, entry}
        datas = [
            item
            for item in found.datas
            if Path(item[1]) not in skipped and not Path(item[1]).is_relative_to(script.parent / "assets")
        ]
        scripts = [item for item in found.scripts if Path(item[1]) != script]
        game = [(str(Path(GAME_FOLDER, name)), str(root / name), "DATA") for name in order["files"]]
        console = {"console": sys.platform != "win32"}  # Windows 11 cannot hide a program's terminal
        program = EXE(PYZ(pure), scripts, exclude_binaries=True, name=order["name"], upx=False, **console)
        folder = COLLECT(program, found.binaries, datas, game, name=order["name"], upx=False)
        _strip_python(Path(folder.name, "_internal"))
        report["notices"], report["unlicensed"] = gather(pure, found.binaries, files)
    Path(work, "report.json").write_text(json.dumps(report))


def _is_own(module: tuple[str, str, str], files: set[Path], folder: Path) -> bool:
    name, source, _ = module
    if source in ("-", None):  # a package with no __init__.py
        return folder.joinpath(*name.split(".")).is_dir()
    return Path(source) in files


def _strip_python(bundle: Path) -> None:
    """A Python that was built from source has some 25 MB of debugging records."""
    if sys.platform == "linux":
        for library in [*bundle.glob("libpython*.so*"), *bundle.glob("python3*/lib-dynload/*.so")]:
            strip(library.resolve())


def _broken_imports(graph: Any, order: dict[str, Any]) -> Iterator[str]:
    """The imports that would stop the game from starting, which PyInstaller does not treat as errors."""
    needed = (node for node in game_modules(graph) if node.filename not in order["optional_modules"])
    own = {node.identifier: Path(node.filename).name for node in needed}
    for node in list(graph.iter_graph()):
        kind, name = type(node).__name__, node.identifier
        is_excluded = name in order["excluded_imports"]
        if is_excluded or kind == "InvalidSourceModule" or (kind == "MissingModule" and "." not in name):
            for importer, how in graph.get_importers(name):
                if importer not in own:
                    continue
                if kind == "InvalidSourceModule":
                    yield f"{own[importer]} imports {name}, which has a syntax error; run the game to see it"
                elif not any(getattr(how, way, True) for way in ("conditional", "function", "tryexcept")):
                    why = (
                        "--exclude leaves out" if is_excluded else "is not installed or in the game's folder"
                    )
                    yield f"{own[importer]} imports {name}, which {why}"
