"""The textbook component design in plain Python, as a baseline."""

from typing import Any


class Entity:
    """A dict of components, and a tuple that gives their update order."""

    def __init__(self, order: tuple[str, ...], **components: Any) -> None:
        self.components = components
        self.order = order
        self.alive = True
        for component in components.values():
            component.entity = self

    def update(self, dt: float) -> None:
        for name in self.order:
            self.components[name].update(dt)


class World:
    """Updates each entity in turn, and sweeps the dead once a tick."""

    def __init__(self, entities: list[Entity]) -> None:
        self.entities = entities

    def step(self, dt: float) -> None:
        for entity in self.entities:
            entity.update(dt)
        self.entities = [entity for entity in self.entities if entity.alive]
