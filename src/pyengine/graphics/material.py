"""Components whose fields are a shader's variables: materials and post effects.

A class statement turns its color and image fields into checked ones, and lists its variables in a `Shading`.
Nothing here reads the shader's file or needs a GPU; backends/opengl does that.
"""

import os
import typing
from dataclasses import KW_ONLY, MISSING, Field, dataclass, field, replace
from numbers import Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, Union

from pyengine._core.render.styles import Kind
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.annotations import Scope, own_annotations
from pyengine.ecs.checked import Checked, CheckedComponent
from pyengine.graphics.sprite import as_image
from pyengine.resources.media import Image
from pyengine.resources.paths import portable_path
from pyengine.values.color import RGBA, Color, pack_color, unpack_color
from pyengine.values.points import base_3d

_MOST_PASSES = 16
_OF_COLUMNS = {Storage.FLOAT: Kind.NUMBER, Storage.INT: Kind.WHOLE, Storage.BOOL: Kind.FLAG}
_OF_SIZES = {2: Kind.VEC2, 3: Kind.VEC3, 4: Kind.VEC4}


@dataclass(frozen=True)
class Shading:
    """What a class statement says about its shader. Equal ones can share a compiled program."""

    owner: str = ""
    file: Path | None = None
    variables: tuple[tuple[str, Kind], ...] = ()
    others: tuple[str, ...] = ()  # public fields of other types
    margin: str | float = 0.0
    passes: int = 1


def _shadings_of(cls: type) -> list[Shading]:
    return [base.__shading__ for base in cls.__bases__ if hasattr(base, "__shading__")]


def _convert_fields(cls: type, inherited: dict[str, Kind]) -> dict[str, Kind]:
    """The kinds of the class's own fields that are no columns. Colors and images become `Checked`."""
    scope, annotations, kinds = Scope(cls), own_annotations(cls), {}
    for name, annotation in list(annotations.items()):
        if name.startswith("_") or inherited.get(name) in (Kind.COLOR, Kind.IMAGE):
            continue
        default = vars(cls).get(name, MISSING)
        if hasattr(type(default), "__set__") or getattr(default, "metadata", None):  # a property or a sibling
            continue
        if isinstance(default, Field):
            default = default.default if default.default_factory is MISSING else default.default_factory()
        if (kind := _kind_of(scope.outline(annotation), default)) is None:
            continue
        kinds[name] = kind
        converting: Checked[Any, Any]
        if kind is Kind.COLOR:
            converting, annotations[f"_{name}"] = Checked(pack_color, unpack_color), int
            default = "white" if default is MISSING else default
        elif kind is Kind.IMAGE:
            converting, annotations[f"_{name}"] = Checked(as_image, as_is=Image), Image | None
            default = None if default is MISSING else default
        else:
            continue
        converting.__set_name__(cls, name)
        setattr(cls, f"_{name}", field(default=converting._converted(cls, default), init=False))
        setattr(cls, name, converting)
        cls.__annotations__ = annotations
    return kinds


def _kind_of(meaning: Any, default: object) -> Kind | None:
    origin, members = typing.get_origin(meaning), typing.get_args(meaning)
    if meaning in (Color, RGBA):
        return Kind.COLOR
    choices = members if origin in (Union, UnionType) else (meaning,)
    if any(isinstance(choice, type) and issubclass(choice, Image) for choice in choices):
        return Kind.IMAGE
    if meaning is Vec2:
        return Kind.VEC2
    if base_3d(meaning):
        return _OF_SIZES[len(meaning.__floats_3d__)]
    if origin is tuple and all(member in (float, int) for member in members):
        return _OF_SIZES.get(len(members))
    is_vector = isinstance(default, Vec2 | tuple) and all(isinstance(part, Real) for part in default)
    is_vector = is_vector or base_3d(type(default)) is not None
    if is_vector and origin is not ClassVar and meaning is not ClassVar and NoneType not in choices:
        return _OF_SIZES.get(len(default))  # type: ignore[arg-type]
    return None


class Shaded(CheckedComponent):
    """What `Material` and `PostEffect` have in common."""

    _: KW_ONLY
    optional: bool = False
    """Whether the game goes on without it where there is no OpenGL, rather than raise `DisplayError`."""

    __shading__: ClassVar[Shading] = Shading()

    def __init_subclass__(cls, *, shader: str | os.PathLike[str] | None = None, **options: Any) -> None:
        inherited = {name: kind for base in _shadings_of(cls) for name, kind in base.variables}
        declared = _convert_fields(cls, inherited)
        super().__init_subclass__(**options)
        variables, others = [], []
        for known in cls.__layout__.fields:
            if not known.name.startswith("_") and known.name not in ("optional", "screen"):
                kind = _OF_COLUMNS.get(known.storage) or (inherited | declared).get(known.name)
                variables += [(known.name, kind)] if kind else []
                others += [] if kind else [known.name]
        base = next((base for base in _shadings_of(cls) if base.file), Shading())
        file = base.file if shader is None else portable_path(shader, f"the shader of {cls.__name__}")
        cls.__shading__ = replace(
            base, owner=cls.__name__, file=file, variables=tuple(variables), others=tuple(others)
        )


class Material(Shaded):
    """Changes how its entity is drawn: `class Glow(pe.Material, shader="glow.glsl")`. It needs OpenGL.

    The file defines `vec4 shade(vec2 uv)`. Each number, vector, color or image field is a variable there.
    `margin=`, a number or a float field's name, lets it draw that many pixels outside the picture.
    """

    def __init_subclass__(cls, *, margin: str | float | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if margin is None:
            return
        is_amount = isinstance(margin, Real) and 0 <= float(margin) <= 1e4
        if not is_amount and (margin, Kind.NUMBER) not in cls.__shading__.variables:
            raise ArgumentError(f"{cls.__name__} has margin={margin!r}; give pixels, or a float field's name")
        cls.__shading__ = replace(cls.__shading__, margin=float(margin) if is_amount else margin)


class PostEffect(Shaded):
    """Changes the whole view: `class Lines(pe.PostEffect, shader="lines.glsl")`. It needs OpenGL.

    Effects apply in order of spawning. With `passes=`, the shader runs that many times.
    """

    _: KW_ONLY
    screen: bool = True
    """Whether it covers what is drawn with `screen=True` too. If not, it applies before that is drawn."""

    def __init_subclass__(cls, *, passes: int | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if passes is None:
            return
        if not isinstance(passes, int) or not 1 <= passes <= _MOST_PASSES:
            raise BadValueError(f"{cls.__name__} has passes={passes!r}; give from 1 to {_MOST_PASSES}")
        cls.__shading__ = replace(cls.__shading__, passes=passes)
