"""The Last Ferry: a small story with doors, dialogue, a shop, options, two languages and save slots.

Walk with WASD, the arrows or a pad, and talk with Space or A. Or click where you want to go, and on
whom you want to talk to. Escape or Start opens the menu.
"""

import math
from functools import partial

from dialogue import Dialogue, Talked
from options import Wording, _, apply, bind, options_screen
from shop import shop
from slots import load_screen, save_screen, slots
from story import PLACES, Journey, greeting
from theme import (
    CREAM,
    GOLD,
    INK,
    ITEMS,
    PEOPLE,
    PLUM,
    SIZE,
    Button,
    Frame,
    TextField,
    add_blips,
    icon,
    window,
)

import pyengine as pe

PERSON = 2  # a collision layer
REACH = 22  # how near the hero must be to talk


class Hero(pe.Component):
    """Walks and talks, by the keys or towards the last click."""

    legs: pe.TopDown = pe.sibling()
    sprite: pe.Sprite = pe.sibling()
    animation: pe.Animation = pe.sibling()
    journey: Journey
    facing: str = "down"
    goal: pe.Vec2 | None = None

    def start(self) -> None:
        self.world.subscribe(Talked, self.follow_up)

    def update(self, dt: float) -> None:
        self.journey.seconds += dt
        x, y = (0.0, 0.0) if self.world.query(Dialogue) else self.steer()
        self.legs.move_x, self.legs.move_y = x, y
        if x or y:
            self.facing = "side" if abs(x) > abs(y) else "down" if y > 0 else "up"
            self.sprite.flip_x = x < 0
        self.animation.play(f"{'walk' if x or y else 'stand'} {self.facing}")

    def steer(self) -> tuple[float, float]:
        world, here = self.world, self.transform.position
        way = world.input.vector("left", "right", "up", "down")
        if world.input.pressed("point"):
            self.goal = pe.Vec2(*world.input.mouse.world_position)
        near = world.space.nearest(here, within=REACH, mask=PERSON)
        clicked = self.goal is not None and near is world.space.nearest(self.goal, within=14, mask=PERSON)
        if near and (clicked or world.input.pressed("talk")):
            world.add(Dialogue(self.journey, greeting(str(near.name), self.journey)))
            self.goal = None
        if self.goal is None or any(way) or math.dist(here, self.goal) < 2:
            self.goal = None
            return way
        x, y = (self.goal - here).normalize()
        return x, y

    @pe.on(pe.Hit)
    def give_up(self, hit: pe.Hit) -> None:
        if hit.normal_x * self.legs.move_x + hit.normal_y * self.legs.move_y < -0.98:  # head on
            self.goal = None

    def follow_up(self, talk: Talked) -> None:
        if talk.outcome == "shop":
            self.world.scenes.push(partial(shop, self.journey), overlay=True)
        elif talk.outcome == "end":
            self.world.scenes.clear(partial(ending, self.journey), fade=2)


class Door(pe.Component):
    to: str

    @pe.on(pe.Touch)
    def enter(self, touch: pe.Touch) -> None:
        if Hero in touch.other:
            arrival = f"from {self.world.one(pe.Level).path.stem}"
            self.world.scenes.replace(partial(visit, touch.other[Hero].journey, self.to, arrival), fade=0.5)


class Hud(Wording):
    """The place, the purse, the bag and the way to the menu."""

    journey: Journey

    def start(self) -> None:
        self.words = pe.RichText("", CREAM)
        self.button = Button(focusable=False, on_activate=self.open_menu)
        bar = self.world.spawn(pe.Row(background=PLUM, padding=2), pe.Anchor("top_left", 3))
        self.world.spawn(self.words, parent=bar)
        self.world.spawn(self.button, pe.Anchor("top_right", 3))

    def reword(self) -> None:
        place, bag = _(PLACES[self.world.one(pe.Level).path.stem]), self.journey.bag
        self.words.values = {"place": place, "n": self.journey.coins} | {x: icon(x) for x in ["coin", *bag]}
        self.words.text = "{place}  {coin} [gold]{n}[/] " + "".join(f"{{{ware}}}" for ware in bag)
        self.button.text = _("Menu")

    def update(self, dt: float) -> None:
        self.reword()
        if self.world.input.pressed("menu"):
            self.open_menu()

    def open_menu(self) -> None:
        self.world.scenes.push(pause, overlay=True)


@pe.prefab
def door(to: str, width: float, height: float) -> list[pe.Component]:
    return [pe.Collider(width, height), Door(to)]


@pe.prefab
def person(name: str) -> list[pe.Component]:
    sprite = pe.Sprite(PEOPLE, origin_y=0.85, y_sort=True)
    return [sprite, pe.Animation(PEOPLE, name), pe.Collider(10, 6, solid=True, layer=PERSON)]


