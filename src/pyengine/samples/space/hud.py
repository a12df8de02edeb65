"""What stays on the screen: the way to the next planet, and the menu."""

import math

import pyengine as pe

from . import media

SIZE = WIDTH, HEIGHT = 480, 270
HINT = "MOUSE turn   WASD fly   WHEEL zoom   ESC menu"

_GOLD = "#ffd95a"
_PAPER = "#0a0a1fc0"
_PLANET_RADIUS = 50  # at scale 1
_NEAR = 30


class Survey(pe.Component, phase=pe.Phase.LATE):
    """Points to the nearest planet that the ship has not visited."""

    unvisited: list[pe.Entity]

    def start(self) -> None:
        world = self.world
        self.total = len(self.unvisited)
        self.report = pe.Label("", _GOLD, background=_PAPER, align="left", valign="top")
        world.spawn(pe.Transform(8, 8), self.report)
        world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 12), pe.Label(HINT, "#b9b4d0", background=_PAPER))
        self.needle = world.spawn(pe.Transform(WIDTH / 2, HEIGHT / 2))
        self.needle.add(pe.Polygon([(0, -32), (4, -24), (-4, -24)], _GOLD, screen=True))
        self.point()

    def update(self, dt: float) -> None:
        if (planet := self.nearest()) is not None and self.altitude(planet) < _NEAR:
            self.unvisited.remove(planet)
            self.world.audio.play(media.CHIME, at=planet)
        self.point()

    def point(self) -> None:
        planet = self.nearest()
        self.needle[pe.Polygon].visible = planet is not None
        count = f"{self.total - len(self.unvisited)}/{self.total}"
        if planet is None:
            self.report.text = f"{count}  Survey complete"
        else:
            self.report.text = f"{count}  {planet.name} {self.altitude(planet):.0f}"
            # By the shorter way round, since frames between ticks show the angles between.
            self.needle.transform.rotation += _wrapped(self.bearing(planet) - self.needle.transform.rotation)

    def nearest(self) -> pe.Entity | None:
        return min(self.unvisited, key=self.altitude, default=None)

    def altitude(self, planet: pe.Entity) -> float:
        own, other = self.transform, planet.transform
        return math.hypot(other.x - own.x, other.y - own.y) - _PLANET_RADIUS * other.scale_x

    def bearing(self, planet: pe.Entity) -> float:
        """Degrees clockwise from straight ahead, from -180 to 180."""
        own, other = self.transform, planet.transform
        return _wrapped(math.degrees(math.atan2(other.x - own.x, own.y - other.y)) - own.rotation)


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


class Menu(pe.Component, phase=pe.Phase.INPUT):
    """Pauses the flight, which frees the mouse. It is in `INPUT`, the phase that a pause leaves running."""

    def update(self, dt: float) -> None:
        if self.world.input.pressed("menu"):
            self.toggle()

    def toggle(self) -> None:
        world = self.world
        world.paused = not world.paused
        if not world.paused:
            self.panel.destroy()
            return
        self.panel: pe.Entity = world.spawn(
            pe.Panel(width=WIDTH, height=HEIGHT, background=_PAPER), pe.Anchor("center")
        )
        column = world.spawn(pe.Column(gap=8, width=110), parent=self.panel)
        for widget in (
            pe.Label("PAUSED", _GOLD, size=16, padding=10),
            pe.Button("Resume", on_activate=self.toggle),
            pe.Checkbox("Sound", checked=world.audio.volume() > 0, on_change=self.switch_sound),
            pe.Button("Quit", message=pe.Quit()),
        ):
            world.spawn(widget, parent=column)

    def switch_sound(self, on: bool) -> None:
        self.world.audio.set_volume("master", float(on))
