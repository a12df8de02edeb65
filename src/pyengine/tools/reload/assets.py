"""Reading the files of resources again, in place."""

import os
import weakref
from collections.abc import Callable
from pathlib import Path

from pyengine._core.ecs.migration import attributes_of
from pyengine._core.storage.holdings import find_resources
from pyengine.graphics.animation import Animation
from pyengine.graphics.sprite import Sprite
from pyengine.graphics.text import Text
from pyengine.resources.resource import PATIENCE, Load, Resource, ResourceError
from pyengine.resources.workers import workers
from pyengine.scene3d.mesh import Drawable3D
from pyengine.tilemap.source import MapFile
from pyengine.tools.reload.instances import every


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def reload_resources(files: set[Path], done: Callable[[Path], None]) -> None:
    """Reload the resources that are made from these files. One that fails keeps its old value."""
    owners: dict[Load, list[Resource]] = {}
    for resource in every(Resource):
        if resource._shared_load is not None and resource._shared_load.done:
            owners.setdefault(resource._shared_load, []).append(resource)
    reads = {load: {real(part.file) for part in _with_parts(load)} & files for load in owners}
    stale = [load for load in owners if reads[load] and not isinstance(owners[load][0], MapFile)]
    errors = []
    for load in sorted(stale, key=lambda load: len(_with_parts(load))):  # parts before what is made of them
        if not load.succeeded:
            for resource in owners[load]:
                load.reported = True
                load.cache.request(resource)
        elif error := _read_again(load, owners[load][0]):
            errors.append(error)
            continue
        for file in reads[load]:
            done(file)
    drawables: list[Sprite | Text | Drawable3D] = (
        [*every(Sprite), *every(Text), *every(Drawable3D)] if stale else []
    )
    for drawable in drawables:
        if any(held._shared_load in stale for held in find_resources(attributes_of(drawable))):
            drawable._revision += 1
    for animation in every(Animation) if stale else ():
        if isinstance(animation._clips, Resource) and animation._clips._shared_load in stale:
            animation._follow_sheet()
    if errors:
        raise errors[0]


def _with_parts(load: Load) -> list[Load]:
    found = [load]
    for whole in found:
        found += {part._shared_load for part in whole.parts if part._shared_load} - set(found)
    return found


def _read_again(load: Load, resource: Resource) -> ResourceError | None:
    rebuild, arguments, (_, settings) = resource.__reduce__()
    twin = rebuild(*arguments)
    for name, value in settings.items():
        object.__setattr__(twin, name, value)
    again = twin._shared_load = Load(load.cache, load.file, load.title)
    again.owners.append(weakref.ref(twin))
    workers.submit(again)
    if not workers.wait(lambda: again.done, PATIENCE):
        return ResourceError(f"{load.title} is still loading after {PATIENCE:g} s")
    if not again.succeeded:
        return again.error()
    load.value, load.parts = again.value, again.parts
    return None
