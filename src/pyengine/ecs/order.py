"""Phases, and the `phase=`, `before=` and `after=` of a class statement."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Generic, TypeAlias

from pyengine._core.ecs.ordering import Rule
from pyengine._core.support.errors import ArgumentError, reject_keywords
from pyengine.ecs.ownership import is_engines

Classes: TypeAlias = type | tuple[type, ...]

# Stock classes are imported when first used, so ties between them cannot go by order of definition.
# Games depend on this order: add to it, but do not rearrange it.
STOCK_ORDER = """
    Layouts Focus Animation Backdrop Body Movement Button Camera Drawing CheckedComponent Collider Touches
    Controls Dice Drawable Lifetime DestroyOutsideCamera Lookout Line Polygon GridCollider Health Damage
    KeyMovement MouseLook Label Plates Platformer TopDown Patrol Bounce MapDrawable TileLayer ImageLayer
    TileSprite Level MapObject Particles RigidBody RigidBodies Shape Speaker Sprite Streamed _Streaming Text
    Tether Agenda Ear RichText Pointable Liftable Element Widget Control Captioned Checkbox Slider KeyBinder
    TextField PadKey Container Panel Stack Column Row Grid Scroll Anchor Tooltip Draggable DropTarget NavGrid
    NavAgent Navigation Ambient Light Shaded Material PostEffect Flash Outline PaletteSwap Dissolve Blur
    Bloom CRT Transform3D FlyMovement MouseLook3D
    Visual3D Placed Drawable3D Mesh Billboard Camera3D Sun PointLight AmbientLight Fog Skybox
    Animation3D BoneAttachment
    Trigger3D SphereTrigger BoxTrigger Touches3D Pin3D Pins
""".split()  # noqa: SIM905


class Phase(IntEnum):
    """The parts of a tick, in the order in which they run."""

    INPUT = 0
    """Reading input and steering. It is the only phase that runs in a pause."""
    UPDATE = 1
    """A game's rules; the default."""
    PHYSICS = 2
    """Bodies move."""
    LATE = 3
    """What follows from where things ended up: touches, cameras and animation."""


def check_class_keywords(cls: type, base: type, others: Iterable[str]) -> None:
    """Raise for a keyword of the class statement that no mixin after `base` could be waiting for."""
    later = cls.__mro__[cls.__mro__.index(base) + 1 :]
    if not any("__init_subclass__" in vars(mixin) for mixin in later if mixin not in (object, Generic)):
        reject_keywords(f"class {cls.__name__}", others, ("phase", "before", "after"))


def make_rule(
    cls: type, phase: Phase | None, before: Classes, after: Classes, subject: type | None = None
) -> Rule:
    """The class's own constraints joined to those of its bases."""
    inherited: list[Rule] = [base.__rule__ for base in cls.__bases__ if hasattr(base, "__rule__")]
    if phase is None:
        phase = next((rule.phase for rule in inherited if rule.phase is not Phase.UPDATE), Phase.UPDATE)
    elif not isinstance(phase, Phase):
        raise ArgumentError(f"{cls.__name__} has phase={phase!r}; use a member of pe.Phase")
    before = (*(named for rule in inherited for named in rule.before), *_named(cls, "before", before))
    after = (*(named for rule in inherited for named in rule.after), *_named(cls, "after", after))
    return Rule(cls, phase, tuple(dict.fromkeys(before)), tuple(dict.fromkeys(after)), subject, _rank(cls))


def _rank(cls: type) -> int:
    """Below 0 for a stock class, so that it goes before all of a game's."""
    is_stock = is_engines(str(cls.__module__)) and cls.__name__ in STOCK_ORDER
    return STOCK_ORDER.index(cls.__name__) - len(STOCK_ORDER) if is_stock else 0


def _named(cls: type, keyword: str, given: Classes) -> tuple[type, ...]:
    classes = tuple(given) if isinstance(given, tuple | list) else (given,)
    for named in classes:
        if not isinstance(named, type) or not hasattr(named, "__rule__"):
            raise ArgumentError(
                f"{cls.__name__} has {keyword}={named!r}; "
                "name a component or manager class, or a tuple of them"
            )
    return classes
