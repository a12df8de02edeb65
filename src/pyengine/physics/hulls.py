"""The pymunk shapes for a rigid body's fields, and for the solid colliders around it."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import pymunk

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import LimitError
from pyengine.physics.collider import SHAPES, Collider
from pyengine.physics.rigid_body import RigidBody

if TYPE_CHECKING:
    from pyengine.world.world import World

_MOST_PIECES = 50_000  # of colliders, within one body's reach

Edges: TypeAlias = tuple[float, float, float, float]
_Piece: TypeAlias = tuple[int, Edges, bool, int, int]  # its form, edges, if one-way, its layer and mask


class Role(NamedTuple):
    """What a pymunk shape stands for."""

    entity: Entity
    layer: int
    mask: int
    body: RigidBody | None = None  # None for a piece of a collider
    one_way: bool = False
    is_dynamic: bool = False


def layers_meet(first: Role, second: Role) -> bool:
    return bool(first.layer & second.mask and second.layer & first.mask)


def make_shape(body: pymunk.Body, shape: str, edges: Edges) -> pymunk.Shape:
    left, top, right, bottom = edges
    if shape == "circle":
        return pymunk.Circle(
            body, min(right - left, bottom - top) / 2, ((left + right) / 2, (top + bottom) / 2)
        )
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    if shape != "box":
        del corners[SHAPES.index(shape) - SHAPES.index("rising")]
    return pymunk.Poly(body, corners)


class Scenery:
    """Copies of the solid colliders that are near dynamic bodies now. A large map is never copied whole."""

    def __init__(self, world: "World", space: pymunk.Space, roles: dict[pymunk.Shape, Role]) -> None:
        self._world = world
        self._space = space
        self._roles = roles
        self._copies: dict[Entity, tuple[pymunk.Body, dict[_Piece, pymunk.Shape]]] = {}

    def renew(self, areas: Iterable[Edges], dt: float) -> None:
        wanted = self._survey(areas) if self._world.query(Collider) else {}
        for entity, (body, shapes) in list(self._copies.items()):
            for piece in [piece for piece in shapes if piece not in wanted.get(entity, ())]:
                self._space.remove(shapes[piece])
                del self._roles[shapes.pop(piece)]
            if entity not in wanted:
                self._space.remove(body)
                del self._copies[entity]
        for entity, pieces in wanted.items():
            self._copy(entity, pieces, dt)

    def extend(self, area: Edges) -> None:
        """Copy more, in the middle of a tick, for a body that has been knocked out of its reach."""
        for entity, pieces in self._survey([area]).items() if self._world.query(Collider) else ():
            self._add(entity, pieces)

    def _survey(self, areas: Iterable[Edges]) -> dict[Entity, dict[_Piece, None]]:
        wanted: dict[Entity, dict[_Piece, None]] = {}
        for area in areas:
            pieces = self._world.space._solids_in(*area)
            if len(pieces) > _MOST_PIECES:
                raise LimitError(
                    f"the rigid body at ({(area[0] + area[2]) / 2:g}, {(area[1] + area[3]) / 2:g}) can reach "
                    f"over {_MOST_PIECES:,} solids or tiles in one tick; make it slower or smaller"
                )
            for entity, form, edges, one_way in pieces:
                if RigidBody not in entity:
                    # Rounded, so that a piece stays the same piece as its entity moves.
                    left, top, right, bottom = (round(edge, 4) for edge in edges)
                    collider = entity[Collider]
                    piece = form, (left, top, right, bottom), one_way, collider.layer, collider.mask
                    wanted.setdefault(entity, {})[piece] = None
        return wanted

    def _copy(self, entity: Entity, pieces: Iterable[_Piece], dt: float) -> None:
        x, y, *_ = entity.world_transform
        body = self._body_of(entity)
        # It has moved already. The copy follows at the speed that this took, and so carries and pushes.
        if math.dist(body.position, (x, y)) < 1e-9:
            body.position = x, y
        body.velocity = (x - body.position.x) / dt, (y - body.position.y) / dt
        self._add(entity, pieces)

    def _body_of(self, entity: Entity) -> pymunk.Body:
        if entity not in self._copies:
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            body.position = entity.world_transform[:2]
            self._space.add(body)
            self._copies[entity] = body, {}
        return self._copies[entity][0]

    def _add(self, entity: Entity, pieces: Iterable[_Piece]) -> None:
        body = self._body_of(entity)
        shapes = self._copies[entity][1]
        for piece in pieces:
            if piece not in shapes:
                form, edges, one_way, layer, mask = piece
                shape = shapes[piece] = make_shape(body, SHAPES[form], edges)
                shape.friction = shape.elasticity = 1.0  # so that the body's own decide
                self._roles[shape] = Role(entity, layer, mask, one_way=one_way)
                self._space.add(shape)
