"""Draws one 3D view with OpenGL.

The passes are: the shadow map; opaque batches; the sky; blended batches, from far to near; and then, with the
depth cleared, what is on the screen. They go to a target of the view's own, with premultiplied alpha and
OpenGL's way up, which is then laid over the frame.
"""

import math
from array import array
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from pyengine._core.spatial3d.mesh_table import Trait
from pyengine.backends.opengl.gpu import (
    DEPTH_ONLY,
    OVER,
    PREMULTIPLIED,
    REPLACE,
    Call,
    Gpu,
    Program,
    Sampling,
    Texture,
    glsl,
)
from pyengine.backends.opengl.linking import Linked
from pyengine.backends.opengl.mesh_programs import ALL_MAPS, depth_program, mesh_program
from pyengine.backends.opengl.model_uploads import ModelUploads
from pyengine.backends.opengl.programs import Programs
from pyengine.backends.opengl.uploads import Uploads
from pyengine.render.device import Surroundings
from pyengine.render.scene_view import MOST_LAMPS, MOST_SUNS, SHADOW_MAP_SIDE, MeshBatch, SceneView, Sky
from pyengine.render.texture_pages import Region
from pyengine.resources.media import Image
from pyengine.resources.model_data import Matrix, Surface
from pyengine.scene3d.lens import Lens, moved
from pyengine.scene3d.posing import Piece

_TO_SHADOW, _MIRRORED, _ADDED, _RIM, _ON_SCREEN, _NO_FACES = 1, 2, 4, 8, 16, 32  # as in scene.glsl
# Plain integers, since an enum's operators are slow.
_IN_VIEW, _CASTS, _BLENDED = int(Trait.IN_VIEW), int(Trait.CASTS_SHADOW), int(Trait.BLENDED)
_FADED, _IS_ADDED = int(Trait.FADED), int(Trait.ADDED)
_IS_MIRRORED, _IS_ON_SCREEN = int(Trait.MIRRORED), int(Trait.ON_SCREEN)
_SCENE_FLOATS = 4 * (13 + 2 * MOST_SUNS + 2 * MOST_LAMPS)
_RIM_STEPS = [(math.cos(step * math.pi / 4), math.sin(step * math.pi / 4)) for step in range(8)]
_SKY_FOV = math.tan(math.radians(30))  # in an orthographic view
_LARGEST_FLOAT = 3.4e38
_DEPTH = "depth24plus"


class _Styled(NamedTuple):
    """What a run of instances needs for its materials."""

    linked: Linked
    start: int  # of its values, in records
    textures: tuple[Texture, ...]


class _Pass(NamedTuple):
    targets: tuple[Texture, ...]
    viewport: Region
    shadow_map: Texture
    bits: int


