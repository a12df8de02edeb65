"""What stays on the screen: the way to the next planet, and the menu."""

import math
from enum import Enum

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


class Choice(Enum):
    RESUME = 1
    SOUND = 2


class Menu(pe.Component, phase=pe.Phase.INPUT):
    """Pauses the flight, which frees the mouse. It is in `INPUT`, the phase that a pause leaves running."""

    def start(self) -> None:
        self.world.subscribe(Choice.RESUME, lambda _: self.toggle())
        self.world.subscribe(Choice.SOUND, lambda _: self.switch_sound())

    def update(self, dt: float) -> None:
        if self.world.input.pressed("menu"):
            self.toggle()

    def toggle(self) -> None:
        world = self.world
        world.paused = not world.paused
        if not world.paused:
            self.panel.destroy()
            return
        veil = pe.Shape(WIDTH, HEIGHT, _PAPER, screen=True)
        self.panel: pe.Entity = world.spawn(pe.Transform(WIDTH / 2, HEIGHT / 2), veil)
        self.sound = pe.Button(self.sound_text(), message=Choice.SOUND, width=110)
        rows = {
            -50: pe.Label("PAUSED", _GOLD, size=16),
            -12: pe.Button("Resume", message=Choice.RESUME, width=110),
            12: self.sound,
            36: pe.Button("Quit", message=pe.Quit(), width=110),
        }
        for y, row in rows.items():
            world.spawn(pe.Transform(y=y), row, parent=self.panel)

    def switch_sound(self) -> None:
        self.world.audio.set_volume("master", 1 - self.world.audio.volume("master"))
        self.sound.text = self.sound_text()

    def sound_text(self) -> str:
        return "Sound: on" if self.world.audio.volume("master") else "Sound: off"
