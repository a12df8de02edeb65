import threading

import pytest

import pyengine as pe


class Health(pe.Component):
    points: int = 1


class Loot(pe.Component):
    items: list = []


class Brain(pe.Component):
    health: Health = pe.sibling()
    log: object = None

    def start(self):
        if self.log is not None:
            self.log.append("start")

    def stop(self):
        if self.log is not None:
            self.log.append(f"stop with {self.health.points}")


@pe.prefab
def monster(hp=1, log=None):
    return pe.Transform(x=1), Health(hp), Brain(log)


@pe.prefab
def boss():
    yield monster(hp=5)
    yield Health(50)
    yield Loot(["crown"])


def test_a_recipe_spawns_under_the_factorys_name(world):
    recipe = monster(hp=3)
    first, second = world.spawn(recipe), world.spawn(recipe, name="rat")
    assert (first.name, second.name, first[Health].points) == ("monster", "rat", 3)
    assert first[Health] is not second[Health]
    assert repr(recipe) == "monster(hp=3)"


def test_extras_replace_components_of_their_class_in_place(world):
    health = Health(9)
    entity = world.spawn(Loot(), monster(), health, pe.Transform(x=5))
    assert [type(part) for part in entity.components] == [pe.Transform, Health, Brain, Loot]
    assert (entity[Health] is health, entity.transform.x) == (True, 5)


def test_a_prefab_can_build_on_another(world):
    entity = world.spawn(boss())
    assert (entity.name, entity[Health].points, Brain in entity) == ("boss", 50, True)


def test_spawn_many_runs_the_recipe_for_each(world):
    first, second = world.spawn_many(2, monster(hp=2), Loot([1]))
    assert first[Loot].items == second[Loot].items
    assert first[Loot].items is not second[Loot].items
    assert second.name == "monster"


def test_an_entity_unloads_and_loads_any_number_of_times(world):
    log, posts = [], []
    world.subscribe(pe.Unloaded, posts.append)
    world.subscribe(pe.Loaded, posts.append)
    entity = world.spawn(monster(3, log), name="rat")
    transform = entity.transform
    for _ in range(3):
        old = entity[Health]
        old.points, transform.x = 2, 40
        entity.unload()
        entity.unload()
        assert (entity.alive, entity.loaded, entity.components) == (True, False, (transform,))
        assert (len(world.query(Health)), world.find("rat")) == (0, entity)
        entity.load()
        entity.load()
        assert (entity.loaded, entity[Health].points, old.points, entity.transform.x) == (True, 3, 2, 40)
    world.step()
    assert log == ["start", *["stop with 2", "start"] * 3]
    assert posts == [pe.Unloaded(entity), pe.Loaded(entity)] * 3


def test_extras_come_back_as_they_were_given(world):
    entity = world.spawn(monster(), Health(9), Loot(["key"]))
    for _ in range(2):
        entity[Loot].items.clear()
        entity.unload()
        entity.load()
        assert (entity[Health].points, entity[Loot].items) == (9, ["key"])


def test_an_extra_that_cannot_be_copied_deeply_is_shared(world):
    lock = threading.Lock()
    entity = world.spawn(monster(), Loot([lock]))
    entity.unload()
    entity.load()
    assert entity[Loot].items == [lock]


def test_an_entity_can_unload_itself_in_its_update(world):
    class Sleepy(pe.Component):
        def update(self, dt):
            self.transform.x += 1
            if self.transform.x > 2:
                self.entity.unload()

    entities = world.spawn_many(4, monster(), Sleepy())
    world.step(5)
    assert [(entity.loaded, entity.transform.x) for entity in entities] == [(False, 3)] * 4


def test_all_stop_when_one_raises_during_unload(world):
    class Faulty(pe.Component):
        def stop(self):
            self.entity.add(Loot())
            raise KeyError("stop")

    log = []
    entity = world.spawn(monster(1, log), Faulty())
    with pytest.raises(KeyError):
        entity.unload()
    assert (log[-1], entity.components) == ("stop with 1", (entity.transform,))


def test_a_load_that_raises_leaves_it_unloaded_and_can_be_tried_again(world):
    answers = [1, "many", 2]

    @pe.prefab
    def moody():
        return Health(answers.pop(0))

    entity = world.spawn(moody())
    entity.unload()
    with pytest.raises(TypeError) as caught:
        entity.load()
    assert (entity.loaded, caught.value.__notes__) == (False, ["in the prefab moody"])
    entity.load()
    assert entity[Health].points == 2


def test_the_dead_ignore_load_and_unload_until_the_tick_ends(world):
    entity = world.spawn(monster())
    entity.unload()
    entity.destroy()
    entity.load()
    assert Health not in entity
    world.step()
    with pytest.raises(pe.DeadEntityError):
        entity.load()


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda world: world.spawn(monster), r"call it: monster\(\)"),
        (lambda world: monster(hpp=3), "did you mean 'hp'"),
        (lambda world: world.spawn(pe.prefab(lambda: None)()), "return its components"),
        (lambda world: world.spawn(monster(), Health), r"write Health\(\)"),
        (lambda world: world.spawn(monster(), Health(), Health()), "cannot have two Health"),
        (lambda world: pe.World().spawn(Health()).unload(), "@pe.prefab"),
        (lambda world: pe.World().spawn().add(monster()), r"only spawn\(\)"),
        (lambda world: world.add(monster()), "takes one component"),
        (lambda world: world.spawn(pe.Streamed()), "@pe.prefab"),
    ],
)
def test_mistakes_name_the_fix_and_spawn_nothing(world, mistake, advice):
    with pytest.raises(pe.EngineError, match=advice):
        mistake(world)
    assert len(world) == 0


def test_a_standalone_component_gets_an_entity_and_is_returned(world):
    class Clock(pe.Component):
        ticks: int = 0

        def update(self, dt):
            self.ticks += 1

    clock = world.add(Clock())
    world.step(3)
    assert (clock.ticks, clock.entity.alive, len(world)) == (3, True, 1)


def test_streamed_entities_are_loaded_only_near_a_camera(world):
    camera = world.add(pe.Camera(size=(100, 100)))
    row = [world.spawn(monster(), pe.Streamed(margin=10, slack=20), pe.Transform(x)) for x in (0, 75, 500)]

    def loaded_with_camera_at(x):
        camera.transform.x = x
        world.step()
        return [entity.loaded for entity in row]

    assert loaded_with_camera_at(0) == [True, True, False]
    assert loaded_with_camera_at(-10) == [True, False, False]
    assert loaded_with_camera_at(0) == [True, False, False]
    assert loaded_with_camera_at(440) == [False, False, True]
    row[0].destroy()
    assert loaded_with_camera_at(20) == [False, True, False]


def test_a_look_up_that_fails_for_an_unloaded_entity_says_so():
    rat = pe.World().spawn(monster())
    rat.unload()
    with pytest.raises(pe.MissingComponentError, match="it is unloaded, so load"):
        rat[pe.Body]
