"""The models: a ship with skinned wings and morphing flames, rocks, a crystal and a planet's rings."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from glb import Glb
from maps import noise, ramp

Solid = tuple[np.ndarray, np.ndarray]  # positions, and triangles

SIDES = -1, 1
HINGE = 0.62, -0.05, 0.55  # of the right wing
POD = 0.58, 0.02  # the right engine's axis


def loft(loops: Sequence[Any], closed: bool = True) -> Solid:
    """A skin over loops that have equally many points. If it is closed, it has ends, and faces outward."""
    points, size = np.concatenate(loops), len(loops[0])
    faces = []
    for start in range(0, len(points) - size, size):
        for a, b in pairwise([*range(start, start + size), start]):
            faces += [(a, b, b + size), (a, b + size, a + size)]
    last = len(points) - size
    for at in range(1, size - 1) if closed else ():
        faces += [(0, at + 1, at), (last, last + at, last + at + 1)]
    triangles = np.array(faces)
    return points, triangles if np.linalg.det(points[triangles]).sum() > 0 else triangles[:, ::-1]


def tube(stations: Sequence[tuple[float, ...]], x: float = 0, sides: int = 8, closed: bool = True) -> Solid:
    """Along z, through stations of (z, half its width, half its height, y)."""
    angles = (np.arange(sides) + 0.5) / sides * 2 * np.pi
    across, up, level = np.cos(angles), np.sin(angles), np.ones(sides)
    return loft([np.stack([x + w * across, y + h * up, z * level], -1) for z, w, h, y in stations], closed)


def blade(side: int, stations: Sequence[tuple[float, ...]]) -> Solid:
    """A wing or a fin, through stations of (x, y, leading z, trailing z, thickness)."""
    (x0, y0, *_), (x1, y1, *_) = stations[0], stations[-1]
    across = np.array([y0 - y1, x1 - x0, 0]) / np.hypot(x1 - x0, y1 - y0)
    loops = []
    for x, y, front, back, thick in stations:
        ridge = np.array([x, y, 0.6 * front + 0.4 * back])
        loops.append([(x, y, front), ridge + thick * across, (x, y, back), ridge - thick * across])
    return loft(np.array(loops) * (side, 1, 1))


def joined(solids: Sequence[Solid]) -> Solid:
    starts = np.cumsum([0] + [len(points) for points, _ in solids])
    faces = [triangles + start for (_, triangles), start in zip(solids, starts, strict=False)]
    return np.concatenate([points for points, _ in solids]), np.concatenate(faces)


def turned(sweep: float = 0, lift: float = 0) -> list[float]:
    """A quaternion: `lift` degrees about z, after `sweep` about y."""
    (sy, sz), (cy, cz) = np.sin(np.radians([sweep, lift]) / 2), np.cos(np.radians([sweep, lift]) / 2)
    return [-sz * sy, cz * sy, sz * cy, cz * cy]


def hull(glb: Glb, white: int, orange: int, lamp: int) -> int:
    nose = [(-2.5, 0.04, 0.03, -0.1), (-1.8, 0.24, 0.15, -0.06)]
    body = [nose[1], (-0.6, 0.46, 0.3, 0), (0.6, 0.55, 0.34, 0.02), (1.35, 0.36, 0.22, 0.04)]
    canopy = [
        (-1.35, 0.05, 0.03, 0.13),
        (-0.8, 0.24, 0.2, 0.24),
        (-0.2, 0.28, 0.25, 0.28),
        (0.4, 0.1, 0.08, 0.3),
    ]
    spine = [(0.1, 0.12, 0.1, 0.33), (0.9, 0.16, 0.12, 0.3), (1.5, 0.08, 0.05, 0.2)]
    pod = [(-0.2, 0.16), (0.1, 0.27), (1.3, 0.3), (1.65, 0.23)]
    fin = [(0.55, 0.25, 0.55, 1.45, 0.05), (0.78, 0.72, 1.2, 1.66, 0.03), (0.88, 0.95, 1.52, 1.76, 0.02)]

    def pods(stations: list[tuple[float, float]]) -> list[Solid]:
        return [
            tube([(z, radius, radius, POD[1]) for z, radius in stations], side * POD[0]) for side in SIDES
        ]

    parts = {
        white: [tube(body), *(blade(side, fin[:2]) for side in SIDES)],
        orange: [tube(nose), tube(spine), *(blade(side, fin[1:]) for side in SIDES)],
        glb.material("1f5f96", 0.2, glow=0.35): [tube(canopy)],
        glb.material("596178", 0.45, 0.3): pods(pod),
        lamp: pods([(1.6, 0.19), (1.67, 0.18)]),
    }
    return glb.add("meshes", primitives=[glb.primitive(look, *joined(parts[look])) for look in parts])


def wings(glb: Glb, white: int, orange: int, lamp: int) -> int:
    """Their roots follow the hull's joint, and their tips one of their own."""
    span = [(0.6, -0.05, -0.3, 1.3, 0.11), (1.3, -0.05, 0.3, 1.35, 0.08), (2.1, -0.05, 0.8, 1.45, 0.05)]
    tip = [span[2], (2.6, -0.05, 1.1, 1.5, 0.03)]
    lance = [(0.3, 0.01, 0.01, -0.05), (1.0, 0.06, 0.06, -0.05), (1.65, 0.05, 0.05, -0.05)]
    parts = {
        white: [blade(side, span) for side in SIDES],
        orange: [blade(side, tip) for side in SIDES],
        lamp: [tube(lance, side * 2.62, 4) for side in SIDES],
    }
    primitives = []
    for look, solids in parts.items():
        points, triangles = joined(solids)
        bend = np.interp(np.abs(points[:, 0]), [0.6, 2.1], [0, 1])
        weights = np.array([(1 - share, share, 0, 0) for share in bend])
        joints = np.array([(0, 1 + (x > 0), 0, 0) for x in points[:, 0]]) * (weights > 0)
        skin = {"JOINTS_0": glb.accessor(joints, "|u1"), "WEIGHTS_0": glb.accessor(weights)}
        primitives.append(glb.primitive(look, points, triangles, **skin))
    return glb.add("meshes", primitives=primitives)


