"""Keeping an entity at a node of its parent's model, as a sword is kept in a hand."""

from dataclasses import field

from pyengine._core.support.errors import ArgumentError, BadValueError, MissingComponentError
from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked
from pyengine.ecs.order import Phase
from pyengine.scene3d.animation import Animation3D
from pyengine.scene3d.mesh import Mesh
from pyengine.scene3d.names import advise
from pyengine.scene3d.placed import Placed
from pyengine.scene3d.posing import node_matrix, nodes_by_name
from pyengine.scene3d.triggers import Touches3D


def _as_name(bone: object) -> str:
    if not isinstance(bone, str):
        raise ArgumentError(f"{bone!r} is not the name of a bone; give a string, such as 'Hand'")
    return bone


class BoneAttachment(Placed, phase=Phase.LATE, after=Animation3D, before=Touches3D):
    """Keeps its entity at a bone, or any other node, of its parent's `pe.Mesh`: `pe.BoneAttachment("Hand")`.

    It sets the whole `pe.Transform3D` in each tick. For an offset, put the item on a child of this entity.
    """

    bone: str = checked(_as_name)
    """The node's name in the model's file. With "", or with no parent, the entity is left where it is."""

    _bone: str = field(default="", init=False)

    __saved__ = be.tests(_bone=be.text)

    def start(self) -> None:
        """Go there at once, if the model has loaded."""
        self._follow()

    def update(self, dt: float) -> None:
        """Follow the bone."""
        self._follow()

    def __parents_mesh_started__(self) -> None:
        self._follow()

    def _follow(self) -> None:
        parent = self.entity.parent
        if parent is None or not self._bone:
            return
        mesh, animation = parent.get(Mesh), parent.get(Animation3D)
        if mesh is None:
            raise MissingComponentError("BoneAttachment needs a Mesh on its entity's parent; add one there")
        if (model := mesh.model) is None or not model.ready:
            return
        data = model.value
        nodes = nodes_by_name(data)
        if self._bone not in nodes:
            raise BadValueError(f"{model!r} has no bone {self._bone!r}; {advise(self._bone, nodes)}")
        matrix = node_matrix(data, nodes[self._bone], () if animation is None else animation._layers(data))
        right, up, back, position = (Vec3(matrix[column::4]) for column in range(4))
        mirror = -1.0 if right.dot(up.cross(back)) < 0 else 1.0
        place = self.transform3d
        place.position, place.scale = position, (mirror * right.length(), up.length(), back.length())
        if back.length_squared() > 0 and up.length_squared() > 0:  # a clip may shrink a bone to hide it
            place.rotation = Quat.look_rotation(-back.normalize(), up.normalize())
