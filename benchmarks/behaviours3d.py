"""Ten updates from 3D games, as someone who had read only the manual wrote them."""

import math

import pyengine as pe
from pyengine import Quat, Vec3

UP = Vec3(0, 1, 0)


class Boid(pe.Component):
    t: pe.Transform3D = pe.sibling()
    velocity: Vec3 = Vec3(1, 0, 0)

    def start(self):
        self.flock = []

    def update(self, dt):
        pos = self.t.position
        sep, align, center, n = Vec3(), Vec3(), Vec3(), 0
        for other in self.flock:
            offset = pos - other.t.position
            d = offset.length()
            if 0 < d < 15:
                sep += offset / (d * d)
                align += other.velocity
                center += other.t.position
                n += 1
        if n:
            self.velocity += (sep * 8 + (align / n - self.velocity) * 0.5 + (center / n - pos) * 0.3) * dt
        self.velocity = self.velocity.clamp_magnitude(1, 6)
        self.t.position += self.velocity * dt
        self.t.look_at(self.t.position + self.velocity)


class Missile(pe.Component):
    t: pe.Transform3D = pe.sibling()
    target: pe.Entity | None = None
    speed: float = 4.0

    def update(self, dt):
        if self.target is not None and self.target.alive:
            to = self.target[pe.Transform3D].world_position - self.t.position
            self.t.rotation = self.t.rotation.rotate_towards(Quat.look_rotation(to), 120 * dt)
        self.speed = min(self.speed + 10 * dt, 20)
        self.t.position += self.t.forward * self.speed * dt


class Orbit(pe.Component):
    t: pe.Transform3D = pe.sibling()
    center: Vec3 = Vec3(0, 2, 0)

    def update(self, dt):
        q = Quat.from_axis_angle(UP, 40 * dt)
        self.t.position = self.center + q * (self.t.position - self.center)
        self.t.rotation = q * self.t.rotation


class Turret(pe.Component):
    t: pe.Transform3D = pe.sibling()
    cooldown: float = 0.0
    shots: int = 0

    def update(self, dt):
        pos = self.t.position
        best = min(self.world.query(Target), key=lambda e: e.t.position.distance_squared_to(pos))
        aim = (best.t.position - pos).normalize()
        self.t.rotation = self.t.rotation.slerp(Quat.look_rotation(aim, UP), 5 * dt)
        self.cooldown -= dt
        if self.cooldown <= 0 and self.t.forward.angle_to(aim) < 5:
            self.shots += 1
            self.cooldown = 0.5


class Ball(pe.Component):
    t: pe.Transform3D = pe.sibling()
    velocity: Vec3 = Vec3(3, 0, 1)

    def update(self, dt):
        self.velocity.y -= 9.81 * dt
        self.t.move(self.velocity * dt)
        if self.t.y < 0.5 and self.velocity.y < 0:
            self.t.y = 0.5
            self.velocity = self.velocity.reflect(UP) * 0.8
        for axis in (0, 2):
            if abs(self.t.position[axis]) > 20:
                self.velocity[axis] *= -1


class SpringCamera(pe.Component):
    t: pe.Transform3D = pe.sibling()
    target: pe.Entity | None = None
    velocity: Vec3 = Vec3()

    def update(self, dt):
        want = self.target[pe.Transform3D].to_world((0, 3, 8))
        self.velocity += ((want - self.t.position) * 30 - self.velocity * 2 * math.sqrt(30)) * dt
        self.t.position += self.velocity * dt
        self.t.look_at(self.target)


class Patrol(pe.Component):
    t: pe.Transform3D = pe.sibling()
    points: list[Vec3] = [Vec3(0, 0, 0), Vec3(5, 0, 0), Vec3(5, 1, 5), Vec3(0, 0, 5)]
    index: int = 0

    def update(self, dt):
        goal = self.points[self.index]
        self.t.position = self.t.position.move_towards(goal, 15 * dt)
        d = goal - self.t.position
        if d.length_squared() < 0.01:
            self.index = (self.index + 1) % len(self.points)
        else:
            want = math.degrees(math.atan2(-d.x, -d.z))
            self.t.yaw += ((want - self.t.yaw + 180) % 360 - 180) * 8 * dt


class Pickup(pe.Component):
    t: pe.Transform3D = pe.sibling()
    mesh: pe.Mesh = pe.sibling()
    age: float = 0.0

    def update(self, dt):
        self.age += dt
        self.t.y = 1 + 0.25 * math.sin(self.age * 3)
        self.t.rotate_y(90 * dt)
        self.t.scale = 1 + 0.1 * math.sin(self.age * 6)
        self.mesh.glow = 0.5 + 0.5 * math.cos(self.age)
        self.mesh.color = (255, int(128 + 127 * math.sin(self.age)), 0)


class Hover(pe.Component):
    t: pe.Transform3D = pe.sibling()

    def update(self, dt):
        self.t.move_local(0, 0, -3 * dt)
        hit = self.world.raycast_3d(self.t.position + UP * 5, -UP, distance=50)
        if hit:
            self.t.y += (hit.point.y + 1 - self.t.y) * 10 * dt
            self.t.rotation = Quat.between(self.t.up, hit.normal) * self.t.rotation


class Plane(pe.Component):
    t: pe.Transform3D = pe.sibling()
    anim: pe.Animation3D = pe.sibling()
    turn: float = 0.0

    def update(self, dt):
        self.turn = max(-1, min(1, self.turn + self.world.random.uniform(-4, 4) * dt))
        yaw, pitch, _ = self.t.rotation.to_euler()
        self.t.rotation = Quat.from_euler(yaw + self.turn * 60 * dt, pitch * 0.98, self.turn * 30)
        x, y, z = self.t.position + self.t.forward * 8 * dt
        self.t.position = ((x + 30) % 60 - 30, y, (z + 30) % 60 - 30)
        self.anim.play("Thrust" if abs(self.turn) < 0.2 else "Idle", fade=0.2)


class Target(pe.Component):
    t: pe.Transform3D = pe.sibling()

    def update(self, dt):
        self.t.rotate_y(30 * dt)
        self.t.move_local(0, 0, -4 * dt)


BEHAVIOURS = Boid, Missile, Orbit, Turret, Ball, SpringCamera, Patrol, Pickup, Hover, Plane
