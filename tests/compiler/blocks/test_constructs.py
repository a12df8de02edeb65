"""Calls, symbols, other entities and input: each runs natively, and notices what Python would."""

import enum
from collections import Counter

import pytest
from twins import both_ways, tally, xs

import pyengine as pe


class State(enum.Enum):
    IDLE = 1
    CHASE = 2


class Health(pe.Component):
    points: float = 10.0


class Follower(pe.Component):
    target: pe.Entity | None = None

    def update(self, dt):
        if self.target is not None and self.target.alive:
            self.transform.x = self.target.transform.x + 1


def test_an_inlined_function_that_is_replaced_or_given_other_defaults_is_noticed():
    def scaled(value, factor=2):
        return value * factor

    class Grow(pe.Component):
        def amount(self):
            return scaled(1)

        def update(self, dt):
            self.transform.x += self.amount()

    world = pe.World()
    parts = [entity[Grow] for entity in world.spawn_many(4, Grow())]
    world.step()
    scaled.__defaults__ = (10,)
    world.step()
    Grow.amount = lambda self: 100
    parts[0].amount = lambda: 0
    world.step()
    assert (xs(world), tally(world, Grow).singly) == ([12, 112, 112, 112], 1)


def test_super_follows_the_order_of_bases_and_notices_a_replaced_method():
    class Walk(pe.Component):
        def update(self, dt):
            self.transform.x += 1

    class Double(Walk):
        def update(self, dt):
            super().update(dt)
            self.transform.x *= 2

    class Hop(Walk):
        def update(self, dt):
            self.transform.x += 10
            super().update(dt)

    class Both(Double, Hop):
        pass

    world = pe.World()
    world.spawn_many(4, Both())
    world.step()
    Walk.update = lambda self, dt: None
    world.step()
    assert (xs(world), tally(world, Both).singly) == ([64] * 4, 0)


def test_recursion_and_long_loops_exit_for_the_entities_that_need_them():
    def triangle(n):
        return 0 if n <= 0 else n + triangle(n - 1)

    class Sum(pe.Component):
        n: int = 0

        def update(self, dt):
            self.transform.x = triangle(self.n)
            for index in range(self.n):
                self.transform.x += index

    def scenario(world):
        for n in range(40):
            world.spawn(Sum(n % 20))
        world.step()
        return xs(world)

    assert both_ways(scenario) == [(n % 20) ** 2 for n in range(40)]


def test_a_state_machine_on_an_enum_field_runs_natively_and_python_sees_its_states():
    class Guard(pe.Component):
        state: State = State.IDLE
        timer: int = 0

        def update(self, dt):
            self.timer += 1
            match self.state:
                case State.IDLE if self.timer > 1:
                    self.state = State.CHASE
                case State.CHASE:
                    self.transform.x += 1

    world = pe.World()
    guards = [entity[Guard] for entity in world.spawn_many(10, Guard())]
    world.step(3)
    assert [guard.state for guard in guards] == [State.CHASE] * 10
    guards[1].state = State.IDLE
    guards[0].entity.destroy()
    world.step()
    assert (xs(world), tally(world, Guard).singly) == ([1] + [2] * 8, 0)
    vars(guards[2])["state"] = State.IDLE
    del guards[3].state  # which leaves the class's default
    world.step()
    assert xs(world) == [2, 2, 2] + [3] * 6


def test_two_classes_that_use_one_string_field_see_each_others_writes():
    class Door(pe.Component):
        state: str = "shut"

        def update(self, dt):
            if self.state == "open":
                self.transform.x += 1
                self.state = "shut"

    class Key(pe.Component):
        door: Door = pe.sibling()

        def update(self, dt):
            if self.door.state == "shut":
                self.door.state = "open"

    world = pe.World()
    world.spawn_many(5, Door(), Key())
    world.step(4)
    assert (xs(world), tally(world).singly) == ([3] * 5, 0)


def test_siblings_of_several_subclasses_run_natively_unless_they_override_what_is_used():
    class Armour(Health):
        plates: int = 0

    class Regrowth(Health):
        points = 50.0

    class Ghost(Health):
        points = property(lambda self: -1.0, lambda self, value: None)

    class Poison(pe.Component):
        health: Health = pe.sibling()

        def update(self, dt):
            self.health.points -= 1
            self.transform.x = self.health.points

    world = pe.World()
    for kinds in [(Health,), (Armour,), (Regrowth,), (Ghost,), (Regrowth, Armour), (Regrowth, Health)] * 2:
        world.spawn(Poison(), *(kind() for kind in kinds))
    world.step()
    assert (xs(world), tally(world, Poison).singly) == ([9, 9, 49, -1, 49, 9] * 2, 2)


def test_a_sibling_that_is_the_component_itself_shares_its_fields():
    class Leech(Health):
        health: Health = pe.sibling()

        def update(self, dt):
            self.points += 1
            self.transform.x = self.health.points

    world = pe.World()
    world.spawn_many(4, Leech())
    world.step()
    assert xs(world) == [11] * 4


def test_a_target_is_read_natively_until_it_dies_and_its_slot_is_reused():
    world = pe.World()
    leader = world.spawn(pe.Transform(x=5))
    world.spawn_many(4, Follower(leader))
    world.step()
    leader.destroy()
    world.step()
    world.spawn(pe.Transform(x=99))
    world.step()
    assert (xs(world), tally(world, Follower).singly) == ([6] * 4 + [99], 0)


