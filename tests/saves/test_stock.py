"""The engine's own components go through snapshots and saves like a game's."""

import subprocess
import sys

import park_game
import pytest

import pyengine as pe
from pyengine.samples import shooter

pytestmark = pytest.mark.usefixtures("blocks")


def digests(world, ticks):
    return [world.step() or world.digest() for _ in range(ticks)]


@pytest.fixture(params=[True, False], ids=["native", "python"])
def park(request):
    world = pe.World(1, compile=request.param, assets=park_game.FOLDER)
    park_game.build(world)
    park_game.add_widgets(world)
    park_game.add_navigation(world)
    park_game.add_looks(world)
    park_game.add_3d(world)
    return world


def test_the_park_has_every_stock_component(park):
    stock = {cls for name in pe.__all__ if isinstance(cls := getattr(pe, name), type)}
    missing = {cls for cls in stock if issubclass(cls, pe.Component) and not len(park.query(cls))}
    assert missing == {pe.RigidBody}


@pytest.mark.parametrize("tick", [0, 1, 20, 40])
def test_stock_components_go_on_in_lockstep(park, tmp_path, tick):
    park.step(tick)
    snapshot = park.snapshot()
    park.save(tmp_path / "park.sav")
    future = digests(park, 70)
    park.restore(snapshot)
    assert digests(park, 70) == future
    loaded = pe.World.load(tmp_path / "park.sav", compile=not park.compile)
    assert digests(loaded, 70) == future
    events = loaded.one(park_game.Warden).events
    assert events == park.one(park_game.Warden).events
    assert {name for _, name in events} >= {"Touch", "Untouch", "Landed", "Hurt", "AnimationEnded", "Ticket"}


def test_edited_tiles_go_back_for_collision_too(park):
    ground = park.one(pe.Level).layer("ground")
    snapshot = park.snapshot()
    ground.fill(0, 2, 60, 1, 0)
    assert ground.entity not in park.space.in_area(20, 24, 22, 26)
    park.restore(snapshot)
    assert (ground[0, 2], ground[1, 2], ground[10, 2]) == (0, 2, 2)
    assert ground.entity in park.space.in_area(20, 24, 22, 26)


def test_the_picture_after_a_restore_or_a_load_is_the_same(park, tmp_path):
    def picture(game):
        game.screenshot(tmp_path / "frame.bmp")
        return (tmp_path / "frame.bmp").read_bytes()

    with pe.Game(park, size=(96, 64), headless=True) as game:
        game.run(ticks=20)
        snapshot, then, label = park.snapshot(), picture(game), next(iter(park.query(pe.Label)))
        park.save(tmp_path / "park.sav")
        label.text = "shut"
        shut = picture(game)
        park.restore(snapshot)
        label.text = "busy"  # the same count of changes as the picture that was last drawn
        assert picture(game) not in (shut, then)
        park.one(pe.Level).layer("ground").fill(0, 0, 9, 9, 1)
        game.run(ticks=20)
        for state in (snapshot, tmp_path / "park.sav"):
            park.restore(state)
            assert picture(game) == then
        park.scenes.replace(pe.World.load(tmp_path / "park.sav"))
        assert picture(game) == then


def test_a_representation_is_built_again_only_if_its_entity_is_another(world, tmp_path):
    built = []

    class Look(pe.Representation):
        def start(self):
            built.append(self.entity)

    world.represent("cat", Look)
    cat = world.spawn(name="cat")
    world.save(tmp_path / "cat.sav")
    with pe.Game(world, size=(8, 8), headless=True) as game:
        game.frame()
        world.restore(world.snapshot())
        game.frame()
        world.restore(tmp_path / "cat.sav")
        game.frame()
    assert built == [cat, world.find("cat")]


