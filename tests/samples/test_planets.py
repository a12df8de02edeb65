import pytest

import pyengine as pe
from pyengine.samples import planets
from pyengine.tools.cli import main


@pytest.fixture
def flight():
    world = pe.World(1)
    planets.setup(world)
    return world


def tap(world, *keys):
    for key in keys:
        world.input.press_key(key)
        world.input.release_key(key)
        world.step()


def test_the_bot_wins_and_can_start_again():
    world = pe.World(1)
    planets.setup(world, autoplay=True)
    while not world.paused and world.time < 90:
        world.step()
    assert planets.finished(world) and planets.summary(world).startswith("won: 8 of 8 crystals")
    world.step()
    tap(world, "down", "enter")
    assert (world.paused, planets.summary(world)) == (False, "playing: 0 of 8 crystals in 0.0 s")


def test_a_planet_stops_the_ship_and_its_camera(flight):
    ship, harbor = (flight.find(name)[pe.Transform3D] for name in ("ship", "Harbor"))
    ship.teleport(harbor.position + pe.Vec3(0, -40, 0))
    ship.look_at(harbor.position, up=(1, 0, 0))
    for key in ("w", "s"):
        flight.input.press_key(key)
        flight.step(100)
        flight.input.release_key(key)
        assert 25 < ship.position.distance_to(harbor.position) < 32
        assert flight.one(pe.Camera3D).transform3d.world_position.distance_to(harbor.position) > 24
        ship.look_at(2 * ship.position - harbor.position, up=(1, 0, 0))


def test_escape_pauses_and_resumes(flight):
    entities = len(flight)
    tap(flight, "escape")
    assert flight.paused
    tap(flight, "escape")
    assert (flight.paused, len(flight)) == (False, entities)


def test_a_flight_goes_on_alike_after_a_load(tmp_path):
    world = pe.World(1)
    planets.setup(world, autoplay=True)
    while world.one(pe.Animation3D).clip != "Roll" and world.time < 20:
        world.step()
    world.save(tmp_path / "flight.sav")
    loaded = pe.World.load(tmp_path / "flight.sav")
    loaded.wait_for_resources()
    for each in (world, loaded):
        each.step(60)
    assert planets.summary(loaded).startswith("playing: 1 of 8") and loaded.digest() == world.digest()


def test_the_demo_draws_it(tmp_path, capsys):
    try:
        pe.Game(pe.World(), headless=True, backend="opengl").close()
    except pe.DisplayError as error:
        pytest.skip(str(error))
    assert (
        main(["demo", "planets", "--headless", "--ticks", "1", "--screenshot", str(tmp_path / "a.png")]) == 0
    )
    assert capsys.readouterr().out.startswith("playing: 0 of 8")
    data = pe.Image(tmp_path / "a.png").value.data
    assert len({data[at : at + 3] for at in range(0, len(data), 400)}) > 1000
