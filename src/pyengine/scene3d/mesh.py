"""What is drawn in 3D: models and billboards."""

from dataclasses import KW_ONLY, field
from numbers import Real
from os import PathLike
from typing import Any

from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked, choice
from pyengine.graphics.sprite import as_image
from pyengine.graphics.visual3d import Visual3D
from pyengine.resources.media import Image
from pyengine.resources.model import Model, as_model
from pyengine.scene3d.placed import Placed
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color

_MODELS_OWN = -1.0


def _as_share(share: float | None) -> float:
    if share is None:
        return _MODELS_OWN
    if not isinstance(share, Real):
        raise ArgumentError(f"{share!r} is not a number; give one from 0 to 1, or None for the model's own")
    if not 0 <= share <= 1:
        raise BadValueError(f"{share!r} cannot be used; give from 0 to 1, or None for the model's own")
    return float(share)


def _share_of(kept: float) -> float | None:
    return None if kept < 0 else kept


class Drawable3D(Placed, Visual3D):
    """Something drawn at its entity's `Transform3D`. Drawing needs no update, so it costs a tick nothing."""

    _: KW_ONLY
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies its colors; white leaves them as they are."""
    alpha: float = 1.0
    """From 0.0, unseen, to 1.0, opaque."""
    visible: bool = True
    """Whether it is drawn. `enabled` hides nothing."""
    unlit: bool = False
    """Whether it ignores lights, and shows its colors as they are."""
    glow: float = 0.0
    """How much of its own color it gives off, even in the dark. It lights nothing else."""
    shadows: bool = True
    """Whether it casts a shadow."""
    blend: str = choice(("normal", "add"))
    """How it combines with what is behind it: `"normal"`, or `"add"` to lighten."""
    screen: bool = False
    """Whether it is placed relative to the camera and drawn over the 3D world, as a compass is."""
    layer: int = 1
    """What it is, as bits, for the `mask` of a ray cast. With 0, rays pass through it."""

    _color: int = field(default=WHITE, init=False)
    _blend: int = field(default=0, init=False)
    _image: Image | None = field(default=None, init=False)
    _metallic: float = field(default=_MODELS_OWN, init=False)
    _roughness: float = field(default=_MODELS_OWN, init=False)
    _facing: int = field(default=0, init=False)  # 1 to face the camera, and 2 to do so upright
    _revision: int = field(default=0, init=False)

    # Each role that src/core/spatial3d/mesh_table.pyx reads, and the field that plays it.
    __mesh_columns__ = ColumnMap(
        color="_color",
        alpha="alpha",
        visible="visible",
        unlit="unlit",
        glow="glow",
        shadows="shadows",
        blend="_blend",
        screen="screen",
        layer="layer",
        metallic="_metallic",
        roughness="_roughness",
        facing="_facing",
        revision="_revision",
    )

    __saved__ = be.tests(_image=be.maybe(be.a(Image)))


class Mesh(Drawable3D):
    """A model at its entity: `pe.Mesh("fox.glb")` or `pe.Mesh(pe.Model.cube(), color="teal")`.

    It starts when its model has loaded. It needs OpenGL to be drawn, but not for ray casts.
    """

    model: Checked[Model | str | PathLike[str] | None, Model | None] = Checked(
        as_model, revises=True, as_is=Model
    )
    """What it shows; None for nothing. The old one is drawn until a new one has loaded."""
    _: KW_ONLY
    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(
        as_image, revises=True, as_is=Image
    )
    """Wraps the model, in place of the model's own color textures."""
    metallic: Checked[float | None, float | None] = Checked(_as_share, _share_of)
    """From 0, paint or plastic, to 1, bare metal. None is the model's own."""
    roughness: Checked[float | None, float | None] = Checked(_as_share, _share_of)
    """From 0, polished, to 1, matte. None is the model's own."""

    _model: Model | None = field(default=None, init=False)

    __saved__ = be.tests(_model=be.maybe(be.a(Model)))

    def start(self) -> None:
        """Put any `BoneAttachment` of a child in its place, now that there are bones."""
        for child in self.entity.children:
            for component in child.components:
                if hasattr(type(component), "__parents_mesh_started__"):
                    component.__parents_mesh_started__()  # type: ignore[attr-defined]


class Billboard(Drawable3D):
    """An image that always faces the camera: `pe.Billboard("tree.png")`. Rays pass through it.

    It is one unit tall and keeps the image's proportions, until its transform scales it.
    """

    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(
        as_image, revises=True, as_is=Image
    )
    """What it shows; None for a plain square."""
    _: KW_ONLY
    upright: bool = checked(bool)
    """Whether it turns only about the vertical, as a tree does."""
    unlit: bool = True
    """Whether it ignores lights, as it does by default."""
    shadows: bool = False
    """Whether it casts a shadow, which turns as it does."""

    _facing: int = field(default=1, init=False)

    @classmethod
    def _kept_default(cls, name: str, default: Any) -> tuple[str, Any]:
        return ("_facing", 1 + default) if name == "_upright" else (name, default)

    @property
    def _upright(self) -> bool:
        return self._facing == 2

    @_upright.setter
    def _upright(self, upright: bool) -> None:
        self._facing = 1 + upright
