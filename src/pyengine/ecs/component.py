"""The class that games subclass, and the one component that every entity has."""

import dataclasses
import reprlib
from typing import Any, ClassVar, dataclass_transform, final

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.ecs.ordering import Rule
from pyengine._core.ecs.setters import choose_accessors, use_quick_accessors
from pyengine._core.storage.layout import Layout
from pyengine._core.support.errors import ArgumentError
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.annotations import own_annotations
from pyengine.ecs.fields import collect_fields, sibling
from pyengine.ecs.handlers import collect_handlers
from pyengine.ecs.hooks import check_hooks
from pyengine.ecs.order import Classes, Phase, check_class_keywords, make_rule
from pyengine.ecs.ownership import is_engines
from pyengine.ecs.transients import transient
from pyengine.values.points import Point

_RESERVED = ("entity", "world", "transform", "enabled", "send")
_ONLY_3D = (
    "z scale_z yaw pitch roll forward right up move_local rotate_x rotate_y rotate_z look_at world_position"
)
_HOOKS = {"start": (), "update": ("dt",), "stop": ()}


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field, sibling, transient))
class Component(ComponentCore):
    """A part of an entity: data, and perhaps logic.

    Annotations are fields and constructor parameters, as in a dataclass. The class statement takes
    `phase=`, `before=` and `after=`, which say when in a tick `update` runs.
    """

    __slots__ = ()
    __layout__: ClassVar[Layout]
    __rule__: ClassVar[Rule]
    __stock__: ClassVar[type]  # the engine's own class, which warns of attributes that it would ignore

    def __init_subclass__(
        cls, *, phase: Phase | None = None, before: Classes = (), after: Classes = (), **others: Any
    ) -> None:
        check_class_keywords(cls, Component, others)
        super().__init_subclass__(**others)
        _check_names(cls)
        check_hooks(cls, _HOOKS)
        _set_up(cls, make_rule(cls, phase, before, after))
        if is_engines(str(cls.__module__)):
            cls.__stock__ = cls
        choose_accessors(cls)

    def start(self) -> None:
        """Runs once, when it has been attached and its siblings can be used."""

    def update(self, dt: float, /) -> None:
        """Runs every tick, natively where it can. `dt` is the tick's length in seconds."""

    def stop(self) -> None:
        """Runs once, when a started component is removed or its entity destroyed."""

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        fields = sorted(self.__layout__.fields, key=lambda field: field.kw_only)
        names = [field.name for field in fields if field.shown]
        values = [f"{name}={getattr(self, name)!r}" for name in names if hasattr(self, name)]
        return f"{type(self).__name__}({', '.join(values)})"


def _check_names(cls: type[Component]) -> None:
    annotations = own_annotations(cls)
    for base in cls.__mro__[: cls.__mro__.index(Component)]:
        for name in _RESERVED:
            if name in vars(base) or name in annotations:
                fix = "use another name"
                if name == "transform" and "Transform3D" in str(annotations.get(name)):
                    fix = "that is the 2D one, so write 'transform3d: pe.Transform3D = pe.sibling()'"
                raise ArgumentError(
                    f"{base.__name__} redefines {name!r}, which every component has already; {fix}"
                )
    for name in _HOOKS:
        if name in annotations:
            raise ArgumentError(f"{cls.__name__} makes a field of the hook {name!r}; use another name")


def _set_up(cls: type[Component], rule: Rule) -> None:
    idle_hooks = tuple(vars(Component)[name] for name in _HOOKS)
    cls.__layout__ = Layout(cls, collect_fields(cls), collect_handlers(cls), idle_hooks)
    cls.__rule__ = rule


_set_up(Component, make_rule(Component, None, (), ()))


@final
class Transform(Component):
    """Where an entity is: pixels with y down, and degrees clockwise. Every entity has one."""

    __slots__ = ("__weakref__",)
    __in_3d__: ClassVar[type[Component] | None] = None  # Transform3D, once that has been imported
    __advice__: ClassVar[dict[str, str]] = dict.fromkeys(
        _ONLY_3D.split(), "it is the 2D transform, so for 3D use the entity's pe.Transform3D"
    )

    x: float = 0.0
    """Pixels to the right of its parent, or of the world's origin."""
    y: float = 0.0
    """Pixels below that."""
    rotation: float = 0.0
    """Degrees clockwise."""
    scale_x: float = 1.0
    """Stretches its width and its children, for drawing. Below 0, it mirrors them."""
    scale_y: float = 1.0
    """The same for its height."""

    @property
    def position(self) -> Vec2:
        """A copy of `x` and `y`. In the tick in which it was read, changing it changes them too."""
        return LinkedVec2(self.x, self.y, self, "x", "y")

    @position.setter
    def position(self, point: Point) -> None:
        checked = Vec2()
        checked.xy = point
        self.x, self.y = checked.x, checked.y

    def __init_subclass__(cls, **options: Any) -> None:
        raise ArgumentError(f"{cls.__name__} cannot subclass Transform; make it a component of its own")


use_quick_accessors(Transform)
