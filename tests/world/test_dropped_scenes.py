"""A world that has left the stack: ended at a known time if it is dropped, and untouched if it is kept."""

import gc
import weakref
from functools import partial

import pytest

import pyengine as pe

pytestmark = pytest.mark.usefixtures("small_heap")

reads = []


class Note(pe.Resource):
    def load(self):
        reads.append(self.path.name)
        return {self.path.read_text()}  # which can be weakly referenced


class Reader(pe.Component):
    note: Note


class Actor(pe.Component):
    log: object = None
    line: object = None
    turns: int = 0

    def start(self):
        self.world.start_script(self.act(), entity=self.entity)

    def update(self, dt):
        self.transform.x += dt

    async def act(self):
        try:
            while True:
                await pe.next_tick()
                self.turns += 1
        finally:
            self.log(self.line)


def empty(world):
    pass


@pytest.fixture(autouse=True, params=["never", "often"])
def collector(request):
    thresholds = gc.get_threshold()
    gc.set_threshold(*((0,) if request.param == "never" else (20, 1, 1)))
    reads.clear()
    yield
    gc.set_threshold(*thresholds)


@pytest.fixture
def scenes(world, tmp_path):
    (tmp_path / "note").write_text("first")
    return pe.World(compile=world.compile, assets=tmp_path).scenes


@pytest.mark.parametrize("in_a_tick", [True, False])
@pytest.mark.parametrize("change", [pe.Scenes.pop, lambda scenes: scenes.replace(lambda new: new.step())])
def test_scripts_end_newest_first_just_before_the_next_tick(scenes, change, in_a_tick):
    log = []
    scenes.push(lambda level: [level.add(Actor(log.append, n)) for n in range(3)])
    scenes.step(5)
    if in_a_tick:
        scenes.top.after(0, partial(change, scenes))
        scenes.step()
    else:
        change(scenes)
    gc.collect()
    assert log == []
    scenes.top.after(0, lambda: log.append("tick"))
    scenes.step()
    assert log == [2, 1, 0, "tick"]


@pytest.mark.parametrize("keep", [lambda level: level, lambda level: level.one(Actor).entity])
def test_a_kept_world_goes_on_where_it_left_off(scenes, keep):
    log = []
    scenes.push(lambda level: level.add(Actor(log.append, "ended")))
    scenes.step(2)
    kept = keep(scenes.pop())
    scenes.step(2)
    scenes.push(getattr(kept, "world", kept))
    scenes.step(2)
    assert (scenes.top.one(Actor).turns, log) == (4, [])
    scenes.pop()
    scenes.step()
    del kept
    gc.collect()
    assert log == []
    scenes.replace(empty)
    scenes.step()
    assert log == ["ended"]


def test_the_last_world_stays_whole(scenes):
    log = []
    scenes.top.add(Actor(log.append))
    scenes.pop()
    scenes.step()
    assert log == []


def test_a_finally_block_raises_from_step_and_changes_no_scene(scenes):
    log = []
    for end in log.append, lambda _: scenes.pop(), lambda _: 1 / 0:
        scenes.push(lambda level, end=end: level.add(Actor(end, "ended")))
    while len(scenes) > 1:
        scenes.pop()
    with pytest.raises(ZeroDivisionError):
        scenes.step()
    scenes.step()
    assert (log, len(scenes)) == (["ended"], 1)


def test_a_game_lets_go_of_a_level_whose_music_plays_on(scenes, wav, tmp_path):
    log, music = [], wav("tune.wav", 5)
    (tmp_path / "sky.svg").write_text('<svg width="400" height="400"></svg>')

    def level(world):
        world.add(Actor(log.append, "ended"))
        world.spawn(pe.Sprite("sky.svg"))
        world.audio.play_music(music)
        world.audio.play(music)

    with pe.Game(scenes.top, headless=True) as game:
        scenes.push(level)
        game.run(ticks=3)
        pixels = weakref.ref(scenes.top.one(pe.Sprite).image.value)
        scenes.pop()
        game.frame()
        assert (log, pixels(), scenes.top.audio.music.playing) == (["ended"], None, True)
        scenes.push(level)
        game.frame()
        scenes.pop()
    assert log == ["ended"] * 2


def test_a_restart_reads_no_file_again_and_leaving_frees_them(scenes):
    def level(world):
        world.add(Reader(Note("note")))
        world.wait_for_resources()

    scenes.push(level)
    for _ in range(2):
        scenes.replace(level)
        scenes.step()
        scenes.pop()
        gc.collect()
        scenes.push(level)
    value = weakref.ref(scenes.top.one(Reader).note.value)
    scenes.step(61)
    scenes.pop()
    scenes.step()
    assert (reads, value()) == (["note"], None)


def test_a_restart_also_keeps_what_is_asked_for_after_the_setup(scenes):
    class Look(pe.Representation):
        def start(self):
            self.show(pe.Shape(), Reader(Note("note")))

    def level(world, number):
        world.represent("rat", Look)
        world.spawn(name="rat")
        world.after(0.05, lambda: world.add(Reader(Note("note"))))

    with pe.Game(scenes.top, headless=True) as game:
        for _ in range(3):
            scenes.replace(partial(level, number=1))
            game.run(ticks=6)
    assert len(reads) == 2  # once for the model, and once for the view


def test_leaving_just_after_a_restart_frees_its_files(scenes):
    def level(world):
        world.add(Reader(Note("note")))

    scenes.push(level)
    scenes.replace(level)
    value = weakref.ref(scenes.top.one(Reader).note.value)
    scenes.step()
    scenes.pop()
    scenes.step()
    assert value() is None


def test_a_file_that_has_changed_is_read_again(scenes, tmp_path):
    def level(world):
        world.add(Reader(Note("note")))

    assert scenes.push(level).one(Reader).note.value == {"first"}
    (tmp_path / "note").write_text("the second")
    assert scenes.replace(level).one(Reader).note.value == {"the second"}
