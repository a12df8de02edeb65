"""How the menus look and sound. A style is a subclass of a widget, with other defaults."""

from collections.abc import Callable
from typing import Any

import pyengine as pe

SIZE = WIDTH, HEIGHT = 320, 180
INK, CREAM, GOLD, PLUM = "#2b1f33", "#f3e2c0", "#ffd98a", "#4d3d5e"
PEOPLE, ITEMS = pe.Sheet("assets/people.json"), pe.Sheet("assets/items.json")


class Frame(pe.Panel):
    image = pe.Image("assets/frame.png")
    padding = 7


class Style:
    color: Any = CREAM
    background: Any = PLUM
    focus_background: Any = GOLD
    padding = 3.0


class Button(Style, pe.Button): ...


class Slider(Style, pe.Slider): ...


class Checkbox(Style, pe.Checkbox): ...


class TextField(Style, pe.TextField):
    focus_background: Any = INK


def icon(name: str) -> tuple[pe.Sheet, int]:
    return ITEMS, ITEMS.frame(f"{name} 0")


def add_blips(world: pe.World) -> None:
    for message in (pe.Focused, pe.Activated, pe.Changed):
        world.subscribe(message, lambda _: world.audio.play("assets/blip.wav", limit=1))


def window(world: pe.World, title: str, *widgets: pe.Component, back: Callable[[], object]) -> pe.Entity:
    """Fill a scene with a framed column, over a dimmed screen. Escape or B calls `back`."""
    add_blips(world)
    world.spawn(pe.Panel(width=WIDTH, height=HEIGHT, background="#1a122490"), pe.Anchor("center"))
    column = world.spawn(Frame(width=130, on_back=back), pe.Column(gap=2), pe.Anchor("center"))
    for widget in (pe.Label(title, GOLD, padding=2), *widgets):
        world.spawn(widget, parent=column)
    return column
