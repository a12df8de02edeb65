"""A game's constants, as a save names them and as a load finds them again."""

from functools import cached_property

from pyengine.ecs.constants import Constant, all_constants
from pyengine.saves.evolution import histories


class Constants:
    """Those of the running game, at one moment."""

    def __init__(self) -> None:
        self._all, self.texts = all_constants()
        self.by_id = {id(constant.value): constant for constant in reversed(self._all)}

    def find(self, module: str, path: str, class_name: str, mark: int) -> Constant | None:
        """What a saved constant is now: the same by name, or else by contents if it has moved."""
        named = [constant for constant in self._by_path.get(path, ()) if _is_a(constant, class_name)]
        named = [constant for constant in named if constant.module == module] or named
        by_name = named[0] if len({id(constant.value) for constant in named}) == 1 else None
        if by_name is not None and (by_name.mark == mark or ("[#" not in path and _may_differ(by_name))):
            return by_name
        alike = {id(it.value): it for it in self._by_mark.get(mark, ()) if _is_a(it, class_name)}
        if len(alike) == 1:
            return alike.popitem()[1]
        return by_name if by_name is not None and _may_differ(by_name) else None

    @cached_property
    def _by_path(self) -> dict[str, list[Constant]]:
        found: dict[str, list[Constant]] = {}
        for constant in self._all:
            found.setdefault(constant.path, []).append(constant)
        return found

    @cached_property
    def _by_mark(self) -> dict[int, list[Constant]]:
        found: dict[int, list[Constant]] = {}
        for constant in self._all:
            found.setdefault(constant.mark, []).append(constant)
        return found


def _may_differ(constant: Constant) -> bool:
    """Python shares equal literals, so a field may hold a constant's tuple by mere chance."""
    return type(constant.value) not in (tuple, frozenset, bytes)


def _is_a(constant: Constant, class_name: str) -> bool:
    cls = type(constant.value)
    former = [name.rpartition(".")[2] for _, history in histories(cls) for name in history.formerly]
    return class_name == cls.__name__ or class_name in former
