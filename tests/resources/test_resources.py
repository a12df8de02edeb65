"""Components that wait for resources, and how loads are shared, chained and released."""

import copy
import gc
import pickle
import sys
import threading
import time
import weakref
from collections import defaultdict
from pathlib import Path

import pytest

import pyengine as pe

MEDIA = Path(__file__).parents[1] / "media"
needs_threads = pytest.mark.skipif(sys.platform == "emscripten", reason="needs threads")
gates = defaultdict(threading.Event)
loads = []
log = []


class Payload:
    def __init__(self, name):
        self.name = name
        self.thread = threading.current_thread()


class Quick(pe.Resource):
    def load(self):
        loads.append(self.path.name)
        return Payload(self.path.name)


class Slow(Quick):
    """Loads when the test opens the gate of its name."""

    def __init__(self, path):
        super().__init__(path)
        self.gate = gates[path]

    def load(self):
        self.gate.wait()
        return super().load()


class Broken(pe.Resource):
    def load(self):
        raise KeyError("level")


class Text(pe.Resource):
    def load(self):
        return self.path.read_text()


class User(pe.Component):
    resource: object = None
    starts: int = 0
    updates: int = 0
    messages: int = 0
    stops: int = 0

    def start(self):
        self.starts += 1
        self.thread = threading.current_thread()
        log.append(self)

    def update(self, dt):
        self.updates += 1

    def stop(self):
        self.stops += 1

    @pe.on(str)
    def hear(self, message):
        self.messages += 1


@pytest.fixture(autouse=True)
def open_gates_afterwards():
    yield
    for gate in gates.values():
        gate.set()
    while any(thread.name == "pyengine-loader" for thread in threading.enumerate()):
        time.sleep(0.001)
    for record in (gates, loads, log):
        record.clear()


@pytest.fixture
def world(tmp_path):
    return pe.World(assets=tmp_path)


def user(world, resource, name=None):
    return world.spawn(User(resource), name=name)[User]


def until(condition, action=lambda: None):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        action()
        time.sleep(0.001)


def test_missing_truncated_slow_swapped_and_destroyed(world, tmp_path):
    image = (MEDIA / "orange.jpg").read_bytes()
    (tmp_path / "good.jpg").write_bytes(image)
    (tmp_path / "cut.jpg").write_bytes(image[:-20])
    missing = user(world, pe.Image("missing.png"), "ghost")
    truncated = user(world, pe.Image("cut.jpg"), "torso")
    slow, swapped, destroyed = (user(world, Slow(name)) for name in ("slow", "never", "nor this"))
    swapped.resource = pe.Image("good.jpg")
    destroyed.entity.destroy()
    gates["slow"].set()

    with pytest.raises(pe.ResourceError, match=r"missing\.png.* User on entity 'ghost'") as first:
        world.wait_for_resources()
    with pytest.raises(pe.ResourceError, match=r"cut\.jpg.* User on entity 'torso'"):
        world.wait_for_resources()
    world.wait_for_resources()
    world.step(3)

    assert (first.value.path, first.value.component) == (tmp_path / "missing.png", missing)
    counts = [(each.starts, each.updates) for each in (missing, truncated, slow, swapped, destroyed)]
    assert counts == [(0, 0), (0, 0), (1, 3), (1, 3), (0, 0)]
    assert destroyed.stops == 0


def test_a_waiting_component_matches_queries_and_gets_nothing_else(world):
    class Managed(User):
        eaches: int = 0

    class Keeper(pe.Manager[Managed]):
        def added(self, component):
            log.append("added")

        def each(self, component, dt):
            component.eaches += 1

    entity = world.spawn(waiter := Managed(Slow("a")))
    entity.send("hello")
    world.post("hello", to=entity)
    world.step(2)
    assert list(world.query(Managed)) == [waiter]
    assert (log, waiter.updates, waiter.eaches, waiter.messages) == ([], 0, 0, 0)
    assert not waiter.resource.ready and len(world.manager(Keeper).components) == 0

    gates["a"].set()
    until(lambda: waiter.starts, world.step)
    entity.send("hello")
    assert (log, waiter.updates, waiter.eaches, waiter.messages) == (["added", waiter], 1, 1, 1)
    assert waiter.thread is threading.current_thread() is not waiter.resource.value.thread


def test_a_sibling_that_starts_first_cannot_reach_a_waiting_component(world):
    class Greeter(pe.Component):
        def start(self):
            self.send("hello")
            log.append("greeted")

    entity = world.spawn(Greeter(), User(Slow("a")))
    assert log == ["greeted"] and entity[User].messages == 0


@needs_threads
def test_components_start_in_order_of_attachment_whichever_load_ends_first(world):
    users = [user(world, Slow(name)) for name in "abc"]
    for name in "cba":
        gates[name].set()
        until(lambda name=name: name in loads)
    world.wait_for_resources()
    assert log == users


