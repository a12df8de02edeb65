"""Plays the game with no window. Run `pytest`, or `python test_main.py`."""

import pyengine as pe
from main import HEIGHT, WIDTH, Gem, Player, setup


def test_running_into_a_gem_scores() -> None:
    world = pe.World(seed=1)
    setup(world)
    player = world.one(Player)
    gems = list(world.query(Gem))
    for gem in gems:
        gem.speed = 0
    gems[-1].transform.x, gems[-1].transform.y = player.transform.x + 40, player.transform.y

    with pe.Game(world, size=(WIDTH, HEIGHT), headless=True) as game:
        world.input.press("right")
        game.run(ticks=60)

    assert player.score == 1
    assert world.one(pe.Text).text == "Gems: 1"


if __name__ == "__main__":
    test_running_into_a_gem_scores()
    print("passed")
