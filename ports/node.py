"""`dev.py node`: the test suite on the web wheel, in Pyodide under Node.

Each folder has a process of its own, since WebAssembly never gives memory back.
"""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ports import web_toolchain as toolchain
from ports import web_wheel
from ports.toolchains import ROOT, installing, say

# The others are about the desktop's devices, the command line, or the checkout.
FOLDERS = (
    *("values", "core", "ecs", "compiler/blocks", "compiler/ir", "resources", "timing", "input", "graphics"),
    *(
        "physics",
        "audio",
        "tilemap",
        "ui",
        "gameplay",
        "navigation",
        "saves",
        "world",
        "recordings",
        "scene3d",
    ),
)
_WORK = ROOT / "build/web"


def main(options: list[str]) -> int:
    """Options go to pytest. If they name tests, only those are run."""
    _install(web_wheel.build(_WORK))
    if any(not option.startswith("-") and (ROOT / option.partition("::")[0]).exists() for option in options):
        return _pytest(options)
    groups = [[f"tests/{folder}"] for folder in FOLDERS]
    groups.append([path.relative_to(ROOT).as_posix() for path in ROOT.glob("tests/compiler/test_*.py")])
    # 5 is pytest's status for no tests, as -k may leave.
    failed = [group[0] for group in groups if _pytest([*group, *options]) not in (0, 5)]
    say(f"failed: {', '.join(failed)}" if failed else f"all {len(groups)} groups passed")
    return 1 if failed else 0


def _install(wheel: Path) -> None:
    """Unpack the wheel, leaving alone what has not changed, so that its bytecode stays fresh."""
    folder = _WORK / "site-packages"
    files = {folder / name: content for name, content in _contents(wheel.read_bytes())}
    for file in {path for path in folder.rglob("*") if path.is_file()} - files.keys():
        file.unlink()
    for file, content in files.items():
        if not file.exists() or file.read_bytes() != content:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


def _contents(wheel: bytes) -> Iterator[tuple[str, bytes]]:
    """With those of the wheels inside it."""
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        for name in archive.namelist():
            if name.endswith(".whl"):
                yield from _contents(archive.read(name))
            elif not name.endswith("/") and not name.partition("/")[0].endswith(".data"):
                yield name, archive.read(name)


def _test_libraries() -> Path:
    folder = toolchain.WEB_CACHE / "tests/site-packages"
    with installing(folder) as is_needed:
        if is_needed:
            toolchain.pip(
                "install", *toolchain.FOR_PYODIDE, "--no-compile", "--target", folder, "pytest", "hypothesis"
            )
    return folder


def _pytest(arguments: list[str]) -> int:
    order = {
        "pyodide": str(toolchain.pyodide() / "package"),
        "mounts": {
            "/checkout": str(ROOT),
            "/tests/site-packages": str(_test_libraries()),
            f"/lib/python{toolchain.PYTHON}/site-packages": str(_WORK / "site-packages"),
        },
        "arguments": [
            "-p",
            "ports.node_plugin",
            "-p",
            "no:cacheprovider",
            "-p",
            "no:faulthandler",
            *arguments,
        ],
    }
    node = toolchain.environment() / "bin/node"
    return subprocess.run([node, ROOT / "ports/node.mjs", json.dumps(order)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
