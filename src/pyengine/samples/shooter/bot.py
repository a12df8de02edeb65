"""A player that is a program. It looks at the world, and acts only by pressing and releasing actions.

Every few ticks it imagines some moves, the most welcome first, and makes the first that looks safe.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pyengine as pe

from .boss import Mood, Warden
from .contact import FOES, Deadly, Spring
from .movement import Gravity

STEP = 1 / 30  # of imagined time
FORESIGHT = 0.6


class Move(NamedTuple):
    run: float
    seconds: float = 0.1  # of running, once on the ground
    jump: bool = False


class Bot(pe.Component, phase=pe.Phase.LATE):
    def update(self, dt: float) -> None:
        if self.world.tick % 3:
            return
        player = self.world.find("player")
        # A key must come up before it can be pressed again.
        may_jump = not self.world.input.held("jump")
        wanted = decide(player, may_jump) if player else {"jump"} if may_jump else set()
        for action in ("left", "right", "jump", "shoot"):
            (self.world.input.press if action in wanted else self.world.input.release)(action)


def decide(player: pe.Entity, may_jump: bool) -> set[str]:
    x, y, body = player.transform.x, player.transform.y, player[pe.Body]
    near = player.world.space.in_area(x - 170, y - 120, x + 170, y + 120)
    foes = [entity for entity in near if pe.Damage in entity and entity[pe.Damage].team == FOES]
    dangers = [list(course(foe)) for foe in foes if abs(foe.transform.x - x) < 130 or Warden in foe]

    chosen = choose(player, heading(player, near), dangers, may_jump and body.grounded)
    facing = player[pe.Platformer].facing
    wishes = {
        "left": chosen.run < 0,
        "right": chosen.run > 0,
        "jump": chosen.jump or player[pe.Platformer].jumping,
        "shoot": any(pe.Health in foe and (foe.transform.x - x) * facing > 0 for foe in foes),
    }
    return {action for action, wanted in wishes.items() if wanted}


def choose(player: pe.Entity, way: float, dangers: list[list[pe.Bounds]], may_jump: bool) -> Move:
    """Onward if that gets anywhere; else stand still, or dodge, at first towards the middle of the screen."""
    x, grounded = player.transform.x, player[pe.Body].grounded
    inward = math.copysign(1, player.world.one(pe.Camera).transform.x - x)
    onward = [Move(way), Move(way, 0.5), Move(way, 0, jump=True)] if way else []
    dodges = [Move(run, 0.5, jump) for jump in (False, True) for run in (inward, -inward)]
    for move in (*onward, Move(0), Move(0, jump=True), *dodges):
        if (may_jump or not move.jump) and (path := imagine(player, move)) and is_clear(path, dangers):
            blocked = move in onward and grounded and (path[-1][0] - x) * way <= 3
            if not blocked:
                return move
    return Move(0 if grounded else way)


def heading(player: pe.Entity, near: list[pe.Entity]) -> float:
    """To the right; or to face the boss, or back to a spring that it has missed."""
    x = player.transform.x
    for warden in player.world.query(Warden):
        if warden.mood is not Mood.SLEEP:
            across = warden.transform.x - x
            aimed = abs(across) < 150 and across * player[pe.Platformer].facing > 0
            return 0 if aimed else math.copysign(1, across)
    springs = [entity.transform for entity in near if Spring in entity]
    return -1 if any(spring.x < x and abs(spring.y - player.transform.y) < 8 for spring in springs) else 1


def imagine(player: pe.Entity, move: Move) -> list[tuple[float, float]]:
    """Where its feet would be at each step; nothing if it would not end up on firm ground."""
    space, legs, body = player.world.space, player[pe.Platformer], player[pe.Body]
    x, y, vx = player.transform.x, player.transform.y + 8, body.vx
    vy, grounded = (-legs.jump_speed, False) if move.jump else (body.vy, body.grounded)
    path: list[tuple[float, float]] = []
    running = move.seconds
    while len(path) * STEP < FORESIGHT or not grounded:
        speed = move.run * legs.speed if running > 0 or not grounded else 0
        vx += max(-legs.acceleration * STEP, min(speed - vx, legs.acceleration * STEP))
        running -= STEP
        if grounded and vx == 0:
            path.append((x, y))
            continue
        knee = y - (10 if grounded else 1)
        if not space.raycast(x, knee, x + vx * STEP + math.copysign(4, vx), knee, solid=True):
            x += vx * STEP
        vy += player[Gravity].strength * STEP
        floor = space.raycast(x, y - 6, x, y + (9 if grounded else vy * STEP), solid=True) if vy > 0 else None
        if floor and pe.Body in floor.other and not grounded:  # a lift, which will have moved
            middle = floor.other.transform.x + floor.other[pe.Body].vx * len(path) * STEP
            floor = floor if abs(x - middle) < 16 else None
        grounded = floor is not None
        y, vy = (floor.y, 0) if floor else (y + vy * STEP, vy)
        path.append((x, y))
        if len(path) > 60 or (vy > 0 and any(Deadly in entity for entity in space.at_point(x, y))):
            return []
    return path


def course(foe: pe.Entity) -> Iterator[pe.Bounds]:
    """Where the player's feet must not be, at each step."""
    x, y, box, body = foe.transform.x, foe.transform.y, foe[pe.Collider], foe.get(pe.Body)
    vx, vy = (body.vx, body.vy) if body else (0.0, 0.0)
    gravity = foe[Gravity].strength if Gravity in foe else body.gravity if body else 0.0
    across, down = box.width / 2 + 7, box.height / 2 + 2
    ground = foe.world.space.raycast(x, y, x, y + 200, solid=True)
    lowest = (ground.y if ground else math.inf) - box.height / 2
    for _ in range(30):
        vy += gravity * STEP
        x, y = x + vx * STEP, y + vy * STEP
        if y > lowest:
            y, vy = lowest, -foe[pe.Bounce].speed if pe.Bounce in foe else 0
        yield pe.Bounds(x - across, y - down, x + across, y + down + 16)


def is_clear(path: list[tuple[float, float]], dangers: list[list[pe.Bounds]]) -> bool:
    return not any(
        box.contains(x, y) for danger in dangers for (x, y), box in zip(path, danger, strict=False)
    )
