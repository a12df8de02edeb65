"""From a glTF mesh to `Primitive`s, which hold plain lists of triangles, lines or points."""

from array import array
from collections.abc import Callable, Mapping
from itertools import count
from typing import Literal, NamedTuple

from pyengine._core.spatial3d.accessors import Compactor, counting, largest, largest_joint, selected
from pyengine._core.spatial3d.skinning import bounds
from pyengine.resources.gltf import limits
from pyengine.resources.gltf.accessors import Accessors, Code
from pyengine.resources.gltf.element import Element, lacking
from pyengine.resources.gltf.materials import Material
from pyengine.resources.model_data import MorphTarget, Primitive

_POINTS, _LINES, _LINE_LOOP, _LINE_STRIP, _TRIANGLES, _TRIANGLE_STRIP, _TRIANGLE_FAN = range(7)
_TOPOLOGIES: dict[int, Literal["points", "lines", "triangles"]] = {
    _POINTS: "points",
    _LINES: "lines",
    _LINE_LOOP: "lines",
    _LINE_STRIP: "lines",
    _TRIANGLES: "triangles",
    _TRIANGLE_STRIP: "triangles",
    _TRIANGLE_FAN: "triangles",
}
_DRACO = "KHR_draco_mesh_compression"


class Mesh(NamedTuple):
    primitives: tuple[Primitive, ...] = ()
    weights: tuple[float, ...] = ()
    last_joint: int = -1  # the highest that a vertex follows
    vertices: int = 0
    work: int = 0  # of posing and drawing it once, in the units of `limits.DRAWN`


