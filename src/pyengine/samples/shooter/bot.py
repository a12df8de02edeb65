"""A player that is a program. It looks at the world, and acts only by pressing and releasing actions."""

from collections.abc import Iterator

import pyengine as pe

from .movement import Gravity

_GUN_RANGE = 120
_SAFE_DISTANCE = 44  # from a monster
_FOOTING = 6  # how far onto a platform a jump must land


class Bot(pe.Component, phase=pe.Phase.LATE):
    """Heads right: it shoots monsters, waits for balls and lifts, and jumps walls and gaps."""

    def update(self, dt: float) -> None:
        player = self.world.find("player")
        wanted = set() if player is None else _decide(player)
        for action in ("right", "jump", "shoot"):
            if action in wanted:
                self.world.input.press(action)
            else:
                self.world.input.release(action)


def _decide(player: pe.Entity) -> set[str]:
    me, body = _box(player), player[pe.Body]
    monster = min((box.left - me.right for box in _monsters_ahead(player)), default=_GUN_RANGE)
    wanted = {"shoot"} if monster < _GUN_RANGE else set()
    if not body.grounded:
        return wanted | ({"right", "jump"} if body.vy < 0 else {"right"} if body.vx > 0 else set())
    if monster < _SAFE_DISTANCE or _ball_in_the_way(player):
        return wanted

    platforms = list(_platforms_near(player))
    wall = any(box.contains(me.right + 10, me.bottom - 8) for box, _ in platforms)
    floor = any(box.left < me.right + 2 < box.right and box.top > me.top for box, _ in platforms)
    if floor and not wall:
        return wanted | {"right"}
    if _jump_is_safe(player, platforms):
        return wanted | {"right", "jump"}
    return wanted


def _box(entity: pe.Entity) -> pe.Rect:
    x, y, collider = entity.transform.x, entity.transform.y, entity[pe.Collider]
    across, down = collider.width / 2, collider.height / 2
    return pe.Rect(x - across, y - down, x + across, y + down)


def _monsters(world: pe.World) -> list[pe.Rect]:
    return [_box(health.entity) for health, _ in world.query(pe.Health, pe.Damage)]


def _monsters_ahead(player: pe.Entity) -> Iterator[pe.Rect]:
    """Those in the line of fire."""
    for box in _monsters(player.world):
        if box.right > player.transform.x and box.top - 2 < player.transform.y < box.bottom + 2:
            yield box


def _ball_in_the_way(player: pe.Entity) -> bool:
    """Whether a ball just ahead would come down before the player could run under it."""
    for _, transform, body in player.world.query(pe.Bounce, pe.Transform, pe.Body):
        rising_overhead = body.vy < -100 and transform.y < player.transform.y - 12
        if 16 < transform.x - player.transform.x < 26 and not rising_overhead:
            return True
    return False


def _platforms_near(player: pe.Entity) -> Iterator[tuple[pe.Rect, float]]:
    """Each with its speed to the right."""
    x = player.transform.x
    for transform, collider in player.world.query(pe.Transform, pe.Collider):
        if -40 < transform.x - x < 160 and collider.solid:
            body = collider.entity.get(pe.Body)
            yield _box(collider.entity), body.vx if body else 0.0


def _jump_is_safe(player: pe.Entity, platforms: list[tuple[pe.Rect, float]]) -> bool:
    """Whether a full jump comes down well onto a platform, and not beside a monster."""
    movement, gravity, feet = player[pe.Platformer], player[Gravity].strength, _box(player).bottom
    monsters = _monsters(player.world)
    for box, speed in platforms:
        # The later time at which the jump is as high as this platform, if it ever is.
        square = movement.jump_speed**2 + 2 * gravity * (box.top - feet)
        if square < 0:
            continue
        seconds = (movement.jump_speed + square**0.5) / gravity
        x = player.transform.x + movement.speed * seconds
        footing = _FOOTING if speed else 0
        buried = any(other.contains(x, box.top - 1) for other, _ in platforms)
        if box.left + footing <= x - speed * seconds <= box.right - footing and not buried:
            return not any(monster.contains(x, box.top, margin=14) for monster in monsters)
    return False
