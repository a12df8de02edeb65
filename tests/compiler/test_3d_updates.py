"""Updates that use Vec3, Quat and Transform3D give Python's bits and errors in both tiers, natively."""

import linecache
import math
import textwrap
import zlib
from random import Random

import pytest

import pyengine as pe
from pyengine._core.vm.runner import force_blocks
from pyengine.compiler.ir.compilation import FAULT

pytestmark = pytest.mark.usefixtures("no_hurry")

PROGRAM = """
from pyengine import Quat, Vec3
GRAVITY, UP, TILT = Vec3(0, -9.8, 0), (0, 1, 0), Quat.from_euler(3, 4, 5)

class Mover(pe.Component):
    speed: float = 1.0
    out: float = 0.0
    velocity: Vec3 = Vec3()
    axis: "pe.Vec3" = None
    facing: Quat = Quat()
    other: pe.Entity | None = None
    notes: list = []
    transform3d: pe.Transform3D = pe.sibling()

    def update(self, dt):
        {first}
        t, v, q = self.transform3d, Vec3(self.speed, 2, self.out), self.facing.copy()
{body}
        self.out = (v.x - v.y * 0.5 + v.z + q.x + q.y * 0.5 - q.z + q.w) % 7
"""
IN_BLOCKS = [
    "t.position += self.velocity * dt; t.rotate_y(self.speed * dt)",
    "t.position.y += 1; t.scale.x *= 1.5; t.position.z = t.position.x",
    "t.position -= dt * GRAVITY + (1, 2, 3); t.scale = self.speed",
    "p = t.position; p *= 0.5; p.x += 1; t.position = p + p; v = p",
    "t.rotate_x(self.speed); t.rotate_z(-90); v = t.forward + t.right * 2 - t.up",
    "t.rotate(self.axis, self.speed * 45); t.rotate(UP, 1)",
    "t.rotation *= Quat.from_euler(yaw=self.speed, roll=90); t.rotation = TILT * t.rotation",
    "t.move(v); t.move(0, dt, 1); t.move_local(z=-self.speed); t.move_local((1, 2, dt))",
    "t.yaw += self.speed; t.pitch -= 50; t.roll = t.yaw",
    "v = (self.velocity - t.position).normalize() / self.speed",
    "v.normalize_ip(); v.scale_to_length(3); v = -v.cross(self.axis).clamp_magnitude(1, 2)",
    "v = v.lerp(self.velocity, 0.25).move_towards(GRAVITY, self.speed).reflect(self.axis)",
    "v = v.rotate(self.speed, self.axis).rotate_y(90).rotate_x(3).project(self.velocity)",
    "w = v; w += self.velocity; w.y = v.angle_to(UP) + v * w + v.distance_to(t.position)",
    "if v.length() > 3 or v == self.velocity or not self.axis: v *= 0.5",
    "v = self.velocity if self.speed > 0 else Vec3(y=1); x, y, z = v; v = Vec3(z, v[0], y)",
    "q = q.slerp(t.rotation, 0.3).inverse(); v = q * v",
    "q = t.rotation.rotate_towards(Quat.look_rotation(self.velocity), 20); q *= TILT",
    "t.rotation = Quat.between(t.up, self.axis) * t.rotation; t.move(UP)",
    "r = t.rotation; r.normalize_ip(); r *= q; v.x = r.angle_to(q)",
]
ONE_BY_ONE = [
    "self.velocity += GRAVITY * dt; self.velocity.y *= 0.5; t.position += self.velocity",
    "self.facing *= TILT; self.velocity.rotate_y_ip(3); self.velocity.clamp_magnitude_ip(4)",
    "v = self.other[pe.Transform3D].world_position - t.world_position",
    "t.world_position += v; t.world_position.x -= 1; q = t.world_rotation",
    "t.look_at(self.other); v = t.to_world(v) + t.world_forward; t.look_at(1, 2, 3, up=self.axis)",
    "for i in (0, 2, 1): self.velocity[i] *= -1; t.position[i] += v[i]",
]
AWKWARD = [
    "v = t.to_local(self.velocity)",
    "self.velocity = v * 2; self.facing = q * q",
    "self.axis = t.position",
    "self.axis.x += 1",
    "v[int(self.speed)] = t.position[int(self.speed)]",
    "p = t.position; t.x += self.speed > 0; p.x += 1",
    "p = t.position; t.x += 1; p.y += 1",
    "r = t.rotation; r.w = self.speed / 3.5; r.x = 0.5",
    "r = t.rotation; t.qx += self.speed > 1; r *= q",
    "u = v if self.speed > 1 else Vec3(1); u += (1, 1, 1)",
    "u = v if self.speed > 1 else Vec3(1); v.x = 5; t.position = u",
    "if self.speed > 2: self.other[Mover].velocity.x += 1",
    "if self.speed > 2: GRAVITY.x += 1",
    "if self.speed > 3: self.other[Mover].velocity = (1, 2, 3)",
    "if self.speed > 3: v = v + self.facing",
    "if self.speed > 3: t.position = self.speed",
    "if self.speed < 0: v = Vec3(1, 2)",
]
MIXTURES = 4
ODD_NUMBERS = 0.0, -0.0, 0, 1, 90, 1e-170, 1e160, math.inf, math.nan


