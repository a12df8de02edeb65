"""What Python would notice, the native path notices too."""

import functools
import importlib.util
import sys
from types import MethodType

import pytest
from twins import both_ways, compare, reasons, tally, xs

import pyengine as pe

SPEED = 2.0


def mover():
    class Mover(pe.Component):
        STEP = 1.0
        speed: float = 1.0

        def update(self, dt):
            self.transform.x += self.speed * self.STEP

    return Mover


def test_python_called_mid_pass_sees_earlier_entities_updated_and_later_ones_untouched():
    seen = []

    class Looker(pe.Component):
        looks: bool = False

        def update(self, dt):
            self.transform.x += 1
            if self.looks:
                seen.append(xs(self.world))

    world = pe.World()
    for index in range(600):
        world.spawn(Looker(looks=index in (2, 300)))
    world.step()
    assert seen == [[1] * 3 + [0] * 597, [1] * 301 + [0] * 299]
    assert tally(world, Looker).in_blocks == 598


@pytest.mark.parametrize(
    "change",
    [
        lambda later: setattr(later.transform, "x", 50),
        lambda later: setattr(later, "enabled", not later.enabled),
        lambda later: later.entity.destroy(),
        lambda later: later.entity.get(type(later)) and later.entity.remove(type(later)),
        lambda later: setattr(later, "STEP", 9),
        lambda later: setattr(later, "update", lambda dt: None),
        lambda later: vars(later).update(STEP=4),
        lambda later: setattr(type(later), "STEP", 3.0),
        lambda later: setattr(type(later), "STEP", 3),
        lambda later: setattr(type(later), "update", lambda self, dt: None),
        lambda later: setattr(type(later), "speed", property(lambda self: 8.0)),
        lambda later: later.world.spawn_many(5000, type(later)()),
    ],
)
def test_an_exit_that_changes_what_later_entities_read_is_noticed(change):
    def scenario(world):
        class Meddler(pe.Component):
            STEP = 1.0
            speed: float = 1.0
            meddles: bool = False

            def update(self, dt):
                self.transform.x += self.speed * self.STEP
                if self.meddles:
                    self.meddles = False
                    change(parts[7])

        parts = [world.spawn(Meddler(meddles=index == 3))[Meddler] for index in range(20)]
        world.step(2)
        return xs(world)

    both_ways(scenario)


def test_an_exit_that_writes_through_arrays_is_noticed():
    pytest.importorskip("numpy")

    def scenario(world):
        class Shifter(pe.Component):
            shifts: bool = False

            def update(self, dt):
                self.transform.x *= 2
                if self.shifts:
                    with self.world.query(pe.Transform).arrays() as transforms:
                        transforms.x += 1

        for index in range(6):
            world.spawn(Shifter(shifts=index == 2))
        world.step()
        return xs(world)

    assert both_ways(scenario) == [1, 1, 1, 2, 2, 2]


def test_an_optional_sibling_added_mid_pass_is_seen():
    class Boost(pe.Component):
        amount: float = 10.0

    class Runner(pe.Component):
        boost: Boost | None = pe.sibling()
        gives: bool = False

        def update(self, dt):
            self.transform.x += 1 if self.boost is None else self.boost.amount
            if self.gives:
                self.world.find("last").add(Boost())

    def scenario(world):
        world.spawn_many(4, Runner())
        world.spawn(Runner(gives=True))
        world.spawn(Runner(), name="last")
        world.step()
        return xs(world)

    assert both_ways(scenario) == [1] * 5 + [10]


def test_globals_closures_and_class_attributes_are_read_afresh(monkeypatch):
    factor = 1.0

    class Drift(pe.Component):
        BIAS = 0.0

        def update(self, dt):
            self.transform.x = SPEED * factor + self.BIAS + Drift.BIAS

    world = pe.World()
    world.spawn_many(4, Drift())
    world.step()
    assert xs(world) == [2] * 4
    monkeypatch.setitem(globals(), "SPEED", 3)
    factor, Drift.BIAS = 10.0, 0.5
    world.step()
    assert xs(world) == [31] * 4
    assert tally(world, Drift).singly == 0
    monkeypatch.delitem(globals(), "SPEED")
    with pytest.raises(NameError, match="SPEED"):
        world.step()


def test_a_replaced_builtin_is_honoured(monkeypatch):
    class Sized(pe.Component):
        def update(self, dt):
            self.transform.x = abs(self.transform.y)

    world = pe.World()
    world.spawn_many(4, Sized(), pe.Transform(y=-2))
    world.step()
    assert (xs(world), tally(world, Sized).in_blocks) == ([2] * 4, 4)
    monkeypatch.setitem(globals(), "abs", lambda value: 77)
    world.step()
    assert xs(world) == [77] * 4


