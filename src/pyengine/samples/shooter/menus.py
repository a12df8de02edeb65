"""The title and the pause menu. Each is a scene: a world of its own."""

import os
from collections.abc import Callable

import pyengine as pe

from . import controls, factories, levels, media, saving
from .hud import Hud
from .looks import MonsterLook, SignLook
from .media import HEIGHT, WIDTH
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
        elif self.referee.over and self.world.input.pressed("ui_accept"):
            self.world.scenes.replace(title)


class Resume(pe.Component):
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
    return world.spawn(Referee(level), Shortcuts(), name="referee")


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
    camera.add(pe.Body(), pe.Patrol(WIDTH / 2, WIDTH / 2 + 44, 4))
    world.audio.play_music(media.MUSIC["title"], volume=0.6, fade=0.4)
    world.spawn(pe.Transform(WIDTH / 2, 38), pe.Sprite(media.LOGO, screen=True))
    choices: Choices = {"Continue": lambda: carry_on(world)} if os.path.exists(saving.save_file()) else {}
    choices["New game"] = lambda: world.scenes.replace(new_game)
    choices["Quit"] = lambda: world.post(pe.Quit())
    menu(world, 82, choices)


def pause(world: pe.World) -> None:
    game = next(iter(world.scenes))

    def restart() -> None:
        world.scenes.pop()
        game.one(Referee).restart()

    def save() -> None:
        if saving.save(game, world):
            saving.tell(world, "Saved", media.LIME)

    def leave() -> None:
        world.scenes.pop()
        world.scenes.replace(title)

    shade = pe.Shape(WIDTH, HEIGHT, media.PAPER, alpha=0.7)
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT / 2), shade, Resume())
    world.spawn(pe.Transform(WIDTH / 2, 44), pe.Label("PAUSED", media.GOLD, size=16))
    choices: Choices = {"Resume": world.scenes.pop, "Restart level": restart}
    if game.query(saving.Autosave):  # the bot's game is never saved
        choices["Save"] = save
    menu(world, 74, {**choices, "Quit to title": leave})


def menu(world: pe.World, top: float, choices: Choices) -> None:
    """A column of buttons, over the list of controls."""
    for row, text in enumerate(choices):
        button = pe.Button(text, media.INK, width=104, padding=3, background=media.PAPER)
        world.spawn(pe.Transform(WIDTH / 2, top + 17 * row), button, name=text)

    def choose(choice: pe.Activated) -> None:
        if world.scenes.top is world:  # a key may have closed it in this same tick
            choices[str(choice.entity.name)]()

    world.subscribe(pe.Activated, choose)
    for message in (pe.Activated, pe.Focused):
        world.subscribe(message, lambda _: world.audio.play(media.SOUNDS["blip"]))
    hint = Hint(controls.named(world, HINT), media.FAINT, width=WIDTH + 2, padding=3, background=media.PAPER)
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 7), hint, name="hint")
