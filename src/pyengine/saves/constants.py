"""A game's constants, as a save names them and as a load finds them again."""

from functools import cached_property

from pyengine.ecs.constants import Constant, all_constants
from pyengine.saves.evolution import histories


class Constants:
    """Those of the running game, at one moment."""

    def __init__(self) -> None:
        self._all, self.texts = all_constants()
        self._kin: dict[str, list[Constant]] = {}
        self.by_id: dict[int, list[Constant]] = {}
        """Each object's names, the best first."""
        for constant in self._all:
            self.by_id.setdefault(id(constant.value), []).append(constant)

    def find(self, places: list[list[str]], class_name: str, mark: int, label: int) -> Constant | None:
        """What a saved constant is now, given each module and path that it had. None unless that is plain."""
        named = [found for module, path in places if (found := self._named(module, path, class_name))]
        if unchanged := next((it for it in named if it.mark == mark), None):
            return unchanged
        # Its values have changed, it has moved, or its name or position has been given to another.
        kin = [it for it in self._by_class(class_name) if it.mark == mark or _may_differ(it)]
        by_name = [it for it in named if "[#" not in it.path and _may_differ(it)]
        for candidates in (
            [it for it in by_name if it.label == label] if len(by_name) == len(places) else [],
            [it for it in kin if it.mark == mark],
            [it for it in by_name if it.label == label],
            [it for it in kin if label and it.label == label],
            by_name,
        ):
            if len({id(it.value) for it in candidates}) == 1:
                return candidates[0]
        return None

    def _named(self, module: str, path: str, class_name: str) -> Constant | None:
        named = [constant for constant in self._by_path.get(path, ()) if _is_a(constant, class_name)]
        named = [constant for constant in named if constant.module == module] or named
        return named[0] if len({id(constant.value) for constant in named}) == 1 else None

    def _by_class(self, class_name: str) -> list[Constant]:
        if class_name not in self._kin:
            self._kin[class_name] = [constant for constant in self._all if _is_a(constant, class_name)]
        return self._kin[class_name]

    @cached_property
    def _by_path(self) -> dict[str, list[Constant]]:
        found: dict[str, list[Constant]] = {}
        for constant in self._all:
            found.setdefault(constant.path, []).append(constant)
        return found


def _may_differ(constant: Constant) -> bool:
    """Python shares equal literals, so a field may hold a constant's tuple by mere chance."""
    return type(constant.value) not in (tuple, frozenset, bytes)


def _is_a(constant: Constant, class_name: str) -> bool:
    cls = type(constant.value)
    former = [name.rpartition(".")[2] for _, history in histories(cls) for name in history.formerly]
    return class_name == cls.__name__ or class_name in former
