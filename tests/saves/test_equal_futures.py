"""Equal digests mean equal futures: for the original, the rewound, and the one loaded in a new process."""

import json
import os
import subprocess
import sys
from functools import partial

import pytest

import pyengine as pe

numpy = pytest.importorskip("numpy")
wilds = pytest.importorskip("wilds")

FIRST = int(os.environ.get("PYENGINE_SEED", "0"))
COUNT = 12 * int(os.environ.get("PYENGINE_ROUNDS", "1"))


@pytest.mark.parametrize("compile", [True, False])
def test_generated_worlds_go_on_alike(tmp_path, compile):
    futures, files = [], []
    for seed in range(FIRST + COUNT * compile, FIRST + COUNT * (compile + 1)):
        world = wilds.build(seed, compile=compile)
        snapshot = world.snapshot()
        files.append(tmp_path / f"{seed}.sav")
        world.save(files[-1])
        futures.append(wilds.future(world))
        world.restore(snapshot)
        assert wilds.future(world) == futures[-1], f"seed {seed}, rewound"
        trial = pe.World()
        trial.restore(snapshot)
        assert wilds.future(trial) == futures[-1], f"seed {seed}, copied"
        world.restore(files[-1])
        assert wilds.future(world) == futures[-1], f"seed {seed}, loaded in place"
    environment = {**os.environ, "PYTHONHASHSEED": str(FIRST + 1 + compile)}
    printed = subprocess.check_output([sys.executable, wilds.__file__, *files], env=environment, timeout=300)
    assert json.loads(printed) == futures


class Holder(pe.Component):
    value: object = None


def holding(value):
    world = pe.World(1)
    world.add(Holder(value))
    return world


def reloaded(world, tmp_path):
    world.save(tmp_path / "a.sav")
    return pe.World.load(tmp_path / "a.sav")


def test_states_with_other_futures_have_other_digests():
    assert list({0, 8}) != list({8, 0})
    for one, other in (({0, 8}, {8, 0}), (wilds.Moods.CALM, wilds.Moods.CROSS), (wilds.NOTHING, object())):
        assert holding(one).digest() != holding(other).digest()


def test_a_set_of_strings_keeps_its_order_in_one_process_and_its_members_in_another(tmp_path):
    words = {f"word {number}" for number in range(300)}
    words -= {f"word {number}" for number in range(0, 300, 3)}
    world = holding(words)
    assert list(reloaded(world, tmp_path).one(Holder).value) == list(words)
    script = (
        "import pyengine as pe\nclass Holder(pe.Component): value: object = None\n"
        "world = pe.World.load('a.sav'); held = world.one(Holder).value\n"
        "print(len(held), all(f'word {n}' in held for n in range(300) if n % 3), world.digest())"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "77"}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert printed.split() == ["200", "True", world.digest()]


def test_a_components_hash_never_changes(world):
    early, late = Holder(), Holder()
    held = {early}
    entities = world.spawn(early), world.spawn(late)
    held.add(late)
    entities[0].remove(Holder)
    entities[1].destroy()
    world.step()
    assert early in held and late in held


def test_arrays_that_share_memory_still_do_or_are_refused(tmp_path):
    data = bytearray(8)
    data, view = reloaded(holding([data, numpy.frombuffer(data, "u1")[2:]]), tmp_path).one(Holder).value
    view[1] = 7
    assert data == b"\0\0\0\7\0\0\0\0"
    columns = numpy.zeros((2, 2), order="F")
    with pytest.raises(pe.SaveError, match=r"Holder\.value.*shares memory"):
        holding([columns, columns[0]]).save(tmp_path / "b.sav")


class Ping:
    pass


class Counter(pe.Component):
    heard: int = 0

    def start(self):
        self.world.subscribe(Ping, self.count)

    def count(self, message, by=1):
        self.heard += by


class Renewing(Counter):
    subscription: pe.Subscription | None = pe.transient()

    def start(self):
        self.subscription = self.subscription or self.world.subscribe(Ping, partial(self.count, by=1))

    @pe.on(pe.Restored)
    def again(self, message):
        self.start()

    def stop(self):
        self.subscription.cancel()


