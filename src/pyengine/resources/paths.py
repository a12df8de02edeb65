"""Where a game's files are."""

import os
import re
import sys
from pathlib import Path

from pyengine._core.support.errors import ArgumentError, BadValueError

_ENGINE = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
_KEPT_PARTS = 4  # how many trailing parts of a missing path `nearby` tries


def portable_path(path: object, what: str) -> Path:
    """A path as any system spells it. `what` names the parameter for an error."""
    if not isinstance(path, (str, os.PathLike)):
        raise ArgumentError(f"{what} takes a path, as a string or a pathlib.Path, not {path!r}")
    text = os.fsdecode(path)
    if "\0" in text:
        raise BadValueError(f"{what} was given {text!r}, which has a null character; write '/' for '\\'")
    return Path(text.replace("\\", "/"))


def default_folder() -> str:
    """The main script's; under a tool such as pytest, that of the calling file; else the working one."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    if script and not _is_tool(script := os.path.abspath(script)):
        return str(os.path.dirname(os.path.realpath(script)))
    frame = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).partition(".")[0] == "pyengine":
        frame = frame.f_back
    caller = frame.f_globals.get("__file__")
    if isinstance(caller, str) and caller.endswith(".py") and not _is_built_in(os.path.abspath(caller)):
        return os.path.dirname(os.path.abspath(caller))
    return os.getcwd()


def _is_tool(script: str) -> bool:
    if getattr(sys, "frozen", False):
        return False
    is_script = script.endswith((".py", ".pyw")) and os.path.isfile(script)
    return not is_script or _is_installed(script) or _is_built_in(script)


def _is_installed(file: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))


def _is_built_in(file: str) -> bool:
    """Whether it is the engine's or the standard library's."""
    standard = os.path.dirname(os.__file__) + os.sep
    return file.startswith(_ENGINE) or (file.startswith(standard) and not _is_installed(file))


def why_missing(file: Path) -> str:
    """What to tell the user about a file that is not there."""
    import difflib

    if any(character < " " for character in str(file)):
        return "there is no such file, and its name has a control character; write '/' for '\\'"
    twin = twin_of(file)
    if twin is not None and twin != file:
        return (
            f"there is no such file, but '{twin}' differs only in letter case or accents; spell it that way"
        )
    if near := difflib.get_close_matches(file.name, _names(file.parent), n=1, cutoff=0.75):
        return f"there is no file '{file}'; did you mean {near[0]!r}?"
    return f"there is no file '{file}'; correct the path, or set the folder with World(assets=...)"


def twin_of(file: Path) -> Path | None:
    """The file that a system blind to letter case and to the encoding of accents would open."""
    from unicodedata import normalize

    found = Path(file.anchor)
    for part in file.parts[1:]:
        if not os.path.exists(found / part):
            wanted = normalize("NFC", part).casefold()
            alike = [name for name in _names(found) if normalize("NFC", name).casefold() == wanted]
            if not alike:
                return None
            part = alike[0]
        found /= part
    return found


def nearby(folder: Path, written: str) -> Path | None:
    """Look in a folder for a file whose path leads out of it, often to its author's disk."""
    text = written.replace("\\", "/")
    if not re.match(r"\.\./|/|\w+:/", text):
        return None
    parts = [part for part in text.split("/") if part not in ("", ".", "..") and ":" not in part]
    for start in range(max(len(parts) - _KEPT_PARTS, 0), len(parts)):
        found = twin_of(folder.absolute().joinpath(*parts[start:]))
        if found is not None and os.path.isfile(found):
            return found
    return None


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
