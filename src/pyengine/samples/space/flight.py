"""What the ship has besides the stock components that move and turn it."""

import math

import pyengine as pe

from . import media
from .hud import Survey


class Engine(pe.Component):
    """Roars and burns by how hard the ship is pushed."""

    speaker: pe.Speaker = pe.sibling()

    def start(self) -> None:
        flame = pe.Sprite(media.IMAGES["flame"], origin_y=0, layer=1)
        self.flame = self.world.spawn(pe.Transform(y=6, scale_y=0), flame, parent=self.entity)

    def update(self, dt: float) -> None:
        push = min(math.hypot(*self.world.input.vector("left", "right", "up", "down")), 1)
        self.speaker.volume += (push - self.speaker.volume) * min(8 * dt, 1)
        if (voice := self.speaker.voice) is not None:
            voice.pitch = 0.7 + 0.3 * self.speaker.volume
        self.flame.transform.scale_y = self.world.input.value("up") * self.world.random.uniform(1, 1.6)


class Zoom(pe.Component):
    """A step for each press, or each turn of the wheel."""

    camera: pe.Camera = pe.sibling()
    wanted: float = 1.0

    def update(self, dt: float) -> None:
        steps = self.world.input.pressed("closer") - self.world.input.pressed("farther")
        self.wanted = min(max(self.wanted * 1.25**steps, 0.4), 2.5)
        self.camera.zoom += (self.wanted - self.camera.zoom) * min(10 * dt, 1)


class Autopilot(pe.Component):
    """Flies as a player does: by moving the mouse and holding an action."""

    survey: Survey = pe.sibling()

    def update(self, dt: float) -> None:
        actions = self.world.input
        if (planet := self.survey.nearest()) is None:
            actions.release("up")
            return
        bearing = self.survey.bearing(planet)
        actions.mouse.move_by(min(max(bearing / 3, -12), 12), 0)
        actions.press("up", 1.0 if abs(bearing) < 30 else 0.2)