class Meshes:
    """Those of one model."""

    def __init__(self, accessors: Accessors, materials: Mapping[int, Material]) -> None:
        self._accessors, self._materials = accessors, materials
        self._compactor = Compactor()

    def read(self, mesh: Element) -> Mesh:
        elements = mesh.items("primitives")
        targets = max((element.count("targets") for element in elements), default=0)
        limits.Budget(limits.MORPH_TARGETS, "morph targets in one mesh").spend(targets)
        primitives = tuple(filter(None, (self._primitive(element, targets) for element in elements)))
        joints = (largest_joint(*pair) for primitive in primitives for pair in primitive.influences)
        return Mesh(
            primitives,
            fitted(mesh.numbers("weights", ()), targets),
            max(joints, default=-1),
            sum(len(primitive.positions) // 12 for primitive in primitives),
            sum(
                len(each.indices) // 4 + len(each.positions) // 12 * (1 + targets + len(each.influences))
                for each in primitives
            ),
        )

    def _primitive(self, primitive: Element, target_count: int) -> Primitive | None:
        """None for one that draws nothing."""
        attributes = primitive.child("attributes")
        if not attributes.has("POSITION"):
            return None
        if primitive.has_extension(_DRACO) and not attributes.follow("POSITION", "accessors").has(
            "bufferView"
        ):
            raise lacking(_DRACO)
        topology = primitive.choice("mode", _TOPOLOGIES, _TRIANGLES)
        vertices = attributes.follow("POSITION", "accessors").integer("count")
        limits.Budget(limits.VERTICES, "vertices in one primitive").spend(vertices)
        self._accessors.read(attributes, "POSITION", "VEC3")  # so that a false count costs nothing more
        indices = self._indices(primitive, vertices)
        if not indices:
            return None
        # Primitives often share one long list of vertices, of which each uses a little.
        used, indices = self._compactor.compact(indices, vertices) or (None, indices)
        kept = vertices if used is None else len(used) // 4

        def read(owner: Element, key: str, kind: str, code: Code = "f") -> bytes:
            # A renderer shrugs at a broken normal or color, so real files have them.
            data = self._accessors.read(owner, key, kind, code, lenient=key != "POSITION")
            size = int(kind[-1]) * (2 if code == "H" else 4)
            if len(data) < vertices * size:
                raise owner.error(f"has {len(data) // size:,} elements, for {vertices:,} vertices", key)
            self._accessors.uses.spend(kept * size)
            return data[: vertices * size] if used is None else selected(data, used, size)

        def optional(owner: Element, key: str, kind: str) -> bytes | None:
            return read(owner, key, kind) if owner.has(key) else None

        material = Material()
        if primitive.has("material"):
            material = self._materials[primitive.reference("material", "materials")]
        positions, normals = read(attributes, "POSITION", "VEC3"), optional(attributes, "NORMAL", "VEC3")
        first, second = (optional(attributes, f"TEXCOORD_{number}", "VEC2") for number in material.uv_sets)
        sets = next(
            at for at in count() if not (attributes.has(f"JOINTS_{at}") and attributes.has(f"WEIGHTS_{at}"))
        )
        targets = [
            MorphTarget(optional(target, "POSITION", "VEC3"), normals and optional(target, "NORMAL", "VEC3"))
            for target in primitive.items("targets")
        ]
        self._accessors.uses.spend(64 * target_count)
        return Primitive(
            positions,
            indices,
            bounds(positions),
            material.surface,
            topology,
            normals,
            (first, second),
            _colors(attributes, read),
            tuple(
                (read(attributes, f"JOINTS_{at}", "VEC4", "H"), read(attributes, f"WEIGHTS_{at}", "VEC4"))
                for at in range(sets)
            ),
            (*targets, *[MorphTarget()] * (target_count - len(targets))),
        )

    def _indices(self, primitive: Element, vertices: int) -> bytes:
        mode = primitive.integer("mode", _TRIANGLES)
        growth = 1 if mode in (_POINTS, _LINES, _TRIANGLES) else 2 if mode < _TRIANGLES else 3
        if not primitive.has("indices"):
            self._accessors.uses.spend(4 * vertices * growth)
            return _as_list(counting(vertices), mode)
        indices = self._accessors.read(primitive, "indices", "SCALAR", "I")
        self._accessors.uses.spend(len(indices) * growth)
        if (last := largest(indices)) >= vertices:
            raise primitive.error(f"has the index {last:,}, but there are {vertices:,} vertices", "indices")
        return _as_list(indices, mode)


def fitted(weights: tuple[float, ...], targets: int) -> tuple[float, ...]:
    """One weight for each morph target."""
    return weights[:targets] + (0.0,) * (targets - len(weights))


def _colors(attributes: Element, read: Callable[[Element, str, str], bytes]) -> bytes | None:
    if not attributes.has("COLOR_0"):
        return None
    if attributes.follow("COLOR_0", "accessors").text("type") != "VEC3":
        return read(attributes, "COLOR_0", "VEC4")
    rgb = array("f", read(attributes, "COLOR_0", "VEC3"))
    rgba = array("f", [1.0]) * (len(rgb) // 3 * 4)
    for channel in range(3):
        rgba[channel::4] = rgb[channel::3]
    return rgba.tobytes()


def _as_list(indices: bytes, mode: int) -> bytes:
    """Indices that are left over after the last whole line or triangle are dropped, as OpenGL drops them."""
    if mode in (_POINTS, _LINES, _TRIANGLES):
        size = 4 if mode == _POINTS else 8 if mode == _LINES else 12
        return indices[: len(indices) - len(indices) % size]
    run = array("I", indices)
    if mode == _LINE_LOOP and len(run) > 1:
        run.append(run[0])
    if mode in (_LINE_LOOP, _LINE_STRIP):
        corners = [run[:-1], run[1:]]
    elif mode == _TRIANGLE_FAN:
        corners = [run[1:-1], run[2:], run[:1] * (len(run) - 2)]
    else:
        corners = [run[:-2], run[1:-1], run[2:]]
        if len(run) > 3:  # every second triangle is turned over, so that all face one way
            corners[1][1::2], corners[2][1::2] = corners[2][1::2], corners[1][1::2]
    listed = array("I", bytes(4 * len(corners[0]) * len(corners)))
    for at, corner in enumerate(corners if listed else ()):
        listed[at :: len(corners)] = corner
    return listed.tobytes()
