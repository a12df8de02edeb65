"""Widgets: a long list against a short one, and a menu that is unchanged against one that is laid out."""

import itertools

import pyengine as pe
from benchmarks.contest import Contender, Target, race

FRAMES = 60
SHOWN, LONG = 10, 10_000


def scrolling(rows: int, *, moving: bool) -> Contender:
    """Both lists show the same ten rows. To move, the short one needs a few more."""
    world = pe.World()
    scroll = pe.Scroll(width=200, height=17 * SHOWN, gap=1, bar_width=0)
    world.spawn(scroll, pe.Anchor("center"))
    buttons = [pe.Button(f"Row {number}", align="left") for number in range(rows)]
    for button in buttons:
        world.spawn(button, parent=scroll.entity)
    world.input.mouse.move_to(160, 90)
    game, offsets = pe.Game(world, headless=True), itertools.cycle([*range(0, 150, 5), *range(150, 0, -5)])
    game.frame()

    def run() -> None:
        for _ in range(FRAMES):
            scroll.offset = next(offsets) * moving
            game.frame()

    return Contender(run, lambda: [button.entity.world_transform.y for button in buttons[:SHOWN]][1:-1])


def growing(rows: int) -> Contender:
    world = pe.World()
    scroll = world.spawn(pe.Scroll(width=200))
    for number in range(rows):
        world.spawn(pe.Button(f"Row {number}"), parent=scroll)
    world.step()

    def run() -> None:
        world.spawn(pe.Button("Row"), parent=scroll)
        world.step()

    return Contender(run, lambda: True)


def options(*, changing: bool) -> Contender:
    world = pe.World()
    menu = pe.Column(gap=1)
    world.spawn(pe.Panel(), menu, pe.Anchor("center"))
    for number in range(8):
        row = world.spawn(pe.Row(align="fill"), parent=menu.entity)
        for widget in (pe.Label(f"Option {number}"), pe.Slider(), pe.Checkbox()):
            world.spawn(widget, parent=row)
    world.step()

    def run() -> None:
        for tick in range(FRAMES):
            if changing:
                menu.width = 250 + tick % 2
            world.step()

    return Contender(run, lambda: True)


def run() -> bool:
    met = True
    for title, moving in (("at rest", False), ("scrolling", True)):
        short, long = f"{2 * SHOWN} rows", f"{LONG:,} rows"
        lists = {short: scrolling(2 * SHOWN, moving=moving), long: scrolling(LONG, moving=moving)}
        met &= race(
            f"A list that shows {SHOWN} rows, {title}, per frame",
            lists,
            FRAMES,
            [Target(long, short, 0.8)],
            7,
        )
    race(
        "A tick that adds a row to a list",
        {f"{rows:,} rows": growing(rows) for rows in (100, LONG)},
        1,
        [],
        5,
    )
    menus = {"unchanged": options(changing=False), "resized in every tick": options(changing=True)}
    targets = [Target("unchanged", "resized in every tick", 4)]
    return race("A menu of 24 widgets, per tick", menus, FRAMES, targets, 7) and met
