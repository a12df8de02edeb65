"""A model as one PNG, for `pyengine model --png`, drawn by a headless game."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from pyengine._core.values.vec3 import Vec3
from pyengine.app.game import Game
from pyengine.resources.model import BuiltModel
from pyengine.resources.model_data import ModelData, Node
from pyengine.scene3d.camera import Camera3D
from pyengine.scene3d.lights import AmbientLight, Sun
from pyengine.scene3d.mesh import Mesh
from pyengine.scene3d.posing import Piece
from pyengine.scene3d.transform import Transform3D
from pyengine.world.world import World

_SIDE = 512
_FOV = 30.0
_FILLED = 0.92  # of the picture's width or height
_BACK = (0.5, 0.4, 1.0)  # from the model to the camera; a glTF model faces +z


def save_picture(pieces: Sequence[Piece], bounds: Sequence[Sequence[float]], file: Path) -> None:
    """Draw posed pieces, scaled to one size, so that the camera suits a microbe or a planet."""
    low, high = (Vec3(*corner) for corner in bounds)
    middle, span = low / 2 + high / 2, max(high - low) or 1.0
    world = World()
    nodes = tuple(_node(piece, middle, span) for piece in pieces)
    world.spawn(Mesh(BuiltModel(("arrays", b""), ModelData(nodes))))
    world.spawn(Sun(direction=(0.3, -0.8, -0.9), intensity=0.75, shadows=False))
    world.spawn(AmbientLight("#858585"))
    eye = Transform3D(*_BACK)
    world.spawn(eye, Camera3D(_FOV, near=0.1, far=10))
    eye.look_at((0, 0, 0))
    eye.position = Vec3(*_BACK).normalize() * _distance((high - low) / span)
    with Game(world, size=(_SIDE, _SIDE), background="#39404d", headless=True) as game:
        game.screenshot(file)


def _node(piece: Piece, middle: Vec3, span: float) -> Node:
    matrix = list(piece.matrix)
    matrix[3::4] = Vec3(*matrix[3::4]) - middle
    primitive = piece.primitive
    if piece.positions is not primitive.positions or piece.normals is not primitive.normals:
        primitive = replace(primitive, positions=piece.positions, normals=piece.normals, bounds=piece.bounds)
    return Node(matrix=tuple(cell / span for cell in matrix), primitives=(primitive,))


def _distance(size: Vec3) -> float:
    """The least from which each corner of a centered box is in view."""
    back = Vec3(*_BACK).normalize()
    right = Vec3(0, 1, 0).cross(back).normalize()
    up, slope = back.cross(right), _FILLED * math.tan(math.radians(_FOV / 2))
    corners = (Vec3(*corner) for corner in product(*((-side / 2, side / 2) for side in size)))
    return max(1.0, *(at.dot(back) + max(abs(at.dot(right)), abs(at.dot(up))) / slope for at in corners))
