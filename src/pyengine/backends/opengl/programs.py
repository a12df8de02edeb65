"""The compiled programs of a game's materials and post effects, and the files that they are made from.

A file is read when it is first drawn with. If a reloaded one has an error, its last good text stays in use.
"""

import os
import stat
from pathlib import Path

from pyengine.backends.opengl.gpu import CompileError, Gpu
from pyengine.backends.opengl.linking import Linked, Stage, Subject, fault, link
from pyengine.graphics.material import Shaded, Shading
from pyengine.render.device import ShaderError
from pyengine.resources.paths import why_missing
from pyengine.resources.usage import note_use

_MOST_BYTES = 1 << 20


class Programs:
    """Those of one device."""

    def __init__(self, gpu: Gpu) -> None:
        self.problems: list[ShaderError] = []
        self._gpu = gpu
        self._linked: dict[tuple[object, ...], tuple[tuple[Shading, ...], Linked]] = {}
        self._good: dict[Path, str] = {}  # the last text of each file that compiled
        self._files: set[Path] = set()

    def of(self, classes: tuple[type[Shaded], ...], folder: Path, subject: Subject) -> Linked:
        """The program that runs these classes' shaders, one on the result of another."""
        key, shadings = (folder, subject, *classes), tuple(cls.__shading__ for cls in classes)
        known = self._linked.get(key)
        if known is None or known[0] != shadings:  # a reload may have changed a class
            linked = self._build(shadings, folder, subject)
            if known is not None:
                self._gpu.release(known[1].program)
            known = self._linked[key] = shadings, linked
        return known[1]

    def reload(self, files: set[Path]) -> list[Path]:
        saved = set(map(os.path.realpath, files))
        changed = [file for file in sorted(self._files) if os.path.realpath(file) in saved]
        for key, (_, linked) in list(self._linked.items()):
            if any(stage.file in changed for stage in linked.stages):
                self._gpu.release(self._linked.pop(key)[1].program)
        return changed

    def close(self) -> None:
        while self._linked:
            self._gpu.release(self._linked.popitem()[1][1].program)

    def _build(self, shadings: tuple[Shading, ...], folder: Path, subject: Subject) -> Linked:
        files = [_file_of(shading, folder) for shading in shadings]
        self._files.update(files)
        try:
            linked = self._compile(tuple(map(_read, shadings, files)), subject)
        except ShaderError as error:
            if not all(file in self._good for file in files):
                raise
            try:
                texts = [self._good[file] for file in files]
                linked = self._compile(tuple(map(Stage, shadings, files, texts)), subject)
            except ShaderError:
                raise error from None
            self.problems.append(error)
        self._good.update({stage.file: stage.text for stage in linked.stages})
        return linked

    def _compile(self, stages: tuple[Stage, ...], subject: Subject) -> Linked:
        linked = link(stages, subject)
        try:
            self._gpu.check(linked.program)
        except CompileError as error:
            raise linked.error(str(error)) from None
        return linked


def _file_of(shading: Shading, folder: Path) -> Path:
    if shading.file is None:
        raise ShaderError(
            f'{shading.owner} has no shader; name one in its class statement, as shader="my.glsl"'
        )
    return Path(os.path.normpath(folder / shading.file))


def _read(shading: Shading, file: Path) -> Stage:
    note_use(file)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            problem = "it is not an ordinary file"
        elif status.st_size > _MOST_BYTES:
            problem = f"it is over the limit of {_MOST_BYTES >> 20} MiB"
        else:  # GLSL is ASCII outside comments, so another encoding's letters do no harm
            return Stage(shading, file, file.read_text(encoding="utf-8-sig", errors="replace"))
    except (FileNotFoundError, NotADirectoryError):
        problem = why_missing(file)
    except OSError as error:
        problem = f"it cannot be read ({error.strerror})"
    raise fault(Stage(shading, file, ""), None, problem)
