"""Ray casts against the triangles of meshes, as they are posed now."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from pyengine._core.ecs.entity import Entity
from pyengine._core.spatial3d.mesh_table import MeshTable
from pyengine._core.spatial3d.raycast import Triangles, candidates
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.vec3 import Vec3
from pyengine.resources.model_data import Primitive
from pyengine.scene3d.animation import Animation3D
from pyengine.scene3d.looks import Look, look_of
from pyengine.scene3d.mesh import Mesh
from pyengine.scene3d.placed import as_direction, as_point3, placements_of
from pyengine.scene3d.posing import Piece, pieces
from pyengine.values.points3d import Point3D

if TYPE_CHECKING:
    from pyengine.world.world import World

_trees: WeakKeyDictionary[Primitive, tuple[bytes, Triangles]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class RayHit3D:
    """Where a ray met the mesh of `other`."""

    other: Entity
    """The entity that it met."""
    point: Vec3
    """Where it met, in the world."""
    normal: Vec3
    """That of the triangle, of length 1, on the side that the ray came from."""
    distance: float
    """From the ray's start."""


class Raycaster:
    """Of one world."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._table = MeshTable(placements_of(world), Mesh, Animation3D)
        self._restores = world._restores

    def cast(
        self, origin: Point3D, direction: Point3D, distance: float, mask: int, ignore: Entity | None
    ) -> RayHit3D | None:
        start, way = Vec3(as_point3(origin)), Vec3(as_direction(direction))
        way /= max(map(abs, way))
        way.normalize_ip()
        _check(distance, mask, ignore)
        if self._restores != self._world._restores:
            self._restores = self._world._restores
            self._table.reset()
        self._table.update(_solid_look)
        best: tuple[float, int, Entity, tuple[float, float, float]] | None = None
        near = sorted(candidates(self._table, start, way, distance, mask), key=operator.itemgetter(0, 1))
        for entry, entity_id, mesh, look, matrix in near:
            if entry > distance:
                break
            if ignore is not None and _is_within(mesh.entity, ignore):
                continue
            animation = mesh.entity.get(Animation3D)
            pose = look.rest if animation is None else pieces(look.data, animation._layers(look.data))
            for piece in pose:
                if piece.primitive.topology != "triangles":
                    continue
                hit = _triangles(piece, pose is look.rest).cast(matrix, piece.matrix, start, way, distance)
                if hit is not None and (best is None or (hit[0], entity_id) < best[:2]):
                    distance, best = hit[0], (hit[0], entity_id, mesh.entity, hit[1])
        return None if best is None else RayHit3D(best[2], start + way * best[0], Vec3(best[3]), best[0])


def _solid_look(mesh: Mesh) -> Look:
    """It waits for a new model, so that the answer never depends on how fast a file loads."""
    return look_of(mesh._model)


def _is_within(entity: Entity | None, root: Entity) -> bool:
    while entity is not None and entity != root:
        entity = entity.parent
    return entity is not None


def _triangles(piece: Piece, is_at_rest: bool) -> Triangles:
    primitive = piece.primitive
    if not (is_at_rest or piece.positions is primitive.positions):
        return Triangles(piece.positions, primitive.indices, False)
    kept = _trees.get(primitive)
    if kept is None or kept[0] is not piece.positions:
        kept = _trees[primitive] = piece.positions, Triangles(piece.positions, primitive.indices, True)
    return kept[1]


def _check(distance: object, mask: int, ignore: object) -> None:
    if not isinstance(distance, Real):
        raise ArgumentError(f"raycast_3d() got {distance!r} for distance; give it a number")
    if not 0 <= float(distance) <= math.inf:
        raise BadValueError(f"raycast_3d() got {distance} for distance; give it 0 or more")
    if not hasattr(mask, "__index__") or not -(1 << 63) <= operator.index(mask) < 1 << 63:
        raise ArgumentError(f"raycast_3d() got {mask!r} for mask; give it the bits of layers, as an int")
    if ignore is not None and not isinstance(ignore, Entity):
        raise ArgumentError(f"raycast_3d() got {ignore!r} for ignore; give it one entity, or None")
