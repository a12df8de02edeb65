import pytest
from twins import Engine, reasons

import pyengine as pe
from pyengine.compiler.jobs import compile_method


class Velocity(pe.Component):
    dy: float = 0.0


class Ball(pe.Component, phase=pe.Phase.PHYSICS):
    velocity: Velocity = pe.sibling()

    def update(self, dt):
        self.transform.y += self.velocity.dy
        if self.transform.y > 10:
            self.send("landed")


class Talker(pe.Component):
    def __init__(self):
        self.volume = 1.0

    def update(self, dt):
        self.transform.x += self.volume


def test_it_names_the_line_the_reason_and_the_count(no_hurry):
    world = pe.World()
    world.spawn_many(7, Velocity(), Ball())
    world.spawn(Velocity(20), Ball())
    world.wait_for_compiler()
    world.step(2)
    explanation = world.explain(Ball)
    assert explanation.tier == "blocks"
    assert (explanation.compiled, explanation.native_updates, explanation.python_updates) == (True, 16, 0)
    assert str(explanation).splitlines()[:5] == [
        "Ball.update: native",
        "  16 updates ran natively, and 0 in Python",
        "  tier: blocks for 14, specialised code for 2",
        "  2 exits from blocks (12.5%): it calls self.send()",
        '    test_explaining_blocks.py, line 18: self.send("landed")',
    ]


def test_blocks_refuse_a_method_that_no_entity_could_get_through():
    refusal = compile_method(Talker, None, pe.World()).refusal
    assert refusal == (26, "it uses Talker.volume, which is not a declared field")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("self.enabled = False", "it assigns self.enabled"),
        ("self.a = self.n if self.flag else None", "self.a is given what may not be a float"),
        ("for i in range(60):\n for j in range(60):\n  self.a += i * j", "a loop is too long to unroll"),
    ],
)
def test_the_reason_names_what_is_at_fault(line, reason):
    assert reason in Engine(line, []).reasons()


def test_it_answers_before_the_class_is_in_the_world():
    assert pe.World().explain(Ball).compiled


def test_nothing_is_compiled_when_the_compiler_is_off():
    explanation = pe.World(compile=False).explain(Ball)
    assert not explanation.compiled
    assert "compile=False" in str(explanation)


def test_a_data_class_costs_nothing():
    assert str(pe.World().explain(Velocity)) == "Velocity has no update, so it costs nothing"


def test_a_data_class_stands_for_its_managers():
    class Tank(pe.Component):
        fuel: float = 1.0

    class Burn(pe.Manager[Tank]):
        def __init__(self):
            self.rate = 2.0

        def each(self, tank, dt):
            tank.fuel -= self.rate * dt

    world = pe.World()
    world.spawn(Tank())
    assert world.explain(Tank).compiled
    world.step()
    assert str(world.explain(Burn)).startswith("Burn.each for Tank: native")


def test_it_answers_for_a_manager_that_is_not_made_yet_and_does_not_make_it():
    class Boat(pe.Component):
        pass

    class Drag(pe.Manager[Boat]):
        def __init__(self):
            pytest.fail("it was made")

        def each(self, boat, dt):
            boat.transform.x -= self.rate

    assert str(pe.World().explain(Drag)).startswith("Drag.each for Boat: compiled, and yet to run\n")


def test_the_whole_schedule_is_listed_by_phase_in_running_order():
    world = pe.World()
    world.spawn(Velocity(), Ball(), Talker())
    headings = [
        line.split(":")[0] for line in str(world.explain()).splitlines() if not line.startswith("   ")
    ]
    assert headings == ["UPDATE", "  Talker.update", "PHYSICS", "  Ball.update"]


def test_it_takes_a_class_and_not_an_instance():
    with pytest.raises(TypeError, match="takes a component or manager class"):
        pe.World().explain(Ball())


def test_a_class_that_is_not_there_stands_for_its_subclasses_that_are():
    class Tank(pe.Component):
        fuel: float = 1.0

    class BigTank(Tank):
        pass

    class Burn(pe.Manager[Tank]):
        def each(self, tank, dt):
            tank.fuel -= dt

    class BeachBall(Ball):
        pass

    world = pe.World()
    assert world.explain(Tank).compiled and "Burn.each for Tank" in str(world.explain(Tank))
    world.spawn_many(8, BigTank(), BeachBall(), Velocity())
    world.step()
    assert [world.explain(cls).native_updates for cls in (Tank, Ball)] == [8, 8]


def test_a_data_class_whose_manager_works_once_a_tick_is_not_called_free():
    assert str(pe.World().explain(pe.Body)) == "Movement.update: once a tick, for every Body at once"


def test_a_check_is_listed_only_once_it_has_failed():
    class Share(pe.Component):
        among: int = 1

        def update(self, dt):
            self.transform.x = 6 / self.among

    world = pe.World()
    shares = world.spawn_many(50, Share())
    world.step()
    assert "exit" not in str(world.explain(Share))
    shares[0][Share].among = 0
    with pytest.raises(ZeroDivisionError):
        world.step()
    assert "it divides by zero" in str(world.explain(Share))


def test_it_looks_into_the_games_functions_but_not_the_engines():
    class Bell(pe.Component):
        def update(self, dt):
            if self.transform.x > 0:
                self.world.audio.play("bell.wav")
            if self.transform.y > 0:
                self.ring()

        def ring(self):
            print("ding")

    assert reasons(pe.World(), Bell).splitlines() == [
        "it calls play()",
        "it calls ring(), where it calls print()",
    ]
