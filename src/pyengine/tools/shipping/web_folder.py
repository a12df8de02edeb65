"""Writing the static folder that plays in a browser.

The page fetches game.json, starts Pyodide, unpacks engine.zip into site-packages and game.zip into a folder,
and runs the script.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from pyengine._core.support.errors import BadValueError
from pyengine.tools.shipping import notices, web_code
from pyengine.tools.shipping.choosing import Contents
from pyengine.tools.shipping.web_needs import Needs
from pyengine.tools.shipping.web_wheels import HOW_TO_BUILD, Wheels

PAGE = "index.html"
_PAGE_FOLDER = "pyengine/backends/web/page/"
_PLAYER = "pyengine.tools.shipping.web_player"
_DESKTOP_ONLY = ("pyengine/backends/sdl/", "pyengine/compiler/llvm/", "pyengine/__main__.py", _PAGE_FOLDER)
_ON_REQUEST = ("pyengine/samples/", "pyengine/tools/")


def write(folder: Path, name: str, script: Path, contents: Contents, wheels: Wheels, needs: Needs) -> None:
    engine = wheels.engine.files
    if _PAGE_FOLDER + PAGE not in engine:
        raise BadValueError(f"the engine's wheel has no page; {HOW_TO_BUILD}")
    page = {path.removeprefix(_PAGE_FOLDER): engine[path] for path in engine if path.startswith(_PAGE_FOLDER)}
    # Not every server knows that .mjs is JavaScript, and a browser then refuses it.
    runtime = {path.replace(".mjs", ".js"): content for path, content in wheels.runtime.items()}
    for path, content in (page | runtime).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)

    installed = _engine_files(wheels, needs.engine_modules)
    for library in needs.libraries.values():
        installed |= library.files
    _zip(folder / "engine.zip", sorted(installed.items()))
    top = contents.top
    folders = [(f"{path.relative_to(top).as_posix()}/", b"") for path in sorted(contents.folders - {top})]
    files = ((file.relative_to(top).as_posix(), file) for file in sorted(contents.files))
    _zip(folder / "game.zip", [*folders, *files])

    sizes = {path: (folder / path).stat().st_size for path in [*sorted(runtime), "engine.zip", "game.zip"]}
    about = {"name": name, "script": script.relative_to(top).as_posix(), "sizes": sizes}
    (folder / "game.json").write_text(json.dumps(about), encoding="utf-8")


def licences(wheels: Wheels, needs: Needs) -> dict[str, dict[str, bytes]]:
    """For each part of the package, its notices by name."""
    parts = {
        "pyengine": notices.our_copy("pyengine"),
        f"Pyodide {wheels.pyodide_version}": notices.our_copy("pyodide"),
    }
    parts |= {
        part: {part: text} for part, text in sorted(wheels.licences.items(), key=lambda item: item[0].lower())
    }
    for name, library in sorted(needs.libraries.items()):
        texts = {path: text for path, text in library.files.items() if notices.is_notice(path.split("/"))}
        parts[f"{name} {library.version}".strip()] = texts
    return parts


def download_size(folder: Path) -> int:
    """In bytes, from a server that compresses what it sends."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return sum(
        file.stat().st_size if file.suffix == ".zip" else len(zlib.compress(file.read_bytes()))
        for file in files
    )


def is_stale(wheels: Wheels) -> bool:
    """Whether the wheel's Python differs from that of the engine that the game was tried with."""
    here = Path(__file__).parents[2]
    ours = {file.relative_to(here.parent).as_posix(): file for file in here.rglob("*.py")}
    theirs = wheels.engine.files
    return any(
        theirs.get(path, b"-").splitlines() != file.read_bytes().splitlines() for path, file in ours.items()
    )


def _engine_files(wheels: Wheels, imported: Iterable[str]) -> dict[str, bytes]:
    """All that a game may use; but of the tools and the samples, only what is imported."""
    files = {
        path: content
        for path, content in wheels.engine.files.items()
        if path.startswith("pyengine/") and not path.startswith(_DESKTOP_ONLY) and not path.endswith(".pyi")
    }
    chosen = {path for path in files if not path.startswith(_ON_REQUEST)}
    waiting = [_PLAYER, *imported]
    while waiting:
        parts = waiting.pop().split(".")
        stems = ["/".join(parts[:count]) for count in range(2, len(parts) + 1)]
        found = {f"{stem}{end}" for stem in stems for end in (".py", "/__init__.py")}
        if parts[1:2] == ["samples"] and len(parts) > 2:  # with its art
            found |= {path for path in files if path.startswith(f"{stems[1]}/")}
        for path in found & files.keys() - chosen - {"pyengine/tools/developing.py"}:
            chosen.add(path)
            if PurePosixPath(path).suffix == ".py":
                waiting += [
                    item.module
                    for item in web_code.imports(web_code.parse(files[path], wheels.python_version))
                ]
    return {path: files[path] for path in chosen}


def _zip(target: Path, files: Iterable[tuple[str, bytes | Path]]) -> None:
    """With no dates, so that an unchanged game gives the same file."""
    with zipfile.ZipFile(target, "w") as archive:
        for path, content in files:
            if path != path.encode(errors="replace").decode():
                raise BadValueError(f"the name of {path!a} is not UTF-8, which a browser needs; rename it")
            data = content.read_bytes() if isinstance(content, Path) else content
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED, 9)
