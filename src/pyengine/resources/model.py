"""3D models: those read from glTF files, and those made in code."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, final

from pyengine._core.storage.holdings import Loadable
from pyengine._core.support.errors import ArgumentError, BadValueError, RangeError, StateError, suggest
from pyengine.resources.resource import Resource, UnusableFile

if TYPE_CHECKING:
    from pyengine.resources.model_data import ModelData

_LARGEST = 1e30  # so that it fits a 32-bit float
_MOST_SEGMENTS = 512
_SIZES = {
    "box": ("width", "height", "depth"),
    "plane": ("width", "depth"),
    "quad": ("width", "height"),
    "sphere": ("radius", "segments"),
    "cylinder": ("radius", "height", "segments"),
    "cone": ("radius", "height", "segments"),
    "capsule": ("radius", "height", "segments"),
    "torus": ("radius", "tube_radius", "segments"),
}


class Model(Resource["ModelData"]):
    """A glTF 2.0 file (.gltf or .glb), or a shape made in code, for a `pe.Mesh` to draw.

    `hide` names nodes of the file that are not drawn, nor hit by rays, along with their descendants.
    A shape is centered on the origin, is ready at once, and never changes. `segments` is the number of
    sides around a round one.
    """

    _hide: tuple[str, ...] = ()

    def __init__(self, path: str | PathLike[str], *, hide: str | Iterable[str] = ()) -> None:
        super().__init__(path)
        names = list(hide) if isinstance(hide, Iterable) and not isinstance(hide, str) else [hide]
        if not all(isinstance(name, str) for name in names):
            raise ArgumentError(f"hide takes the names of nodes, not {hide!r}; see the model's `nodes`")
        if names:
            self._hide = tuple(sorted(set(names)))

    def load(self) -> ModelData:
        if self._hide:  # made from the whole, so that all variants share its vertices and textures
            return _without(Model(self.path), self._hide)
        from pyengine.resources.gltf.reader import read_model

        return read_model(self.path)

    @property
    def nodes(self) -> tuple[str, ...]:
        """The names of its parts and bones, hidden or not. Like `value`, this waits for the file."""
        return tuple(dict.fromkeys(node.name for node in self.value.nodes if node.name))

    @property
    def clips(self) -> tuple[str, ...]:
        """The names of its animations. Like `value`, this waits for the file."""
        return tuple(clip.name for clip in self.value.clips)

    @staticmethod
    def cube(size: float = 1) -> Model:
        """A cube. Each face shows a whole image."""
        return _shape("box", size, size, size)

    @staticmethod
    def box(width: float, height: float, depth: float) -> Model:
        """A box with these sizes along x, y and z."""
        return _shape("box", width, height, depth)

    @staticmethod
    def plane(width: float = 1, depth: float | None = None) -> Model:
        """A floor, which is seen from above. With one size, it is square."""
        return _shape("plane", width, width if depth is None else depth)

    @staticmethod
    def quad(width: float = 1, height: float | None = None) -> Model:
        """An upright rectangle, which faces +z. With one size, it is square."""
        return _shape("quad", width, width if height is None else height)

    @staticmethod
    def sphere(radius: float = 0.5, *, segments: int = 32) -> Model:
        """A sphere. An image wraps it as a map of the world does, with its middle facing +z."""
        return _shape("sphere", radius, segments)

    @staticmethod
    def cylinder(radius: float = 0.5, height: float = 1, *, segments: int = 32) -> Model:
        """An upright cylinder."""
        return _shape("cylinder", radius, height, segments)

    @staticmethod
    def cone(radius: float = 0.5, height: float = 1, *, segments: int = 32) -> Model:
        """A cone that points up."""
        return _shape("cone", radius, height, segments)

    @staticmethod
    def capsule(radius: float = 0.5, height: float = 2, *, segments: int = 32) -> Model:
        """An upright cylinder with round ends, which its height includes."""
        return _shape("capsule", radius, height, segments)

    @staticmethod
    def torus(radius: float = 0.5, tube_radius: float = 0.125, *, segments: int = 32) -> Model:
        """A ring that lies flat. `radius` reaches the middle of its tube."""
        return _shape("torus", radius, tube_radius, segments)

    @staticmethod
    def from_arrays(
        positions: Iterable[Any],
        indices: Iterable[Any] | None = None,
        *,
        normals: Iterable[Any] | None = None,
        uvs: Iterable[Any] | None = None,
        colors: Iterable[Any] | None = None,
    ) -> Model:
        """Triangles, from lists or numpy arrays, which are copied. A front face is counterclockwise.

        Without `indices`, each three positions make a triangle. Without `normals`, faces are flat. `uvs`
        count from an image's top left. `colors` are `pe.Color`s, or floats from 0 to 1.
        """
        from pyengine.resources.model_arrays import pack_arrays

        return built_model("arrays", *pack_arrays(positions, indices, normals, uvs, colors))


def _without(whole: Model, names: tuple[str, ...]) -> ModelData:
    known, unwanted = whole.nodes, set(names)
    if unknown := unwanted.difference(known):
        name = min(unknown)
        raise UnusableFile(f"it has no node called {name!r} to hide; {suggest(name, known)}")
    nodes, hidden = list(whole.value.nodes), set()
    for index, node in enumerate(nodes):
        if node.name in unwanted or node.parent in hidden:
            hidden.add(index)
            nodes[index] = replace(node, primitives=())
    return replace(whole.value, nodes=tuple(nodes))


@final
class BuiltModel(Model):
    """A model made in code. A save holds its parts: a shape's name and sizes, or "arrays" and their bytes."""

    __slots__ = ("_data", "_parts")
    _data: ModelData | None
    _parts: tuple[Any, ...]
    _has_file = False
    _is_interned = True  # like a number, it is saved by value even if a constant holds it

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        vars(Loadable)["_seen_ready"].__set__(self, True)
        self._given_path = Path()
        return self

    def __init__(self, parts: tuple[Any, ...], data: ModelData | None) -> None:
        self._parts, self._data = parts, data

    @property
    def path(self) -> Path:
        raise StateError(f"{self!r} was made in code, and has no file")

    @path.setter
    def path(self, path: object) -> None:
        raise StateError(f"{self!r} was made in code, and has no file")

    @property
    def ready(self) -> bool:
        return True

    @property
    def value(self) -> ModelData:
        if self._data is None:  # a world that is never drawn needs no vertices
            from pyengine.resources.model_shapes import shape_data

            self._data = shape_data(*self._parts)
        return self._data

    @property
    def _seen_ready(self) -> bool:
        return True

    @_seen_ready.setter
    def _seen_ready(self, seen: bool) -> None:
        """It has nothing to load."""

    def __repr__(self) -> str:
        kind, *sizes = self._parts
        if kind == "arrays":
            return f"Model.from_arrays(<{len(sizes[0]) // 12:,} vertices>)"
        shown = (f"{size:g}" if type(size) is float else f"segments={size}" for size in sizes)
        return f"Model.{kind}({', '.join(shown)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return built_model, self._parts