@pytest.mark.parametrize("offset", [-300, -1, 0, 1])
def test_a_target_in_the_same_pass_is_seen_as_python_would_see_it(offset):
    def scenario(world):
        chain = [entity[Follower] for entity in world.spawn_many(700, Follower())]
        for index, follower in enumerate(chain[1:], 1):
            follower.target = chain[(index + offset) % 700].entity
        world.step(2)
        return xs(world)

    both_ways(scenario)


def test_an_exit_that_changes_a_target_is_noticed_even_when_that_is_itself():
    class Medic(pe.Component):
        patient: pe.Entity | None = None
        heals: bool = False

        def update(self, dt):
            self.transform.x = self.patient[Health].points
            if self.heals:
                self.patient[Health].points += 5

    def scenario(world):
        medics = [world.spawn(Health(), Medic(heals=index in (1, 4))) for index in range(8)]
        for medic in medics:
            medic[Medic].patient = medics[1]
        world.step()
        return xs(world)

    assert both_ways(scenario) == [10, 10, 15, 15, 15, 20, 20, 20]


def test_a_target_of_another_world_or_with_no_such_component_goes_through_python():
    class Thief(pe.Component):
        victim: pe.Entity | None = None

        def update(self, dt):
            self.transform.x = self.victim[Health].points

    world = pe.World()
    world.spawn_many(3, Thief(pe.World().spawn(Health(3))), Health(7))
    world.spawn(Thief(world.spawn()))
    with pytest.raises(pe.MissingComponentError):
        world.step()
    assert xs(world)[:3] == [3] * 3


def test_input_the_tick_and_a_named_entity_are_read_natively():
    class Walker(pe.Component):
        def update(self, dt):
            self.transform.x += self.world.input.axis("left", "right") + 10 * self.world.input.pressed(
                "right"
            )
            if (home := self.world.find("home")) is not None:
                self.transform.y = home.transform.y + self.world.tick

    world = pe.World()
    world.input.bind("left", "a")
    world.input.bind("right", "d")
    walker = world.spawn_many(5, Walker())[0]
    world.input.press("right")
    world.step(2)
    world.spawn(pe.Transform(y=100), name="home")
    world.step()
    assert (walker.transform.x, walker.transform.y, tally(world, Walker).singly) == (13, 102, 0)


def test_an_unknown_action_raises_from_the_method():
    class Typo(pe.Component):
        def update(self, dt):
            self.transform.x += self.world.input.held("jmup")

    world = pe.World()
    world.input.bind("jump", "space")
    world.spawn_many(3, Typo())
    with pytest.raises(pe.EngineError, match="did you mean 'jump'"):
        world.step()


def test_dice_run_natively_are_even_and_differ_between_entities():
    class Gambler(pe.Component):
        dice: pe.Dice = pe.sibling()
        last: int = 0
        face: int = 0

        def update(self, dt):
            self.last, self.face = self.face, self.dice.randint(1, 6)
            self.transform.x = self.dice.uniform(-2, 2)
            self.transform.y = self.dice.chance(0.25)

    def scenario(world):
        world.spawn_many(7200, pe.Dice(), Gambler())
        world.step(2)
        assert tally(world, Gambler).singly in (0, 14400)
        return [(g.last, g.face, g.transform.x, g.transform.y) for g in world.query(Gambler)]

    last, face, uniform, chance = zip(*both_ways(scenario), strict=True)
    pairs = Counter(zip(last, face, strict=True))
    assert len(pairs) == 36
    assert sum((count - 200) ** 2 / 200 for count in pairs.values()) < 67  # chi-squared, at 99.9%
    assert len(set(uniform)) > 7190
    assert -2 <= min(uniform) < -1.99 < 1.99 < max(uniform) < 2
    assert sum(chance) == pytest.approx(1800, abs=120)


def test_a_dict_that_is_changed_reordered_or_replaced_is_noticed():
    tables = {"speeds": {State.IDLE: 1.0, State.CHASE: 10.0}}

    class Walk(pe.Component):
        state: State = State.IDLE

        def update(self, dt):
            self.transform.x += tables["speeds"][self.state]

    def scenario(world):
        speeds = tables["speeds"] = {State.IDLE: 1.0, State.CHASE: 10.0}
        for state in [*State] * 20:
            world.spawn(Walk(state))
        world.step()
        speeds[State.IDLE] = speeds.pop(State.IDLE) + 1
        world.step()
        assert not (world.compile and tally(world, Walk).singly)
        tables["speeds"] = Counter({State.IDLE: 100})
        world.step()
        tables["speeds"] = {State.IDLE: 1000.0}
        with pytest.raises(KeyError):
            world.step()
        return xs(world)[:3]

    assert both_ways(scenario) == [1103, 20, 103]


def test_an_enum_with_a_hash_of_its_own_is_looked_up_by_python():
    hashed = []

    class Odd(enum.Enum):
        ONE = 1

        def __hash__(self):
            hashed.append(self)
            return 1

    speeds = {Odd.ONE: 2.0}

    class Walk(pe.Component):
        kind: Odd = Odd.ONE

        def update(self, dt):
            self.transform.x += speeds[self.kind]

    world = pe.World()
    for _ in range(40):
        world.spawn(Walk())
    hashed.clear()
    world.step()
    assert (len(hashed), xs(world)) == (40, [2] * 40)


def test_game_time_is_read_natively():
    class Follow(pe.Component):
        def update(self, dt):
            self.transform.x += self.world.time

    def scenario(world):
        world.spawn_many(40, Follow())
        world.step(3)
        return xs(world)

    assert both_ways(scenario) == [1 / 60 + 2 / 60 + 3 / 60] * 40
