import pytest

import pyengine as pe
from pyengine.samples import space
from pyengine.tools.cli import main


def tap(world, *keys):
    for key in keys:
        world.input.press_key(key)
        world.input.release_key(key)
        world.step()


def test_a_planet_is_a_scaled_transform_and_a_sprite(world):
    space.setup(world)
    for name, *_, scale in space.PLANETS:
        planet = world.find(name)
        assert ({type(part) for part in planet.components}, planet.transform.scale_x) == (
            {pe.Transform, pe.Sprite},
            scale,
        )


def test_the_mouse_turns_the_camera_and_up_flies_up_the_screen(world):
    space.setup(world)
    camera = world.one(pe.Camera)
    start = camera.transform.x, camera.transform.y
    world.input.mouse.move_by(300, 0)
    world.input.press_key("w")
    world.step(60)
    x, y = camera.world_to_screen(*start)
    assert (camera.transform.rotation, x) == pytest.approx((60, 160))
    assert y > 190


def test_the_autopilot_visits_every_planet(world):
    space.setup(world, autoplay=True)
    while not space.finished(world) and world.time < 60:
        world.step()
    assert space.summary(world).startswith("visited 6 of 6")


def test_the_menu_pauses_mutes_resumes_and_quits(world):
    space.setup(world)
    quits = []
    world.subscribe(pe.Quit, quits.append)
    entities = len(world)
    tap(world, "escape", "down", "enter")
    assert (world.paused, world.audio.volume()) == (True, 0)
    tap(world, "up", "enter")
    assert (world.paused, len(world)) == (False, entities)
    tap(world, "pad_start", "pad_up", "pad_a")
    assert len(quits) == 1


def test_the_demo_draws_it(tmp_path, capsys):
    assert main(["demo", "space", "--headless", "--ticks", "2", "--screenshot", str(tmp_path / "a.png")]) == 0
    assert capsys.readouterr().out.startswith("visited 0 of 6")
    data = pe.Image(tmp_path / "a.png").value.data
    assert len({data[at : at + 3] for at in range(0, len(data), 4)}) > 50
