"""Snapshots put a world back exactly, any number of times and in any order."""

import threading
from dataclasses import dataclass, field
from enum import Enum
from functools import partial

import pytest

import pyengine as pe


class Mood(Enum):
    CALM = 1
    CROSS = 2


class Speed(pe.Component):
    dx: float = 1.0

    def update(self, dt):
        self.transform.x += self.dx


class Bag(pe.Component):
    items: list = field(default_factory=list)
    mood: Mood = Mood.CALM


@dataclass
class Ping:
    times: int = 0


class Ears(pe.Component):
    pings: int = 0
    heard: list = pe.transient([])

    @pe.on(Ping)
    def ping(self, message):
        self.pings += message.times

    @pe.on(pe.Restored)
    def restored(self, message):
        self.heard.append("restored")

    def start(self):
        self.heard.append("start")

    def stop(self):
        self.heard.append("stop")


@pe.prefab
def walker(dx):
    return [Speed(dx), Bag()]


def digests(world, ticks):
    return [world.step() or world.digest() for _ in range(ticks)]


def test_fields_containers_and_undeclared_attributes_go_back(world):
    entity = world.spawn(speed := Speed(2), bag := Bag([1, {"keys": {3}}]))
    speed.note = ["old"]
    world.step(3)
    snapshot, digest = world.snapshot(), world.digest()
    for _ in range(2):
        world.step(5)
        bag.items[1]["keys"].add(4)
        bag.items.append(2)
        bag.mood, speed.dx, speed.enabled, bag.extra, speed.extra = Mood.CROSS, 9, False, 1, 2
        del speed.note
        assert world.digest() != digest
        world.restore(snapshot)
        assert (world.tick, entity.transform.x, speed.dx, speed.enabled) == (3, 6, 2, True)
        assert (bag.items, bag.mood, speed.note) == ([1, {"keys": {3}}], Mood.CALM, ["old"])
        assert not hasattr(bag, "extra")
        assert not hasattr(speed, "extra")
        assert world.digest() == digest


def test_an_attribute_given_to_a_component_that_had_none_goes_away(world):
    world.spawn_many(3, Speed())
    snapshot = world.snapshot()
    for speed in world.query(Speed):
        speed.extra = 1
    world.restore(snapshot)
    assert [hasattr(speed, "extra") for speed in world.query(Speed)] == [False] * 3


def test_the_dead_come_back_as_the_same_objects_and_later_entities_are_dead_for_good(world):
    old = world.spawn(speed := Speed(), name="old")
    snapshot = world.snapshot()
    old.destroy()
    later, brief = world.spawn(later_speed := Speed(7), name="later"), world.spawn()
    brief.destroy()
    world.step(2)
    world.restore(snapshot)
    assert (old.alive, later.alive, len(world)) == (True, False, 1)
    assert old[Speed] is speed
    assert (world.find("old"), world.find("later")) == (old, None)
    heirs = world.spawn(Speed(3)), world.spawn()
    assert [heir.id for heir in heirs] == [later.id, brief.id]
    assert later not in heirs
    assert brief not in heirs
    assert later_speed.dx == 7
    with pytest.raises(pe.DeadEntityError):
        later[Speed]


def test_a_handle_first_asked_for_after_the_snapshot_is_valid_again(world):
    crowd = world.spawn_many(10, Speed())
    snapshot = world.snapshot()
    victim, survivor = crowd[3], crowd[4][Speed]
    transform = victim.transform
    victim.destroy()
    world.step(40)
    world.restore(snapshot)
    assert victim.alive
    assert (victim.transform, transform.x) == (transform, 0)
    assert crowd[4][Speed] is survivor


def test_native_code_does_not_take_a_lost_entity_for_the_heir_to_its_id(world):
    class Watcher(pe.Component):
        target: pe.Entity | None = None
        seen: int = 0

        def update(self, dt):
            if self.target is not None and self.target.alive:
                self.seen += 1

    world.spawn_many(50, Watcher())
    snapshot = world.snapshot()
    lost = world.spawn()
    world.restore(snapshot)
    world.spawn()
    for watcher in world.query(Watcher):
        watcher.target = lost
    world.step(3)
    assert {watcher.seen for watcher in world.query(Watcher)} == {0}


def test_snapshots_restore_in_any_order(world):
    kept = []
    for tick in range(40):
        kept.append((world.snapshot(), world.digest()))
        world.spawn(walker(world.random.random()), parent=world.find("walker") if tick % 3 else None)
        if tick % 7 == 6:
            world.random.choice(list(world)).destroy()
        world.step()
    for index in (0, 39, 7, 8, 7, 30, 1, 39, 39):
        world.restore(kept[index][0])
        assert (world.tick, world.digest()) == (index, kept[index][1])
        world.step(2)


