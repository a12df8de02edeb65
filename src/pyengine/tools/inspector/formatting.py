"""Values, entities and messages as short lines of text. A game's properties are never run for them."""

import dataclasses
import reprlib
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import attributes_of, layout_in_use
from pyengine._core.storage.layout import Storage
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.checked import Checked
from pyengine.ecs.component import Component
from pyengine.ecs.ownership import is_engines, is_stock
from pyengine.values.points import base_3d


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 2, 80, 80

    def repr_float(self, value: float, level: int) -> str:
        return repr(round(value, 3)) if value == 0 or 1e-3 <= abs(value) < 1e9 else f"{value:.4g}"

    def repr_function(self, value: Any, level: int) -> str:
        return f"<function {value.__name__}>"

    def repr_instance(self, value: Any, level: int) -> str:
        if isinstance(value, Entity):
            return name_of(value)
        if isinstance(value, Component):
            return f"<{type(value).__name__}>"
        if isinstance(value, Enum):
            return f"{type(value).__name__}.{value.name}"
        if isinstance(value, Vec2 | Box) or base_3d(type(value)):
            name = (
                repr(value).partition("(")[0] if is_engines(type(value).__module__) else type(value).__name__
            )
            return f"{name}({', '.join(self.repr_float(number, level) for number in value)})"
        if isinstance(value, tuple):
            return self.repr_tuple(value, level)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            names = [field.name for field in dataclasses.fields(value) if field.repr] if level > 0 else []
            parts = (f"{name}={self.repr1(getattr(value, name), level - 1)}" for name in names)
            return f"{type(value).__name__}({', '.join(parts)})"
        return super().repr_instance(value, level)


_BRIEF = _Brief()


def brief(value: object) -> str:
    try:
        text = _BRIEF.repr(value)
    except Exception:
        return f"<{type(value).__name__}>"
    return text if text.isprintable() else " ".join(text.split())


def name_of(entity: Entity) -> str:
    name = entity.name.name if isinstance(entity.name, Enum) else entity.name
    return f"#{entity.id}" if name is None else f"{name} #{entity.id}"


def fields_of(component: Component) -> Iterator[tuple[str, object]]:
    """A component's fields, then its undeclared attributes, leaving out the engine's private ones."""
    cls, fields = type(component), layout_in_use(component).fields
    attributes = attributes_of(component)
    stock = [base for base in cls.__mro__ if is_stock(base)]
    for field in sorted(fields, key=lambda field: field.kw_only):
        name, kept = field.name, attributes.pop(field.name, dataclasses.MISSING)
        if field.storage is Storage.SIBLING or (stock and name.startswith("_")):
            continue
        declared = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        if kept is not dataclasses.MISSING:
            yield name, kept
        elif isinstance(declared, Checked) or (
            field.storage is not Storage.OBJECT and not isinstance(declared, property)
        ):
            with suppress(AttributeError):  # a reload that failed may have left it out of step with its class
                yield name, object.__getattribute__(component, name)
    yield from ((name, value) for name, value in attributes.items() if not (stock and name.startswith("_")))
