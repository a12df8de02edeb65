"""The licences and notices of what a packaged game carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path

_OURS = Path(__file__).parent / "licences"
_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_PYTHON_LIBRARY = re.compile(r"(lib)?python[\d.]*|vcruntime|ucrtbase|api-ms-", re.IGNORECASE)
_INTRODUCTION = "This game is made with the software below, each part under its own terms.\n"

Item = tuple[str, str, str]
"""As PyInstaller lists them: the name in the bundle, the file that it came from, and its kind."""


def gather(modules: Sequence[Item], binaries: Sequence[Item], own: set[Path]) -> tuple[str, list[str]]:
    """The combined notices, and the names of the parts for which none was found."""
    parts: dict[str, list[Path]] = {"pyengine": [_OURS / "pyengine.txt"]}
    parts[f"Python {sys.version.partition(' ')[0]}"] = _python_licence()
    claimed = set(own)
    for distribution in _distributions([*modules, *binaries]):
        files = {Path(str(file.locate())).resolve(): file for file in distribution.files or ()}
        claimed.update(files)
        if distribution.name == "pyengine-ecs":
            continue
        notices = [path for path, file in files.items() if is_notice(file.parts) and path.is_file()]
        extra = _OURS / f"{distribution.name}.txt"
        parts[f"{distribution.name} {distribution.version}"] = sorted(notices) + [extra] * extra.exists()
    for name, source, kind in binaries:
        if kind == "BINARY" and Path(source).resolve() not in claimed and not _PYTHON_LIBRARY.match(name):
            parts[Path(name).name] = _system_licences(Path(source))
    return combine({part: _read(paths) for part, paths in parts.items()})


def combine(parts: Mapping[str, Mapping[str, bytes]]) -> tuple[str, list[str]]:
    """As `gather`, given the notices of each part by name."""
    text, seen = [_INTRODUCTION], dict[str, str]()
    for part, found in parts.items():
        text.append(f"{'=' * 79}\n{part}\n{'=' * 79}\n")
        for name, content in found.items():
            words = "\n".join(content.decode("utf-8-sig", errors="replace").splitlines()).strip()
            first = seen.setdefault(words, part)
            heading = f"--- {'/'.join(name.split('/')[-2:])}\n\n" if len(found) > 1 else ""
            text.append(heading + (words if first == part else f"As for {first}, above.") + "\n")
    return "\n".join(text), [part for part, found in parts.items() if not found]


def our_copy(name: str) -> dict[str, bytes]:
    """The notice that the engine keeps for a part that brings none."""
    return _read([_OURS / f"{name}.txt"])


def _read(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.as_posix(): path.read_bytes() for path in paths}


def _distributions(items: Iterable[Item]) -> Iterator[metadata.Distribution]:
    """The distributions that own a collected file, plus SDL's and PyInstaller's."""
    sources = {Path(source).resolve() for _, source, _ in items if source}
    tops = {re.split(r"[./\\]", name)[0] for name, _, _ in items}
    owners = metadata.packages_distributions()
    names = {"pyinstaller", "pysdl2-dll"}
    for top in tops & owners.keys():
        for name in owners[top]:
            shared = len(set(owners[top])) > 1  # as `backports` is
            files = (metadata.files(name) or ()) if shared else ()
            if not shared or any(Path(str(file.locate())).resolve() in sources for file in files):
                names.add(name)
    found = {distribution.name: distribution for distribution in map(metadata.distribution, names)}
    return (found[name] for name in sorted(found, key=str.casefold))


def is_notice(parts: Sequence[str]) -> bool:
    if parts[0].endswith((".dist-info", ".egg-info")):
        return any(map(_NOTICE.match, parts[1:]))
    return bool(_NOTICE.match(parts[-1])) and Path(parts[-1]).suffix in ("", ".txt", ".md", ".rst")


def _python_licence() -> list[Path]:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    return [path for folder in folders if (path := Path(folder, "LICENSE.txt")).is_file()][:1]


def _system_licences(library: Path) -> list[Path]:
    """The copyright files of the Debian package that owns a library, on systems with dpkg."""
    if not shutil.which("dpkg-query"):
        return []
    real = str(library.resolve())
    command = ["dpkg-query", "--search", real, real.removeprefix("/usr")]  # dpkg may list either path
    answer = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    packages = {line.partition(":")[0] for line in answer.splitlines()}
    return [
        path for name in sorted(packages) if (path := Path("/usr/share/doc", name, "copyright")).is_file()
    ]
