"""`@pe.prefab`: factories whose entities can be made again."""

import copy
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeAlias, final
from weakref import WeakValueDictionary

from pyengine._core.ecs.prefabs import RecipeCore
from pyengine._core.storage.copying import copy_templates
from pyengine._core.support.errors import ArgumentError, annotate, reject_keywords
from pyengine.ecs.component import Component, Transform

_P = ParamSpec("_P")
_Parts: TypeAlias = "Component | Recipe | Iterable[Component | Recipe]"

FACTORIES: WeakValueDictionary[tuple[str, str], Callable[..., Any]] = WeakValueDictionary()
"""By module and qualified name, which is how a save knows them."""


@final
class Recipe(RecipeCore):
    """A prefab and its arguments, for `world.spawn()`. It can be used any number of times."""

    __slots__ = ("_arguments", "_extras", "_factory", "_keywords")

    def __init__(
        self,
        factory: Callable[..., _Parts],
        arguments: tuple[Any, ...],
        keywords: Mapping[str, Any],
        extras: "tuple[Component | Recipe, ...]" = (),
    ) -> None:
        self._factory = factory
        self._arguments = arguments
        self._keywords = keywords
        self._extras = extras  # untouched copies of what spawn() was given beside it

    @property
    def _name(self) -> str:
        return self._factory.__name__

    def _combine(self, items: "Sequence[Component | Recipe]") -> "tuple[list[Component], Recipe]":
        """The components for a spawn of these items, and the recipe that makes them all again."""
        extras = list(items)
        del extras[next(index for index, item in enumerate(items) if item is self)]
        kept = [item for item in extras if not isinstance(item, Transform)]
        whole = Recipe(self._factory, self._arguments, self._keywords, _copies(kept)) if kept else self
        return _merge([self, *extras]), whole

    def _make(self) -> list[Component]:
        try:
            made = self._factory(*self._arguments, **self._keywords)
            if isinstance(made, Component | Recipe):
                made = [made]
            if not isinstance(made, Iterable) or isinstance(made, str):
                raise ArgumentError(f"the prefab {self._name} returned {made!r}; return its components")
            components = _merge(list(made))
        except Exception as error:
            annotate(error, f"in the prefab {self._name}")
            raise
        return _replace(components, _merge(_copies(self._extras))) if self._extras else components

    def __rename_fields__(self, renames_of: Callable[[Any], Mapping[str, str]]) -> None:
        """For a load: follow the renames that the prefab has declared for its parameters."""
        if renames := renames_of(self._factory):
            self._keywords = {renames.get(name, name): value for name, value in self._keywords.items()}

    def __deepcopy__(self, memo: dict[int, Any]) -> "Recipe":
        return self

    def __repr__(self) -> str:
        given = [
            *map(repr, self._arguments),
            *(f"{name}={value!r}" for name, value in self._keywords.items()),
        ]
        return f"{self._name}({', '.join(given)})"


def prefab(factory: Callable[_P, _Parts], /) -> Callable[_P, Recipe]:
    """Mark a function that returns components. Calling it then gives a recipe for `world.spawn()`.

    The function runs at each spawn and each `entity.load()`. It may return other recipes too.
    """
    if not inspect.isfunction(factory) and not inspect.ismethod(factory):
        raise ArgumentError(f"@pe.prefab goes on a function that returns components, not on {factory!r}")
    parameters = inspect.signature(factory).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())

    @functools.wraps(factory)
    def recipe(*arguments: _P.args, **keywords: _P.kwargs) -> Recipe:
        if keywords and not takes_any:
            reject_keywords(f"{factory.__name__}()", [k for k in keywords if k not in parameters], parameters)
        return Recipe(factory, arguments, keywords)

    vars(recipe)["__prefab__"] = True
    if inspect.isfunction(factory):
        FACTORIES[factory.__module__, factory.__qualname__] = factory
    return recipe


def _merge(items: Sequence[Component | Recipe]) -> list[Component]:
    """The recipes' components, with each of the others in place of that of its class."""
    made: list[Component] = []
    for item in items:
        if isinstance(item, Recipe):
            made = _replace(made, item._make())
    return _replace(made, [item for item in items if not isinstance(item, Recipe)])


def _replace(components: list[Component], extras: list[Component]) -> list[Component]:
    if not components:
        return extras
    places = {type(component): index for index, component in enumerate(components)}
    for extra in extras:
        index = places.pop(type(extra), None)  # a second of one class is left for spawn() to refuse
        if index is None:
            components.append(extra)
        else:
            components[index] = extra
    return components


def _copies(items: Sequence[Component | Recipe]) -> tuple[Component | Recipe, ...]:
    if not all(isinstance(item, Component | Recipe) for item in items):
        return ()  # spawn() is about to say what is wrong
    try:
        return copy_templates(tuple(items))
    except (TypeError, copy.Error):  # it holds a handle into another library, which can only be shared
        return tuple(copy.copy(item) for item in items)
