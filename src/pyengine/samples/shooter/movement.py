"""The game's own way to move. The rest are stock: `pe.Platformer`, `pe.Patrol` and `pe.Bounce`."""

import pyengine as pe


class Gravity(pe.Component, before=pe.Platformer):
    """Falls ever faster, up to a limit. It is plain arithmetic over fields, which runs natively."""

    body: pe.Body = pe.sibling()
    strength: float = 900.0
    fastest_fall: float = 400.0

    def update(self, dt: float) -> None:
        self.body.vy = min(self.body.vy + self.strength * dt, self.fastest_fall)
