"""Posing: sampling a skinned character's clips and moving its vertices, as each frame does."""

import math
from array import array

import pyengine as pe
from benchmarks.contest import Contender, race
from pyengine.resources.model_data import IDENTITY, Channel, ModelClip, ModelData, Node, Primitive, Skin
from pyengine.scene3d.posing import pieces

CHARACTERS, VERTICES, JOINTS, KEYS = 100, 2_000, 24, 30


def floats(rows) -> bytes:
    return array("f", [number for row in rows for number in row]).tobytes()


def snake(*, has_normals: bool) -> ModelData:
    """Every joint moves, and every vertex follows four."""
    ring = [(math.cos(at), 0, math.sin(at)) for at in range(VERTICES)]
    joints = array("H", [at * (JOINTS - 3) // VERTICES + step for at in range(VERTICES) for step in range(4)])
    body = Primitive(
        floats(ring),
        array("I", range(3)).tobytes(),
        ((-1, 0, -1), (1, 0, 1)),
        normals=floats(ring) if has_normals else None,
        influences=((joints.tobytes(), floats([(0.1, 0.4, 0.4, 0.1)] * VERTICES)),),
    )
    spine = [Node(parent=joint - 1, translation=(0, 1, 0)) for joint in range(JOINTS)]
    skinned = Node(primitives=(body,), skin=Skin(tuple(range(JOINTS)), (IDENTITY,) * JOINTS))
    times, clips = floats([key / KEYS] for key in range(KEYS)), []
    for axis in ((1, 0, 0), (0, 0, 1)):
        turns = floats(pe.Quat.from_axis_angle(axis, 20 * math.sin(key)) for key in range(KEYS))
        channels = tuple(Channel(joint, "rotation", "linear", times, turns) for joint in range(JOINTS))
        clips.append(ModelClip(str(axis), 1, channels))
    return ModelData((*spine, skinned), tuple(clips))


def crowd(clips: int, *, has_normals: bool) -> Contender:
    data = snake(has_normals=has_normals)

    def run() -> None:
        for number in range(CHARACTERS):
            pieces(data, [(clip, number / CHARACTERS, 1 / clips) for clip in data.clips[:clips]])

    return Contender(run, lambda: pieces(data)[0].bounds)


def run() -> bool:
    contenders = {
        "flat faces": crowd(1, has_normals=False),
        "with normals": crowd(1, has_normals=True),
        "with normals, in a cross-fade": crowd(2, has_normals=True),
    }
    return race(f"Posing a character of {VERTICES:,} vertices and {JOINTS} bones", contenders, CHARACTERS, [])