@needs_threads
def test_a_load_that_ends_unobserved_does_not_let_a_later_component_overtake(world):
    first = user(world, Quick("a"))
    until(lambda: loads)
    time.sleep(0.01)
    second = user(world, Quick("a"))
    world.wait_for_resources()
    assert log == [first, second]


def test_with_its_resources_ready_a_component_starts_at_once(world):
    user(world, Quick("a"))
    world.wait_for_resources()
    assert user(world, Quick("a")).starts == 1


def looped(resource):
    items = [[resource]]
    items.append(items)
    return items


@pytest.mark.parametrize("wrap", [lambda r: [1, r], lambda r: (r,), lambda r: {"run": [(0.1, r)]}, looped])
def test_resources_are_found_in_containers(world, wrap):
    waiter = user(world, wrap(resource := Quick("a")))
    assert waiter.starts == 0
    world.wait_for_resources()
    assert waiter.starts == 1 and resource.ready


def test_resources_are_found_in_attributes_slots_and_the_class(world):
    class Everywhere(pe.Component):
        __slots__ = ("__dict__", "slot")
        shared = Quick("class")
        replaced: pe.Resource = Quick("default")

        def __init__(self):
            self.loose = Quick("attribute")
            self.slot = Quick("slot")
            self.replaced = Quick("field")

    world.spawn(Everywhere())
    world.wait_for_resources()
    assert sorted(loads) == ["attribute", "class", "field", "slot"]


def test_a_component_waits_for_all_of_its_resources(world):
    waiter = user(world, [quick := Quick("a"), Slow("b")])
    until(lambda: quick.ready)
    world.step()
    assert waiter.starts == 0
    waiter.resource.pop()
    world.step()
    assert waiter.starts == 1


def test_a_failure_that_was_swapped_out_is_not_reported(world):
    waiter = user(world, Broken("a"))
    waiter.resource = Quick("b")
    world.wait_for_resources()
    assert waiter.starts == 1


def test_a_resource_swapped_in_after_start_loads_and_suspends_nothing(world):
    running = user(world, None)
    running.resource = Slow("a")
    world.step(2)
    gates["a"].set()
    world.wait_for_resources()
    assert running.resource.ready and (running.starts, running.updates) == (1, 2)


def test_assigning_the_same_file_again_does_not_reload_it(world):
    running = user(world, Quick("a"))
    world.wait_for_resources()
    running.resource = Quick("a")
    assert running.resource.ready and loads == ["a"]


def test_a_failure_swapped_in_after_start_is_reported_once(world):
    running = user(world, None, "hero")
    running.extra = [Broken("a")]
    with pytest.raises(pe.ResourceError, match="User on entity 'hero'"):
        world.wait_for_resources()
    world.step(2)
    assert running.updates == 2


def test_a_component_removed_while_waiting_never_starts_or_stops(world):
    waiter = user(world, [Slow("a"), Broken("b")])
    waiter.entity.remove(User)
    world.wait_for_resources()
    gates["a"].set()
    world.step(2)
    assert (waiter.starts, waiter.stops, world.load_progress) == (0, 0, 1)


def test_a_spawn_that_is_undone_leaves_nothing_waiting(world):
    class Faulty(pe.Component):
        def start(self):
            raise ZeroDivisionError

    waiter = User(Quick("a"))
    with pytest.raises(ZeroDivisionError):
        world.spawn(waiter, Faulty())
    other = pe.World()
    other.spawn(waiter)
    world.wait_for_resources()
    assert waiter.starts == 0
    other.wait_for_resources()
    assert waiter.starts == 1


def test_step_raises_a_failure_once_after_a_whole_tick(world):
    running = user(world, None)
    failed = world.spawn_many(3, User(Broken("a")))
    with pytest.raises(pe.ResourceError, match=r"and 2 more: its load\(\) raised KeyError") as caught:
        until(lambda: False, world.step)
    world.step(5)
    assert isinstance(caught.value.__cause__, KeyError)
    assert running.updates == world.tick
    assert [entity[User].starts + entity[User].updates for entity in failed] == [0, 0, 0]


def test_each_failure_of_one_component_is_reported(world):
    waiter = user(world, [Broken("a"), Broken("b")])
    for name in "ab":
        with pytest.raises(pe.ResourceError, match=f"Broken..{name}"):
            world.wait_for_resources()
    waiter.resource = Quick("c")
    world.wait_for_resources()
    assert waiter.starts == 0


def test_a_failure_is_raised_while_another_load_is_stuck(world):
    user(world, Slow("a"))
    user(world, Broken("b"))
    with pytest.raises(pe.ResourceError, match="KeyError"):
        world.wait_for_resources(timeout=None)


