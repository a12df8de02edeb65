"""Hot reload of prefabs: applying an edit to the entities that a prefab has already made.

This is a three-way merge. `Project` has the prefab run before and after the edit, with the world frozen. A
field takes its new value only if the entity still has the old one, so the game's own changes survive.
"""

import ast
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import call_frozen, recipe_of
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import StateError, annotate
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.prefabs import Recipe
from pyengine.tools.reload.instances import same
from pyengine.tools.reload.statements import Statement
from pyengine.world.world import World


def reached_by(edits: Iterable[Statement], statements: Sequence[Statement]) -> set[str]:
    """The functions and constants that these edits may change, directly or through others."""
    reached = {name for edit in edits if not isinstance(edit.node, ast.ClassDef) for name in edit.binds}
    others = [
        (
            each.binds,
            {getattr(part, "id", None) or getattr(part, "attr", None) for part in ast.walk(each.node)},
        )
        for each in (statements if reached else ())
        if not isinstance(each.node, ast.ClassDef)
    ]
    while more := {name for binds, mentions in others if mentions & reached for name in binds} - reached:
        reached |= more
    return reached


class PrefabInstances:
    """Entities, with the components that their prefabs made before an edit."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._made: dict[tuple[World, Entity], list[Component]] = {}

    def remember(self, worlds: Iterable[World], names: set[str]) -> None:
        """Before an edit, record what the prefabs with these names make for each of their entities."""
        for world in worlds if names else ():
            for entity in world:
                recipe = recipe_of(entity)
                if recipe and entity.loaded and recipe._name in names and (world, entity) not in self._made:
                    try:
                        self._made[world, entity] = _make(entity, recipe)
                    except StateError:
                        self._say(f"{recipe._name}() changes the world, so its edit is only for new entities")
                    except Exception as error:  # the edit may be the fix for this error
                        self._say(f"the edit of {recipe._name}() is only for new entities: {error}")

    def update(self) -> None:
        for (world, entity), before in list(self._made.items()):
            recipe = recipe_of(entity)
            if recipe and entity.alive and entity.loaded:
                try:
                    _follow(entity, before, _make(entity, recipe))
                except StateError:
                    self._say(f"{recipe._name}() changes the world, so its edit is only for new entities")
                except Exception as error:
                    annotate(error, f"while passing the edit of {recipe._name}() on to {entity!r}")
                    raise
            del self._made[world, entity]


def _make(entity: Entity, recipe: Recipe) -> list[Component]:
    """Run an entity's prefab without changing the world or any random state."""
    own, shared = entity.world.random.getstate(), random.getstate()
    try:
        return call_frozen(entity, recipe._make)
    finally:
        entity.world.random.setstate(own)
        random.setstate(shared)


def _follow(entity: Entity, before: list[Component], after: list[Component]) -> None:
    old, new = ({type(part): part for part in parts} for parts in (before, after))
    live = {type(part): part for part in entity.components}
    for kind in live.keys() & {Transform, Transform.__in_3d__}:  # which a prefab need not mention
        for parts in (old, new):
            parts.setdefault(kind, kind())
    for cls in new.keys() & old.keys() & live.keys():
        for field in cls.__layout__.fields:
            if field.storage is not Storage.SIBLING and field.name != "_revision":
                was, wanted = getattr(old[cls], field.name, MISSING), getattr(new[cls], field.name, MISSING)
                untouched = same(getattr(live[cls], field.name, MISSING), was)
                if untouched and wanted is not MISSING and not same(was, wanted):
                    setattr(live[cls], field.name, wanted)
    entity.add(*(part for cls, part in new.items() if cls not in old and cls not in live))
    for cls in reversed(old):
        if cls not in new and cls in live:
            entity.remove(cls)
