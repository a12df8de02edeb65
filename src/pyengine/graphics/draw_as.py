"""`@pe.draw_as`: a game's own component class, drawn natively from its own fields."""

from collections.abc import Callable
from copy import copy
from typing import TypeVar

from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import ArgumentError, suggest
from pyengine.ecs.component import Component
from pyengine.graphics.shape import Shape
from pyengine.graphics.sprite import Sprite

_C = TypeVar("_C", bound=type[Component])


class DrawnAs:
    """A template, and the fields of the game's class that replace some of the template's."""

    def __init__(self, template: Shape | Sprite, fields: dict[str, str]) -> None:
        self.template = template
        self._fields = fields
        self._columns: dict[int, ColumnMap] = {}

    def columns(self) -> ColumnMap:
        """The same map each time, until the template's image is reloaded."""
        template = self.template
        revision = template._revision if isinstance(template, Sprite) else 0
        if revision not in self._columns:
            sources = {
                role: self._fields.get(str(name), getattr(template, str(name)))
                for role, name in template.__draw_columns__.items()
            }
            self._columns = {revision: ColumnMap(**sources)}
        return self._columns[revision]


def draw_as(template: Shape | Sprite, /, **fields: str) -> Callable[[_C], _C]:
    """Decorates a component class, so that each of its components is drawn like `template`.

    Each keyword is a number or a flag of the template, and names the class's own field to read in its place:
    `@pe.draw_as(pe.Shape(height=2, color="red"), width="health")`.
    """
    if not isinstance(template, Shape | Sprite):
        raise ArgumentError(f"draw_as() takes a pe.Shape(...) or a pe.Sprite(...), not {template!r}")
    drawn = {str(name) for _, name in template.__draw_columns__.items()}
    wanted = {
        column.name: column.storage
        for column in template.__layout__.columns
        if column.name in drawn and not column.name.startswith("_")
    }
    for name in fields:
        if name not in wanted:
            raise ArgumentError(f"draw_as() cannot read {name!r} from a field; {suggest(name, wanted)}")

    def register(cls: _C) -> _C:
        if not (isinstance(cls, type) and issubclass(cls, Component)):
            raise ArgumentError(f"draw_as() decorates a subclass of pe.Component, not {cls!r}")
        columns = {column.name: column.storage for column in cls.__layout__.columns}
        for name, field in fields.items():
            if not isinstance(field, str):
                raise ArgumentError(
                    f"draw_as() got {name}={field!r}; name a field, or set it on the template"
                )
            if columns.get(field) is not wanted[name]:
                kind = wanted[name].name.lower()
                raise ArgumentError(
                    f"draw_as() reads {name} from {cls.__name__}.{field}; write '{field}: {kind} = ...'"
                )
        cls.__drawn_as__ = DrawnAs(copy(template), fields)  # type: ignore[attr-defined]
        return cls

    return register
