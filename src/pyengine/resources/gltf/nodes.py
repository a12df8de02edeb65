"""The hierarchy: which nodes the default scene draws, in an order with parents first, and their skins."""

from collections.abc import Container, Mapping
from dataclasses import replace

from pyengine.resources.gltf import limits
from pyengine.resources.gltf.accessors import Accessors
from pyengine.resources.gltf.element import Element
from pyengine.resources.gltf.meshes import Mesh, fitted
from pyengine.resources.gltf.transforms import by_rows, read_transform, unit
from pyengine.resources.model_data import IDENTITY, Node, Skin

_INSTANCING = "EXT_mesh_gpu_instancing"
_INSTANCE_PARTS = {"TRANSLATION": (0.0, 0.0, 0.0), "ROTATION": (0.0, 0.0, 0.0, 1.0), "SCALE": (1.0, 1.0, 1.0)}


class Hierarchy:
    """It knows nodes by their indices in the file."""

    def __init__(self, root: Element) -> None:
        self.budget = limits.Budget(limits.NODES, "nodes and instances")
        self.budget.spend(root.count("nodes"))
        self.elements = root.items("nodes")
        children = [list(dict.fromkeys(node.references("children", "nodes"))) for node in self.elements]
        self.parents = [-1] * len(children)
        for parent, listed in enumerate(children):
            for child in listed:
                if self.parents[child] >= 0:
                    raise self.elements[child].error(
                        f"is a child of both nodes[{self.parents[child]}] and nodes[{parent}]"
                    )
                self.parents[child] = parent
        roots = [index for index, parent in enumerate(self.parents) if parent < 0]
        self.places: dict[int, int] = {}  # in `ModelData.nodes`, and in that order
        stack = roots[::-1]
        while stack:
            self.places[index := stack.pop()] = len(self.places)
            stack += reversed(children[index])
        if len(self.places) < len(children):
            stray = next(index for index in range(len(children)) if index not in self.places)
            raise self.elements[stray].error("has no root, since its ancestors form a cycle")
        shown = set(_scene_roots(root, roots))
        for index in self.places:
            if self.parents[index] in shown:
                shown.add(index)
        self.meshes = {
            index: self.elements[index].reference("mesh", "meshes")
            for index in self.places
            if index in shown and self.elements[index].has("mesh")
        }
        """That of each node that is drawn."""


def _scene_roots(root: Element, every_root: list[int]) -> list[int]:
    if root.has("scene"):
        return root.follow("scene", "scenes").references("nodes", "nodes")
    return root.item("scenes", 0).references("nodes", "nodes") if root.count("scenes") else every_root


class Nodes:
    """Makes `ModelData.nodes`: the file's own, and then a child for each instance of an instanced one."""

    def __init__(
        self, hierarchy: Hierarchy, meshes: Mapping[int, Mesh], animated: Container[int], accessors: Accessors
    ) -> None:
        self._hierarchy, self._accessors = hierarchy, accessors
        self._skins: dict[int, Skin] = {}
        self._pieces = limits.Budget(limits.PIECES, "primitives, counting each node that draws one,")
        self._work = limits.Budget(limits.DRAWN, "vertices and indices to pose and draw")
        self._weights = limits.Budget(limits.MORPH_WEIGHTS, "morph weights")
        self._joints = limits.Budget(limits.JOINTS, "joints in its skins")
        self.made = [
            Node(
                hierarchy.elements[index].text("name", ""),
                hierarchy.places.get(hierarchy.parents[index], -1),
                **read_transform(hierarchy.elements[index], index in animated),
            )
            for index in hierarchy.places
        ]
        self.drawers: dict[int, range] = {}
        """For a node of the file, the places of those that draw its mesh."""
        for index, mesh in hierarchy.meshes.items():
            if meshes[mesh].primitives:
                self._give_mesh(index, meshes[mesh])

    def _give_mesh(self, index: int, mesh: Mesh) -> None:
        element, place = self._hierarchy.elements[index], self._hierarchy.places[index]
        attributes = element.extension(_INSTANCING).child("attributes")
        counts = [
            attributes.follow(key, "accessors").integer("count")
            for key in _INSTANCE_PARTS
            if attributes.has(key)
        ]
        copies = max(counts, default=1)
        self._hierarchy.budget.spend(copies if counts else 0)
        self._pieces.spend(copies * len(mesh.primitives))
        self._work.spend(copies * mesh.work)
        self._weights.spend(copies * len(mesh.weights))
        skin = self._skin(element, mesh) if element.has("skin") and mesh.last_joint >= 0 else None
        if skin is not None or mesh.weights:  # posing makes it positions and normals of its own
            self._accessors.uses.spend(copies * 24 * mesh.vertices)
        own = element.numbers("weights", ())
        weights = fitted(own, len(mesh.weights)) if own else mesh.weights
        if not counts:
            self.made[place] = replace(
                self.made[place], primitives=mesh.primitives, skin=skin, weights=weights
            )
            self.drawers[index] = range(place, place + 1)
            return
        self.drawers[index] = range(len(self.made), len(self.made) + copies)
        parts = [self._instance_part(attributes, key, copies) for key in _INSTANCE_PARTS]
        for (x, y, z), turn, (wide, high, deep) in zip(*parts, strict=True):
            self.made.append(
                Node(
                    "", place, (x, y, z), unit(turn), (wide, high, deep), None, mesh.primitives, skin, weights
                )
            )

    def _instance_part(self, attributes: Element, key: str, copies: int) -> list[tuple[float, ...]]:
        width = len(_INSTANCE_PARTS[key])
        if not attributes.has(key):
            return [_INSTANCE_PARTS[key]] * copies
        numbers = memoryview(self._accessors.read(attributes, key, f"VEC{width}")).cast("f")
        if len(numbers) != width * copies:
            raise attributes.error(f"has {len(numbers) // width:,} elements, for {copies:,} instances", key)
        return [tuple(numbers[at : at + width]) for at in range(0, len(numbers), width)]

    def _skin(self, node: Element, mesh: Mesh) -> Skin:
        index = node.reference("skin", "skins")
        if index not in self._skins:
            element = node.follow("skin", "skins")
            self._joints.spend(element.count("joints"))
            joints = tuple(self._hierarchy.places[joint] for joint in element.references("joints", "nodes"))
            binds = (IDENTITY,) * len(joints)
            if element.has(key := "inverseBindMatrices"):
                numbers = memoryview(self._accessors.read(element, key, "MAT4")).cast("f")
                if len(numbers) < 16 * len(joints):
                    raise element.error(
                        f"has {len(numbers) // 16:,} matrices, for {len(joints):,} joints", key
                    )
                binds = tuple(by_rows(numbers[16 * at : 16 * at + 16].tolist()) for at in range(len(joints)))
            self._skins[index] = Skin(joints, binds)
        skin = self._skins[index]
        if mesh.last_joint >= len(skin.joints):
            raise node.error(
                f"has a vertex that follows joint {mesh.last_joint}, but its skin has {len(skin.joints)}"
            )
        return skin
