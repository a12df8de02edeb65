"""A pilot that is a program. It flies as a player does: by moving the mouse and holding actions."""

import math

import pyengine as pe

from .hud import nearest_crystal, place_of
from .ship import velocity_of
from .system import GLOBES, ROCKS


class Bot(pe.Component, phase=pe.Phase.LATE):
    transform3d: pe.Transform3D = pe.sibling()

    def update(self, dt: float) -> None:
        actions, crystal = self.world.input, nearest_crystal(self.entity)
        if crystal is None:
            actions.release("forward")
            return
        right, up, back = self.transform3d.rotation.inverse() * self.heading(place_of(crystal))
        yaw, pitch = math.atan2(right, -back), math.atan2(up, math.hypot(right, back))
        actions.mouse.move_by(*pe.Vec2(yaw * 50, -pitch * 50).clamp_magnitude(12))
        actions.press("forward", 1.0 if back < -0.9 else 0.3)
        tilt = self.transform3d.right.y
        for action, is_wanted in (("roll_right", tilt > 0.03), ("roll_left", tilt < -0.03)):
            actions.press(action, 0.2) if is_wanted else actions.release(action)

    def heading(self, goal: pe.Vec3) -> pe.Vec3:
        """Toward the goal, but against the ship's drift, and around whatever is in the way."""
        here = self.transform3d.position
        way, velocity = (goal - here).normalize(), velocity_of(self.entity)
        if hit := self.world.raycast_3d(
            here, way, distance=min(here.distance_to(goal), 90), mask=GLOBES | ROCKS
        ):
            way = (way + hit.normal * 0.8 + (0, 0.2, 0)).normalize()
        return (way * 40 - (velocity - velocity.project(way))).normalize()
