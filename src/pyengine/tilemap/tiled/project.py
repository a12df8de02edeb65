"""The classes and enums of a Tiled project.

A map holds only the values that differ from a class's defaults, and a JSON map gives no types for a class's
members. Both are in the project's file, which a map does not name, so it is sought in the map's folder and
those above. That happens only for a map that uses a class or an enum.
"""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pyengine.tilemap.tiled.element import Element
from pyengine.tilemap.tiled.files import open_json
from pyengine.tilemap.tiled.model import Properties

SUFFIX = ".tiled-project"


class Project:
    """Has no types if there is no project file."""

    def __init__(self, map_file: Path, warnings: list[str]) -> None:
        self._map_file = map_file
        self._warnings = warnings
        self.file: Path | None = None  # once it has been read
        self.defaults: dict[str, Properties] = {}  # of the classes that have been read so far

    def enum_names(self, name: str) -> tuple[str, ...]:
        found = self._types.get(name) if name else None
        return () if found is None else tuple(map(str, found.items("values")))

    def members(self, name: str, use: str = "") -> list[Element]:
        """A class's members, as properties. With `use`, only if it is a class for that kind of element."""
        found = self._types.get(name) if name else None
        if found is None or (use and use not in found.items("useAs")):
            return []
        return found.parts("members", "member")

    @cached_property
    def _types(self) -> dict[str, Element]:
        for folder in Path(os.path.abspath(self._map_file)).parents:
            if files := _projects_in(folder):
                self.file = files[0]
                root = open_json(self.file, "project", self._warnings)
                if len(files) > 1:
                    root.warn(f"its classes are used, and those of {files[1].name} are not; remove one")
                return {each.text("name"): each for each in root.parts("propertyTypes", "type")}
        return {}


def _projects_in(folder: Path) -> list[Path]:
    with suppress(OSError):  # a folder above the game's may be closed to it
        names = [name for name in os.listdir(folder) if name.lower().endswith(SUFFIX)]
        # A hidden one is a system's or an editor's copy, such as macOS leaves in an archive.
        return [folder / name for name in sorted(names) if not name.startswith(".")]
    return []