def test_a_file_that_was_mended_loads_for_the_next_component(world, tmp_path):
    first = user(world, note := Text("note"))
    with pytest.raises(pe.ResourceError, match="there is no file"):
        world.wait_for_resources()
    (tmp_path / "note").write_text("mended")
    second = user(world, note)
    world.wait_for_resources()
    assert (first.starts, second.starts, note.value) == (0, 1, "mended")


def test_a_load_that_exits_is_a_failure(world):
    class Quitter(pe.Resource):
        def load(self):
            raise SystemExit

    user(world, Quitter("a"))
    with pytest.raises(pe.ResourceError, match="SystemExit"):
        world.wait_for_resources()


def test_a_late_start_that_raises_never_updates_and_holds_no_other_back(world):
    class Faulty(User):
        def start(self):
            raise ZeroDivisionError

    world.spawn(faulty := Faulty(Quick("a")))
    sound = user(world, Quick("a"))
    with pytest.raises(ZeroDivisionError):
        world.wait_for_resources()
    world.step()
    faulty.entity.destroy()
    assert (faulty.updates, faulty.stops, sound.updates) == (0, 0, 1)


def test_waiting_covers_what_a_start_asks_for(world):
    class Nest(User):
        def start(self):
            user(self.world, Quick("egg"))

    world.spawn(Nest(Quick("nest")))
    world.wait_for_resources()
    assert [each.resource.value.name for each in log] == ["egg"]


def test_waiting_gives_up_and_can_be_resumed(world):
    waiter = user(world, Slow("a"), "hero")
    with pytest.raises(pe.ResourceError, match=r"Slow\('a'\) for User on entity 'hero'.* still loading"):
        world.wait_for_resources(timeout=0.01)
    gates["a"].set()
    world.wait_for_resources()
    assert waiter.starts == 1


def test_a_load_cannot_wait_for_its_world(world):
    class Impatient(pe.Resource):
        def load(self):
            world.wait_for_resources()

    user(world, Impatient("a"))
    with pytest.raises(pe.ResourceError, match="cannot wait for its world"):
        world.wait_for_resources()


@needs_threads
def test_the_pool_is_bounded_and_skips_loads_that_nobody_wants(world):
    before = threading.active_count()
    for number in range(30):
        user(world, Slow(str(number)))
    user(world, Quick("unwanted")).resource = None
    assert threading.active_count() - before == 8
    for gate in gates.values():
        gate.set()
    world.wait_for_resources()
    assert sorted(loads) == sorted(gates)


def test_one_file_is_loaded_once_however_it_is_spelled(world, tmp_path):
    users = [
        user(world, Quick(path)) for path in ("art/a", "art\\a", "./art/../art/a", tmp_path / "art" / "a")
    ]
    world.wait_for_resources()
    assert loads == ["a"] and len({id(each.resource.value) for each in users}) == 1


def test_resources_with_different_settings_are_not_shared(world):
    class Scaled(pe.Resource):
        def __init__(self, path, factor):
            super().__init__(path)
            self.factor = factor

        def load(self):
            return [self.factor * 2]

    world.preload(resources := [Scaled("a", factor) for factor in (1, 1, 2, [3], [4])])
    world.wait_for_resources()
    assert [each.value for each in resources] == [[2], [2], [4], [[3, 3]], [[4, 4]]]
    assert resources[0].value is resources[1].value


def test_a_value_is_released_with_its_last_user(world):
    entities = [world.spawn(User(Quick("a"))) for _ in range(2)]
    world.wait_for_resources()
    log.clear()
    value = weakref.ref(entities[0][User].resource.value)
    for entity in entities:
        assert value() is not None
        entity.destroy()
        world.step()
    assert value() is None


def test_progress_rises_and_is_one_only_when_all_have_started(world):
    assert world.load_progress == 1
    users = [user(world, Slow(name)) for name in "abcd"]
    seen = [world.load_progress]
    for name, each in zip("abcd", users, strict=True):
        gates[name].set()
        until(lambda each=each: each.resource.ready)
        seen.append(world.load_progress)
        world.step()
    assert [*seen, world.load_progress] == [0, 0.25, 0.5, 0.75, 0.99, 1]
    user(world, Slow("next level"))
    assert world.load_progress == 0


def test_preloading_takes_only_resources_and_reports_failures(world):
    with pytest.raises(TypeError, match=r"pe\.Image\(path\)"):
        world.preload("hero.png")
    world.preload(Broken("a"))
    with pytest.raises(pe.ResourceError, match=r"for preload\(\)"):
        world.wait_for_resources()


class Chain(pe.Resource):
    """A file that holds the name of the next, or nothing."""

    def load(self):
        following = self.path.read_text()
        return 1 + Chain(following).value if following else 1


