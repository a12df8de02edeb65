"""Odd programs, each of which once told the native path from Python."""

import gc
import weakref

import pytest
from twins import both_ways, compare, define, reasons, tally, xs

import pyengine as pe
from pyengine.compiler.blocks import compilation

ROWS = [{"own": {"a": float(index), "n": index}} for index in range(40)]


def test_a_shape_that_grows_natively_into_view_is_drawn(tmp_path):
    class Swell(pe.Component):
        shape: pe.Shape = pe.sibling()

        def update(self, dt):
            self.shape.width = 2 if self.world.tick < 2 else 3000

    def scenario(world):
        world.spawn_many(8, pe.Transform(x=-1000, y=4), pe.Shape(width=2, height=2), Swell())
        with pe.Game(world, size=(8, 8), headless=True) as game:
            for _ in range(3):
                game.frame()
            game.screenshot(tmp_path / "frame.png")
        return any(pe.Image(tmp_path / "frame.png").value.data[::4])

    assert both_ways(scenario)


def test_a_field_that_is_put_back_is_seen_changed_meanwhile_through_a_target():
    rows = [{"own": {}, "other": {"v": 1.0}, "aim": index} for index in range(40)]
    compare("old = self.other.v\nself.other.v = 5\nself.b = self.target[Other].v\nself.other.v = old", rows)


def test_a_decorator_that_poses_as_its_function_is_called():
    calls = []

    class Proxy:  # as the wrapt package makes them
        def __init__(self, function):
            self.function = function

        @property
        def __class__(self):
            return type(self.function)

        def __getattr__(self, name):
            return getattr(self.function, name)

        def __get__(self, instance, owner):
            return self if instance is None else lambda *arguments: self(instance, *arguments)

        def __call__(self, *arguments):
            calls.append(self.__name__)
            return self.function(*arguments)

    @Proxy
    def double(value):
        return 2 * value

    class Whole(pe.Component):
        @Proxy
        def update(self, dt):
            self.transform.x += 1

    class Method(pe.Component):
        @Proxy
        def move(self):
            self.transform.x += 1

        def update(self, dt):
            self.move()

    class Property(pe.Component):
        @property
        @Proxy
        def gain(self):
            return 1

        def update(self, dt):
            self.transform.x += self.gain

    class Function(pe.Component):
        def update(self, dt):
            self.transform.x = double(self.transform.x)

    world = pe.World()
    for _ in range(4):
        world.spawn(Whole(), Method(), Property(), Function())
    world.step()
    assert (calls, xs(world)) == (
        [n for n in ("update", "move", "gain", "double") for _ in range(4)],
        [6] * 4,
    )


def test_compiling_runs_none_of_the_games_code():
    touched = []

    class Lazy:
        def __getattribute__(self, name):
            touched.append(name)
            raise RuntimeError("not configured yet")

    lazy = Lazy()

    class Careful(pe.Component):
        LAZY = None
        rare: int = 0

        def update(self, dt):
            self.transform.x += 1
            if self.rare == 1:
                lazy()
            if self.rare == 2:
                self.entity.get(lazy)
            if self.rare == 3:
                self.LAZY()

    Careful.LAZY = lazy
    world = pe.World()
    world.spawn_many(4, Careful())
    world.step()
    assert (touched, tally(world, Careful).in_blocks) == ([], 4)


def test_a_fault_in_the_compiler_leaves_the_method_to_the_other_tiers(monkeypatch):
    class Mover(pe.Component):
        def update(self, dt):
            self.transform.x += 1

    monkeypatch.setattr(compilation, "assemble", lambda *_: [][0])
    world = pe.World()
    world.spawn_many(4, Mover())
    world.step(2)
    assert xs(world) == [2] * 4
    assert "the compiler failed with IndexError" in reasons(world, Mover)


def test_an_integer_too_long_to_print_is_not_refused():
    compare(f"if self.flag:\n    self.a = 0x{'f' * 5000} % 7", [*ROWS, {"own": {"flag": True}}])


def test_alternative_patterns_are_tried_only_until_one_matches():
    class Dealer(pe.Component):
        dealt: int = 0

        @property
        def card(self):
            self.dealt += 1
            return self.dealt

        def update(self, dt):
            match 1:
                case self.card | self.card:
                    self.transform.x = self.dealt

    def scenario(world):
        world.spawn_many(4, Dealer())
        world.step()
        return xs(world)

    assert both_ways(scenario) == [1] * 4


