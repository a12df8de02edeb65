"""The textbook component design in plain Python, as a baseline."""

from typing import Any


class Entity:
    """A dict of components, a tuple that gives their update order, and a list of listeners."""

    def __init__(self, order: tuple[str, ...], **components: Any) -> None:
        self.components = components
        self.order = order
        self.listeners: list[Any] = []
        self.alive = True
        for component in components.values():
            component.entity = self

    def update(self, dt: float) -> None:
        for name in self.order:
            self.components[name].update(dt)

    def add(self, name: str, component: Any) -> None:
        self.components[name] = component
        component.entity = self

    def remove(self, name: str) -> None:
        self.components.pop(name).entity = None

    def send(self, message: object) -> None:
        for listener in self.listeners:
            listener.receive(message)

    def destroy(self) -> None:
        self.alive = False
        self.order = ()
        self.components.clear()  # which breaks the cycles, so that nothing is left for the collector


class World:
    """Updates each entity in turn, and sweeps the dead once a tick."""

    def __init__(self, entities: list[Entity]) -> None:
        self.entities = entities

    def step(self, dt: float) -> None:
        for entity in self.entities:
            entity.update(dt)
        self.sweep()

    def sweep(self) -> None:
        self.entities = [entity for entity in self.entities if entity.alive]
