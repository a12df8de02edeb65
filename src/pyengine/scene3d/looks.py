"""What a mesh shows, in the form that drawing and ray casts share: a model, perhaps with another image."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import Literal
from weakref import WeakKeyDictionary, WeakValueDictionary

from pyengine._core.spatial3d import mesh_table
from pyengine.resources.media import Image, Pixels
from pyengine.resources.model import Model
from pyengine.resources.model_data import ModelClip, ModelData, Surface, Texture, Triple
from pyengine.resources.pixel_image import PixelImage
from pyengine.scene3d.lens import moved
from pyengine.scene3d.mesh import Billboard, Drawable3D
from pyengine.scene3d.posing import Layer, Piece, pieces

_SAMPLES = 24  # of a clip, to find how far it reaches
_LEEWAY = 1.5  # for what a clip does between those, and in a blend
_LARGEST_PIXEL_ART = 64  # an image up to this wide and high is not smoothed

_looks: WeakValueDictionary[tuple[int, int], Look] = WeakValueDictionary()
_alpha_modes: WeakKeyDictionary[Pixels, Literal["opaque", "mask", "blend"]] = WeakKeyDictionary()
_reaches: WeakKeyDictionary[ModelClip, float] = WeakKeyDictionary()


class Look(mesh_table.Look):
    """`live_image` is the image if it was made in code, since that may change or be drawn on."""

    _pixels: Pixels | None

    def __init__(self, data: ModelData, image: Pixels | PixelImage | None, *, is_clamped: bool) -> None:
        self.data = data
        self.rest = pieces(data)
        corners = list(_corners(self.rest)) or [(0.0, 0.0, 0.0)]
        low, high = ([end(axis) for axis in zip(*corners, strict=True)] for end in (min, max))
        super().__init__([(a + b) / 2 for a, b in zip(low, high, strict=True)], math.dist(low, high) / 2)
        self.live_image = image if isinstance(image, PixelImage) else None
        self.is_simple = len(self.rest) == 1 and len(self.rest[0].primitive.indices) <= 4 * 36  # as a box is
        self._is_clamped = is_clamped
        self._rest_reach = max(math.hypot(*corner) for corner in corners)
        self._wrap(image.value if isinstance(image, PixelImage) else image)

    def catch_up(self) -> None:
        """Follow an image made in code, which may have become transparent or opaque."""
        if self.live_image is not None and (pixels := self.live_image.value) is not self._pixels:
            if self._pixels is None or _alpha_mode(pixels) != _alpha_mode(self._pixels):
                self._wrap(pixels)
            self._pixels = pixels

    def reach(self, layers: list[Layer]) -> float:
        """How far from its origin these clips can take any part of the model."""
        reach = max((self._reach_of(clip) for clip, _, _ in layers), default=0.0)
        return max(reach, self._rest_reach) * _LEEWAY * max(sum(weight for _, _, weight in layers), 1.0)

    def _wrap(self, pixels: Pixels | None) -> None:
        self._pixels = pixels
        own = {piece.primitive.surface for piece in self.rest}
        self.surfaces = {each: each if pixels is None else self._wrapped(each, pixels) for each in own}
        self.has_blended = any(surface.alpha_mode == "blend" for surface in self.surfaces.values())
        self.has_opaque = any(surface.alpha_mode != "blend" for surface in self.surfaces.values())

    def _wrapped(self, surface: Surface, pixels: Pixels) -> Surface:
        wrap: Literal["clamp_to_edge", "repeat"] = "clamp_to_edge" if self._is_clamped else "repeat"
        is_smooth = max(pixels.width, pixels.height) > _LARGEST_PIXEL_ART
        texture = replace(surface.color_texture or Texture(pixels, (wrap, wrap), is_smooth), pixels=pixels)
        mode = _alpha_mode(pixels) if surface.alpha_mode == "opaque" else surface.alpha_mode
        return replace(surface, color_texture=texture, alpha_mode=mode)

    def _reach_of(self, clip: ModelClip) -> float:
        if clip not in _reaches:
            times = (clip.duration * at / _SAMPLES for at in range(_SAMPLES + 1))
            poses = (pieces(self.data, [(clip, time, 1.0)]) for time in times)
            _reaches[clip] = max((math.hypot(*at) for pose in poses for at in _corners(pose)), default=0.0)
        return _reaches[clip]


def drawn_look(drawable: Drawable3D) -> Look | None:
    """None while its model or its image is loading."""
    model: Model | None = getattr(drawable, "_model", None)
    image = drawable._image
    if not ((model is None or model.ready) and (image is None or image.ready)):
        return None
    if not isinstance(drawable, Billboard):
        return look_of(model, image)
    width = 1 if image is None else image.value.width / image.value.height
    return look_of(Model.quad(width, 1), image, is_clamped=True)


def look_of(model: Model | None, image: Image | None = None, *, is_clamped: bool = False) -> Look:
    """It waits for both."""
    data = _NO_MODEL if model is None else model.value
    source = image if image is None or isinstance(image, PixelImage) else image.value
    key = id(data), id(source) + is_clamped  # a look keeps both alive, and ids are even
    look = _looks.get(key)
    if look is None:
        look = _looks[key] = Look(data, source, is_clamped=is_clamped)
    return look


_NO_MODEL = ModelData(())


def _corners(pose: list[Piece]) -> Iterable[Triple]:
    for piece in pose:
        for corner in product(*zip(*piece.bounds, strict=True)):
            yield moved(piece.matrix, corner)


def _alpha_mode(pixels: Pixels) -> Literal["opaque", "mask", "blend"]:
    if pixels not in _alpha_modes:
        partial = pixels.data[3::4].translate(None, b"\xff")
        _alpha_modes[pixels] = "blend" if partial.strip(b"\0") else "mask" if partial else "opaque"
    return _alpha_modes[pixels]
