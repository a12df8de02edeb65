"""What happens when things meet."""

import pyengine as pe

from .effects import burst, caption, shake, sound
from .media import CYAN, GOLD, LIME, RED, Layer
from .news import Escaped, Reached, Scored, report

HEROES, FOES = 1, 2  # teams: a `pe.Damage` spares a `pe.Health` of its own


class Trigger(pe.Component):
    """Calls `meet` when the player touches it."""

    @pe.on(pe.Touch)
    def notice(self, touch: pe.Touch) -> None:
        if pe.Controls in touch.other:
            self.meet(touch.other)

    def meet(self, player: pe.Entity) -> None:
        raise NotImplementedError


class Treasure(Trigger):
    points: int

    def meet(self, player: pe.Entity) -> None:
        report(self.world, Scored(self.points))
        burst(self.entity, CYAN, 8, speed=60)
        sound(self.entity, "gem")
        self.entity.destroy()


class Medicine(Trigger):
    def meet(self, player: pe.Entity) -> None:
        player[pe.Health].heal(1)
        burst(self.entity, RED, 8, speed=60)
        sound(self.entity, "heal")
        self.entity.destroy()


class Spring(Trigger):
    animation: pe.Animation = pe.sibling()
    speed: float = 450.0

    def meet(self, player: pe.Entity) -> None:
        player[pe.Body].vy, player[pe.Platformer].jumping = -self.speed, False
        self.animation.play(self.animation.clip, restart=True)
        sound(self.entity, "spring")


class Checkpoint(Trigger):
    """Heals the player, who returns here after a death."""

    animation: pe.Animation = pe.sibling()

    def meet(self, player: pe.Entity) -> None:
        if self.animation.clip == "off":
            self.animation.play("on")
            player[pe.Health].heal(player[pe.Health].maximum)
            report(self.world, Reached(self.transform.x, self.transform.y))
            burst(self.entity, LIME, 16)
            caption(self.entity, "Checkpoint")
            sound(self.entity, "checkpoint")


class Exit(Trigger):
    def meet(self, player: pe.Entity) -> None:
        burst(player, CYAN, 30)
        player.destroy()
        report(self.world, Escaped())


class Launch(Trigger):
    """Lifts off, with the camera."""

    def meet(self, player: pe.Entity) -> None:
        self.entity.add(pe.Body(gravity=-24), pe.DestroyOutsideCamera(margin=160))
        flames = pe.Particles(
            rate=160,
            angle=90,
            spread=35,
            speed=110,
            lifetime=0.7,
            size=5,
            radius=3,
            color=GOLD,
            end_color="#e83b5500",
        )
        flames.layer = Layer.SPARKS
        self.world.spawn(pe.Transform(y=30), flames, parent=self.entity)
        self.world.one(pe.Camera).target = self.entity
        shake(self.world, 3, seconds=2.5)
        sound(self.entity, "launch")


class Deadly(pe.Component):
    """Kills whatever falls in, even while that cannot otherwise be hurt."""

    @pe.on(pe.Touch)
    def burn(self, touch: pe.Touch) -> None:
        if health := touch.other.get(pe.Health):
            health.immunity = 0
            health.hurt(health.points)


class Shatter(pe.Component):
    """Breaks on a wall or a floor."""

    color: str

    @pe.on(pe.Hit)
    def shatter(self, hit: pe.Hit) -> None:
        burst(self.entity, self.color, 3, speed=50)
        self.entity.destroy()


class Bounty(pe.Component):
    """Scores when it is killed."""

    points: int
    color: str

    @pe.on(pe.Hurt)
    def bleed(self, hurt: pe.Hurt) -> None:
        burst(self.entity, self.color, 4)
        sound(self.entity, "hit")

    @pe.on(pe.Died)
    def pay(self, death: pe.Died) -> None:
        report(self.world, Scored(self.points))
        burst(self.entity, self.color, 16)
        caption(self.entity, f"+{self.points}")
        sound(self.entity, "pop")
