"""The title, the pause menu and the options screen. Each is a scene: a world of its own."""

import os
from collections.abc import Callable
from functools import partial

import pyengine as pe

from . import controls, factories, levels, media, saving
from .effects import glow
from .hud import Hud
from .looks import MonsterLook, SignLook
from .media import HEIGHT, WIDTH
from .options import add_options
from .referee import Referee
from .rewind import Recorder

Choices = dict[str, Callable[[], object]]

HINT = "{run} run  {jump} jump  {shoot} shoot  {rewind} rewind  {pause} pause"


class Shortcuts(pe.Component, phase=pe.Phase.INPUT):
    """Leads from the game to the menus."""

    referee: Referee = pe.sibling()

    def update(self, dt: float) -> None:
        if self.world.input.pressed("pause"):
            self.world.scenes.push(pause, overlay=True)
        elif self.referee.over and any(map(self.world.input.pressed, ("ui_accept", "jump"))):
            self.world.scenes.replace(title)


class Resume(pe.Component):
    """Lets the pause key close the pause menu."""

    def update(self, dt: float) -> None:
        if self.world.input.pressed("pause"):
            self.world.scenes.pop()


class Hint(pe.Label):
    """The controls, which change when a pad is plugged in."""

    def update(self, dt: float) -> None:
        self.text = controls.named(self.world, HINT)


def prepare(world: pe.World) -> None:
    """Give a world what no save holds."""
    controls.bind(world)
    media.preload(world)
    world.represent("monster", MonsterLook)
    world.represent("sign", SignLook)
    world.represent("referee", Hud)


def play(world: pe.World, level: int = 0) -> pe.Entity:
    """Begin the game in an empty world, with no saving or rewinding. Returns the referee's entity."""
    prepare(world)
    return world.spawn(Referee(level), Shortcuts(), glow(), name="referee")


def new_game(world: pe.World) -> None:
    play(world).add(Recorder(), saving.Autosave())


def carry_on(world: pe.World) -> None:
    """Leave the title for the saved game, if that can be read."""
    if game := saving.load(world):
        prepare(game)
        world.scenes.replace(game)


def title(world: pe.World) -> None:
    prepare(world)
    start = levels.load(world, "title")
    world.spawn(factories.marker(start.x, start.y), pe.Sprite(media.THINGS), pe.Animation(media.HERO))
    camera = world.one(pe.Camera).entity
    world.teleport(camera, WIDTH / 2 + 24, world.one(pe.Level).bounds.bottom - HEIGHT / 2)
    camera.add(pe.Body(), pe.Patrol(WIDTH / 2, WIDTH / 2 + 44, 4), glow())
    world.audio.play_music(media.MUSIC["title"], volume=0.6, crossfade=0.8)
    world.spawn(pe.Transform(WIDTH / 2, 38), pe.Sprite(media.LOGO, screen=True))
    choices: Choices = {"Continue": partial(carry_on, world)} if os.path.exists(saving.save_file()) else {}
    choices["New game"] = partial(world.scenes.replace, new_game)
    choices["Options"] = partial(world.scenes.push, options, overlay=True)
    choices["Quit"] = partial(world.post, pe.Quit())
    add_buttons(menu(world, 74), choices)


def pause(world: pe.World) -> None:
    game = next(iter(world.scenes))

    def restart() -> None:
        world.scenes.pop()
        game.one(Referee).restart()

    def save() -> None:
        if saving.save(game, world):
            saving.tell(world, "Saved", media.LIME)

    world.spawn(Resume(), pe.Blur(3, screen=False, optional=True))
    choices: Choices = {"Resume": world.scenes.pop, "Restart level": restart}
    if game.query(saving.Autosave):  # the bot's game is never saved
        choices["Save"] = save
    choices["Options"] = partial(world.scenes.push, options, overlay=True)
    choices["Quit to title"] = partial(world.scenes.clear, title)
    column = menu(world, 26, "PAUSED", shade=0.7)
    column[pe.Column].on_back = world.scenes.pop
    add_buttons(column, choices)


def options(world: pe.World) -> None:
    column = menu(world, 10, "OPTIONS", shade=1)
    column[pe.Column].on_back = world.scenes.pop
    add_options(world, column)
    add_buttons(column, {"Back": world.scenes.pop})


def menu(world: pe.World, top: float, heading: str = "", shade: float = 0.0) -> pe.Entity:
    """An empty column, over the list of controls."""
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT / 2), pe.Shape(WIDTH, HEIGHT, media.PAPER, alpha=shade))
    hint = Hint(controls.named(world, HINT), media.FAINT, width=WIDTH, padding=3, background=media.PAPER)
    world.spawn(hint, pe.Anchor("bottom"), name="hint")
    for message in (pe.Activated, pe.Focused, pe.Changed):
        world.subscribe(message, lambda _: world.audio.play(media.SOUNDS["blip"], limit=1))
    column = world.spawn(pe.Column(gap=3, width=104), pe.Anchor("top", top))
    if heading:
        world.spawn(pe.Label(heading, media.GOLD, size=16, padding=6), parent=column)
    return column


def add_buttons(column: pe.Entity, choices: Choices) -> None:
    for text, action in choices.items():
        button = pe.Button(text, media.INK, padding=3, background=media.PAPER, on_activate=action)
        column.world.spawn(button, parent=column, name=text)
