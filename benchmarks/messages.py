"""A message to an entity with one handler, and to the one of its eight components that cares."""

from collections.abc import Callable
from dataclasses import dataclass, make_dataclass

import esper

import pyengine as pe
from benchmarks import classic
from benchmarks.contest import Contender, Target, race

SENDS = 10_000


@dataclass(slots=True)
class Hurt:
    amount: float


OTHER_MESSAGES = [make_dataclass(f"Other{number}", []) for number in range(7)]


def listener_class(topic: type) -> type[pe.Component]:
    class Listener(pe.Component):
        total: float = 0.0

        @pe.on(topic)
        def hear(self, message: Hurt) -> None:
            self.total += message.amount

    return Listener


def plain_listener_class(topic: type) -> type:
    class Listener:
        def __init__(self) -> None:
            self.total = 0.0

        def receive(self, message: Hurt) -> None:
            if type(message) is topic:
                self.total += message.amount

    return Listener


def sending(send: Callable[[Hurt], None], listeners: list) -> Contender:
    messages = [Hurt(1.5)] * SENDS

    def run() -> None:
        for message in messages:
            send(message)

    return Contender(run, lambda: [listener.total for listener in listeners])


def engine(topics: list[type]) -> Contender:
    listeners = [listener_class(topic)() for topic in topics]
    return sending(pe.World().spawn(*listeners).send, listeners)


def classic_design(topics: list[type]) -> Contender:
    entity = classic.Entity(())
    entity.listeners += [plain_listener_class(topic)() for topic in topics]
    return sending(entity.send, entity.listeners)


def plain_handler(listener) -> Callable[[Hurt], None]:
    """A function, which esper calls much faster than it does a method."""

    def hear(message: Hurt) -> None:
        listener.total += message.amount

    return hear


def esper_events(topics: list[type]) -> Contender:
    listeners = [plain_listener_class(topic)() for topic in topics]
    handlers = [plain_handler(listener) for listener in listeners]
    for topic, handler in zip(topics, handlers, strict=True):
        esper.set_handler(f"{topic.__name__} of {len(topics)}", handler)
    messages, name, dispatch = [Hurt(1.5)] * SENDS, f"Hurt of {len(topics)}", esper.dispatch_event

    def run() -> None:
        for message in messages:
            dispatch(name, message)

    # esper holds its handlers weakly, so the result does the holding.
    return Contender(run, lambda: [listener.total for listener, _ in zip(listeners, handlers, strict=True)])


def contend(title: str, topics: list[type], target: Target) -> bool:
    contenders = {
        "pyengine": engine(topics),
        "esper": esper_events(topics),
        "classic": classic_design(topics),
    }
    return race(title, contenders, SENDS, [target], 60)


def run() -> bool:
    one = contend("A message to 1 handler", [Hurt], Target("pyengine", "esper", 2))
    eight = contend("A message to 1 of 8", [*OTHER_MESSAGES, Hurt], Target("pyengine", "classic", 5))
    return one and eight