def test_a_method_or_its_code_replaced_between_ticks_is_noticed():
    def double(self, dt):
        self.transform.x *= 2

    def negate(self, dt):
        self.transform.x = -self.transform.x

    cls, world = mover(), pe.World()
    world.spawn_many(4, cls(3))
    world.step()
    cls.update = double
    world.step()
    double.__code__ = negate.__code__
    world.step()
    assert (xs(world), tally(world, cls).in_blocks) == ([-6] * 4, 12)


def test_instance_attributes_that_shadow_names_are_honoured_for_those_instances_alone():
    cls, world = mover(), pe.World()
    parts = [world.spawn(cls())[cls] for _ in range(8)]
    parts[1].STEP = 5
    parts[2].update = MethodType(lambda self, dt: setattr(self.transform, "x", -1), parts[2])
    parts[3].harmless = "note"
    kept = vars(parts[4])
    world.step()
    kept["STEP"] = 100
    world.step()
    assert xs(world) == [2, 10, -1, 2, 101, 2, 2, 2]
    assert tally(world, cls).singly == 5


def test_properties_and_attribute_hooks_of_subclasses_are_honoured():
    def scenario(world):
        cls, reads = mover(), []

        class Fixed(cls):
            @property
            def speed(self):
                return 4.0

        class Spied(cls):
            def __getattribute__(self, name):
                reads.append(name)
                return super().__getattribute__(name)

        for kind in (cls, Fixed, Spied):
            for _ in range(3):
                world.spawn(kind())
        reads.clear()
        world.step()
        return xs(world), reads

    assert both_ways(scenario) == ([1] * 3 + [4] * 3 + [1] * 3, ["update", "transform", "speed", "STEP"] * 3)


def test_a_sibling_of_a_subclass_uses_that_subclass():
    class Engine(pe.Component):
        power: float = 1.0

    class Turbo(Engine):
        @property
        def power(self):
            return 9.0

    class Car(pe.Component):
        engine: Engine = pe.sibling()

        def update(self, dt):
            self.transform.x += self.engine.power + self.entity[Engine].power

    def scenario(world):
        for index in range(6):
            world.spawn(Car(), Turbo() if index == 2 else Engine())
        world.step()
        return xs(world)

    assert both_ways(scenario) == [2, 2, 18, 2, 2, 2]


def test_two_names_for_one_component_share_its_fields():
    class Tank(pe.Component):
        fuel: float = 1.0

    class Pump(pe.Component):
        left: Tank = pe.sibling()
        right: Tank = pe.sibling()
        place: pe.Transform = pe.sibling()

        def update(self, dt):
            self.left.fuel += 1
            self.place.x = self.right.fuel
            if Tank in self.entity and self.entity.get(Tank):
                self.entity.transform.x *= self.transform.x

    world = pe.World()
    world.spawn_many(4, Tank(), Pump())
    world.step()
    assert (xs(world), tally(world, Pump).in_blocks) == ([4] * 4, 4)


def test_private_names_are_mangled_as_python_does():
    class Secretive(pe.Component):
        __count: int = 0

        def update(self, dt):
            __step = 2
            self.__count += __step

    world = pe.World()
    part = world.spawn_many(4, Secretive())[0][Secretive]
    world.step()
    assert (part._Secretive__count, tally(world, Secretive).in_blocks) == (2, 4)


def test_a_decorated_method_runs_through_its_wrapper():
    calls = []

    def counted(method):
        @functools.wraps(method)
        def wrapper(self, dt):
            calls.append(self.entity.id)
            method(self, dt)

        return wrapper

    class Wrapped(pe.Component):
        @counted
        def update(self, dt):
            self.transform.x += 1

    world = pe.World()
    world.spawn_many(3, Wrapped())
    world.step()
    assert (calls, xs(world)) == ([1, 2, 3], [1] * 3)