class RenewingALambda(Renewing):
    def start(self):
        self.subscription = self.subscription or self.world.subscribe(Ping, lambda ping: self.count(ping))


class Helper:
    def __init__(self, counter):
        self.counter = counter

    def hear(self, message):
        self.counter.heard += 1


class ThroughAHelper(Counter):
    def start(self):
        self.helper = Helper(self)
        self.world.subscribe(Ping, self.helper.hear)


def count_for(counter, message):
    counter.heard += 1


class ThroughAFunction(Counter):
    def start(self):
        self.world.subscribe(Ping, partial(count_for, self))


@pytest.mark.parametrize("way", ["snapshot", "restore", "load"])
@pytest.mark.parametrize("cls", [Counter, Renewing, RenewingALambda, ThroughAHelper, ThroughAFunction])
def test_a_subscriber_hears_once_after_a_restore_whether_or_not_it_renews(world, tmp_path, cls, way):
    outside = []
    world.subscribe(Ping, Counter().count)  # of no world
    world.subscribe(Ping, outside.append)
    entity = world.spawn(cls())
    snapshot = world.snapshot()
    world.save(tmp_path / "a.sav")
    entity.destroy()
    later = world.add(cls())
    world.step()
    if way == "load":
        world = pe.World.load(tmp_path / "a.sav")
    else:
        world.restore(snapshot if way == "snapshot" else tmp_path / "a.sav")
    world.post(Ping())
    world.step()
    assert (world.one(cls).heard, later.heard, len(outside)) == (1, 0, way != "load")


class Tally(pe.Component):
    pass


class Tallies(pe.Manager[Tally]):
    def __init__(self):
        self.heard = 0
        self.subscription = self.world.subscribe(Ping, self.count)

    def count(self, message):
        self.heard += 1
        if self.heard == 2:
            self.subscription.cancel()


def test_a_managers_subscription_is_as_it_was_saved(world, tmp_path):
    world.add(Tally())
    for wanted in (1, 2, 2, 2):
        world = reloaded(world, tmp_path)
        world.post(Ping())
        world.step()
        assert world.manager(Tallies).heard == wanted


class Gong(pe.Component):
    heard: int = 0


class Gongs(pe.Manager[Gong]):
    def __init__(self):
        world = self.world
        world.subscribe(Ping, lambda _: count_for(world.one(Gong), None))


def test_neither_a_managers_lambda_nor_a_renewal_from_outside_is_heard_twice(world, tmp_path):
    world.spawn(Gong(), Counter())
    world.save(tmp_path / "a.sav")
    world.restore(tmp_path / "a.sav")
    world.subscribe(Ping, world.one(Counter).count)
    world.post(Ping())
    world.step()
    assert (world.one(Gong).heard, world.one(Counter).heard) == (1, 1)


class Attributes(dict):
    def __init__(self):
        self.__dict__ = self


def test_a_dict_that_is_its_own_attributes_still_is(tmp_path):
    world = holding(Attributes())
    world.one(Holder).value.gold = 1
    loaded = reloaded(world, tmp_path).one(Holder).value
    loaded.gold += 1
    assert loaded == {"gold": 2}


def test_a_lambda_that_nothing_would_renew_survives_a_rewind_and_is_refused_by_a_save(world, tmp_path):
    class Lazy(Counter):
        def start(self):
            self.world.subscribe(Ping, lambda ping: self.count(ping))

    lazy = world.add(Lazy())
    snapshot = world.snapshot()
    world.restore(snapshot)
    world.post(Ping())
    world.step()
    assert lazy.heard == 1
    with pytest.raises(pe.SaveError, match=r"subscriptions holds .*Lazy\.start.*lambda.*method"):
        world.save(tmp_path / "a.sav")


@pytest.mark.skipif(sys.maxsize < 2**62, reason="hashes differ in 32 bits")
def test_a_save_of_version_2_goes_on_as_it_did():
    """It is `wilds.build(7)`. Never write it again."""
    world = pe.World.load(os.path.join(os.path.dirname(__file__), "wilds-v2.sav"))
    assert wilds.future(world)[1] == 428198784
