"""Where toolchains are kept, and how they are installed and run."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pyengine")
"""Outside the checkout, so that a toolchain outlasts `git clean` and serves every clone."""


def say(text: str) -> None:
    print(f"dev.py: {text}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> None:
    """Run a program with some more environment variables, and exit if it fails."""
    if subprocess.run(command, cwd=cwd, env={**os.environ, **variables}, check=False).returncode:
        sys.exit(f"dev.py: this failed, for the reason above: {shlex.join(map(str, command))[:400]}")


@contextmanager
def installing(folder: Path) -> Iterator[bool]:
    """Yields whether the folder has still to be filled. What an interrupted install left is removed."""
    mark = folder / ".installed"
    is_needed = not mark.exists()
    if is_needed:
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
    yield is_needed
    mark.touch()


def conda_environment(folder: Path, *packages: str, platform: str | None = None) -> Path:
    """Install packages from conda-forge, once. Name the folder after their versions."""
    with installing(folder) as is_needed:
        if is_needed:
            if not shutil.which("micromamba"):
                sys.exit(
                    "dev.py: the toolchain is installed with micromamba; see https://mamba.readthedocs.io"
                )
            say(f"installing {', '.join(packages)} in {folder}")
            where = ["--prefix", str(folder), *(["--platform", platform] if platform else [])]
            channel = ["--override-channels", "--channel", "conda-forge"]
            run("micromamba", "create", "--yes", "--quiet", *where, *channel, *packages)
    return folder
