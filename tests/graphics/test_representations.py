from enum import Enum
from itertools import repeat

import pytest

import pyengine as pe

GREEN = (0, 255, 0)


class Kind(Enum):
    RAT = 1


class Health(pe.Component):
    hp: int = 2


@pe.prefab
def rat():
    return pe.Transform(2, 0.5), Health()


@pytest.fixture
def log():
    return []


@pytest.fixture
def bar(log):
    class Bar(pe.Representation):
        def start(self):
            log.append(("start", self.entity.id))
            self.health = self.entity[Health]
            self.shape = self.show(pe.Shape(0, 1, "red"))

        def update(self, dt):
            self.shape.width = self.health.hp

        def stop(self):
            log.append(("stop", self.entity.id))

    return Bar


@pytest.mark.parametrize("name", ["rat", Kind.RAT])
def test_it_is_built_for_entities_from_before_and_after_the_game_opened(world, look, bar, log, name):
    world.represent(name, bar)
    world.spawn(rat(), name=name)
    world.spawn(rat(), pe.Transform(4, 0.5), name="mouse")
    world.step(5)
    assert log == []
    assert look(8, 1).rows == [".RR....."]
    world.spawn(rat(), pe.Transform(6, 0.5), name=name)
    assert look().rows == [".RR..RR."]
    assert log == [("start", 1), ("start", 3)]


def test_it_follows_and_reads_its_entity_each_frame(world, look, bar):
    entity = world.spawn(rat())
    assert look(8, 1).box is None
    world.represent("rat", bar)
    assert look().rows == [".RR....."]
    entity.transform.x, entity[Health].hp = 5, 4
    assert look().rows == ["...RRRR."]


@pytest.mark.parametrize(
    "end",
    [
        pe.Entity.destroy,
        pe.Entity.unload,
        lambda entity: setattr(entity, "name", "ghost"),
        lambda entity: entity.world.represent("rat", None),
    ],
)
def test_it_is_dropped_before_the_next_frame(world, look, bar, log, end):
    world.represent("rat", bar)
    entity = world.spawn(rat())
    look(8, 1)
    world.after(0, lambda: end(entity))
    assert look().box is None
    assert log == [("start", 1), ("stop", 1)]


def test_an_entity_that_loads_again_between_frames_gets_a_new_one(world, look, bar, log):
    world.represent("rat", bar)
    entity = world.spawn(rat())
    look(8, 1)
    entity.unload()
    entity.load()
    entity[Health].hp = 4
    assert look().rows == ["RRRR...."]
    assert [event for event, _ in log] == ["start", "stop", "start"]


def test_it_is_dropped_when_its_world_leaves_the_stack_or_the_game_closes(world, bar, log):
    world.represent("rat", bar)
    world.spawn(rat())
    with pe.Game(world, headless=True) as game:
        game.frame()
        world.scenes.push(lambda level: (level.spawn(), level.spawn(rat())))
        game.frame()
        world.scenes.pop()
        game.frame()
        assert log == [("start", 1), ("start", 2), ("stop", 2)]
    assert log[3:] == [("stop", 1)]


def test_none_is_updated_after_one_has_closed_the_game(world, bar, log):
    class Closer(bar):
        def update(self, dt):
            log.append(("update", self.entity.id))
            game.close()

    world.represent("rat", Closer)
    world.spawn_many(2, rat())
    with pe.Game(world, headless=True) as game:
        game.frame()
    assert log[2:] == [("update", 1), ("stop", 2), ("stop", 1)]


def test_parts_look_just_as_children_with_the_same_components_do(world, look, png):
    png("a.png", "RG", "BY")

    def parts():
        return (pe.Sprite("a.png"), 6, 0), (pe.Shape(3, 2, GREEN), -4, 3), (pe.Text("i"), 0, -5)

    class Look(pe.Representation):
        def start(self):
            for drawn, x, y in parts():
                self.show(drawn, x=x, y=y)

    carrier = world.spawn(pe.Transform(4, 4))
    entity = world.spawn(pe.Transform(16, 16, rotation=90, scale_x=2), name="thing", parent=carrier)
    world.represent("thing", Look)
    represented = look(40, 40).rows
    world.represent("thing", None)
    for drawn, x, y in parts():
        world.spawn(drawn, pe.Transform(x, y), parent=entity)
    assert look().rows == represented
    assert set("".join(represented)) == set(".RGBYW")


def test_parts_are_ordered_by_layer_then_entity_then_showing(world, look, png):
    class Look(pe.Representation):
        def start(self):
            self.show(pe.Sprite(png("a.png", "RRRRRR")))
            self.show(pe.Shape(4, 1, GREEN), x=1)
            self.show(pe.Shape(1, 1, "white", layer=1), x=2.5)
            self.show(pe.Shape(1, 1, "yellow", screen=True), x=7.5, y=0.5)

    world.represent("thing", Look)
    world.spawn(pe.Transform(4, 0.5), pe.Shape(8, 1, "white"))
    world.spawn(pe.Transform(3, 0.5), name="thing")
    world.spawn(pe.Transform(5.5, 0.5), pe.Shape(3, 1, "blue"))
    assert look(8, 1).rows == ["RRGGBWBY"]