def flames(glb: Glb) -> int:
    """Short, with a morph target that draws them out."""
    stations = [
        (1.67 + 0.3 * at, radius, radius, POD[1]) for at, radius in ((0, 0.18), (0.25, 0.19), (1, 0.03))
    ]
    points, triangles = joined([tube(stations, side * POD[0], closed=False) for side in SIDES])
    along = (points[:, 2:] - 1.67) / 0.3
    colors = np.array([0.55, 0.9, 1, 0.8]) * (1 - along) + np.array([0.02, 0.15, 1, 0]) * along
    primitive = glb.primitive(glb.haze(), points, triangles, COLOR_0=glb.accessor(colors.clip(0, 1)))
    primitive["targets"] = [{"POSITION": glb.accessor(along * (0, 0, 2.6))}]
    return glb.add("meshes", primitives=[primitive], weights=[0])


def ship() -> bytes:
    """It faces -z, as a camera does."""
    glb = Glb()
    looks = glb.material("e9edf5", 0.45), glb.material("ff7a2e", 0.5), glb.material("8fe6ff", glow=1)
    hinges = [[side * HINGE[0], *HINGE[1:]] for side in SIDES]
    left = glb.add("nodes", name="LeftWing", translation=hinges[0])
    right = glb.add("nodes", name="RightWing", translation=hinges[1])
    fire = glb.add("nodes", name="Flames", mesh=flames(glb))
    body = glb.add("nodes", name="Hull", mesh=hull(glb, *looks), children=[left, right, fire])
    binds = np.tile(np.eye(4), (3, 1, 1))
    binds[1:, 3, :3] = np.negative(hinges)
    skin = glb.add("skins", joints=[body, left, right], inverseBindMatrices=glb.accessor(binds))
    skinned = glb.add("nodes", name="Wings", mesh=wings(glb, *looks), skin=skin)

    def spread(poses: list[tuple[float, float]]) -> dict[tuple[int, str], Any]:
        return {
            (wing, "rotation"): [turned(-side * sweep, side * lift) for sweep, lift in poses]
            for wing, side in zip((left, right), SIDES, strict=True)
        }

    sway, flicker = np.sin(np.linspace(0, 2 * np.pi, 13)), np.resize([0, 0.1, 0.03, 0.13, 0.05, 0.08], 25)
    hover = {(body, "translation"): np.outer(sway, (0, 0.07, 0)), (fire, "weights"): flicker * 0.4}
    glb.clip("Idle", 2.4, spread([(-6, 14 + 5 * level) for level in sway]) | hover)
    glb.clip("Thrust", 0.8, spread([(24, -12), (24, -11), (24, -12)]) | {(fire, "weights"): 0.9 + flicker})
    eased = (1 - np.cos(np.linspace(0, np.pi, 13))) / 2
    roll = {(body, "rotation"): [turned(lift=-360 * part) for part in eased], (fire, "weights"): [1, 0.7]}
    glb.clip("Roll", 0.8, spread([(10, 0), (-8, 24), (10, 0)]) | roll)
    return glb.finish(body, skinned)


def lone(glb: Glb, primitive: dict[str, Any]) -> bytes:
    return glb.finish(glb.add("nodes", mesh=glb.add("meshes", primitives=[primitive])))


def rock(seed: int) -> bytes:
    """A lumpy ball, of radius about 1."""
    glb, angles = Glb(), np.linspace(0.35, np.pi - 0.35, 6)
    points, triangles = tube([(np.cos(angle), np.sin(angle), np.sin(angle), 0) for angle in angles], sides=8)
    points += np.random.default_rng(seed).uniform(-0.12, 0.12, points.shape)
    points *= 0.4 + 1.2 * noise(points * 1.3, seed, 2)[:, None]
    return lone(glb, glb.primitive(glb.material("ffffff", 0.95), points, triangles))


def crystal() -> bytes:
    glb = Glb()
    points, triangles = tube(
        [(z, r, r, 0) for z, r in ((-1.7, 0.01), (-0.5, 0.8), (0.5, 0.8), (1.7, 0.01))], sides=5
    )
    return lone(glb, glb.primitive(glb.material("4dffc4", 0.25, glow=0.35), points[:, [1, 2, 0]], triangles))


def rings() -> bytes:
    """For a planet of radius 1."""
    glb, radii, sides = Glb(), np.linspace(1.35, 2.3, 20), 64
    points, triangles = tube([(0, radius, radius, 0) for radius in radii], sides=sides, closed=False)
    levels = np.random.default_rng(5).random(len(radii))
    alphas = 0.3 + 0.5 * levels
    alphas[[0, 12, 13, -1]] = 0, 0.03, 0.08, 0
    colors = np.column_stack([(ramp(levels, {0: "94785e", 1: "ead6b0"}) / 255) ** 2.2, alphas])
    shades = glb.accessor(np.repeat(colors * 255, sides, 0).round(), "|u1")
    glb.tables["accessors"][shades]["normalized"] = True
    return lone(glb, glb.primitive(glb.haze(), points[:, [1, 2, 0]], triangles, COLOR_0=shades))


def files() -> Iterator[tuple[str, bytes]]:
    yield from {"ship.glb": ship(), "crystal.glb": crystal(), "rings.glb": rings()}.items()
    for number in (1, 2, 3):
        yield f"rock{number}.glb", rock(number)