def load_place(world: pe.World, place: str) -> pe.Level:
    world.preload(PEOPLE, ITEMS)
    level = world.load_map(f"assets/{place}.tmx", prefabs=[door, person])
    for prop in world.query(pe.TileSprite):
        prop.y_sort, prop.sort_offset = True, prop.height / 2 - 3
    return level


def visit(journey: Journey, place: str, arrival: str, world: pe.World) -> None:
    """The scene for a map, with the hero at the marker named `arrival`."""
    level = load_place(world, place)
    start = next(each.transform for each in level.entities if each.name == arrival)
    look = pe.Sprite(PEOPLE, origin_y=0.85, y_sort=True), pe.Animation(PEOPLE)
    body = pe.Collider(8, 6), pe.Body(max_slope=0), pe.TopDown(70)
    hero = world.spawn(pe.Transform(start.x, start.y), *look, *body, Hero(journey), name="hero")
    world.add(pe.Camera(hero, smoothing=0.15, offset_y=10, bounds=level.bounds, size=SIZE))
    world.add(Hud(journey))


def pause(world: pe.World) -> None:
    scenes, game = world.scenes, next(iter(world.scenes))
    options = partial(options_screen, partial(scenes.replace, pause, overlay=True))
    save = partial(save_screen, game, game.one(Hero).journey)
    window(
        world,
        _("Paused"),
        Button(_("Resume"), on_activate=scenes.pop),
        Button(_("Save"), on_activate=partial(scenes.push, save, overlay=True)),
        Button(_("Load"), on_activate=partial(scenes.push, load_screen, overlay=True)),
        Button(_("Options"), on_activate=partial(scenes.push, options, overlay=True)),
        Button(_("Quit to title"), on_activate=partial(scenes.clear, title, fade=0.6)),
        back=scenes.pop,
    )


def ask_name(world: pe.World) -> None:
    def begin() -> None:
        journey = Journey(field.text.strip() or field.placeholder)
        world.scenes.clear(partial(visit, journey, "quay", "start"), fade=0.8)

    def enter(message: pe.Activated) -> None:
        if message.entity is field.entity:
            begin()

    field = TextField(placeholder="Robin", limit=12)
    buttons = Button(_("Begin"), on_activate=begin), Button(_("Back"), on_activate=world.scenes.pop)
    window(world, _("What is your name?"), field, *buttons, back=world.scenes.pop)
    world.subscribe(pe.Activated, enter)


def title(world: pe.World) -> None:
    scenes = world.scenes
    options = partial(options_screen, partial(scenes.replace, title))
    load_place(world, "quay")
    world.spawn(pe.Transform(190, 160), pe.Camera(size=SIZE))
    add_blips(world)
    heading = pe.Label(_("The Last Ferry"), GOLD, size=24, outline=2, outline_color=INK, shadow=2)
    world.spawn(heading, pe.Anchor("top", 14))
    column = world.spawn(Frame(width=110), pe.Column(gap=2), pe.Anchor("bottom_left", 12))
    saved = any(slot.exists() for slot in slots())
    for button in (
        Button(_("New game"), on_activate=partial(scenes.push, ask_name, overlay=True)),
        Button(_("Load"), enabled=saved, on_activate=partial(scenes.push, load_screen, overlay=True)),
        Button(_("Options"), on_activate=partial(scenes.push, options, overlay=True)),
        Button(_("Quit"), message=pe.Quit()),
    ):
        world.spawn(button, parent=column)


def ending(journey: Journey, world: pe.World) -> None:
    places = {each.name: each for each in load_place(world, "quay").entities}
    boat = places["boat"]
    places["ferryman"].destroy()
    for x, clip in ((-9, "ferryman"), (9, "stand down")):
        world.spawn(pe.Transform(x, -9), pe.Sprite(PEOPLE), pe.Animation(PEOPLE, clip), parent=boat)
    world.tween(boat, 14, x=370, y=240, ease="in_out_sine")
    world.spawn(pe.Transform(250, 175), pe.Camera(size=SIZE))
    words = _("And so [gold]{name}[/] crossed the river, on the last ferry of the day.")
    leave = partial(world.scenes.clear, title, fade=1)
    text = pe.RichText(words, CREAM, values={"name": journey.name}, wrap=200)
    column = window(world, _("The end"), text, Button(_("Back to the title"), on_activate=leave), back=leave)
    column[pe.Anchor].y = -45


def setup(world: pe.World) -> None:
    bind(world)
    apply(world)
    world.audio.play_music("assets/river.wav", fade=1)
    title(world)


if __name__ == "__main__":
    pe.run(setup, title="The Last Ferry", size=SIZE, background=INK)