def test_parts_have_game_time_of_their_own_which_a_pause_stops(world, look):
    class Look(pe.Representation):
        def start(self):
            dot = self.show(pe.Shape(1, 1, "red"))
            dot.world.tween(dot.transform, 0.1, x=6)

        def update(self, dt):
            times.append(dt)

    times = []
    world.represent("thing", Look)
    world.spawn(pe.Transform(0.5, 0.5), name="thing")
    assert look(8, 1).rows == ["R......."]
    world.step(2)
    assert look().rows == ["...R...."]
    world.paused = True
    assert look().rows == ["...R...."]
    assert sum(times) == pytest.approx(3 / 60)


def test_parts_are_interpolated_with_their_entity(world, windowed, play):
    class Look(pe.Representation):
        def start(self):
            self.show(pe.Shape(1, 1, "red"), y=1)

    def note():
        data = read()
        places.append([data[row * 192 : (row + 1) * 192].index(255) // 3 for row in (0, 1)])

    places, read = [], windowed._platform.screen.read
    windowed._platform.screen.present = note
    world.represent("thing", Look)
    world.spawn(pe.Transform(0.5, 0.5), pe.Body(vx=480), pe.Shape(1, 1, "red"), name="thing")
    play(repeat(1 / 240, 12))
    assert places == [[x, x] for x in range(0, 26, 2)]


def test_a_view_does_not_change_the_model(png, tmp_path):
    class Look(pe.Representation):
        def start(self):
            self.sprite = self.show(pe.Sprite(png("a.png", "R")))

        def update(self, dt):
            self.sprite.alpha = self.sprite.world.random.random()

    def history(represented):
        world, log = pe.World(1, assets=tmp_path), []
        world.represent("rat", Look if represented else None)
        world.subscribe(object, lambda message: log.append(repr(message)))
        world.every(0.05, lambda: world.after(world.random.random(), world.spawn(rat()).destroy))
        with pe.Game(world, size=(8, 8), headless=True) as game:
            game.run(ticks=60)
        report = world.explain()
        schedule = [line.partition(":")[0] for line in str(report).splitlines() if line[:3] != "   "]
        updates = report.native_updates + report.python_updates  # the split depends on the compiler's clock
        return log, [(entity.id, repr(entity.components)) for entity in world], schedule, updates

    assert history(True) == history(False)


def test_a_failing_start_is_named_once_and_leaves_nothing_drawn(world, look, bar):
    class Faulty(bar):
        def start(self):
            super().start()
            self.show(pe.Shape())
            raise KeyError

    world.represent("rat", Faulty)
    world.spawn(rat())
    with pytest.raises(KeyError) as caught:
        look()
    assert caught.value.__notes__ == ["in Faulty.start for entity 'rat' (id 1)"]
    assert look().box is None


def test_a_missing_image_is_reported(world, look):
    class Look(pe.Representation):
        def start(self):
            self.show(pe.Sprite("absent.png"))

    world.represent("rat", Look)
    world.spawn(rat())
    with pytest.raises(pe.ResourceError, match=r"absent\.png"):
        look()


def test_mistakes_are_explained(world, bar):
    with pytest.raises(TypeError, match="name first"):
        world.represent(bar, "rat")
    with pytest.raises(TypeError, match="subclass of"):
        world.represent("rat", bar())
    with pytest.raises(pe.EngineError, match="shows no entity"):
        bar().show(pe.Shape())
    with pytest.raises(TypeError, match="did you mean 'update'"):
        type("Look", (pe.Representation,), {"udpate": lambda self, dt: None})
    with pytest.raises(TypeError, match="redefines 'show'"):
        type("Look", (pe.Representation,), {"show": lambda self: None})


@pytest.mark.parametrize("hook", ["start", "update", "stop"])
@pytest.mark.parametrize("how", ["restore", "destroy"])
def test_a_hook_may_take_away_the_entities_of_other_representations(hook, how):
    world = pe.World()
    before = world.snapshot()

    def clear(self, *_):
        if how == "restore":
            world.restore(before)
        for entity in world:
            entity.destroy()

    class Look(pe.Representation):
        def update(self, dt):
            assert self.entity.alive

    setattr(Look, hook, clear)
    world.represent("rat", Look)
    rats = [world.spawn(name="rat") for _ in range(3)]
    with pe.Game(world, headless=True) as game:
        game.frame()
        rats[0].destroy()
        world.spawn(name="rat")
        game.run(ticks=3)
    assert len(world) == 0
