from main import Scoreboard, meteor, setup

import pyengine as pe


def test_shooting_a_meteor_scores() -> None:
    world = pe.World(seed=1)
    setup(world)
    target = world.spawn(meteor(size=8, speed=0), pe.Transform(160, 100))
    world.input.press("fire")
    world.step(30)
    assert not target.alive
    assert world.one(Scoreboard).score == 8


def test_the_third_blow_ends_the_game_and_the_button_starts_another() -> None:
    world = pe.World(seed=1)
    setup(world)
    for _ in range(3):
        world.spawn(meteor(size=8, speed=100), pe.Transform(160, 150))
        world.scenes.step(90)
    world.scenes.top.one(pe.Button).activate()
    world.scenes.step()
    assert world.find("ship") is None
    assert world.scenes.top.find("ship") is not None
