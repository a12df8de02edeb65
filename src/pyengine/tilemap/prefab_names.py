"""A level's prefabs by name, so that a loaded save can spawn the objects that a patch has added.

They are saved as text, not as functions, so that one which the game has since deleted matters only if a new
object needs it.
"""

from collections.abc import Callable, Iterable
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import recipe_of
from pyengine._core.support.errors import SaveError
from pyengine.ecs.prefabs import FACTORIES, Recipe, prefab
from pyengine.tilemap.arguments import Catalog, Prefab
from pyengine.tilemap.objects import MapObject
from pyengine.tilemap.records import PrefabName
from pyengine.tilemap.tiled.names import same_name

_Factory = Callable[..., Any]


def names_of(catalog: Catalog) -> tuple[PrefabName, ...]:
    return tuple((name, str(each.__module__), each.__qualname__) for name, each in catalog.by_class().items())


def catalog_in_use(entities: Iterable[Entity]) -> Catalog:
    """The prefabs that made these objects."""
    factories = {
        extra.type: recipe._factory
        for entity in entities
        if (recipe := recipe_of(entity)) is not None
        for extra in recipe._extras
        if isinstance(extra, MapObject)
    }
    return Catalog({name: prefab(factory) for name, factory in factories.items()})


def catalog_from(names: Iterable[PrefabName], entities: Iterable[Entity]) -> Catalog:
    """The prefabs that have these names now. The level's entities show what a renamed one became."""
    found: dict[str, Prefab] = {}
    in_use = None
    for name, module, qualified in names:
        if (factory := FACTORIES.get((module, qualified))) is not None:
            found[name] = prefab(factory)
            continue
        in_use = in_use or catalog_in_use(entities)
        moved = [factory for (_, other), factory in list(FACTORIES.items()) if other == qualified]
        found[name] = in_use.find(name) or _only(moved) or _called(name, ()) or _missing(module, qualified)
    return Catalog(found)


def with_new_classes(catalog: Catalog, classes: Iterable[str]) -> Catalog:
    """A class that a patch brings gets the game's prefab of that name, unless the level used no prefabs."""
    known = catalog.by_class()
    modules = {str(each.__module__) for each in known.values()}
    wanted = [name for name in classes if name and known and catalog.find(name) is None]
    return Catalog(known | {name: found for name in wanted if (found := _called(name, modules))})


def _called(name: str, modules: Iterable[str]) -> Prefab | None:
    """The one prefab that a class would choose, preferring those of these modules."""
    found = [factory for factory in list(FACTORIES.values()) if same_name(name, factory.__name__)]
    return _only([factory for factory in found if factory.__module__ in modules] or found)


def _only(factories: list[_Factory]) -> Prefab | None:
    return prefab(factories[0]) if len(factories) == 1 else None


def _missing(module: str, qualified: str) -> Prefab:
    def refuse(**properties: object) -> Recipe:
        raise SaveError(
            f"it needs the prefab {module}.{qualified}, which the game has not defined; "
            "import it before loading"
        )

    refuse.__module__, refuse.__qualname__, refuse.__name__ = module, qualified, qualified.rpartition(".")[2]
    vars(refuse)["__prefab__"] = True
    return refuse
