"""The messages that the world itself posts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyengine._core.ecs.entity import Entity


@dataclass(frozen=True, slots=True)
class Spawned:
    """Posted to subscribers for each new entity."""

    entity: Entity
    """The new one. It may have died since."""


@dataclass(frozen=True, slots=True)
class Destroyed:
    """Posted to subscribers for a batch of dead entities, while look-ups through them still work."""

    entities: tuple[Entity, ...]
    """Each dead entity is in exactly one batch."""


@dataclass(frozen=True, slots=True)
class Unloaded:
    """Posted to subscribers when `entity.unload()` has taken an entity's components."""

    entity: Entity
    """The one that was unloaded."""


@dataclass(frozen=True, slots=True)
class Loaded:
    """Posted to subscribers when `entity.load()` has given an entity its components again."""

    entity: Entity
    """The one that was loaded."""


@dataclass(frozen=True, slots=True)
class Restored:
    """Sent to every entity, and then to subscribers, when a snapshot or a save has been put in place."""
