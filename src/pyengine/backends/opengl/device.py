"""OpenGL's implementation of `Device`.

A view's quads go to the card as the core made them, one record each, and the vertex shader expands them.
Every target is a texture whose first row is the top one, so nothing is flipped until a window shows it.
"""

import struct
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine._core.render.batching import Batcher
from pyengine._core.render.lights import Lights
from pyengine._core.render.styles import Kind, vector_in
from pyengine._core.render.tile_meshes import PlacedMesh
from pyengine.backends.opengl.gpu import LIGHT, REPLACE, Gpu, Program, Texture, glsl
from pyengine.backends.opengl.linking import Linked, quads_vertex_shader
from pyengine.backends.opengl.programs import Programs
from pyengine.backends.opengl.uploads import Uploads
from pyengine.graphics.material import PostEffect
from pyengine.render.device import Batch, Device, ShaderError, Surroundings
from pyengine.render.texture_pages import Page, Region
from pyengine.resources.media import Image
from pyengine.values.color import RGBA, unpack_color

if TYPE_CHECKING:
    from pyengine.backends.opengl.scene import SceneDrawer
    from pyengine.render.scene_view import SceneView

_QUAD_BYTES, _COLOR_AT = 16, 8  # of a PackedQuad
_LARGEST_FLOAT = 3.4e38