def test_sounds_play_on_through_a_restore_and_only_loops_begin_again_after_a_load(world, wav, tmp_path):
    sound = pe.Sound(wav("hum.wav", 1))
    world.spawn(pe.Speaker(sound)), world.spawn(pe.Speaker(sound, loop=False))
    world.wait_for_resources()
    snapshot, voice = world.snapshot(), world.audio.play(sound)
    world.save(tmp_path / "hum.sav")
    world.step(30)
    world.restore(snapshot)
    assert voice.seconds == pytest.approx(0.5)
    loaded = pe.World.load(tmp_path / "hum.sav")
    loaded.step()
    assert [speaker.playing for speaker in loaded.query(pe.Speaker)] == [True, False]


class Notes(pe.Resource):
    def load(self):
        return self.path.read_text()


class Reader(pe.Component):
    notes: Notes
    starts: int = 0

    def start(self):
        self.starts += 1


def test_a_component_that_waited_for_a_resource_waits_again(tmp_path):
    (tmp_path / "notes.txt").write_text("milk")
    world = pe.World(assets=tmp_path)
    world.add(Reader(Notes("notes.txt")))
    snapshot = world.snapshot()
    world.save(tmp_path / "game.sav")
    world.wait_for_resources()
    world.restore(snapshot)
    for each in (world, pe.World.load(tmp_path / "game.sav")):
        assert each.one(Reader).starts == 0
        each.wait_for_resources()
        assert (each.one(Reader).starts, each.one(Reader).notes.value) == (1, "milk")


def test_resources_are_saved_by_path_and_move_with_the_assets(tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "notes.txt").write_text("milk")
    world = pe.World(assets=old)
    world.add(Reader(Notes("notes.txt"))), world.add(Reader(Notes(old / "notes.txt")))
    world.wait_for_resources()
    world.save(file := tmp_path / "game.sav")
    new = old.rename(tmp_path / "new")
    (new / "notes.txt").write_text("eggs")
    assert [reader.notes.value for reader in pe.World.load(file, assets=new).query(Reader)] == ["eggs"] * 2
    with pytest.raises(pe.SaveError, match=r"game\.sav.*no file.*notes\.txt"):
        pe.World.load(file)


def test_rigid_bodies_are_refused_unless_they_may_be_rebuilt(world, tmp_path):
    pytest.importorskip("pymunk")
    world.spawn(pe.Transform(0, 40), pe.Collider(400, 10, solid=True))
    crate = world.spawn(pe.RigidBody(vx=30, spin=90), warden := park_game.Warden(), name="crate")
    world.spawn(pe.RigidBody(99, 99, kind="static", trigger=True))
    world.step(5)
    with pytest.raises(pe.SaveError, match=r"crate.*RigidBody.*exact=False"):
        world.snapshot()
    snapshot = world.snapshot(exact=False)
    world.save(tmp_path / "crate.sav", exact=False)
    world.step(40)
    rest = crate.transform.x, crate.transform.y
    world.restore(snapshot)
    assert digests(world, 40) == digests(pe.World.load(tmp_path / "crate.sav"), 40)
    assert (crate.transform.x, crate.transform.y) == pytest.approx(rest, abs=0.5)
    assert [name for _, name in warden.events] == ["Touch"]


ELSEWHERE = """
import sys, pyengine as pe
from pyengine.samples import shooter
world = pe.World.load(sys.argv[1], compile=False)
for _ in range(600):
    world.wait_for_resources()
    world.step()
    print(world.digest())
"""


def test_the_sample_restored_or_loaded_in_another_process_runs_in_lockstep(tmp_path, monkeypatch):
    def play(ticks):
        return [world.wait_for_resources() or world.step() or world.digest() for _ in range(ticks)]

    world = pe.World(seed=3)
    shooter.setup(world, autoplay=True)
    play(250)
    snapshot = world.snapshot()
    world.save(tmp_path / "game.sav")
    future = play(600)
    assert len(set(future)) == 600
    world.restore(snapshot)
    assert play(600) == future
    monkeypatch.setenv("PYTHONHASHSEED", "4321")
    command = [sys.executable, "-c", ELSEWHERE, "game.sav"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True, timeout=300).split() == future
