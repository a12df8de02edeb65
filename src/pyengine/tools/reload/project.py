"""A game's code and files, and applying those that have been saved.

`Reloader` calls `apply`, which reloads code, then resources, then maps. Saved files stay pending until all of
them apply without an error, so the next save retries them.
"""

import gc
import importlib
import linecache
import os
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from pyengine.ecs.component import Component
from pyengine.tilemap.level import Level
from pyengine.tools.file_kinds import ASSET_SUFFIXES
from pyengine.tools.reload import assets, instances, levels, prefabs
from pyengine.tools.reload.modules import Changes, Module
from pyengine.tools.reload.sources import Sources, is_installed
from pyengine.world.world import World


class Project:
    """The game's modules, and the files that worlds have loaded."""

    def __init__(self, folder: Path) -> None:
        self.folder = assets.real(folder)
        self.applied: list[str] = []  # the names of the files that the last `apply` reloaded
        self.notes: list[str] = []  # messages about edits that could not be applied
        self.sources = Sources()
        self._modules: dict[ModuleType, Module | None] = {}
        self._module_count = 0
        self._pending: set[Path] = set()  # saved, but not yet applied without an error
        self._changes = Changes(self._say)
        self._prefab_instances = prefabs.PrefabInstances(self._say)

    def survey(self) -> None:
        """Note the text of the modules that have been imported since the last call."""
        if len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            for module in list(sys.modules.values()):
                if type(module) is ModuleType and module not in self._modules:
                    self._modules[module] = self._adopt(module)

    def apply(self, files: set[Path], worlds: Sequence[World]) -> None:
        """Reload these files and any still pending. A bad file raises at every call until it is fixed."""
        self.applied = []
        self._pending |= set(map(assets.real, files))
        self.survey()
        self._apply_code(worlds)
        assets.reload_resources(self._pending, self._note_applied)
        for level in [level for world in worlds for level in world.query(Level)]:
            if level.entity.alive and (used := [file for file in self._pending if levels.reads(level, file)]):
                self.notes += levels.reload_level(level)
                self._note_applied(min(used))
        self._pending.clear()

    def files(self, worlds: Sequence[World]) -> set[Path]:
        """The modules, and what these worlds have loaded."""
        found = {module.path for module in self.modules}
        for world in worlds:
            found.update(load.file for load in world._resources.cache.loads())
            for level in world.query(Level):
                found.update(levels.files_of(level))
        return found

    def concerns(self, files: set[Path], worlds: Sequence[World]) -> bool:
        """Whether any of these may be the game's, rather than a log, a save or an editor's own."""
        if any(map(is_game_file, files)):
            return True
        names = {file.name for file in files}
        return any(file.name in names for file in self.files(worlds))

    def forget(self) -> None:
        """Have the game's modules imported afresh, after a start that failed."""
        self._module_count = 0
        self.survey()
        for module in self.modules:
            name = module.module.__name__
            if sys.modules.get(name) is module.module and name != "__main__":
                del sys.modules[name]
            linecache.cache.pop(module.filename, None)
        self._modules.clear()
        self._module_count = 0
        importlib.invalidate_caches()

    def _adopt(self, module: ModuleType) -> Module | None:
        name, file = vars(module).get("__name__"), vars(module).get("__file__")
        if not isinstance(file, str) or not file.endswith(".py") or str(name).partition(".")[0] == "pyengine":
            return None
        path = Path(os.path.abspath(file))
        path = path if path.is_relative_to(self.folder) else assets.real(path)
        is_inside = path.is_relative_to(self.folder) and not is_installed(path.relative_to(self.folder))
        if not (file in self.sources or is_inside) or path.is_relative_to(sysconfig.get_path("stdlib")):
            return None
        try:
            return Module(module, self.sources.text_of(file))
        except (OSError, SyntaxError, ValueError):
            self._say(f"{path.name} changed while it was being imported, so it is not reloaded")
            return None

    @property
    def modules(self) -> list[Module]:
        """The game's modules, each after those that it imports, as in `sys.modules`."""
        found = [module for module in self._modules.values() if module is not None]
        return sorted(found, key=lambda module: module.module.__name__ == "__main__")

    def _apply_code(self, worlds: Sequence[World]) -> None:
        versions = {
            each: each.read() if assets.real(each.path) in self._pending else each.version
            for each in self.modules
        }
        saved = [module for module, version in versions.items() if version is not module.version]
        changes = self._changes
        if not saved and not changes.unfinished:
            return
        changes.unfinished = True
        edits = [edit for module in saved for edit in module.edits(versions[module])]
        statements = [statement for version in versions.values() for statement in version.statements]
        self._prefab_instances.remember(worlds, prefabs.reached_by(edits, statements))
        for module in saved:
            self._note_applied(module.path)
        for module, version in versions.items():
            module.apply(version, changes)
        instances.refit_components(self._say, reshaped=bool(changes.classes))
        while changes.later:
            changes.later.pop(0)()
        self._prefab_instances.update()
        self._report(changes)
        self._changes = Changes(self._say)

    def _report(self, changes: Changes) -> None:
        gc.collect()  # so that only the functions and classes which are still in use are mentioned
        for function in changes.stuck:
            self._say(f"{function.__qualname__} is in use and cannot take this edit; only new ones have it")
        for cls in changes.classes:
            for subclass in type.__subclasses__(cls) if issubclass(cls, Component) else ():
                if subclass not in changes.classes and "<locals>" in subclass.__qualname__:
                    self._say(
                        f"{subclass.__name__} is defined in a function, so it keeps its fields and handlers"
                    )

    def _note_applied(self, file: Path) -> None:
        if file.name not in self.applied:
            self.applied.append(file.name)

    def _say(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def is_game_file(file: Path) -> bool:
    """Whether a file that nothing has read may be one that was missing. An editor's own files are not."""
    return (
        file.suffix.lower() in (".py", *ASSET_SUFFIXES)
        and not file.name.startswith((".", "#"))
        and file.is_file()
    )
