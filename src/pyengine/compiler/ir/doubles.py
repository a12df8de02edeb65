"""The extension types whose fields are all doubles, which compiled code reads in place and keeps virtual."""

from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2

# By id, since hashing a game's class would run its metaclass's code.
_COUNTS: dict[int, int] = {}
_PLAIN_FORMS: dict[int, type] = {}


def register(cls: type, count: int, linked: type | None = None) -> None:
    """`linked` is its subclass that also writes to a component."""
    for form in (cls, linked or cls):
        _COUNTS[id(form)], _PLAIN_FORMS[id(form)] = count, cls


def count_of(cls: object) -> int | None:
    """How many doubles it holds, if it is exactly one of these classes."""
    return _COUNTS.get(id(cls))


def plain_form(cls: object) -> type | None:
    """The class itself, or for a linked one its base; None for any other."""
    return _PLAIN_FORMS.get(id(cls))


def is_plain(cls: object) -> bool:
    """Whether it is one that holds nothing else."""
    return cls is not None and plain_form(cls) is cls


register(Vec2, 2, LinkedVec2)
register(Box, 4)
