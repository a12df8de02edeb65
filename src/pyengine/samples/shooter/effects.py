"""What is only for the eye and the ear. None of it changes the outcome."""

import pyengine as pe

from .media import INK, SOUNDS, Layer


class Blink(pe.Component):
    """Flickers for as long as it cannot be hurt again."""

    sprite: pe.Sprite = pe.sibling()
    health: pe.Health = pe.sibling()

    def update(self, dt: float) -> None:
        self.sprite.alpha = 0.3 if self.health.immunity % 0.14 > 0.05 else 1.0


class FaceAhead(pe.Component):
    sprite: pe.Sprite = pe.sibling()
    body: pe.Body = pe.sibling()

    def update(self, dt: float) -> None:
        if self.body.vx != 0:
            self.sprite.flip_x = self.body.vx < 0


class Replay(pe.Component):
    """Plays its animation again at each landing."""

    animation: pe.Animation = pe.sibling()

    @pe.on(pe.Landed)
    def replay(self, landing: pe.Landed) -> None:
        self.animation.play(self.animation.clip, restart=True)


class Spin(pe.Component):
    speed: float = 240.0  # degrees a second

    def update(self, dt: float) -> None:
        self.transform.rotation = (self.transform.rotation + self.speed * dt) % 360


def glow() -> pe.Bloom:
    """Shots, coins and lamps shine a little, where there is OpenGL."""
    return pe.Bloom(strength=0.4, threshold=0.85, radius=5, screen=False, optional=True)


def sound(source: pe.Entity, name: str) -> None:
    variation = 0.06 if name in ("shot", "hit", "pop", "spit", "jump") else 0  # those that are heard most
    place = source.transform.x, source.transform.y
    source.world.audio.play(SOUNDS[name], at=place, pitch_variation=variation)


def shake(world: pe.World, strength: float, seconds: float = 0.3) -> None:
    world.one(pe.Camera).shake(strength, seconds)


def burst(source: pe.Entity, color: str, count: int, *, speed: float = 90, below: float = 0) -> None:
    """Throw sparks from where an entity is. They have an entity of their own, and so outlive it."""
    sparks = pe.Particles(
        burst=count,
        speed=speed,
        lifetime=0.6,
        gravity=160,
        drag=2,
        color=color,
        once=True,
        layer=Layer.SPARKS,
    )
    source.world.spawn(pe.Transform(source.transform.x, source.transform.y + below), sparks, name="sparks")


def caption(source: pe.Entity, text: str) -> None:
    """Words that float up from an entity."""
    place = pe.Transform(source.transform.x, source.transform.y - 12)
    words = pe.Text(text, INK, layer=Layer.SPARKS)
    source.world.spawn(place, words, pe.Body(vy=-24), pe.Lifetime(0.7), name="caption")
