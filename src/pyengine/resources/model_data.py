"""What a loaded 3D model holds, in the one form that posing, drawing and ray casts read.

Whoever makes these has checked them: every index is in range (but for a joint with no weight), and every
number is finite. Arrays are bytes in the machine's order, of 32-bit floats unless a field says
otherwise. Nothing here changes once it is made.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pyengine.resources.media import Pixels

Triple: TypeAlias = tuple[float, float, float]
Matrix: TypeAlias = tuple[float, ...]
"""An affine transform, as three rows of four numbers."""
Wrap: TypeAlias = Literal["repeat", "clamp_to_edge", "mirrored_repeat"]

IDENTITY: Matrix = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Texture:
    """An image, and how a surface samples it."""

    pixels: Pixels
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    is_smooth: bool = True
    uv_set: int = 0  # 0 or 1
    uv_transform: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)  # two rows of three


@dataclass(frozen=True, eq=False)
class Surface:
    """glTF's metallic-roughness material. Its colors are linear."""

    color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 0.0
    roughness: float = 0.8
    emissive: Triple = (0.0, 0.0, 0.0)
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    color_texture: Texture | None = None
    metallic_roughness_texture: Texture | None = None
    emissive_texture: Texture | None = None
    normal_texture: Texture | None = None
    occlusion_texture: Texture | None = None
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    is_double_sided: bool = False
    is_unlit: bool = False


@dataclass(frozen=True, eq=False)
class MorphTarget:
    """Offsets, of three numbers a vertex."""

    positions: bytes | None = None
    normals: bytes | None = None


@dataclass(frozen=True, eq=False)
class Primitive:
    """Vertices that are drawn with one surface. Strips, fans and loops have been made into plain lists."""

    positions: bytes  # three numbers a vertex
    indices: bytes  # unsigned 32-bit integers; at least one whole triangle, line or point
    bounds: tuple[Triple, Triple]  # of `positions`
    surface: Surface = Surface()
    topology: Literal["triangles", "lines", "points"] = "triangles"
    normals: bytes | None = None  # without them, faces are flat
    uvs: tuple[bytes | None, bytes | None] = (None, None)  # two numbers a vertex, from the top left
    colors: bytes | None = None  # linear red, green, blue and alpha
    influences: tuple[tuple[bytes, bytes], ...] = ()  # each has four unsigned 16-bit joints and four weights
    targets: tuple[MorphTarget, ...] = ()


@dataclass(frozen=True, eq=False)
class Skin:
    """The nodes that a primitive's joints refer to."""

    joints: tuple[int, ...]
    inverse_binds: tuple[Matrix, ...]


@dataclass(frozen=True, eq=False)
class Node:
    """A place in the model's hierarchy. Its parent comes before it, and a root's is -1."""

    name: str = ""
    parent: int = -1
    translation: Triple = (0.0, 0.0, 0.0)
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)  # x, y, z, w
    scale: Triple = (1.0, 1.0, 1.0)
    matrix: Matrix | None = None  # in place of those three, on a node that no clip moves
    primitives: tuple[Primitive, ...] = ()  # none on a node outside the default scene
    skin: Skin | None = None
    weights: tuple[float, ...] = ()  # one for each morph target of each of its primitives


@dataclass(frozen=True, eq=False)
class Channel:
    """The keyframes of one property of one node."""

    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    interpolation: Literal["step", "linear", "cubic"]
    times: bytes  # at least one, and never decreasing
    values: bytes  # for "cubic", each key has an in-tangent, a value and an out-tangent


@dataclass(frozen=True, eq=False)
class ModelClip:
    """A named animation."""

    name: str
    duration: float
    channels: tuple[Channel, ...]


@dataclass(frozen=True, eq=False)
class ModelData:
    """The value of a `Model`."""

    nodes: tuple[Node, ...]
    clips: tuple[ModelClip, ...] = ()
