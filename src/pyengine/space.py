"""Questions about where a world's colliders are."""

from pyengine._core.entity import Entity
from pyengine._core.space import SpaceCore


class Space(SpaceCore):
    """The colliders of one world, as `world.space`. Its answers are always up to date."""

    def pairs(self) -> list[tuple[Entity, Entity]]:
        """The entities whose colliders overlap now; a shared edge is no overlap.

        Each pair comes once, with the lower id first, and the list is sorted by ids.
        """
        pairs, _, fault = self._contacts(False)
        if fault is not None:
            raise fault
        return pairs