def test_chains_longer_and_more_than_the_pool_do_not_deadlock(world, tmp_path):
    for number in range(30):
        (tmp_path / str(number)).write_text(str(number + 1) if number < 29 else "")
    users = [user(world, Chain(str(number))) for number in range(20)]
    world.wait_for_resources()
    assert [each.resource.value for each in users] == list(range(30, 10, -1))


@pytest.mark.parametrize("names", ["a", "ab", "abc"])
def test_a_cycle_of_resources_is_refused(world, tmp_path, names):
    for name, following in zip(names, names[1:] + names[0], strict=True):
        (tmp_path / name).write_text(following)
    for name in names:
        user(world, Chain(name))
    for _ in names:
        with pytest.raises(pe.ResourceError, match=r"in a cycle: Chain\('.'\) -> Chain"):
            world.wait_for_resources()
    world.wait_for_resources()


def test_a_failed_dependency_names_both_files(world, tmp_path):
    (tmp_path / "atlas").write_text("page")
    user(world, Chain("atlas"))
    with pytest.raises(
        pe.ResourceError, match=r"Chain\('atlas'\) for User.*Chain\('page'\): there is no file"
    ):
        world.wait_for_resources()


def test_resources_that_a_resource_makes_or_holds_are_ready_with_it(world):
    class Pack(pe.Resource):
        def __init__(self, path):
            super().__init__(path)
            self.cover = Quick("cover")

        def load(self):
            return [Quick("page")]

    user(world, pack := Pack("a"))
    world.wait_for_resources()
    assert pack.cover.ready and pack.value[0].ready


def test_a_load_may_fall_back_when_a_dependency_fails(world):
    class Forgiving(pe.Resource):
        def load(self):
            try:
                return Broken("a").value
            except pe.ResourceError:
                return "fallback"

    user(world, resource := Forgiving("b"))
    world.wait_for_resources()
    assert resource.value == "fallback"


def test_asking_for_a_value_loads_it_with_no_world():
    assert pe.Image("../media/orange.gif").value.width == 16
    with pytest.raises(pe.ResourceError, match=r"cannot load Image\('nothing.png'\): there is no file"):
        _ = pe.Image("nothing.png").value


def test_a_default_serves_worlds_at_once_and_one_after_another():
    class Hero(User):
        resource = Slow("a")

    worlds = [pe.World(), pe.World()]
    heroes = [each.spawn(Hero())[Hero] for each in worlds]
    gates["a"].set()
    worlds[0].wait_for_resources()
    assert [hero.starts for hero in heroes] == [1, 0]
    worlds[1].wait_for_resources()
    assert [hero.starts for hero in heroes] == [1, 1]
    del worlds, heroes
    log.clear()
    gc.collect()
    assert pe.World().spawn(Hero())[Hero].starts == 1 and loads == ["a"]


def test_a_shared_failure_is_reported_by_each_world():
    resource = Broken("a")
    worlds = [pe.World(), pe.World()]
    for each in worlds:
        user(each, resource)
    for each in worlds:
        with pytest.raises(pe.ResourceError):
            each.wait_for_resources()
        each.step()


def test_a_resource_follows_the_latest_asset_folder_that_has_its_file(tmp_path):
    note = Text("note")
    values = []
    for name in ("one", "two", "empty"):
        (tmp_path / name).mkdir()
        if name != "empty":
            (tmp_path / name / "note").write_text(name)
        world = pe.World(assets=tmp_path / name)
        user(world, note)
        world.wait_for_resources()
        values.append(note.value)
    assert values == ["one", "two", "two"]


def test_copies_share_a_resource_and_a_pickle_holds_only_its_path(world):
    template = User([resource := Quick("a")])
    entities = world.spawn_many(3, template)
    world.wait_for_resources()
    assert all(entity[User].resource == [resource] for entity in entities)
    assert copy.deepcopy(resource) is resource and len(log) == 3
    restored = pickle.loads(pickle.dumps(resource))
    assert (type(restored), restored.path, restored.ready) == (Quick, Path("a"), False)


def test_mistakes_in_a_subclass_are_explained(world):
    class Misspelt(pe.Resource):
        def laod(self):
            return 1

    class Pathless(Quick):
        def __init__(self):
            pass

    with pytest.raises(TypeError, match=r"def load\(self\)"):
        Misspelt("a")
    with pytest.raises(pe.EngineError, match=r"super\(\).__init__\(path\)"):
        user(world, Pathless())
    assert len(world) == 0


def test_a_load_may_make_a_resource_in_code():
    class Generated(pe.Resource):
        def load(self):
            return pe.Image.from_pixels(1, 1)

    assert Generated("noise").value.ready
