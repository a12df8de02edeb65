"""To CPython a component is an ordinary object, and the engine still sees what it must."""

import dis
import gc
import sys
import weakref

import pytest

import pyengine as pe

CROWD = 200


def crowd(world, cls):
    return [world.spawn(cls())[cls] for _ in range(CROWD)]


def assign_with_vars(component, name, value):
    vars(component)[name] = value


ASSIGNMENTS = [setattr, object.__setattr__, pe.Component.__setattr__]


class Walker(pe.Component):
    state: str = "walk"
    steps: int = 0

    def update(self, dt):
        if self.state == "walk":
            self.steps += 1


class Loose(pe.Component):
    pass


@pytest.mark.parametrize("assign", [*ASSIGNMENTS, assign_with_vars])
def test_every_way_to_assign_an_object_field_reaches_a_compiled_update(world, assign):
    walkers = crowd(world, Walker)
    world.step(10)
    assert world.explain(Walker).tier == ("blocks" if world.compile else "python")
    for walker in walkers:
        assign(walker, "state", "idle")
    world.step(10)
    assert {(walker.state, walker.steps) for walker in walkers} == {("idle", 10)}


@pytest.mark.parametrize("delete", [delattr, object.__delattr__])
def test_deleting_an_object_field_shows_its_default_to_a_compiled_update(world, delete):
    walkers = [world.add(Walker("idle")) for _ in range(CROWD)]
    world.step(10)
    for walker in walkers:
        delete(walker, "state")
    world.step(3)
    assert {(walker.state, walker.steps) for walker in walkers} == {("walk", 3)}


@pytest.mark.parametrize("assign", ASSIGNMENTS)
def test_every_way_to_assign_a_column_checks_it_and_reaches_a_snapshot(world, assign):
    walker = world.add(Walker())
    before, digest = world.snapshot(), world.digest()
    assign(walker, "steps", 7)
    with pytest.raises(TypeError, match=r"Walker\.steps .* must be an int"):
        assign(walker, "steps", "seven")
    after = world.snapshot()
    assert world.digest() != digest
    world.restore(before)
    assert walker.steps == 0
    world.restore(after)
    assert walker.steps == 7


@pytest.mark.parametrize("assign", [*ASSIGNMENTS, assign_with_vars])
def test_every_way_to_add_an_attribute_reaches_snapshots_and_digests(world, assign):
    loose = world.add(Loose())
    before, digest = world.snapshot(), world.digest()
    assign(loose, "mood", "calm")
    after = world.snapshot()
    assert world.digest() != digest
    world.restore(before)
    assert not hasattr(loose, "mood") and world.digest() == digest
    world.restore(after)
    assert loose.mood == "calm"


def test_a_setattr_of_ones_own_may_end_in_objects(world):
    class Clamped(pe.Sprite):
        def __setattr__(self, name, value):
            object.__setattr__(self, name, min(value, 1.0) if name == "alpha" else value)

    sprite = world.add(Clamped())
    sprite.alpha, sprite.tint, sprite.note = 3.0, "red", 1
    assert (sprite.alpha, sprite.tint, sprite.note) == (1.0, (255, 0, 0, 255), 1)
    stock = world.add(pe.Sprite())
    object.__setattr__(stock, "alpha", 0.5)
    assert stock.alpha == 0.5


def test_cpython_specialises_undeclared_attributes_as_on_a_plain_object():
    class Counter(pe.Component):
        def __init__(self):
            self.count = 0

        def update(self, dt):
            self.count += 1

    if sys.gettrace() is not None:
        pytest.skip("nothing is specialised under a tracer")
    world = pe.World(compile=False)
    crowd(world, Counter)
    world.step(2)
    world.snapshot(), world.digest()
    world.step(2)
    used = {instruction.opname for instruction in dis.get_instructions(Counter.update, adaptive=True)}
    assert {"LOAD_ATTR_INSTANCE_VALUE", "STORE_ATTR_INSTANCE_VALUE"} <= used


@pytest.mark.parametrize("count", [1, 5, 29, 30, 31, 80])
def test_any_number_of_attributes_keep_their_order_and_are_restored(world, count):
    class Roomy(pe.Component):
        state: str = "idle"

    first, second = crowd(world, Roomy)[:2]
    names = [f"a{index}" for index in range(count)]
    for component, order in ((first, names), (second, names[::-1])):
        for name in order:
            setattr(component, name, [name])
    snapshot = world.snapshot()
    for component in (first, second):
        del component.a0, component.state
        component.extra = 1
    world.restore(snapshot)
    assert list(vars(first).items()) == [("state", "idle"), *((name, [name]) for name in names)]
    assert list(vars(second)) == ["state", *names[::-1]]


