"""The engine's exceptions, and the wording that their messages share."""

import warnings
from collections.abc import Iterable
from functools import lru_cache

_MOST_NOTES = 8
# What other engines, or other components, call things. Spelling alone would suggest the wrong name.
_ELSEWHERE = {
    "angle": ("rotation",),
    "circle": ("ellipse",),
    "color": ("tint",),
    "ellipse": ("circle",),
    "on_click": ("message",),
    "opacity": ("alpha",),
    "pos": ("x", "y"),
    "position": ("x", "y"),
    "scale": ("scale_x", "scale_y"),
    "tint": ("color",),
    "velocity": ("vx", "vy"),
    "z": ("layer",),
}


class EngineError(Exception):
    """The base of every error that the engine raises for a reason of its own.

    One for a wrong argument is also a `TypeError` or a `ValueError`, and one for a call at the wrong moment
    is also a `RuntimeError`.
    """


class MissingComponentError(EngineError, LookupError):
    """A component that was asked for, or that another one needs, is not there."""


class DeadEntityError(EngineError):
    """An entity was used after the end of the tick in which it died."""


class OrderError(EngineError):
    """An update order contradicts itself or the phases."""


class LimitError(EngineError):
    """A stated limit was passed, as by messages that cause each other without end."""


class SaveError(EngineError):
    """State cannot be captured, or a save or a recording cannot be written or loaded."""


class ArgumentError(EngineError, TypeError):
    """A call or a class definition was given the wrong kind of thing."""


class BadValueError(EngineError, ValueError):
    """An argument is of the right kind but cannot be used."""


class RangeError(LimitError, BadValueError):
    """An argument is past a stated limit."""


class StateError(EngineError, RuntimeError):
    """A call is not allowed at this moment."""


class UnavailableError(EngineError, AttributeError):
    """An attribute does not exist yet, or cannot be assigned."""


def a_or_an(noun: str) -> str:
    """The noun with its indefinite article."""
    return f"{'an' if noun[:1].lower() in 'aeio' else 'a'} {noun}"


def warn_if_near_miss(owner: str, name: str, fields: tuple[str, ...]) -> None:
    """For an attribute that a stock component takes, as any object does, and would then ignore."""
    if _is_known_near_miss(name, fields):
        text = f"{owner}.{name} is not a field, so the engine ignores it; {suggest(name, fields)}"
        warnings.warn(text, RuntimeWarning, stacklevel=2)


def _is_near_miss(name: str, fields: tuple[str, ...]) -> bool:
    import difflib

    if name in _ELSEWHERE and set(_ELSEWHERE[name]) <= set(fields):
        return True
    return not name.startswith("_") and bool(difflib.get_close_matches(name, fields, n=1, cutoff=0.8))


_is_known_near_miss = lru_cache(maxsize=256)(_is_near_miss)  # the attribute may be set in every tick


def suggest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or else all of them."""
    import difflib

    names = sorted(valid)
    if (meant := _ELSEWHERE.get(name)) and all(other in names for other in meant):
        return f"did you mean {' and '.join(map(repr, meant))}?"
    same_letters = [other for other in names if other.casefold() == name.casefold()]
    if nearest := same_letters or difflib.get_close_matches(name, names, n=1, cutoff=0.5):
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(map(repr, names))}" if names else "there are none"


def reject_keywords(call: str, unknown: Iterable[str], valid: Iterable[str]) -> None:
    """Raise for the first of the `unknown` keywords, if there is one."""
    for name in unknown:
        raise ArgumentError(f"{call} takes no keyword {name!r}; {suggest(name, valid)}")


def annotate(error: BaseException, note: str) -> None:
    """Add a note to a user's exception, without burying it when calls nest deeply."""
    notes = getattr(error, "__notes__", [])
    if isinstance(notes, list) and len(notes) < _MOST_NOTES and note not in notes:
        # Not add_note(), which a frozen dataclass exception refuses.
        vars(error)["__notes__"] = [*notes, note]
