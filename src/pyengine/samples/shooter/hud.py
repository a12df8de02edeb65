"""The text that stays on the screen while the world scrolls."""

import pyengine as pe

SIZE = WIDTH, HEIGHT = 320, 180
HINT = "ARROWS run   SPACE jump   X shoot   R restart"

_INK = "#fff4e6"
_PAPER = "#1a1028"


def build(world: pe.World) -> None:
    """Spawn the score, the clock and the list of controls."""
    world.spawn(pe.Transform(6, 9), pe.Text("", "#ffd95a", align="left", screen=True), name="score")
    world.spawn(pe.Transform(WIDTH - 6, 9), pe.Text("", _INK, align="right", screen=True), name="clock")
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 6), pe.Shape(WIDTH, 12, _PAPER, alpha=0.9, screen=True))
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 6), pe.Text(HINT, "#b9b4d0", screen=True), name="hint")


def show(world: pe.World, name: str, text: str) -> None:
    """Change the text of that name."""
    if label := world.find(name):
        label[pe.Text].text = text


def announce(world: pe.World, headline: str, color: str, detail: str) -> None:
    """Spawn a banner across the screen, in place of any signs that would show through it."""
    while sign := world.find("sign"):
        sign.destroy()
    world.spawn(pe.Transform(WIDTH / 2, 50), pe.Shape(WIDTH, 56, _PAPER, alpha=0.8, screen=True))
    world.spawn(pe.Transform(WIDTH / 2, 37), pe.Text(headline, color, size=16, screen=True), name="banner")
    world.spawn(pe.Transform(WIDTH / 2, 61), pe.Text(detail, _INK, screen=True))
