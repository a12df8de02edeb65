"""What the player can do besides run and jump."""

from collections.abc import Callable

import pyengine as pe


class Gun(pe.Component, after=pe.Platformer):
    """Fires what `ammo(x, y, direction)` makes, as often as it can while the trigger is held."""

    platformer: pe.Platformer = pe.sibling()
    ammo: Callable[[float, float, float], pe.Recipe]
    interval: float = 0.22
    wait: float = 0.0

    def update(self, dt: float) -> None:
        self.wait = max(self.wait - dt, 0.0)
        if self.wait == 0 and (self.world.input.held("shoot") or self.world.input.pressed("shoot")):
            self.wait = self.interval
            self.world.spawn(self.ammo(self.transform.x, self.transform.y, self.platformer.facing))