def test_a_global_is_not_mistaken_for_a_comprehensions_variable():
    source = "def update(self, dt):\n    global last\n    last = self.transform.x\n"
    namespace = define(f"{source}    if last < 0:\n        [last for last in ()]\n", {})
    cls = type("Noting", (pe.Component,), {"update": namespace["update"]})
    world = pe.World()
    world.spawn_many(4, cls(), pe.Transform(x=3))
    world.step()
    assert namespace["last"] == 3


def test_what_an_inner_function_declares_global_stays_local_outside_it():
    body = "if self.flag:\n    def inner():\n        global COUNT\nCOUNT = 7\nself.a = COUNT"
    assert compare(body, ROWS).tally().in_blocks == 40


@pytest.mark.parametrize(
    "heavy",
    [
        "for i in range(60):\n for j in range(60):\n  for k in range(60):\n   for l in range(60):\n    pass",
        "s, t = (self.a,), (self.b,)\nfor i in range(60):\n s, t = (s, s), (t, t)\nu = s if self.n else t",
    ],
    ids=["loops", "tuples"],
)
def test_a_rare_branch_too_large_to_unroll_is_an_exit_and_the_rest_stays_in_blocks(heavy):
    body = "if self.flag:\n" + "".join(f"    {line}\n" for line in heavy.splitlines()) + "self.a += 1"
    assert compare(body, ROWS).tally() == (40, 0)


@pytest.mark.parametrize("attribute", ["each", "closure"])
def test_a_world_is_not_kept_alive_by_its_managers_programs(attribute):
    class Tank(pe.Component):
        fuel: float = 9.0

    class Burn(pe.Manager[Tank]):
        def each(self, tank, dt):
            tank.fuel -= self.closure()

    class Level:
        rate = 1.0

        def __init__(self):
            self.world = pe.World()
            self.world.spawn_many(4, Tank())
            callback = (lambda *_: self.rate) if attribute == "each" else self.callback()
            setattr(self.world.manager(Burn), attribute, callback)
            self.world.step()

        def callback(self):
            return lambda: self.rate

    level = weakref.ref(Level())
    gc.collect()
    assert level() is None


def test_a_redefined_manager_is_not_kept_alive_by_its_programs():
    def level():
        class Burn(pe.Manager[Tank]):
            def each(self, tank, dt):
                tank.fuel -= world.tick

        world = pe.World()
        world.spawn_many(4, Tank())
        world.step()
        return weakref.ref(world)

    class Tank(pe.Component):
        fuel: float = 9.0

    worlds = [level() for _ in range(3)]
    gc.collect()
    assert [world() for world in worlds[:2]] == [None, None]


def test_a_finalizer_never_runs_between_working_results_out_and_writing_them():
    class Counter(pe.Component):
        STEP = 1
        count: int = 0

        def update(self, dt):
            self.count += self.STEP

    class Litter:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            if littering:
                parts[0].count += 1000
                finalized.append(None)
                Litter()

    world = pe.World()
    parts = [world.spawn(Counter())[Counter] for _ in range(8)]
    parts[-1].STEP = 2
    world.step()
    littering, finalized, thresholds = True, [], gc.get_threshold()
    Litter()
    gc.set_threshold(1, 1, 1)
    try:
        world.step(50)
    finally:
        littering = False
        gc.set_threshold(*thresholds)
    assert parts[0].count == 51 + 1000 * len(finalized)


@pytest.mark.parametrize(
    "inner",
    [
        "(lambda self: 1 if self else lambda self: 2)(None)",
        "(lambda self, other=lambda self: 2: 1).__defaults__[0]",
        "[lambda self: 1, lambda self: 2][1]",
    ],
)
def test_a_lambda_is_told_from_another_on_its_line(inner):
    step = define(f"def make():\n    return {inner}\n", {})["make"]()

    class Mover(pe.Component):
        stride = step

        def update(self, dt):
            self.transform.x += self.stride()

    world = pe.World()
    world.spawn_many(4, Mover())
    world.step()
    assert (xs(world), tally(world, Mover).in_blocks) == ([2] * 4, 4)
