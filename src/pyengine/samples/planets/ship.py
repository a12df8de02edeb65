"""The ship. Stock components move and turn it; these make it solid, animate it and carry the camera."""

from dataclasses import dataclass

import pyengine as pe

from .media import IMAGES, MODELS, SOUNDS
from .system import GLOBES, SHIP, Crystal

SPEED = 42.0
RADIUS = 2.0
CAMERA = (0.0, 2.6, 8.5)  # from the ship


@dataclass(frozen=True)
class Collected:
    """Sent to the hull when the ship takes a crystal."""


def launch(world: pe.World, position: pe.Vec3, facing: pe.Vec3) -> pe.Entity:
    ship = world.spawn(
        pe.Transform3D(position=position, rotation=pe.Quat.look_rotation(facing)),
        pe.FlyMovement(SPEED, smoothing=0.7),
        pe.MouseLook3D(0.12, turn_speed=100),
        pe.SphereTrigger(RADIUS, layer=SHIP),
        Bumper(),
        name="ship",
    )
    hull = world.spawn(
        pe.Mesh(MODELS["ship"], layer=0),
        pe.Animation3D("Idle"),
        pe.Speaker(SOUNDS["engine"], volume=0),
        Hull(ship),
        parent=ship,
    )
    for wing, side in (("LeftWing", -1), ("RightWing", 1)):
        bone = world.spawn(pe.BoneAttachment(wing), parent=hull)
        lamp = pe.Billboard(IMAGES["glow"], color="#48b8ff", blend="add")
        world.spawn(pe.Transform3D(2 * side, 0, 1.1, scale=0.7), lamp, parent=bone)
    camera = pe.Transform3D(*CAMERA, pitch=-3), pe.Camera3D(near=0.5, far=4000), Chase(ship)
    world.spawn(*camera, pe.PointLight(30, "#8890b0", intensity=0.9), parent=ship)
    return ship


def velocity_of(ship: pe.Entity) -> pe.Vec3:
    movement = ship[pe.FlyMovement]
    return pe.Vec3(movement.vx, movement.vy, movement.vz)


class Bumper(pe.Component, phase=pe.Phase.PHYSICS):
    """Takes the crystals that the ship touches, and bounces it off all else."""

    transform3d: pe.Transform3D = pe.sibling()
    movement: pe.FlyMovement = pe.sibling()
    obstacles: list[pe.Entity] = []

    @pe.on(pe.Touch)
    def touch(self, touch: pe.Touch) -> None:
        if Crystal in touch.other:
            touch.other.destroy()
            self.world.audio.play(SOUNDS["collect"])
            self.world.one(Hull).send(Collected())
        else:
            self.obstacles.append(touch.other)

    @pe.on(pe.Untouch)
    def untouch(self, untouch: pe.Untouch) -> None:
        if untouch.other in self.obstacles:
            self.obstacles.remove(untouch.other)

    def update(self, dt: float) -> None:
        for obstacle in self.obstacles:
            place = obstacle[pe.Transform3D]
            away = self.transform3d.position - place.world_position
            depth = RADIUS + obstacle[pe.SphereTrigger].radius * place.scale_x - away.length()
            if depth > 0 and away:
                self.bounce(away.normalize(), depth)

    def bounce(self, normal: pe.Vec3, depth: float) -> None:
        self.transform3d.move(normal * depth)
        velocity = velocity_of(self.entity)
        impact = max(-velocity.dot(normal), 0)
        self.movement.vx, self.movement.vy, self.movement.vz = velocity + normal * (1.5 * impact)
        if impact > 4:
            self.world.audio.play(SOUNDS["bump"], volume=min(impact / 30, 1))


class Hull(pe.Component):
    """What is seen and heard of the ship. It leans into turns, and rolls over for each crystal."""

    transform3d: pe.Transform3D = pe.sibling()
    animation: pe.Animation3D = pe.sibling()
    speaker: pe.Speaker = pe.sibling()
    ship: pe.Entity
    thrust: float = 0.0

    @pe.on(Collected)
    def roll(self, message: Collected) -> None:
        self.animation.play("Roll", loop=False, fade=0.1, restart=True)

    def update(self, dt: float) -> None:
        self.thrust += (self.world.input.value("forward") - self.thrust) * 5 * dt
        if self.animation.loop or self.animation.ended:
            self.animation.blend({"Idle": 1 - self.thrust, "Thrust": self.thrust}, fade=0.1)
        self.speaker.volume = 0.1 + 0.6 * self.thrust

        # In a turn, the ship slides the way that it faced a moment ago.
        slide = self.ship[pe.Transform3D].rotation.inverse() * velocity_of(self.ship) / SPEED
        lean = pe.Quat.from_euler(14 * slide.x, -22 * slide.y, 55 * slide.x)
        self.transform3d.rotation = self.transform3d.rotation.slerp(lean, 8 * dt)


class Chase(pe.Component, phase=pe.Phase.LATE):
    """Widens the view with the ship's speed, and keeps the camera out of the planets."""

    transform3d: pe.Transform3D = pe.sibling()
    camera: pe.Camera3D = pe.sibling()
    ship: pe.Entity

    def update(self, dt: float) -> None:
        self.camera.fov = 55 + 10 * velocity_of(self.ship).length() / SPEED
        ship, arm = self.ship[pe.Transform3D], pe.Vec3(CAMERA)
        hit = self.world.raycast_3d(
            ship.position, ship.rotation * arm, distance=arm.length() + 1, mask=GLOBES
        )
        self.transform3d.position = arm if hit is None else arm.clamp_magnitude(max(hit.distance - 1, 0))
