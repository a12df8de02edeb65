"""Posing a model: from its data and the clips that are playing, to the vertices that are drawn.

Drawing, ray casts and `pyengine model` all call `pieces`, so they agree on where a model is. The loops are in
`core/spatial3d`. What they need of a model is prepared once, and kept for as long as the model's data lives.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from pyengine._core.spatial3d import skinning
from pyengine._core.spatial3d.skeleton import NodePoses, Skeleton, Tracks
from pyengine.resources.model_data import IDENTITY, Matrix, ModelClip, ModelData, Primitive, Triple

Layer: TypeAlias = tuple[ModelClip, float, float]
"""A clip, a time within it, and its weight."""


class Piece(NamedTuple):
    """One primitive of one node, in a pose."""

    primitive: Primitive
    matrix: Matrix  # from the piece's space to the model's; the identity for a skinned piece
    positions: bytes  # the primitive's own object, unless skinning or morphing changed them
    normals: bytes | None  # likewise; morphing leaves them at any length
    bounds: tuple[Triple, Triple]  # of `positions`


def pieces(data: ModelData, layers: Sequence[Layer] = ()) -> list[Piece]:
    """What there is to draw. With no layers it is the rest pose: always the same list, not to be changed."""
    rig = _rig_of(data)
    if layers:
        return rig.pieces(rig.pose(layers))
    if rig.rest is None:
        rig.rest = rig.pieces(rig.pose(()))
    return rig.rest


def node_matrix(data: ModelData, node: int, layers: Sequence[Layer] = ()) -> Matrix:
    """From one node's space to the model's. No vertex is moved to find it."""
    return _rig_of(data).pose(layers).matrix(node)


def clips_by_name(data: ModelData) -> Mapping[str, ModelClip]:
    """A model's clips, in the file's order."""
    return _rig_of(data).clips


def nodes_by_name(data: ModelData) -> Mapping[str, int]:
    """The index of the first node with each name."""
    return _rig_of(data).nodes


class _Rig:
    """A model as the core reads it. It does not refer to the `ModelData`, which would then never be freed."""

    def __init__(self, data: ModelData) -> None:
        self.rest: list[Piece] | None = None
        self.clips = {clip.name: clip for clip in data.clips}
        self.nodes = {node.name: index for index, node in reversed([*enumerate(data.nodes)]) if node.name}
        self._skeleton = Skeleton(data.nodes)
        self._tracks: dict[ModelClip, Tracks] = {}
        self._drawn = [(index, node) for index, node in enumerate(data.nodes) if node.primitives]
        self._skins = {
            skin: (array("i", skin.joints).tobytes(), array("d", chain(*skin.inverse_binds)).tobytes())
            for skin in {node.skin for _, node in self._drawn}
            if skin is not None
        }

    def pose(self, layers: Sequence[Layer]) -> NodePoses:
        return NodePoses(self._skeleton, [(self._tracks_of(clip), at, weight) for clip, at, weight in layers])

    def pieces(self, pose: NodePoses) -> list[Piece]:
        palettes = {skin: pose.palette(*arrays) for skin, arrays in self._skins.items()}
        found = []
        for index, node in self._drawn:
            matrix = pose.matrix(index)
            weights = pose.weights(index) if node.weights else ()
            for primitive in node.primitives:
                positions, normals, place = primitive.positions, primitive.normals, matrix
                if any(weights):
                    positions = _morphed(positions, [each.positions for each in primitive.targets], weights)
                    if normals is not None:
                        normals = _morphed(normals, [each.normals for each in primitive.targets], weights)
                if node.skin is not None and primitive.influences:
                    palette, place = palettes[node.skin], IDENTITY
                    positions, normals = skinning.skin(positions, normals, primitive.influences, palette)
                bounds = primitive.bounds if positions is primitive.positions else skinning.bounds(positions)
                found.append(Piece(primitive, place, positions, normals, bounds))
        return found

    def _tracks_of(self, clip: ModelClip) -> Tracks:
        tracks = self._tracks.get(clip)
        if tracks is None:
            tracks = self._tracks[clip] = Tracks(self._skeleton, clip.channels)
        return tracks


_rigs: WeakKeyDictionary[ModelData, _Rig] = WeakKeyDictionary()


def _rig_of(data: ModelData) -> _Rig:
    rig = _rigs.get(data)
    if rig is None:
        rig = _rigs[data] = _Rig(data)
    return rig


def _morphed(base: bytes, targets: Iterable[bytes | None], weights: Iterable[float]) -> bytes:
    active = [
        (offsets, weight) for offsets, weight in zip(targets, weights, strict=False) if offsets and weight
    ]
    return skinning.morph(base, active) if active else base
