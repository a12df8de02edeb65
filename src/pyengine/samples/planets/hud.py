"""What is drawn over the view: the way to the next crystal, the score and the menu."""

from collections.abc import Callable

import pyengine as pe

from .ship import SPEED, velocity_of
from .system import MINT, Crystal

SIZE = WIDTH, HEIGHT = 960, 540
HINT = "MOUSE turn   WASD fly   Q E roll   SPACE SHIFT rise, sink   ESC menu"

_INK = "#dfe6ff"
_FAINT = "#dfe6ff50"
_PAPER = "#070818b0"


def nearest_crystal(ship: pe.Entity) -> Crystal | None:
    here = ship[pe.Transform3D].position
    return min(ship.world.query(Crystal), key=lambda each: here.distance_to(place_of(each)), default=None)


def place_of(crystal: Crystal) -> pe.Vec3:
    return crystal.entity[pe.Transform3D].world_position.copy()


class Marker(pe.Component, phase=pe.Phase.LATE):
    """Frames the nearest crystal, or points to it when it is out of sight."""

    frame: pe.Shape = pe.sibling()
    ship: pe.Entity

    def start(self) -> None:
        tip = pe.Polygon([(14, 0), (-6, 9), (-6, -9)], MINT, screen=True)
        self.arrow = self.world.spawn(tip, parent=self.entity)
        self.caption = pe.Label("", MINT, size=16, outline=2)
        self.world.spawn(pe.Transform(0, -32), self.caption, parent=self.entity)
        self.update(0)

    def update(self, dt: float) -> None:
        crystal = nearest_crystal(self.ship)
        if crystal is None:
            self.entity.destroy()
            return
        camera, goal = self.world.one(pe.Camera3D), place_of(crystal)
        self.caption.text = f"{crystal.place} {goal.distance_to(self.ship[pe.Transform3D].position):.0f}"
        spot = camera.world_to_screen(goal)
        is_seen = spot is not None and 20 < spot[0] < WIDTH - 20 and 20 < spot[1] < HEIGHT - 20
        if spot is None or not is_seen:
            right, up, _ = camera.transform3d.to_local(goal)
            self.arrow.transform.rotation = angle = pe.Vec2(right, -up).as_polar()[1]
            across, down = pe.Vec2(1, 0).rotate(angle)
            spot = WIDTH * (0.5 + 0.4 * across), HEIGHT * (0.5 + 0.38 * down)
        if self.transform.position.distance_to(spot) > 60:
            self.world.teleport(self.entity, spot)
        self.transform.position = spot
        self.frame.visible, self.arrow[pe.Polygon].visible = is_seen, not is_seen


class Panel(pe.Drawing):
    """The crystals so far, the time and the speed."""

    ship: pe.Entity
    total: int
    seconds: float = 0.0

    def draw(self, canvas: pe.Canvas) -> None:
        collected = self.total - len(self.world.query(Crystal))
        for number in range(self.total):
            x, is_taken = 28 + 24 * number, number < collected
            diamond = [(x, 16), (x + 8, 30), (x, 44), (x - 8, 30)]
            canvas.polygon(diamond, MINT if is_taken else _FAINT, outline=0 if is_taken else 2)
        canvas.text(clock(self.seconds), WIDTH - 20, 30, _INK, size=24, align="right")
        for bar in range(12):
            is_lit = velocity_of(self.ship).length() > SPEED * (bar + 0.5) / 12
            canvas.rectangle(28, HEIGHT - 24 - 8 * bar, 14 + bar, 4, "#8fe6ff" if is_lit else _FAINT)
        if self.seconds < 10:
            canvas.text(HINT, WIDTH / 2, HEIGHT - 24, _INK, size=16, outline=2)


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def show(ship: pe.Entity, total: int) -> Panel:
    """Spawn the displays of a flight."""
    ship.world.spawn(pe.Shape(36, 36, MINT, kind="ellipse", outline=2, screen=True), Marker(ship))
    return ship.world.spawn(Panel(ship, total, screen=True))[Panel]


def menu(world: pe.World, title: str, choices: dict[str, Callable[[], None]]) -> pe.Entity:
    veil = world.spawn(pe.Panel(width=WIDTH, height=HEIGHT, background=_PAPER), pe.Anchor("center"))
    column = world.spawn(pe.Column(gap=12), parent=veil)
    world.spawn(pe.Label(title, MINT, size=32, padding=16), parent=column)
    for text, action in choices.items():
        world.spawn(pe.Button(text, size=16, width=200, padding=10, on_activate=action), parent=column)
    world.spawn(pe.Button("Quit", size=16, width=200, padding=10, message=pe.Quit()), parent=column)
    return veil
