"""The only module that calls zengl: textures, programs and draws.

No draw has vertex buffers, since zengl fixes their offsets in a pipeline. Shaders read their records from
`Table` textures instead. Pipelines fix textures too, so they are cached, and dropped with any that they use.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

from pyengine.render.device import DisplayError, DisplayLimitError
from pyengine.render.texture_pages import Region

Texture: TypeAlias = Any

REPLACE, NORMAL, ADD, MULTIPLY, LIGHT, PREMULTIPLIED = -1, 0, 1, 2, 3, 4  # 0 to 2 are a drawable's `blend`
TABLE_WIDTH = 2048

_BLENDS = {
    NORMAL: ("src_alpha", "one_minus_src_alpha"),
    ADD: ("src_alpha", "one"),
    MULTIPLY: ("dst_color", "one_minus_src_alpha"),
    LIGHT: ("one", "one"),
    PREMULTIPLIED: ("one", "one_minus_src_alpha"),
}
_SAMPLINGS = {
    "nearest": {"min_filter": "nearest", "mag_filter": "nearest"},
    "linear": {"wrap_x": "clamp_to_edge", "wrap_y": "clamp_to_edge"},
}
_UNIFORMS = struct.Struct("=4i16f")
_HEAD = """precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
uniform ivec4 pe_ints;
uniform mat4 pe_floats;
"""
HEAD_LINES = 1 + _HEAD.count("\n")
"""How many lines come before a program's own."""


class CompileError(Exception):
    """Its text is the driver's log."""


@dataclass(frozen=True, eq=False)
class Program:
    """Each uses `pe_ints`, `pe_floats` and all of its samplers, since zengl refuses any that are unused."""

    vertex: str
    fragment: str
    samplers: tuple[tuple[str, str], ...]  # each name, with "nearest" (which repeats) or "linear"


def glsl(name: str) -> str:
    """The text of one of this back end's own shader files."""
    return Path(__file__).with_name("glsl").joinpath(f"{name}.glsl").read_text(encoding="utf-8")


def start_zengl() -> Any:
    """The library, or a `DisplayError` that says how to get it."""
    try:
        import zengl
    except ImportError:
        raise DisplayError("OpenGL needs zengl, the extra 'gpu'; run: python -m pip install zengl") from None
    return zengl


class Gpu:
    """Its context must be current for every call."""

    def __init__(self, library: Any, find_function: Callable[[str], int], largest_texture: int) -> None:
        self.largest_texture = largest_texture
        self._library = library
        library.init(SimpleNamespace(load_opengl_function=find_function))
        self._context = library.context()
        self._context.new_frame(clear=False)
        self._pipelines: dict[tuple[Any, ...], Any] = {}  # by program, target, blend and textures
        self._uses: dict[object, set[tuple[Any, ...]]] = {}  # for each program and texture
        self._uniforms = memoryview(bytearray(_UNIFORMS.size))
        self._version = "300 es"
        try:
            self.check(Program(glsl("cover.vertex"), glsl("fill"), ()))
        except CompileError:  # macOS has only desktop GLSL, which takes nearly all of ES
            self._version = "330 core"

    def close(self) -> None:
        self._library.cleanup()

    def texture(self, width: int, height: int, format: str = "rgba8unorm") -> Texture:
        if max(width, height) > self.largest_texture:
            raise DisplayLimitError(
                f"a texture of {width} x {height} is needed, but this GPU takes {self.largest_texture} a side"
            )
        return self._context.image((width, height), format, texture=True)

    def release(self, thing: Texture | Program) -> None:
        """Destroy a texture, or forget a program."""
        for key in self._uses.pop(thing, ()):
            self._context.release(self._pipelines.pop(key))
            for other in _parts(key):
                self._uses.get(other, set()).discard(key)
        if not isinstance(thing, Program):
            self._context.release(thing)

    def check(self, program: Program) -> None:
        """Raise `CompileError` unless it compiles."""
        kinds = (
            "rgba32uint" if f"usampler2D {name};" in program.vertex + program.fragment else "rgba8unorm"
            for name, _ in program.samplers
        )
        textures = [self.texture(1, 1, kind) for kind in ("rgba8unorm", *kinds)]
        try:
            self._context.release(self._pipeline(program, textures[0], REPLACE, *textures[1:]))
        finally:
            for texture in textures:
                self._context.release(texture)

    def draw(
        self,
        program: Program,
        target: Texture | None,
        blend: int,
        textures: tuple[Texture, ...],
        viewport: Region,
        ints: tuple[int, int, int, int],
        floats: tuple[float, ...],
        quads: int = 1,
    ) -> None:
        """Draw on a texture, or on the window. `floats` has up to 16 numbers."""
        key = program, target, blend, *textures
        pipeline = self._pipelines.get(key)
        if pipeline is None:
            pipeline = self._pipelines[key] = self._pipeline(program, target, blend, *textures)
            for part in _parts(key):
                self._uses.setdefault(part, set()).add(key)
        _UNIFORMS.pack_into(self._uniforms, 0, *ints, *floats, *(0.0,) * (16 - len(floats)))
        # Not through `viewport_data` and `render_data`, which zengl 2.7 releases once too often.
        pipeline.viewport, pipeline.vertex_count = viewport, 6 * quads
        pipeline.render()

    def _pipeline(self, program: Program, target: Texture | None, blend: int, *textures: Texture) -> Any:
        head = f"#version {self._version}\n{_HEAD}"
        source, destination = _BLENDS.get(blend, ("", ""))
        mixing = {"src_color": source, "dst_color": destination, "src_alpha": "zero", "dst_alpha": "one"}
        samplers = list(enumerate(zip(program.samplers, textures, strict=True)))
        try:
            return self._context.pipeline(
                vertex_shader=head + program.vertex,
                fragment_shader=head + program.fragment,
                layout=[{"name": name, "binding": at} for at, ((name, _), _) in samplers],
                resources=[
                    {"type": "sampler", "binding": at, "image": texture, **_SAMPLINGS[sampling]}
                    for at, ((_, sampling), texture) in samplers
                ],
                uniforms={"pe_ints": None, "pe_floats": None},
                blend={"enable": True, **mixing} if source else None,
                framebuffer=None if target is None else [target],
                viewport=(0, 0, 1, 1),
                uniform_data=self._uniforms,
            )
        except (ValueError, KeyError) as error:
            raise CompileError(str(error)) from None


class Table:
    """Records of 16 bytes in a texture, in rows of `TABLE_WIDTH`. `texture` is another after it has grown."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.texture = gpu.texture(TABLE_WIDTH, 1, "rgba32uint")

    def write(self, data: bytes | bytearray | memoryview) -> None:
        view = memoryview(data)
        rows, rest = divmod(len(view) // 16, TABLE_WIDTH)
        if rows + (rest > 0) > self.texture.size[1]:
            height = max(min(rows + rows // 2, self._gpu.largest_texture), rows + 1)
            old, self.texture = self.texture, self._gpu.texture(TABLE_WIDTH, height, "rgba32uint")
            self._gpu.release(old)
        split = 16 * TABLE_WIDTH * rows
        if rows:
            self.texture.write(view[:split], (TABLE_WIDTH, rows))
        if rest:
            self.texture.write(view[split:], (rest, 1), (0, rows))


def _parts(key: tuple[Any, ...]) -> Iterator[object]:
    return (part for part in key if part is not None and not isinstance(part, int))
