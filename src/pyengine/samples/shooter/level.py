"""The level: a picture of it in letters, and the function that spawns it."""

import pyengine as pe

from . import factories, images
from .hud import SIZE

TITLE = "Last Rocket Home"

# Each letter is a tile:  # ground   = girder   ~ lift   S start   R rocket   m monster   o ball   * gem
MAP = """
..........................................................................................................
..........................................................................................................
..........................................................................................................
#...........................**.......................................***.................................#
#....................................................................===.................................#
#..........................................o..................................**..........o..............#
#.........***...............==......m.............................m......................................#
#.........===.......**...........######........o................=====............*.................*..R..#
##............................m..######................*.*.*................*...###..............#########
##..S..*.*.....m..........#############......*...*..................m......###..###.........*.m..#########
####################..###############################....~....###########..###..###..#####################
####################..###############################.........###########..###..###..#####################
""".split()  # noqa: SIM905
TILE = 16
WIDTH, HEIGHT = len(MAP[0]) * TILE, len(MAP) * TILE


def build(world: pe.World) -> None:
    """Spawn the level, the player and the camera."""
    for row, letters in enumerate(MAP):
        for column in range(len(letters)):
            _spawn_tile(world, column, row)
    world.spawn(factories.lava(WIDTH / 2, HEIGHT - 9, WIDTH, 18, "#ffd95a"))
    world.spawn(factories.lava(WIDTH / 2, HEIGHT - 8, WIDTH, 16, "#e8562f"))

    start = world.find("start")
    assert start is not None, "the map has no S"
    player = world.spawn(factories.player(start.transform.x, start.transform.y))
    world.spawn(factories.sign(140, 50, TITLE.upper(), size=16))
    world.spawn(factories.sign(140, 68, "It leaves from the far right. Run!", size=8))
    bounds = (0, HEIGHT - SIZE[1], WIDTH, HEIGHT)
    world.spawn(pe.Camera(player, smoothing=0.12, offset_x=40, bounds=bounds, size=SIZE), name="camera")

    world.spawn(factories.backdrop(WIDTH / 2, HEIGHT - 90, images.SKY, share=0.0))
    world.spawn(factories.backdrop(WIDTH / 2, HEIGHT - 55, images.MOUNTAINS, share=0.15))
    world.spawn(factories.backdrop(WIDTH / 2, HEIGHT - 45, images.HILLS, share=0.4))


def _spawn_tile(world: pe.World, column: int, row: int) -> None:
    x, y = (column + 0.5) * TILE, (row + 0.5) * TILE
    top, bottom = y - TILE / 2, y + TILE / 2
    match MAP[row][column]:
        case "#":
            buried = row > 0 and MAP[row - 1][column] == "#"
            image = world.random.choice(images.EARTH if buried else images.MOSS)
            world.spawn(factories.platform(x, y, TILE, TILE, image))
            if not buried and world.random.random() < 0.35:
                world.spawn(factories.shrub(x, top - 4, world.random.choice(images.SHRUBS)))
        case "=":
            world.spawn(factories.platform(x, top + 3, TILE, 6, images.GIRDER, one_way=True), name="girder")
        case "~":
            world.spawn(factories.lift(x, top + 3))
        case "S":
            world.spawn(factories.marker(x, y), name="start")
        case "R":
            world.spawn(factories.rocket(x, bottom - 16))
        case "m":
            world.spawn(factories.monster(x, bottom - 7))
        case "o":
            world.spawn(factories.ball(x, y))
        case "*":
            world.spawn(factories.gem(x, y))
