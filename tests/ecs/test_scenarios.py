"""Faults that games meet in other engines, each with its neighbours."""

import gc
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

import pyengine as pe


class Counter(pe.Component):
    runs: int = 0
    deadly: bool = False
    victims: list = []

    def update(self, dt):
        self.runs += 1
        if self.deadly:
            for victim in self.victims:
                victim.destroy()


@pytest.mark.parametrize(
    ("victims", "runs"),
    [((1, 3), [1, 1, 1, 0, 1]), ((0,), [1] * 5), ((2, 4), [1, 1, 0, 1, 0]), (range(5), [1, 1, 0, 0, 0])],
)
def test_the_second_counter_destroys_others_in_its_update(world, victims, runs):
    counters = [world.spawn(Counter())[Counter] for _ in range(5)]
    counters[1].deadly, counters[1].victims = True, [counters[index].entity for index in victims]
    world.step()
    assert [counter.runs for counter in counters] == runs
    world.step()
    assert [counter.runs for counter in world.query(Counter)] == [2] * (5 - len(victims))


def test_the_second_counter_destroys_itself_and_the_fourth_in_a_nested_query_loop(world):
    counters, inner = [world.spawn(Counter())[Counter] for _ in range(5)], []
    for counter in world.query(Counter):
        counter.runs += 1
        if counter is counters[1]:
            counter.entity.destroy()
            counters[3].entity.destroy()
        inner.append([counters.index(other) for other in world.query(Counter)])
    assert [counter.runs for counter in counters] == [1, 1, 1, 0, 1]
    assert inner == [[0, 1, 2, 3, 4], [0, 2, 4], [0, 2, 4], [0, 2, 4]]


@pytest.mark.parametrize("change", ["remove", "disable", "replace"])
def test_a_counter_taken_out_earlier_in_the_pass_does_not_run(world, change):
    class Saboteur(pe.Component):
        runs: int = 0
        active: bool = False

        def update(self, dt):
            self.runs += 1
            if self.active and change == "disable":
                last.enabled = False
            elif self.active:
                last.entity.remove(Saboteur)
                if change == "replace":
                    last.entity.add(Saboteur())

    first, middle, last = (world.spawn(Saboteur(active=n == 0))[Saboteur] for n in range(3))
    world.step()
    assert (first.runs, middle.runs, last.runs) == (1, 1, 0)
    assert sum(saboteur.runs for saboteur in world.query(Saboteur)) == 2


def test_an_enemy_killed_three_times_dies_once(world):
    class Enemy(pe.Component):
        stops: int = 0

        def stop(self):
            self.stops += 1
            self.entity.destroy()

    enemy, batches = Enemy(), []
    entity = world.spawn(enemy)
    world.spawn_many(2, Counter(deadly=True, victims=[entity]))
    world.subscribe(pe.Destroyed, batches.append)
    world.subscribe(str, lambda message: entity.destroy())
    world.post("timer", delay=0.1)
    world.step(10)
    assert (enemy.stops, batches, len(world)) == (1, [pe.Destroyed((entity,))], 2)


def test_fire_added_to_a_rat_that_died_this_tick_leaves_no_orphan(world):
    class Fire(pe.Component):
        started: bool = False

        def start(self):
            self.started = True

    class Torch(pe.Component, after=Counter):
        def update(self, dt):
            rat.add(fire)
            self.enabled = False

    rat, fire = world.spawn(), Fire()
    world.spawn(Counter(deadly=True, victims=[rat]), Torch())
    world.step()
    heir = world.spawn()
    assert (fire.started, len(world.query(Fire)), Fire in heir) == (False, 0, False)
    assert world.spawn(fire)[Fire].started


@pytest.mark.parametrize("how", ["remove", "destroy"])
def test_a_kept_component_and_array_reach_no_one_after_the_pool_grows(world, how):
    entity = world.spawn(Counter(runs=7))
    world.spawn(Counter(runs=0))
    kept = entity[Counter]
    with world.query(Counter).arrays() as counters:
        column = counters.runs
    entity.remove(Counter) if how == "remove" else entity.destroy()
    world.step()
    world.spawn_many(5000, Counter(runs=1))
    kept.runs += 1
    column[:] = -1
    assert kept.runs == 8
    assert [counter.runs for counter in world.query(Counter)] == [1] * 5001


@pytest.mark.parametrize("in_a_tick", [False, True])
def test_the_middle_of_three_components_raises_in_stop(world, in_a_tick):
    stopped, batches = [], []

    class First(pe.Component):
        def stop(self):
            stopped.append(type(self).__name__)

    class Middle(pe.Component):
        def stop(self):
            raise KeyError("stuck")

    entity = world.spawn(First(), Middle(), type("Last", (First,), {})())
    killer = world.spawn(Counter(deadly=in_a_tick, victims=[entity]))
    world.subscribe(pe.Destroyed, batches.append)
    with pytest.raises(KeyError, match="stuck"):
        world.step() if in_a_tick else entity.destroy()
    assert (stopped, entity.alive, list(world)) == (["Last", "First"], False, [killer])
    world.step()
    assert (len(stopped), batches) == (2, [pe.Destroyed((entity,))])


