"""The limit on what a save may use as a key, so that hashing a forged one ends soon."""

from collections.abc import Callable

from pyengine._core.snapshot.object_state import Forms, Mode, attributes_of
from pyengine.ecs.component import Component
from pyengine.saves.declarations import TooMuch

DEEPEST = 100
"""Of tuples and other unchanging values inside each other. Mutable containers may nest to any depth."""

_HEAVIEST = 100_000  # values within one key, counted as often as hashing meets them


def too_deep() -> TooMuch:
    return TooMuch(f"its values nest over {DEEPEST} deep, the limit")


class KeyScale:
    """Both saving and loading weigh each key. `prepare` is called on a value before it is looked into."""

    def __init__(self, forms: Forms, prepare: Callable[[object], None]) -> None:
        self._forms = forms
        self._prepare = prepare
        self._known: dict[int, tuple[int, int, object]] = {}  # by id(): weight, depth, and the value itself

    def weigh(self, key: object, depth: int = 0) -> tuple[int, int]:
        """Its weight and its depth; or else it raises `TooMuch`."""
        form = self._forms.of(type(key))
        hashing: object = type(key).__hash__
        has_fields = form.mode in (Mode.OBJECT, Mode.RECORD, Mode.ADAPTED)
        by_value = has_fields and hashing is not object.__hash__ and hashing is not Component.__hash__
        if not by_value and form.mode not in (Mode.TUPLE, Mode.VALUE):
            return 1, 0
        if id(key) not in self._known:
            if depth >= DEEPEST:
                raise too_deep()
            self._known[id(key)] = 1, 0, key  # for a cycle
            self._prepare(key)
            parts = (
                attributes_of(key, form) if by_value else key if isinstance(key, tuple) else form.read(key)
            )
            sizes = [self.weigh(part, depth + 1) for part in parts]
            weight = 1 + sum(size[0] for size in sizes)
            height = 1 + max((size[1] for size in sizes), default=0)
            if weight > _HEAVIEST:
                raise TooMuch(f"a key in it is made of over {_HEAVIEST:,} values, the limit")
            if height > DEEPEST:
                raise too_deep()
            self._known[id(key)] = weight, height, key
        return self._known[id(key)][:2]
