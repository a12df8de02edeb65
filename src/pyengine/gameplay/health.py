"""Health, and what takes it away on contact."""

from dataclasses import KW_ONLY, dataclass, field

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import BadValueError
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.ecs.handlers import on
from pyengine.physics.body import RIVAL_HANDLERS, Hit
from pyengine.physics.collider import Collider, Touch, Untouch
from pyengine.physics.grid import GridCollider


@dataclass(frozen=True, slots=True)
class Hurt:
    """Sent to an entity whose `Health` has just lost `amount`, to `source` if that is known."""

    amount: float
    """The points that it lost."""
    source: Entity | None
    """What took them, if that is known."""


@dataclass(frozen=True, slots=True)
class Died:
    """Sent after the `Hurt` that took an entity's last point, while the entity is still alive."""

    source: Entity | None
    """What took the last point, if that is known."""


class Health(Component):
    """Points that a `Damage` or `hurt` takes away. When none is left, its entity is destroyed."""

    points: float = 1.0
    """How many are left."""
    _: KW_ONLY
    maximum: float = 0.0
    """The most that `heal` gives it. With 0, it is the points that it starts with."""
    team: int = 0
    """A `Damage` of the same team spares it, unless that is 0."""
    grace: float = 0.0
    """For how many seconds after being hurt it cannot be hurt again."""
    immunity: float = 0.0
    """The seconds of that which are left."""
    destroy_on_death: bool = True
    """With False, its entity is sent `Died` and stays, until healed, beyond further harm."""

    def start(self) -> None:
        """Settle `maximum`."""
        self.maximum = self.maximum or self.points

    def update(self, dt: float) -> None:
        """Count `immunity` down."""
        self.immunity = max(self.immunity - dt, 0.0)

    def hurt(self, amount: float = 1.0, source: Entity | None = None) -> bool:
        """Take points away, unless it is immune, disabled or dead. Returns whether it did."""
        _check_amount("hurt", amount)
        if not (amount > 0 and self.points > 0 and self.immunity <= 0 and self.enabled and self.entity.alive):
            return False
        lost = min(amount, self.points)
        self.points, self.immunity = (self.points - lost if lost < self.points else 0.0), self.grace
        fatal = self.points == 0
        try:
            self.send(Hurt(lost, source))
            if fatal and self.points <= 0:  # a handler may have healed it
                self.send(Died(source))
        finally:
            if fatal and self.points <= 0 and self.destroy_on_death:
                self.entity.destroy()
        return True

    def heal(self, amount: float) -> None:
        """Give points back, up to `maximum`."""
        _check_amount("heal", amount)
        self.points = max(self.points, min(self.points + amount, self.maximum))

    @on(Hit)
    def _run_into(self, hit: Hit) -> None:
        # A solid that is not pushed is told nothing of what runs into it.
        damage = hit.other.get(Damage) if hit.other.alive else None
        if damage is not None and damage.enabled:
            damage._strike(self.entity)


class Damage(Component):
    """Hurts any entity with a `Health` that it touches or hits, or that hits it."""

    amount: float = 1.0
    """The points that it takes each time."""
    _: KW_ONLY
    team: int = 0
    """It spares a `Health` of the same team, unless that is 0."""
    repeat: float = 0.0
    """It hurts again every so many seconds while a touch lasts; with 0, never."""
    single_use: bool = False
    """Whether its entity is destroyed by the first that it does not spare, as a bullet is."""

    _victims: list[Entity] = field(default_factory=list, init=False, repr=False)
    _touching: bool = field(default=False, init=False, repr=False)  # whether there are any, for blocks
    _waited: float = field(default=0.0, init=False, repr=False)
    _struck: dict[Entity, int] = field(default_factory=dict, init=False, repr=False)  # in which tick

    __saved__ = be.tests(_victims=be.many(list, be.entity), _struck=be.table(be.entity, be.whole))

    def update(self, dt: float) -> None:
        """Hurt again those that it still touches, when that is due."""
        if self._touching and self.repeat > 0:
            self._waited += dt
            if self._waited > self.repeat - dt / 2:
                self._waited = 0.0
                self._strike_again()

    def _strike_again(self) -> None:
        self._victims = [victim for victim in self._victims if self._may_touch(victim)]
        self._touching = bool(self._victims)
        for victim in self._victims[:]:
            self._strike(victim)

    def _may_touch(self, victim: Entity) -> bool:
        # It hears no Untouch while it is disabled, so its list may be out of date.
        collider = victim.get(Collider) if victim.alive else None
        if collider is None or isinstance(collider, GridCollider) or Collider not in self.entity:
            return victim.alive
        x, y, *_ = victim.world_transform
        across, down = collider.width / 2, collider.height / 2
        return self.entity in self.world.space.in_area(x - across, y - down, x + across, y + down)

    def _strike(self, victim: Entity) -> None:
        health = victim.get(Health) if victim.alive and self.entity.alive else None
        tick = self.world.tick
        if health is None or (self.team and self.team == health.team) or self._struck.get(victim) == tick:
            return
        # One collision of two bodies is a Hit for each, and must hurt only once.
        if tick not in self._struck.values():
            self._struck.clear()
        self._struck[victim] = tick
        try:
            health.hurt(self.amount, self.entity)
        finally:
            if self.single_use:
                self.entity.destroy()

    @on(Hit)
    def _hit(self, hit: Hit) -> None:
        self._strike(hit.other)

    @on(Touch)
    def _touch(self, touch: Touch) -> None:
        if touch.other.alive and Health in touch.other and touch.other not in self._victims:
            if not self._touching:
                self._touching, self._waited = True, 0.0
            self._victims.append(touch.other)
        self._strike(touch.other)

    @on(Untouch)
    def _untouch(self, untouch: Untouch) -> None:
        if untouch.other in self._victims:
            self._victims.remove(untouch.other)
            self._touching = bool(self._victims)


RIVAL_HANDLERS.update({Health._run_into: Damage, Damage._hit: Health})


def _check_amount(method: str, amount: float) -> None:
    if not amount >= 0:
        raise BadValueError(f"Health.{method}() got {amount}; give it an amount of 0 or more")