def test_a_component_that_raises_in_stop_is_removed_all_the_same(world):
    class Stuck(pe.Component):
        def stop(self):
            raise KeyError

    entity = world.spawn(Stuck())
    with pytest.raises(KeyError):
        entity.remove(Stuck)
    assert Stuck not in entity
    entity.destroy()


def test_a_lambda_and_a_temporarys_method_survive_garbage_collection(world):
    log = []

    class Temporary:
        def hear(self, message):
            log.append("method")

    world.subscribe(str, lambda message: log.append("lambda"))
    world.subscribe(str, Temporary().hear)
    gc.collect()
    world.post("hello")
    world.step()
    assert log == ["lambda", "method"]


@dataclass
class Ping:
    n: int = 0


class Pong:
    pass


def test_a_handler_posts_a_thousand_more_of_its_own_message(world):
    class Fan(pe.Component):
        heard: list = []

        @pe.on(Ping)
        def hear(self, message):
            self.heard.append(message.n)
            if message.n == 0:
                for n in range(1, 1001):
                    self.world.post(Ping(n), to=self.entity)

    entity = world.spawn(Fan())
    world.post(Ping(), to=entity)
    world.step()
    assert entity[Fan].heard == list(range(1001))


def test_handlers_that_send_to_each_other_for_ever_hit_a_limit(world):
    class Left(pe.Component):
        @pe.on(Ping)
        def answer(self, message):
            self.send(Pong())

    class Right(pe.Component):
        @pe.on(Pong)
        def answer(self, message):
            self.send(Ping())

    entity = world.spawn(Left(), Right(), Counter())
    with pytest.raises(pe.LimitError, match=r"Ping|Pong"):
        entity.send(Ping())
    entity.remove(Right)
    entity.send(Ping())
    world.step()
    assert entity[Counter].runs == 1


@pytest.mark.parametrize("replies", [1, 2])
def test_subscribers_that_post_to_each_other_for_ever_hit_a_limit(replies):
    world, heard = pe.World(), []
    world.subscribe(Ping, lambda message: [world.post(Pong()) for _ in range(replies)])
    world.subscribe(Pong, lambda message: world.post(Ping()))
    world.subscribe(str, heard.append)
    world.post(Ping())
    world.post("unrelated", delay=2 / 60)
    with pytest.raises(pe.LimitError, match=r"Ping|Pong"):
        world.step()
    world.step()
    assert (heard, world.tick) == (["unrelated"], 2)


def test_a_subscriber_that_spawns_for_each_spawn_hits_a_limit():
    world = pe.World()
    world.subscribe(pe.Spawned, lambda message: world.spawn_many(1000))
    world.spawn()
    with pytest.raises(pe.LimitError, match="Spawned"):
        world.step()


def test_a_start_that_spawns_its_own_kind_hits_a_limit(world):
    class Cell(pe.Component):
        def start(self):
            self.world.spawn(Cell())

    with pytest.raises(pe.LimitError, match=r"Cell\.start"):
        world.spawn(Cell())
    assert len(world) == 0


GOSSIP = """
import hashlib, sys
import pyengine as pe

class Agent(pe.Component):
    mood: float = 0.0
    friends: set = set()

    def update(self, dt):
        world = self.world
        friend = world.random.choice(list(self.friends))
        if world.random.random() < 0.5:
            friend.send(self.mood + world.random.random())
        else:
            world.post(self.mood + 1.0, to=friend, delay=world.random.random() / 10)

    @pe.on(float)
    def listen(self, mood):
        self.mood = (self.mood * 31 + mood) % 1009

world = pe.World(seed=int(sys.argv[1]))
agents = [world.spawn(Agent(), name=f"agent {n}") for n in range(200)]
for agent in agents:
    agent[Agent].friends.update(world.random.sample(agents, 5))
world.step(500)
state = [(agent.entity.name, agent.mood.hex()) for agent in world.query(Agent)], world.random.getstate()
print(hashlib.sha256(repr(state).encode()).hexdigest())
"""


def test_gossiping_agents_reach_one_state_under_any_hash_seed(tmp_path):
    script = tmp_path / "gossip.py"
    script.write_text(GOSSIP)

    def final_state(seed, hash_seed):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, script, seed], env=environment)

    states = {final_state("1", hash_seed) for hash_seed in ("0", "1", "4242")}
    assert len(states) == 1
    assert final_state("2", "0") not in states