def test_names_parents_orders_and_recipes_go_back(world):
    parent = world.spawn(pe.Transform(x=10), name=Mood.CALM)
    first, second = (world.spawn(walker(dx), parent=parent) for dx in (1, 2))
    second.unload()
    snapshot = world.snapshot()
    first.parent, parent.name, first.update_order = None, "renamed", (Speed,)
    second.load()
    first.unload()
    first.parent = parent
    world.restore(snapshot)
    assert parent.children == (first, second)
    assert (first.world_transform.x, first.update_order) == (10, ())
    assert (world.find(Mood.CALM), world.find("renamed")) == (parent, None)
    assert (first.loaded, second.loaded) == (True, False)
    second.load()
    assert second[Speed].dx == 2


def test_posts_deaths_input_random_and_pause_go_back(world):
    ears, deaths = world.add(Ears()), []
    world.subscribe(pe.Destroyed, deaths.append)
    world.input.bind("jump", "space")
    world.input.press("jump")
    world.post(late := Ping(10), to=ears.entity, delay=3 / 60)
    world.post(Ping(1), to=ears.entity)
    (doomed := world.spawn()).destroy()
    world.time_scale = 0.5
    snapshot = world.snapshot()
    number, future = world.random.random(), digests(world, 4)
    late.times, world.paused, world.time_scale = 99, True, 2
    world.input.release("jump")
    world.restore(snapshot)
    assert world.input.pressed("jump")
    assert (world.paused, world.time_scale, doomed.alive) == (False, 0.5, False)
    assert (world.random.random(), digests(world, 4)) == (number, future)
    assert ears.pings == 11
    assert deaths == [pe.Destroyed((doomed,))] * 2


def test_no_hook_runs_and_restored_is_sent_to_entities_and_subscribers(world):
    ears, heard = world.add(Ears()), []
    world.subscribe(pe.Restored, heard.append)
    snapshot = world.snapshot()
    later = world.add(Ears())
    world.restore(snapshot)
    assert (ears.heard, later.heard, heard) == (["start", "restored"], ["start"], [pe.Restored()])


def test_a_transient_field_is_left_alone_unless_its_component_comes_back_from_the_dead(world):
    ears = world.add(Ears())
    digest = world.digest()
    ears.heard.append(threading.Lock())
    snapshot = world.snapshot()
    assert world.digest() == digest
    ears.entity.destroy()
    world.restore(snapshot)
    assert ears.heard == ["restored"]


def test_managers_go_back_and_come_and_go_with_their_subscriptions(world):
    class Tank(pe.Component):
        pass

    class Depot(pe.Manager[Tank]):
        def __init__(self):
            self.ticks, self.pings = 0, []
            self.world.subscribe(Ping, lambda ping: self.pings.append(ping.times))

        def update(self, dt):
            self.ticks += 1

    before, digest = world.snapshot(), world.digest()
    world.spawn(Tank())
    depot = world.manager(Depot)
    world.step(2)
    after = world.snapshot()
    world.restore(before)
    assert world.digest() == digest
    world.post(Ping(1))
    world.step(5)
    assert (depot.ticks, depot.pings) == (2, [])
    world.spawn(Tank())
    world.step()
    assert world.manager(Depot).ticks == 1
    world.restore(after)
    world.post(Ping(2))
    world.step()
    assert world.manager(Depot) is depot
    assert (depot.ticks, depot.pings, len(depot.components)) == (3, [2], 1)


def test_subclasses_are_served_in_the_order_of_the_restored_history(world):
    class Unit(pe.Component):
        pass

    class Army(pe.Manager[Unit]):
        pass

    kinds = [type(name, (Unit,), {}) for name in ("Archer", "Knight")]
    snapshot = world.snapshot()
    for order in (kinds, kinds[::-1]):
        world.restore(snapshot)
        for kind in order:
            world.spawn(kind())
        assert [type(unit) for unit in world.manager(Army).components] == order