_built: weakref.WeakValueDictionary[tuple[Any, ...], BuiltModel] = weakref.WeakValueDictionary()


def built_model(kind: str, *parts: Any) -> BuiltModel:
    """The one model with these parts. They are checked, since they may come from a save."""
    key: tuple[Any, ...]
    if kind == "arrays":
        from pyengine.resources.model_arrays import arrays_data

        key = kind, *parts
        return _built.get(key) or _built.setdefault(key, BuiltModel(key, arrays_data(*parts)))
    if kind not in _SIZES:
        raise BadValueError(f"there is no shape called {kind!r}")
    key = kind, *(_checked_size(kind, *pair) for pair in zip(_SIZES[kind], parts, strict=True))
    if kind == "capsule" and key[2] < 2 * key[1]:
        raise BadValueError(f"a capsule's height includes its ends; give at least {2 * key[1]:g}")
    return _built.get(key) or _built.setdefault(key, BuiltModel(key, None))


# It also keeps the shapes of short-lived things, such as bullets, from being made again and again.
_recent_shape = lru_cache(maxsize=64, typed=True)(built_model)


def _shape(kind: str, *sizes: float) -> Model:
    try:
        return _recent_shape(kind, *sizes)
    except TypeError:  # an unhashable size, for which this raises a better error
        return built_model(kind, *sizes)


def _checked_size(kind: str, name: str, size: Any) -> float:
    if name == "segments":
        if not hasattr(size, "__index__"):
            raise ArgumentError(f"a {kind}'s segments must be a whole number, not {size!r}")
        if not 3 <= size <= _MOST_SEGMENTS:
            raise RangeError(f"a {kind} cannot have {size} segments; give from 3 to {_MOST_SEGMENTS}")
        return int(size)
    if not hasattr(size, "__float__"):
        raise ArgumentError(f"a {kind}'s {name} must be a number, not {size!r}")
    if not 0 < size <= _LARGEST:
        raise BadValueError(f"a {kind}'s {name} must be above 0 and at most {_LARGEST:g}, not {size!r}")
    return float(size)


def as_model(model: Model | str | PathLike[str] | None) -> Model | None:
    """A path becomes a model."""
    if isinstance(model, str | PathLike):
        return Model(model)
    if model is not None and not isinstance(model, Model):
        raise ArgumentError(f"{model!r} is not a model; give a path, or a pe.Model such as pe.Model.cube()")
    return model