def define(statements, *, blocks):
    first = "pass" if blocks else "len(self.notes)"  # blocks read no list field
    source = PROGRAM.format(first=first, body=textwrap.indent("\n".join(statements), " " * 8))
    name = f"<3D {zlib.crc32(source.encode())}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    namespace = {"pe": pe, "__name__": __name__}
    exec(compile(source, name, "exec"), namespace)
    return namespace["Mover"]


def populate(cls, seed, oddness, *, compile):
    world, random = pe.World(compile=compile), Random(seed)

    def numbers(count):
        return [
            random.choice(ODD_NUMBERS) if random.random() < oddness else random.uniform(-4, 4)
            for _ in range(count)
        ]

    carrier = world.spawn(pe.Transform3D(1, 2, 3, yaw=20, scale=2))
    entities = []
    for _ in range(12):
        mover = cls(*numbers(2), pe.Vec3(numbers(3)), pe.Vec3(numbers(3)), pe.Quat(numbers(4)))
        transform = pe.Transform3D(position=numbers(3), rotation=numbers(4))
        entities.append(world.spawn(transform, mover, parent=random.choice((None, carrier))))
    for entity, other in zip(entities, entities[1:] + entities[:1], strict=True):
        entity[cls].other = other
    return world


def history(world, cls):
    for _ in range(4):
        try:
            world.step()
        except (ArithmeticError, ValueError, TypeError, RuntimeError, IndexError) as error:
            yield repr(error)
        yield [repr((m.transform3d, m.out, m.velocity, m.axis, m.facing)) for m in world.query(cls)]


def compare(statements, seed=0, oddness=0.0, *, blocks):
    """Returns the compiled world and its class."""
    cls, twin = define(statements, blocks=blocks), define(statements, blocks=blocks)
    expected = list(history(populate(twin, seed, oddness, compile=False), twin))
    force_blocks(blocks)
    try:
        world = populate(cls, seed, oddness, compile=True)
        assert list(history(world, cls)) == expected, statements
        text = str(world.explain(cls))
    finally:
        force_blocks(False)
    assert FAULT not in text and "compiler failed" not in text
    return world, cls


def test_the_usual_ways_of_moving_run_in_blocks():
    for statement in IN_BLOCKS:
        world, _ = compare([statement], blocks=True)
        (runner,) = (runner for place in world._places() for runner in place.runners)
        assert (runner.block_calls, runner.exits()) == (48, {}), statement


def test_specialised_code_makes_no_object_and_calls_no_python():
    for statement in IN_BLOCKS + ONE_BY_ONE:
        world, cls = compare([statement], blocks=False)
        operations = {row[0] for row in cls.__layout__.methods["update"].routine.listing()}
        assert world.explain(cls).tier == "specialised"
        assert not operations & {"GENERIC", "MAKE", "NEW_TUPLE", "NEW_LIST", "BOX"}, statement


@pytest.mark.parametrize("blocks", [True, False], ids=["blocks", "specialised"])
def test_aliases_stale_links_and_mistakes_behave_as_in_python(blocks):
    for statement in AWKWARD:
        compare([statement, "t.position += self.velocity + GRAVITY"], blocks=blocks)


@pytest.mark.parametrize("blocks", [True, False], ids=["blocks", "specialised"])
def test_mixtures_on_odd_numbers_behave_as_in_python(blocks):
    for seed in range(MIXTURES):
        statements = Random(seed).sample(IN_BLOCKS + AWKWARD + ([] if blocks else ONE_BY_ONE), 3)
        compare(statements, seed, 0.03, blocks=blocks)


@pytest.mark.parametrize("blocks", [True, False], ids=["blocks", "specialised"])
def test_machine_code_gives_the_same(machine_code, blocks):
    compare([IN_BLOCKS[0], IN_BLOCKS[2], IN_BLOCKS[7]], blocks=blocks)
