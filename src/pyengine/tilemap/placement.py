"""How a map was put into a world."""

import weakref
from collections.abc import Iterable
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.snapshot.registry_state import is_present
from pyengine.ecs.component import Component
from pyengine.tilemap.arguments import Catalog
from pyengine.tilemap.matching import Mark, Part


class Placement:
    """Which entity each part of a map became, and the options that it was loaded with.

    Each level has its own reading of the file, and this belongs to that reading. It is not state: it never
    changes once assigned, so snapshots and digests need not include it. A save does. It knows entities by id
    and its level weakly, so that a destroyed level's images are freed without waiting for the collector.
    """

    def __init__(self) -> None:
        self._level: weakref.ref[Component] | None = None
        self.catalog = Catalog(())
        self.solid: set[str] | None = None
        # The id is 0 for a part that the file had when a version 1 save, which lacked it, was loaded.
        self.parts: list[tuple[Part, int]] = []
        self.orphans: list[tuple[Mark, int]] = []  # entities whose parts a patch has removed
        self.tile_layers: set[int] = set()
        self.memo: dict[object, Any] = {}  # what one save worked out from the file, for the next

    @property
    def level(self) -> Component | None:
        return None if self._level is None else self._level()

    def assign(
        self,
        level: Component,
        catalog: Catalog,
        solid: set[str] | None,
        parts: Iterable[tuple[Part, Entity | None]],
        orphans: Iterable[tuple[Mark, Entity | None]] = (),
    ) -> None:
        self._level, self.catalog, self.solid = weakref.ref(level), catalog, solid
        self.parts = [(part, 0 if entity is None else entity.id) for part, entity in parts]
        self.orphans = [(mark, entity.id) for mark, entity in orphans if entity is not None]
        self.tile_layers = {id for part, id in self.parts if part.layer.kind == "tiles"}

    def is_live(self, source: object) -> bool:
        """Whether its level is alive, and still uses this source."""
        level = self.level
        return level is not None and is_present(level) and getattr(level, "_source", None) is source
