"""Sending, posting and subscribing."""

import enum
import functools
import math
from dataclasses import dataclass

import pytest

import pyengine as pe


@dataclass
class Hurt:
    amount: int = 1


class Burnt(Hurt):
    pass


class Signal(enum.IntEnum):
    GO = 1
    HALT = 2


class Ear(pe.Component):
    heard: list = []

    @pe.on(Hurt)
    def hear(self, message):
        self.heard.append(message)


def listen(world, topic):
    heard = []
    world.subscribe(topic, heard.append)
    return heard


def test_send_delivers_at_once_to_that_entity_alone(world):
    entity, other, subscribed = world.spawn(Ear()), world.spawn(Ear()), listen(world, Hurt)
    message = Hurt()
    entity.send(message)
    assert entity[Ear].heard[0] is message
    world.step()
    assert (len(entity[Ear].heard), other[Ear].heard, subscribed) == (1, [], [])


def test_a_class_matches_its_subclasses_and_the_unheard_is_harmless(world):
    entity = world.spawn(Ear())
    for message in (Burnt(2), "noise", None, [], Signal.GO):
        entity.send(message)
        world.post(message)
    world.step()
    assert entity[Ear].heard == [Burnt(2)]


def test_handlers_run_in_order_of_attachment(world):
    class First(pe.Component):
        @pe.on(list)
        def sign(self, names):
            names.append(type(self).__name__)

    Second, Third = type("Second", (First,), {}), type("Third", (First,), {})
    entity, names = world.spawn(Third(), First()), []
    entity.add(Second())
    entity.send(names)
    assert names == ["Third", "First", "Second"]


def test_an_enum_member_matches_only_itself_and_its_class_matches_all(world):
    heard = []

    class Driver(pe.Component):
        @pe.on(Signal.GO)
        def go(self, message):
            heard.append("go")

        @pe.on(Signal)
        def any_signal(self, message):
            heard.append(message.name)

    entity, posted = world.spawn(Driver()), listen(world, Signal.HALT)
    for message in (Signal.GO, Signal.HALT, 1, 2):
        entity.send(message)
        world.post(message)
    world.step()
    assert (heard, posted) == (["go", "GO", "HALT"], [Signal.HALT])


def test_a_second_parameter_is_given_the_sender(world):
    senders = []

    class Curious(pe.Component):
        @pe.on(Hurt)
        def hear(self, message, sender):
            senders.append(sender)

    entity = world.spawn(Ear(), Curious())
    entity[Ear].send(Hurt())
    entity.send(Hurt())
    world.post(Hurt(), to=entity)
    world.step()
    assert senders == [entity[Ear], None, None]
    assert len(entity[Ear].heard) == 3


def test_stacked_topics_call_a_handler_once_for_each_message(world):
    class Wide(Ear):
        @pe.on(Hurt)
        @pe.on(Burnt)
        @pe.on(str)
        def hear(self, message):
            self.heard.append(message)

    entity = world.spawn(Wide())
    entity.send(Burnt())
    entity.send("word")
    assert entity[Wide].heard == [Burnt(), "word"]


def test_an_override_or_a_wrapper_is_still_the_handler(world):
    def wrapped(method):
        return functools.wraps(method)(lambda *args: method(*args))

    class Muffled(Ear):
        @wrapped
        def hear(self, message):
            self.heard.append("muffled")

    entity = world.spawn(Muffled())
    entity.send(Hurt())
    assert entity[Ear].heard == ["muffled"]


def test_posts_arrive_first_in_first_out_after_the_last_phase(world):
    log = []

    class Early(pe.Component, phase=pe.Phase.INPUT):
        def update(self, dt):
            self.world.post(Hurt(2), to=self.entity)
            self.world.post(Hurt(3))

    class Late(pe.Component, phase=pe.Phase.LATE):
        def update(self, dt):
            log.append("late")

    world.spawn(Early(), Late(), Ear(log))
    world.subscribe(Hurt, lambda message: log.append(message.amount))
    world.post(Hurt(1))
    assert log == []
    world.step()
    assert log == ["late", 1, Hurt(2), 3]


def test_a_post_made_during_delivery_runs_last_in_that_tick(world):
    heard = listen(world, str)
    world.subscribe(int, lambda message: world.post("reply"))
    world.post(1)
    world.post("waiting")
    world.step()
    assert heard == ["waiting", "reply"]


