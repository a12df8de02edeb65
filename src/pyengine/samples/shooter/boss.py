"""The boss. Its mind is a state in a field rather than a script, so that it can be saved and rewound."""

import math
from enum import Enum

import pyengine as pe

from . import media
from .effects import Blink, burst, shake, sound
from .monsters import Parts, foe, glob, wave
from .movement import Gravity

LEAP_SPEED, LEAP_SECONDS = 400, 0.89
MOODS = {
    "sleep": pe.Clip([0]),
    "watch": pe.Clip([1, 2], fps=4),
    "crouch": pe.Clip([3]),
    "leap": pe.Clip([4]),
    "roar": pe.Clip([5]),
}


class Mood(Enum):
    """Each is the name of its animation."""

    SLEEP = "sleep"
    WATCH = "watch"
    CROUCH = "crouch"
    LEAP = "leap"
    ROAR = "roar"


class Warden(pe.Component, before=Gravity):
    """Wakes when the player enters its arena. It leaps twice, then spits, and shows each before it does."""

    body: pe.Body = pe.sibling()
    health: pe.Health = pe.sibling()
    sprite: pe.Sprite = pe.sibling()
    animation: pe.Animation = pe.sibling()
    arena: pe.Entity
    door: pe.Entity
    mood: Mood = Mood.SLEEP
    wait: float = 0.0
    attacks: int = 0

    def update(self, dt: float) -> None:
        player = self.world.find("player")
        if player is None:
            return
        if player not in self.world.space.in_area(*self.grounds()):
            self.sleep()
            return
        self.wait -= dt
        if self.mood is Mood.SLEEP:
            self.wake()
        elif self.mood is not Mood.LEAP:
            across = player.transform.x - self.transform.x
            self.sprite.flip_x = across < 0
            if self.wait <= 0:
                self.act(across)

    def grounds(self) -> pe.Bounds:
        x, y, box = self.arena.transform.x, self.arena.transform.y, self.arena[pe.MapObject]
        return pe.Bounds(x - box.width / 2, y - box.height / 2, x + box.width / 2, y + box.height / 2)

    def turn(self, mood: Mood, seconds: float = 0.0) -> None:
        self.mood, self.wait = mood, seconds
        self.animation.play(mood.value)

    def sleep(self) -> None:
        self.health.points, self.health.enabled, self.attacks = self.health.maximum, False, 0
        self.body.vx = 0
        self.turn(Mood.SLEEP)

    def wake(self) -> None:
        self.health.enabled = True
        self.world.one(pe.Camera).target = self.arena
        sound(self.entity, "roar")
        self.turn(Mood.WATCH, 1.5)

    def rest(self) -> None:
        """For less time as it weakens."""
        self.turn(Mood.WATCH, 0.5 + 0.8 * self.health.points / self.health.maximum)

    def act(self, across: float) -> None:
        """Do what comes next to a player who is that far to its right."""
        if self.mood is Mood.WATCH:
            self.attacks += 1
            self.turn(Mood.CROUCH if self.attacks % 3 else Mood.ROAR, 0.6)
        elif self.mood is Mood.CROUCH:
            self.body.vx, self.body.vy = max(-130, min(across / LEAP_SECONDS, 130)), -LEAP_SPEED
            self.turn(Mood.LEAP)
        else:
            for speed in (45, 90, 135):
                self.world.spawn(
                    glob(self.transform.x, self.transform.y, math.copysign(speed, across), -220, 320)
                )
            sound(self.entity, "spit")
            self.rest()

    @pe.on(pe.Landed)
    def slam(self, landing: pe.Landed) -> None:
        if self.mood is Mood.LEAP:
            self.body.vx = 0
            floor = self.transform.y + self.entity[pe.Collider].height / 2
            for direction in (-1, 1):
                self.world.spawn(wave(self.transform.x, floor, direction))
            burst(self.entity, media.FAINT, 24, below=14)
            shake(self.world, 4)
            sound(self.entity, "slam")
            self.rest()

    @pe.on(pe.Died)
    def explode(self, death: pe.Died) -> None:
        for color in (media.LIME, media.GOLD, media.INK):
            burst(self.entity, color, 60, speed=260)
        burst(self.door, media.CYAN, 30)
        shake(self.world, 7, seconds=1.2)
        sound(self.entity, "blast")
        self.door.destroy()
        self.world.one(pe.Camera).target = self.world.find("player")


@pe.prefab
def warden(x: float, y: float, arena: pe.Entity, door: pe.Entity) -> Parts:
    """In Tiled, its properties `arena` and `door` point at other objects."""
    return (
        pe.Transform(x, y),
        foe(34, 32, 36, 2000, media.LIME),
        pe.Body(),
        Gravity(),
        Warden(arena, door),
        pe.Sprite(media.WARDEN, origin_y=32 / 48, flip_x=True, layer=media.Layer.ACTORS),
        pe.Animation(MOODS),
        Blink(),
    )