def test_timers_and_tweens_go_back_and_later_ones_end(world):
    entity, calls = world.spawn(bag := Bag()), []
    timer = world.every(2 / 60, lambda: calls.append(world.tick + 1), times=3)
    world.after(4 / 60, partial(setattr, bag, "mood", Mood.CROSS), entity=entity)
    world.tween(entity, 8 / 60, x=80)
    world.step(3)
    snapshot, future = world.snapshot(), digests(world, 6)
    later = world.after(1, print)
    assert timer.finished
    world.restore(snapshot)
    assert (timer.active, later.active, bag.mood, entity.transform.x) == (True, False, Mood.CALM, 30)
    later.cancel()
    assert digests(world, 6) == future
    assert calls == [2, 4, 6, 4, 6]


def test_a_running_script_is_refused_unless_it_may_be_ended(world):
    log = []

    async def patrol():
        try:
            await pe.receive(Ping)
            log.append("heard")
        finally:
            log.append("ended")

    task = world.start_script(patrol(), entity=world.spawn(name="guard"))
    with pytest.raises(pe.SaveError, match=r"patrol on entity 'guard'.*exact=False"):
        world.snapshot()
    snapshot = world.snapshot(exact=False)
    for _ in range(2):
        world.restore(snapshot)
        world.post(Ping())
        world.find("guard").send(Ping())
        world.step()
        assert (task.active, log) == (False, ["ended"])
    assert world.snapshot().tick == 1


@pytest.mark.parametrize(
    "value", [threading.Lock(), (n for n in ()), threading.Event()], ids=["c", "gen", "py"]
)
def test_a_value_that_is_no_state_raises_naming_its_field(world, value):
    bag = world.spawn(Bag([{"deep": (value,)}]), name="mule")[Bag]
    with pytest.raises(pe.SaveError, match=r"Bag\.items on entity 'mule'.*pe\.transient"):
        world.snapshot()
    snapshot = world.snapshot(exact=False)
    bag.items.clear()
    world.restore(snapshot)
    assert bag.items[0]["deep"][0] is value


def test_a_spare_component_that_was_attached_since_is_spare_again(world):
    bag = world.add(Bag([spare := Speed(5)]))
    snapshot = world.snapshot()
    bag.entity.add(spare)
    spare.dx = 6
    world.restore(snapshot)
    assert Speed not in bag.entity
    assert world.spawn(spare)[Speed].dx == 5


def test_during_a_tick_it_takes_defer(world):
    class Rewinder(pe.Component):
        def update(self, dt):
            with pytest.raises(pe.EngineError, match=r"world\.defer"):
                self.world.snapshot()
            with pytest.raises(pe.EngineError, match=r"world\.defer"):
                self.world.restore(start)
            if self.world.tick == 2:
                self.world.defer(partial(self.world.restore, start))

    world.add(Rewinder())
    start = world.snapshot()
    world.step(4)
    assert world.tick == 1


def test_another_world_gets_a_copy_and_the_first_is_not_disturbed(world):
    async def idle():
        await pe.sleep(9)

    old = world.spawn(walker(2), ears := Ears())
    world.step(3)
    timer = world.after(1, print)
    snapshot, digest = world.snapshot(), world.digest()
    timer.cancel()
    old[Bag].items.append(1)
    late, script = world.spawn(speed := Speed()), world.start_script(idle())
    old.destroy()
    world.step()
    present, other = world.digest(), pe.World()
    other.restore(snapshot)
    assert (other.digest(), other.one(Bag).items, world.digest()) == (digest, [], present)
    assert (late[Speed], script.active, ears.heard) == (speed, True, ["start", "stop"])
    assert not timer.active
    script.cancel()
    with pytest.raises(TypeError, match="snapshot"):
        world.restore(None)


@pytest.mark.parametrize("count", [1, 12_000])
def test_a_component_first_asked_for_after_the_snapshot_lasts_through_scrubbing(world, count):
    empty = world.snapshot()
    entity = world.spawn_many(count)[0]
    full = world.snapshot()
    transform = entity.transform
    world.restore(empty)
    world.restore(full)
    assert entity.transform is transform


def test_an_array_that_has_not_changed_is_shared_and_left_alone(world):
    terrain = pytest.importorskip("numpy").zeros((300, 300))
    terrain.flags.writeable = False
    world.add(Bag([terrain]))
    assert world.snapshot().nbytes > terrain.nbytes > 100 * world.snapshot().nbytes
    world.restore(world.snapshot())


def test_a_snapshot_shares_what_has_not_changed(world):
    world.spawn_many(2000, Speed(), Bag([1, 2, 3]))
    first = world.snapshot()
    world.step()
    second = world.snapshot()
    assert first.nbytes > 2000 * 7 * 8
    assert 2000 * 8 < second.nbytes < first.nbytes / 8