class SceneDrawer:
    """Of one device. Its context must be current for every call."""

    def __init__(
        self,
        gpu: Gpu,
        uploads: Uploads,
        programs: Programs,
        textures_of: Callable[[tuple[Image | None, ...], Surroundings], list[Texture]],
    ) -> None:
        self.models = ModelUploads(gpu, uploads.white)
        self._gpu, self._uploads, self._programs, self._textures_of = gpu, uploads, programs, textures_of
        self._instances, self._values = uploads.table(), uploads.table()
        self._block = gpu.buffer(bytes(4 * _SCENE_FLOATS), "uniform")
        self._no_shadows = uploads.texture(1, 1, _DEPTH)
        self._sky = Program(glsl("corners") + glsl("sky.vertex"), glsl("sky"), (("pe_sky", ""),))
        self._copy = Program(glsl("cover.vertex"), glsl("copy"), (("pe_frame", "nearest"),))
        self._calls = 0

    def close(self) -> None:
        self.models.close()
        self._gpu.release(self._block)

    def draw(self, frame: Texture, viewport: Region, view: SceneView, surroundings: Surroundings) -> int:
        """Returns the number of draw calls."""
        uploads, size, lighting = self._uploads, viewport[2:], view.lighting
        self._calls = 0
        with view.instances.records() as records:
            self._instances.write(records)
        self._block.write(_scene_block(view, surroundings.time))
        shadow_map = self._no_shadows
        if lighting.shadow is not None:
            side = SHADOW_MAP_SIDE
            shadow_map = uploads.scratch("shadows", side, side, _DEPTH)
            shadow_map.clear()
            into = _Pass((shadow_map,), (0, 0, side, side), self._no_shadows, _TO_SHADOW)
            for batch in view.batches:
                if batch.traits & _CASTS:
                    self._draw_batch(into, view, batch, surroundings)

        samples = 4 if view.antialias else 1
        picture = uploads.scratch("scene", *size)
        color = uploads.scratch("scene", *size, samples=samples)
        depth = uploads.scratch("depth", *size, _DEPTH, samples)
        color.clear()
        seen = [batch for batch in view.batches if batch.traits & _IN_VIEW]
        for screen in (0, _IS_ON_SCREEN):
            batches = [batch for batch in seen if batch.traits & _IS_ON_SCREEN == screen]
            if batches or not screen:
                depth.clear()
            into = _Pass((color, depth), (0, 0, *size), shadow_map, _ON_SCREEN if screen else 0)
            for blended in (0, _BLENDED):
                if blended and not screen and lighting.sky is not None:
                    self._draw_sky(into, view.lens, lighting.sky, surroundings)
                for batch in batches:
                    if batch.traits & _BLENDED == blended:
                        self._draw_batch(into, view, batch, surroundings)
        if color is not picture:
            color.blit(picture)
        self._gpu.draw(self._copy, frame, PREMULTIPLIED, (picture,), viewport, (0, 0, 0, 1), ())
        return self._calls

    def _draw_sky(self, into: _Pass, lens: Lens, sky: Sky, surroundings: Surroundings) -> None:
        texture = (
            self._uploads.white if sky.image is None else self._textures_of((sky.image,), surroundings)[0]
        )
        spread = _SKY_FOV / lens.half_height if lens.is_orthographic else 1.0
        ways = lens.right * (lens.half_width * spread), lens.up * (lens.half_height * spread), lens.back
        floats = [number for way in ways for number in (*map(way.dot, sky.axes), 0.0)]
        call = Call(self._sky, into.targets, OVER, ((texture, Sampling("repeat", "clamp_to_edge")),))
        self._gpu.render(call, into.viewport, (sky.layout, 0, 0, 0), (*floats, *sky.color), 6, 1)
        self._calls += 1

    def _draw_batch(self, into: _Pass, view: SceneView, batch: MeshBatch, surroundings: Surroundings) -> None:
        look, traits = batch.look, batch.traits
        live = look.live_image and self._textures_of((look.live_image,), surroundings)[0]
        parts = [(piece, look.surfaces[piece.primitive.surface]) for piece in batch.pieces]
        solid = [part for part in parts if part[1].alpha_mode != "blend"]
        clear = [part for part in parts if part[1].alpha_mode == "blend"]
        if not traits & _BLENDED:
            clear = []
        elif not (traits & _FADED or batch.style):
            solid = []  # they are in an opaque batch
        is_shadow = bool(into.bits & _TO_SHADOW)
        # A faded model's depth goes first, so that its own insides do not show through it.
        hides_insides = bool(solid) and traits & (_FADED | _IS_ADDED) == _FADED and not look.is_simple
        one_by_one = not is_shadow and (hides_insides or len(clear) > 1 or bool(solid and clear))
        for first, count, styled in self._runs(view, batch, surroundings, one_by_one):
            if len(clear) > 1 and not is_shadow:
                clear.sort(key=_depth_key(view.lens, view.instances.matrix(first)))
            steps = [(REPLACE if is_shadow or not traits & _BLENDED else OVER, solid, 0), (OVER, clear, 0)]
            if styled is not None and styled.linked.has_margin and not is_shadow:
                steps.insert(0, (OVER, solid, _RIM))
            if hides_insides and not is_shadow:
                steps.insert(0, (DEPTH_ONLY, solid, 0))
            for blend, chosen, bits in steps:
                for piece, surface in chosen:
                    self._draw_piece(into, traits, piece, surface, live, styled, blend, bits, first, count)

    def _runs(
        self, view: SceneView, batch: MeshBatch, surroundings: Surroundings, one_by_one: bool
    ) -> Iterator[tuple[int, int, _Styled | None]]:
        """The first instance and the length of each part of a batch that can share a draw."""
        runs: list[tuple[int, tuple[Image | None, ...]]] = [(batch.length, ())]
        linked = None
        if batch.style is not None:
            linked = self._programs.of(batch.style.classes, surroundings.folder, "mesh")
            values = bytearray(4 * linked.stride * batch.length)
            slots = view.instances.slots(batch.first, batch.length)
            columns = batch.style.write_values_of(slots, linked.variables, linked.stride, values)
            runs = [(len(list(run)), images) for images, run in groupby(zip(*columns, strict=True))] or runs
            self._values.write(values)
        done = 0
        for length, images in runs:
            textures = (self._values.texture, *self._textures_of(images, surroundings))
            for count in [1] * length if one_by_one else [length]:
                styled = None if linked is None else _Styled(linked, done * linked.stride // 4, textures)
                yield batch.first + done, count, styled
                done += count

    def _draw_piece(
        self,
        into: _Pass,
        traits: int,
        piece: Piece,
        surface: Surface,
        live: Texture | None,
        styled: _Styled | None,
        blend: int,
        bits: int,
        first: int,
        count: int,
    ) -> None:
        if not sum(map(abs, piece.matrix)) < _LARGEST_FLOAT:
            return
        vertices, topology = self.models.vertices(piece.primitive), piece.primitive.topology
        vertices.pose(piece)
        is_mirrored = bool(traits & _IS_MIRRORED) != _mirrors(piece.matrix)
        bits |= into.bits | _MIRRORED * is_mirrored | _NO_FACES * (topology != "triangles")
        bits |= _ADDED if traits & _IS_ADDED else 0
        is_opaque = surface.alpha_mode == "opaque" and not traits & _BLENDED
        textures: tuple[Texture, ...] = (self._instances.texture,)
        if is_opaque and bits & _TO_SHADOW:
            program, buffers, blocks = depth_program(), vertices.buffers[:1], [self._block]
        else:
            finish = self.models.finish(surface, live)
            maps = finish.maps if styled is None else ALL_MAPS
            program = mesh_program(maps, is_opaque) if styled is None else styled.linked.program
            textures += (
                into.shadow_map,
                *[each for at, each in enumerate(finish.textures) if maps >> at & 1],
            )
            textures += () if styled is None else styled.textures
            buffers, blocks = vertices.buffers, [self._block, finish.block]
        if bits & _TO_SHADOW:
            cull, blend, writes_depth = "none", REPLACE, True
        else:
            cull = "none" if surface.is_double_sided else "front" if is_mirrored else "back"
            is_clear = traits & _FADED or bits & _RIM or surface.alpha_mode == "blend"
            writes_depth = blend == DEPTH_ONLY or not is_clear
        call = Call(
            program,
            into.targets,
            blend,
            textures,
            (*blocks,),
            buffers,
            vertices.indices,
            topology,
            cull,
            writes_depth,
        )
        ints = first, bits, 0 if styled is None else styled.start, 0
        for x, y in _RIM_STEPS if bits & _RIM else [(0.0, 0.0)]:
            floats = (*piece.matrix, 2 * x / into.viewport[2], 2 * y / into.viewport[3])
            self._gpu.render(call, into.viewport, ints, floats, vertices.count, count)
            self._calls += 1


def _mirrors(matrix: Matrix) -> bool:
    a, b, c, _, d, e, f, _, g, h, i, _ = matrix
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0


def _depth_key(lens: Lens, instance: Matrix) -> Callable[[tuple[Piece, Surface]], float]:
    """Sorts one instance's pieces from far to near."""

    def key(part: tuple[Piece, Surface]) -> float:
        center = [(low + high) / 2 for low, high in zip(*part[0].bounds, strict=True)]
        return lens.back.dot(moved(instance, moved(part[0].matrix, center)))

    return key


def _by_columns(lens: Lens, is_relative: bool) -> list[float]:
    """Its projection as OpenGL stores it. A relative lens has its eye away from the origin."""
    x, y, z = lens.eye if is_relative else (0.0, 0.0, 0.0)
    rows = [(a, b, c, d - a * x - b * y - c * z) for a, b, c, d in lens.projection()]
    return [row[column] for column in range(4) for row in rows]


def _scene_block(view: SceneView, time: float) -> bytes:
    """As PeScene in scene.glsl."""
    lens, (ambient, suns, lamps, shadow, fog, _) = view.lens, view.lighting
    numbers = _by_columns(lens, False) + ([0.0] * 16 if shadow is None else _by_columns(shadow.lens, True))
    numbers += [*lens.back, lens.is_orthographic, *ambient, len(suns)]
    numbers += [0.0] * 6 if fog is None else [*fog[0], 1, fog[1], 1 / max(fog[2] - fog[1], 1e-6)]
    numbers += [0, 0] if shadow is None else [shadow.distance, 2 * shadow.lens.half_width / SHADOW_MAP_SIDE]
    numbers += [len(lamps), time, 0, 0]
    for to_sun, color in suns:
        numbers += [*to_sun, 0, *color, 0]
    numbers += [0.0] * (8 * (MOST_SUNS - len(suns)))
    for position, radius, color in lamps:
        numbers += [*position, radius, *color, 0]
    return array("f", numbers).tobytes()