@pytest.mark.parametrize(
    ("delay", "ticks"), [(0, 1), (0.001, 1), (1 / 60, 1), (0.04, 2), (0.045, 3), (1, 60)]
)
def test_a_delayed_post_arrives_at_the_end_of_the_nearest_tick(world, delay, ticks):
    world.step(7)
    heard = listen(world, str)
    world.post("ring", delay=delay)
    world.step(ticks - 1)
    assert heard == []
    world.step()
    assert heard == ["ring"]


def test_a_timer_that_posts_itself_again_does_not_drift(world):
    ticks = []

    def ring(message):
        ticks.append(world.tick)
        world.post(message, delay=0.1)

    world.subscribe(str, ring)
    world.post("ring", delay=0.1)
    world.step(60)
    assert ticks == list(range(5, 60, 6))


def test_posts_due_in_one_tick_keep_the_order_of_posting(world):
    heard = listen(world, int)
    world.post(1, delay=3.2 / 60)
    world.post(2, delay=2.8 / 60)
    world.step(2)
    world.post(3)
    world.step()
    assert heard == [1, 2, 3]


@pytest.mark.parametrize("delay", [-1, math.nan, math.inf])
def test_an_impossible_delay_is_refused(world, delay):
    with pytest.raises(pe.EngineError, match="delay of Hurt"):
        world.post(Hurt(), delay=delay)


def test_a_post_goes_only_to_an_entity_of_that_world(world):
    for target in (pe.World().spawn(), world.spawn(Ear())[Ear], 1):
        with pytest.raises(pe.EngineError, match="entity"):
            world.post(Hurt(), to=target)


def test_subscribers_hear_in_order_of_subscription_whatever_their_topic(world):
    log = []
    for name, topic in (("a", Hurt), ("b", Burnt), ("c", object), ("d", Hurt)):
        world.subscribe(topic, lambda message, name=name: log.append(name))
    world.post(Burnt())
    world.post(Hurt())
    world.step()
    assert "".join(log) == "abcdacd"


def test_cancelling_works_at_once_and_may_be_repeated(world):
    heard = []
    world.subscribe(int, lambda message: message == 2 and later.cancel())
    later = world.subscribe(int, heard.append)
    for message in (1, 2, 3):
        world.post(message)
    world.step()
    later.cancel()
    assert heard == [1]


def test_a_subscription_made_during_a_delivery_starts_with_the_next_message(world):
    heard = []
    world.subscribe(int, lambda message: message == 1 and world.subscribe(int, heard.append))
    world.post(1)
    world.post(2)
    world.step()
    assert heard == [2]


def test_each_entity_is_announced_once_in_its_turn_among_the_posts(world):
    heard = listen(world, object)
    first = world.spawn()
    world.post("between")
    others = world.spawn_many(2)
    world.step(2)
    assert heard == [pe.Spawned(first), "between", *map(pe.Spawned, others)]


def test_an_entity_that_lives_less_than_a_tick_is_announced_before_its_death(world):
    heard = listen(world, object)
    entity = world.spawn()
    entity.destroy()
    world.step()
    assert heard == [pe.Spawned(entity), pe.Destroyed((entity,))]


def test_each_death_is_in_exactly_one_batch_even_when_a_batch_causes_more(world):
    entities, batches = list(world.spawn_many(6)), listen(world, pe.Destroyed)
    world.subscribe(pe.Destroyed, lambda batch: [entity.destroy() for entity in entities[:5]])
    entities[1].destroy()
    entities[0].destroy()
    world.step()
    assert sorted(entity.id for batch in batches for entity in batch.entities) == [e.id for e in entities[:5]]


def test_a_hundred_thousand_chained_posts_are_fine(world):
    heard = listen(world, int)
    world.subscribe(int, lambda n: n < 100_000 and world.post(n + 1))
    world.post(0)
    world.step()
    assert heard == list(range(100_001))


def test_a_hundred_nested_sends_are_fine(world):
    class Echo(pe.Component):
        returns: int = 0

        @pe.on(int)
        def echo(self, depth):
            if depth:
                self.send(depth - 1)
            self.returns += 1

    entity = world.spawn(Echo())
    entity.send(100)
    assert entity[Echo].returns == 101


def test_a_million_spawns_before_the_delivery_are_no_cascade():
    world = pe.World()
    heard = listen(world, str)
    world.spawn_many(1_100_000)
    world.post("ready")
    world.step()
    assert heard == ["ready"]