class GlDevice:
    """`activate` makes the context current; it is called before anything else touches the card."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], activate: Callable[[], None]) -> None:
        self.size = size
        self.largest_texture = gpu.largest_texture
        self.uploads = uploads = Uploads(gpu)
        self.frame = self._screen = uploads.texture(*size)
        self.fill = Program(glsl("cover.vertex"), glsl("fill"), ())
        self._gpu = gpu
        self._activate = activate
        self._programs = Programs(gpu)
        self._quads, self._details, self._values, self._lamps, self._shadows = (
            uploads.table() for _ in range(5)
        )
        self._packed = bytearray()
        self._scene: list[SceneDrawer] = []  # made on first use; a list, which `onto`'s copies share
        self._plain = Program(
            quads_vertex_shader(), glsl("quads"), _nearest("pe_quads", "pe_details", "pe_page")
        )
        self._light = Program(
            glsl("tables") + glsl("corners") + glsl("light.vertex"),
            glsl("tables") + glsl("light"),
            _nearest("pe_lamps", "pe_shadows"),
        )

    @property
    def shaders(self) -> "GlDevice":
        return self

    def close(self) -> None:
        self._activate()
        while self._scene:
            self._scene.pop().close()
        self._programs.close()
        self.uploads.close()

    def clear(self, color: RGBA, region: Region | None = None) -> None:
        self._activate()
        shares = color[0] / 255, color[1] / 255, color[2] / 255, 1.0
        if region is None and self.frame is self._screen:
            self.uploads.start_frame()
            for drawer in self._scene:
                drawer.models.sweep()
        if region is None or region == (0, 0, *self.size):
            self.frame.clear_value = shares
            self.frame.clear()
        else:
            self._gpu.draw(self.fill, self.frame, REPLACE, (), region, (0, 0, 0, 0), shares)

    def draw(
        self, viewport: Region, batcher: Batcher, batches: list[Batch], surroundings: Surroundings
    ) -> None:
        if not batches:
            return
        self._activate()
        materials = self._write_values(batcher, batches, surroundings)
        quads, details = batcher.records()
        self._quads.write(quads)
        self._details.write(details)
        tables, draw, frame = (self._quads.texture, self._details.texture), self._gpu.draw, self.frame
        for page, blend, first, count, clip, style in batches:
            left, top, right, bottom = clip or (0, 0, *viewport[2:])
            if right <= left or bottom <= top:
                continue
            area = viewport[0] + left, viewport[1] + top, right - left, bottom - top  # in place of a scissor
            floats: tuple[float, ...] = (left, top, 2 / area[2], 2 / area[3])
            if isinstance(page, PlacedMesh):
                color = quads[first * _QUAD_BYTES + _COLOR_AT :][:4]
                self._draw_mesh(page, blend, area, floats, [channel / 255 for channel in color])
                continue
            textures = (*tables, self.uploads.page(page))
            if style is None:
                draw(self._plain, frame, blend, textures, area, (first, 0, blend, 0), floats, count)
                continue
            linked, start, runs = materials[first]
            floats += (0.0,) * 6 + (surroundings.time,)
            for length, images in runs:
                inputs = (*textures, self._values.texture, *self._textures_of(images, surroundings))
                draw(linked.program, frame, blend, inputs, area, (first, start, blend, 0), floats, length)
                first, start = first + length, start + length * linked.stride // 4

    def draw_scene(self, viewport: Region, view: "SceneView", surroundings: Surroundings) -> int:
        self._activate()
        if not self._scene:
            from pyengine.backends.opengl.scene import SceneDrawer

            self._scene.append(SceneDrawer(self._gpu, self.uploads, self._programs, self._textures_of))
        return self._scene[0].draw(self.frame, viewport, view, surroundings)

    def light_map(self, lights: Lights) -> Page:
        self._activate()
        size = lights.width, lights.height
        target = self.uploads.scratch("light", *size)
        target.clear_value = tuple(channel / 255 for channel in unpack_color(lights.ambient | 255))
        target.clear()
        if len(lights):
            lamps, shadows = lights.records()
            self._lamps.write(lamps)
            self._shadows.write(shadows)
            tables, floats = (self._lamps.texture, self._shadows.texture), (*size, lights.cosine, lights.sine)
            self._gpu.draw(
                self._light, target, LIGHT, tables, (0, 0, *size), (0, 0, 0, 0), floats, len(lights)
            )
        page = Page(*size, b"", [])  # which does not own its texture
        page.claim(self.uploads)
        page.textures[False] = target
        return page

    @contextmanager
    def onto(self, page: Page) -> Iterator[Device]:
        self._activate()
        device = copy(self)
        # Not the page's own texture, since the camera may see that very image.
        device.size, device.frame = (
            (page.width, page.height),
            self.uploads.scratch("image", page.width, page.height),
        )
        yield device
        if self.uploads.is_open:
            self._activate()
            device.frame.blit(self.uploads.page(page))

    def free_texture(self, texture: Any) -> None:
        self._activate()
        self.uploads.free(texture)

    def apply(self, effect: PostEffect, region: Region, surroundings: Surroundings) -> None:
        self._activate()
        linked, size = self._programs.of((type(effect),), surroundings.folder, "view"), region[2:]
        values, images = _values_of(effect, linked)
        self._values.write(values)
        source = original = self.uploads.scratch("original", *size)
        self.frame.blit(original, crop=region)
        others = original, self._values.texture, *self._textures_of(images, surroundings)
        floats, passes = (0.0,) * 10 + (surroundings.time,), effect.__shading__.passes
        for index in range(passes - 1):
            target = self.uploads.scratch(f"pass {index % 2}", *size)
            self._gpu.draw(
                linked.program, target, REPLACE, (source, *others), (0, 0, *size), (index, 0, 0, 0), floats
            )
            source = target
        self._gpu.draw(
            linked.program, self.frame, REPLACE, (source, *others), region, (passes - 1, 1, 0, 0), floats
        )

    def reload(self, files: set[Path]) -> list[Path]:
        self._activate()
        return self._programs.reload(files)

    def take_problems(self) -> list[ShaderError]:
        problems, self._programs.problems = self._programs.problems, []
        return problems

    def _draw_mesh(
        self, placed: PlacedMesh, blend: int, area: Region, floats: tuple[float, ...], color: list[float]
    ) -> None:
        x, y, *axes = (min(max(number, -_LARGEST_FLOAT), _LARGEST_FLOAT) for number in placed.transform)
        tables, floats = self.uploads.mesh(placed.mesh), (*floats, *axes, x, y, 0, 0, *color)
        for page, first, count in placed.mesh.runs:
            textures, ints = (*tables, self.uploads.page(page)), (first, 0, blend, 1 + placed.snaps)
            self._gpu.draw(self._plain, self.frame, blend, textures, area, ints, floats, count)

    def _write_values(
        self, batcher: Batcher, batches: list[Batch], surroundings: Surroundings
    ) -> dict[int, tuple[Linked, int, list[tuple[int, tuple[Image | None, ...]]]]]:
        """By each styled batch's first quad: its program, its first record, and its runs of equal images."""
        found, programs, words = {}, {}, 0
        for _, _, first, count, _, style in batches:
            if style is None:
                continue
            if style not in programs:
                programs[style] = self._programs.of(style.classes, surroundings.folder, "quads")
            linked = programs[style]
            end = words + count * linked.stride
            if len(self._packed) < 4 * end:
                self._packed += bytes(4 * end)
            columns = style.write_values(
                batcher, first, count, linked.variables, linked.stride, self._packed, words
            )
            runs = [(len(list(run)), images) for images, run in groupby(zip(*columns, strict=True))]
            found[first], words = (linked, words // 4, runs or [(count, ())]), end
        if words:
            with memoryview(self._packed) as view:
                self._values.write(view[: 4 * words])
        return found

    def _textures_of(self, images: tuple[Image | None, ...], surroundings: Surroundings) -> list[Texture]:
        """One that is missing or still loading is transparent."""
        uploads = self.uploads
        return [
            uploads.page(surroundings.page_of(image)) if image is not None and image.ready else uploads.clear
            for image in images
        ]


def _nearest(*names: str) -> tuple[tuple[str, str], ...]:
    return tuple((name, "nearest") for name in names)


def _values_of(effect: PostEffect, linked: Linked) -> tuple[bytearray, tuple[Image | None, ...]]:
    """As `Style.write_values` gives them for a quad."""
    values, images = bytearray(4 * linked.stride), []
    for kind, name, word in linked.variables[0]:
        value: Any = True if kind is Kind.ENABLED else getattr(effect, name)
        if kind is Kind.IMAGE:
            images.append(value)
        elif kind is Kind.COLOR:
            struct.pack_into("=I", values, 4 * word, value & 0xFFFFFFFF)
        elif kind in (Kind.ENABLED, Kind.FLAG, Kind.WHOLE):
            struct.pack_into("=i", values, 4 * word, min(max(value, -(2**31)), 2**31 - 1))
        else:
            numbers = [value] if kind is Kind.NUMBER else vector_in(effect, name, value, kind - Kind.VEC2 + 2)
            narrow = array("f", numbers).tobytes()
            values[4 * word : 4 * word + len(narrow)] = narrow
    return values, tuple(images)