@pytest.mark.parametrize("others", [0, 40])
def test_an_instance_may_get_hooks_of_its_own(world, others):
    class Plain(pe.Component):
        pass

    calls, component = [], crowd(world, Plain)[3]
    for index in range(others):
        setattr(component, f"a{index}", index)
    world.step()
    component.update, component.stop = calls.append, lambda: calls.append("stop")
    world.step()
    component.entity.destroy()
    assert calls == [1 / 60, "stop"]


def test_an_attribute_hides_a_class_attribute_from_a_compiled_update(world):
    class Runner(pe.Component):
        speed = 1
        steps: int = 0

        def update(self, dt):
            self.steps += self.speed

    runners = crowd(world, Runner)
    world.step(10)
    runners[50].speed = 3
    world.step(10)
    assert [runner.steps for runner in runners] == [20] * 50 + [40] + [20] * (CROWD - 51)


def test_assigning_to_the_class_leaves_each_instance_its_column(world):
    class Enemy(pe.Component):
        count: int = 0
        mood: str = "calm"

    enemy = world.add(Enemy(count=5, mood="cross"))
    for _ in range(3):
        Enemy.count += 1
        Enemy.mood += "!"
        assert (enemy.count, enemy.mood) == (5, "cross")
    with pytest.raises(TypeError, match="must be an int"):
        enemy.count = "many"
    assert (Enemy.count, Enemy.mood, Enemy().count) == (3, "calm!!!", 0)


def test_a_patched_class_gets_its_columns_back_by_the_next_tick(world, monkeypatch):
    class Enemy(pe.Component):
        count: int = 0

    enemy = world.add(Enemy(count=5))
    monkeypatch.setattr(Enemy, "count", 1)
    enemy.count = 6
    world.step()
    assert (enemy.count, Enemy.count, vars(enemy)) == (6, 1, {})


def test_attributes_and_classes_are_freed():
    class Holder(pe.Component):
        size: float = 0.0
        state: str = "idle"

    holder = Holder()
    holder.other, holder.itself = Loose(), holder
    references = [weakref.ref(holder.other), weakref.ref(Holder)]
    del holder, Holder
    gc.collect()
    assert [reference() for reference in references] == [None, None]


@pytest.fixture
def art(tmp_path):
    for width in (1, 2):
        (tmp_path / f"{width}.svg").write_text(f'<svg width="{width}" height="1"></svg>')
    return tmp_path


@pytest.mark.parametrize("assign", [*ASSIGNMENTS, assign_with_vars])
def test_a_resource_in_an_undeclared_attribute_loads_from_the_worlds_folder(art, assign):
    world = pe.World(assets=art)
    loose = world.add(Loose())
    early, late, missing = pe.Image("1.svg"), pe.Image("2.svg"), pe.Image("3.svg")
    world.step()
    assign(loose, "early", [early])
    world.wait_for_resources()
    assert early.ready
    assign(loose, "late", late)
    assert late.value.width == 2
    assign(loose, "missing", missing)
    with pytest.raises(pe.ResourceError, match=r"3\.svg.* for Loose"):
        world.wait_for_resources()


def test_assigning_images_counts_references_and_changes_the_digest(art):
    world = pe.World(assets=art)
    first, second = pe.Image("1.svg"), pe.Image("2.svg")
    sprite = world.add(pe.Sprite(first))
    world.preload(second)
    world.wait_for_resources()
    digest = world.digest()
    sprite.image = first
    assert world.digest() == digest
    counts = sys.getrefcount(first), sys.getrefcount(second)
    for _ in range(100):
        sprite.image = second
        assert sprite.image is second
        sprite.image = first
    assert (sys.getrefcount(first), sys.getrefcount(second)) == counts
    sprite.image = second
    assert world.digest() != digest


@pytest.mark.parametrize("count", [3, 40])
def test_a_dict_that_was_handed_out_stays_live_and_outlives_its_component(count):
    class Roomy(pe.Component):
        size: float = 2.0

    component, expected = Roomy(), {f"a{index}": [index] for index in range(count)}
    attributes = vars(component)
    for name, value in expected.items():
        setattr(component, name, value)
    attributes["a0"] = expected["a0"] = "changed"
    assert (component.a0, component.size) == ("changed", 2.0)
    del component
    gc.collect()
    assert attributes == expected
