"""Whether a saved value fits a field's annotation, for a field whose annotation has changed."""

import collections.abc
import re
import typing
from types import NoneType
from typing import Any, Literal

from pyengine.ecs.annotations import Scope, own_annotations

_DEEPEST = 8
_PROMOTED: dict[object, tuple[type, ...]] = {float: (int, float), complex: (int, float, complex)}
_FLAT = list, set, frozenset, collections.deque, tuple


def annotation_of(cls: type, name: str) -> tuple[type, Any] | None:
    """The class that declares a field, and the annotation that it gives."""
    return next(
        ((base, found[name]) for base in cls.__mro__ if name in (found := own_annotations(base))), None
    )


def spelling(cls: type, name: str) -> str:
    """A field's annotation as text, the same whether it was quoted, and whatever modules are called."""
    annotation = (annotation_of(cls, name) or (cls, ""))[1]
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    return re.sub(r"[\w<>]+\.|<\w+ |ForwardRef|['\"\s()>]", "", text)


def fits(cls: type, name: str, value: object) -> bool:
    """False only if it plainly does not. What cannot be checked fits."""
    found = annotation_of(cls, name)
    return found is None or _fits(Scope(found[0]), found[1], value, _DEEPEST)


def is_same_type(saved: str | None, kind: type | None, cls: type, name: str) -> bool:
    """Whether a field could be a saved one under a new name.

    `saved` is the old one's spelling, if the save has it, and `kind` is the class of its value, if known.
    """
    old, new = (set(text.split("|")) - {"None"} for text in (saved or "", spelling(cls, name)))
    if old == new:
        return True
    found = annotation_of(cls, name)
    if found is None or not isinstance(kind, type) or all("[" in text for text in (*old, *new)):
        return False
    try:
        options = Scope(found[0]).alternatives(found[1], lambda _: None)
        origins = [typing.get_origin(option) or option for option in options]
        return any(it is Any or (isinstance(it, type) and _is_promoted(kind, it)) for it in origins)
    except Exception:  # an annotation may be any expression
        return False


def _is_promoted(kind: type, wanted: type) -> bool:
    return wanted in (bool, object) if kind is bool else issubclass(kind, _PROMOTED.get(wanted, wanted))


def _fits(scope: Scope, annotation: Any, value: Any, depth: int) -> bool:
    try:
        options = scope.alternatives(annotation, lambda _: Any)
    except Exception:  # an annotation may be any expression
        return True
    return depth == 0 or any(_fits_one(scope, option, value, depth - 1) for option in options)


def _fits_one(scope: Scope, wanted: Any, value: Any, depth: int) -> bool:
    origin, parts = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if origin is Literal:
        return any(type(part) is type(value) and part == value for part in parts)
    if origin is None or origin is NoneType:
        return value is None
    if origin is Any or not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return True
    if typing.is_typeddict(origin):
        return isinstance(value, dict)
    if not issubclass(type(value), _PROMOTED.get(origin, origin)):
        return False
    if isinstance(value, dict) and len(parts) == 2:
        pairs = [*((parts[0], key) for key in value), *((parts[1], item) for item in value.values())]
    elif origin is tuple and parts and parts[-1] is not Ellipsis:
        if len(parts) != len(value):
            return False
        pairs = list(zip(parts, value, strict=True))
    else:
        pairs = [(parts[0], item) for item in value] if parts and isinstance(value, _FLAT) else []
    return all(_fits(scope, part, item, depth) for part, item in pairs)