def test_a_method_whose_file_was_edited_after_import_runs_as_imported(tmp_path):
    path = tmp_path / "edited.py"
    source = "import pyengine as pe\nclass Step(pe.Component):\n"
    source += "    def update(self, dt):\n        self.transform.x += 1\n"
    path.write_text(source)
    spec = importlib.util.spec_from_file_location("edited", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    path.write_text(source.replace("+= 1", "+= 2"))
    world = pe.World()
    world.spawn_many(3, module.Step())
    world.step()
    assert xs(world) == [1] * 3
    assert "no longer matches" in reasons(world, module.Step)


def test_a_method_with_no_source_is_not_run_in_blocks():
    namespace = {}
    exec("def update(self, dt): self.transform.x += 1", namespace)
    cls = type("Typed", (pe.Component,), {"update": namespace["update"]})
    world = pe.World()
    world.spawn_many(3, cls())
    world.step()
    assert xs(world) == [1] * 3
    assert "source is not available" in reasons(world, cls)


def test_a_very_long_or_deep_method_is_not_refused():
    for body in ("self.a += 1\n" * 3000, "self.a = " + " + ".join(["self.b"] * 600)):
        compare(body, [{"own": {"b": 0.1}}] * 3)


def test_a_tracer_sees_every_call_and_native_speed_returns_after_it():
    cls, world, lines = mover(), pe.World(), []
    world.spawn_many(5, cls())

    def tracer(frame, event, argument):
        if frame.f_code is cls.update.__code__:
            lines.append(frame.f_lineno)

    sys.settrace(tracer)
    try:
        world.step()
    finally:
        sys.settrace(None)
    world.step()
    explanation = world.explain(cls)
    assert (len(lines), explanation.python_updates, tally(world, cls).in_blocks) == (5, 5, 5)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="sys.monitoring is new in 3.12")
def test_a_monitoring_debugger_sends_methods_through_python():
    cls, world = mover(), pe.World()
    world.spawn_many(5, cls())
    sys.monitoring.use_tool_id(sys.monitoring.DEBUGGER_ID, "test")
    try:
        world.step()
    finally:
        sys.monitoring.free_tool_id(sys.monitoring.DEBUGGER_ID)
    assert world.explain(cls).python_updates == 5


def test_an_error_mid_block_leaves_earlier_entities_updated_and_later_ones_not():
    class Divider(pe.Component):
        by: float = 2.0

        def update(self, dt):
            self.transform.x += 1
            self.transform.y = 1 / self.by

    world = pe.World()
    for index in range(5):
        world.spawn(Divider(0 if index == 2 else 2), name=f"e{index}")
    with pytest.raises(ZeroDivisionError) as caught:
        world.step()
    assert caught.value.__notes__ == ["in Divider.update on entity 'e2' (id 3)"]
    assert (xs(world), tally(world, Divider).in_blocks) == ([1, 1, 1, 0, 0], 2)


def test_churn_mixed_kinds_and_own_orders_give_the_same_world():
    class Speed(pe.Component):
        value: float = 1.0

    class Push(pe.Component):
        speed: Speed = pe.sibling()

        def update(self, dt):
            self.speed.value += 0.1

    class Travel(pe.Component):
        speed: Speed = pe.sibling()

        def update(self, dt):
            self.transform.x += self.speed.value
            if self.transform.x > 40:
                self.entity.destroy()

    def scenario(world):
        rng = world.random
        for _ in range(60):
            for _ in range(40):
                kinds = rng.choice([(), (Speed,), (Speed, Push), (Travel, Speed), (Push, Travel, Speed)])
                world.spawn(*(kind() for kind in kinds), order=rng.choice([None, (Travel, Push)]))
            for speed in rng.sample(list(world.query(Speed)), 5):
                if Push in speed.entity:
                    speed.entity.remove(Push)
                else:
                    speed.entity.add(Push())
            rng.choice(list(world.query(Travel))).enabled = False
            world.step()
        return [(speed.entity.id, speed.value, speed.transform.x) for speed in world.query(Speed)]

    assert len(both_ways(scenario)) > 500


def test_entities_with_their_own_order_run_natively():
    class Add(pe.Component):
        def update(self, dt):
            self.transform.x += 1

    class Triple(pe.Component):
        def update(self, dt):
            self.transform.x *= 3

    world = pe.World()
    for index in range(10):
        world.spawn(Add(), Triple(), order=(Triple, Add) if index % 2 else None)
    world.step()
    assert (xs(world), tally(world).singly) == ([3, 1] * 5, 0)


def test_a_managers_each_runs_natively_and_reads_its_attributes_afresh():
    class Tank(pe.Component):
        fuel: float = 100.0

    class BigTank(Tank):
        spare: float = 0.0

    class Burn(pe.Manager[Tank]):
        rate = 0.0

        def update(self, dt):
            self.rate += 1

        def each(self, tank, dt):
            tank.fuel -= self.rate

    world = pe.World()
    world.spawn_many(3, Tank())
    world.spawn_many(3, BigTank())
    world.step(3)
    assert [tank.fuel for tank in world.query(Tank)] == [94] * 6
    assert tally(world, Burn).in_blocks == 18
    world.manager(Burn).each = lambda tank, dt: setattr(tank, "fuel", 0)
    world.step()
    assert [tank.fuel for tank in world.query(Tank)] == [0] * 6
