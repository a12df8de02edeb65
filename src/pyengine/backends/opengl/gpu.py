"""The only module that calls zengl: textures, programs and draws.

zengl fixes a buffer's offset in a pipeline, so shaders read the records of quads and instances from `Table`
textures. Pipelines fix textures and buffers too, so they are cached, and dropped with any that they use.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from pyengine.render.device import DisplayError, DisplayLimitError
from pyengine.render.texture_pages import Region

Texture: TypeAlias = Any
Buffer: TypeAlias = Any

REPLACE, NORMAL, ADD, MULTIPLY, LIGHT, PREMULTIPLIED = -1, 0, 1, 2, 3, 4  # 0 to 2 are a drawable's `blend`
OVER, DEPTH_ONLY = 5, 6  # OVER is PREMULTIPLIED on a target whose own alpha counts
TABLE_WIDTH = 2048

_BLENDS = {
    NORMAL: ("src_alpha", "one_minus_src_alpha"),
    ADD: ("src_alpha", "one"),
    MULTIPLY: ("dst_color", "one_minus_src_alpha"),
    LIGHT: ("one", "one"),
    PREMULTIPLIED: ("one", "one_minus_src_alpha"),
    OVER: ("one", "one_minus_src_alpha"),
    DEPTH_ONLY: ("zero", "one"),
}
_SAMPLINGS = {
    "nearest": {"min_filter": "nearest", "mag_filter": "nearest"},
    "linear": {"wrap_x": "clamp_to_edge", "wrap_y": "clamp_to_edge"},
    "shadow": {
        "wrap_x": "clamp_to_edge",
        "wrap_y": "clamp_to_edge",
        "compare_mode": "ref_to_texture",
        "compare_func": "lequal",
    },
}
_LARGEST_BLOCK = 2048  # bytes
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
    """Each uses `pe_ints`, `pe_floats` and all that it lists, since zengl refuses any that are unused."""

    vertex: str
    fragment: str
    # Each name, with "nearest" (which repeats), "linear", "shadow", or "" for a call's own `Sampling`.
    samplers: tuple[tuple[str, str], ...]
    attributes: tuple[int, ...] = ()  # how many floats each has
    blocks: tuple[str, ...] = ()  # its uniform blocks


class Sampling(NamedTuple):
    wrap_x: str = "repeat"
    wrap_y: str = "repeat"
    is_smooth: bool = True
    has_mipmaps: bool = False

    def options(self) -> dict[str, str]:
        near = "linear" if self.is_smooth else "nearest"
        far = f"{near}_mipmap_linear" if self.has_mipmaps else near
        return {"wrap_x": self.wrap_x, "wrap_y": self.wrap_y, "mag_filter": near, "min_filter": far}


class Call(NamedTuple):
    """All that a pipeline fixes."""

    program: Program
    targets: tuple[Texture, ...]  # none for the window; a depth texture goes last
    blend: int
    textures: tuple[Texture | tuple[Texture, Sampling], ...]
    blocks: tuple[Buffer, ...] = ()
    attributes: tuple[Buffer, ...] = ()
    indices: Buffer | None = None
    topology: str = "triangles"
    cull: str = "none"
    writes_depth: bool = False


_PLAIN = tuple(Call._field_defaults.values())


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
        self._pipelines: dict[Call, Any] = {}
        self._uses: dict[object, set[Call]] = {}  # for each program, texture and buffer
        self._uniforms = memoryview(bytearray(_UNIFORMS.size))
        self._version = "300 es"
        try:
            self.check(Program(glsl("cover.vertex"), glsl("fill"), ()))
        except CompileError:  # macOS has only desktop GLSL, which takes nearly all of ES
            self._version = "330 core"

    def close(self) -> None:
        self._library.cleanup()

    def texture(
        self,
        width: int,
        height: int,
        format: str = "rgba8unorm",
        samples: int = 1,
        *,
        has_mipmaps: bool = False,
    ) -> Texture:
        """With several samples, it can only be drawn on and copied."""
        if max(width, height) > self.largest_texture:
            raise DisplayLimitError(
                f"a texture of {width} x {height} is needed, but this GPU takes {self.largest_texture} a side"
            )
        levels = max(width, height).bit_length() if has_mipmaps else 1
        return self._context.image(
            (width, height), format, samples=samples, levels=levels, texture=samples == 1
        )

    def buffer(self, data: bytes, use: str = "vertex") -> Buffer:
        """For vertices, or else for `"index"` or `"uniform"`."""
        return self._context.buffer(data, index=use == "index", uniform=use == "uniform")

    def release(self, thing: Texture | Buffer | Program) -> None:
        """Destroy a texture or a buffer, or forget a program."""
        for key in self._uses.pop(thing, ()):
            self._context.release(self._pipelines.pop(key))
            for other in _parts(key):
                self._uses.get(other, set()).discard(key)
        if not isinstance(thing, Program):
            self._context.release(thing)

    def check(self, program: Program) -> None:
        """Raise `CompileError` unless it compiles."""
        source, textures = program.vertex + program.fragment, []
        for name, sampling in program.samplers:
            kind = "rgba32uint" if f"usampler2D {name};" in source else "rgba8unorm"
            texture = self.texture(1, 1, "depth24plus" if sampling == "shadow" else kind)
            textures.append(texture if sampling else (texture, Sampling()))
        blocks = tuple(self.buffer(bytes(_LARGEST_BLOCK), "uniform") for _ in program.blocks)
        attributes = tuple(self.buffer(bytes(16)) for _ in program.attributes)
        call = Call(program, (self.texture(1, 1),), REPLACE, tuple(textures), blocks, attributes)
        try:
            self._context.release(self._pipeline(call))
        finally:
            for part in _parts(call):
                if part is not program:
                    self._context.release(part)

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
        """Draw quads on a texture, or on the window."""
        # A plain tuple is quicker to make than the `Call` that it equals.
        call: Any = program, () if target is None else (target,), blend, textures, *_PLAIN
        self.render(call, viewport, ints, floats, 6 * quads, 1)

    def render(
        self,
        call: Call,
        viewport: Region,
        ints: tuple[int, int, int, int],
        floats: tuple[float, ...],
        vertices: int,
        instances: int,
    ) -> None:
        """`floats` has up to 16 numbers."""
        pipeline = self._pipelines.get(call)
        if pipeline is None:
            call = Call(*call)
            pipeline = self._pipelines[call] = self._pipeline(call)
            for part in _parts(call):
                self._uses.setdefault(part, set()).add(call)
        _UNIFORMS.pack_into(self._uniforms, 0, *ints, *floats, *(0.0,) * (16 - len(floats)))
        # Not through `viewport_data` and `render_data`, which zengl 2.7 releases once too often.
        pipeline.viewport, pipeline.vertex_count, pipeline.instance_count = viewport, vertices, instances
        pipeline.render()

    def _pipeline(self, call: Call) -> Any:
        head, program = f"#version {self._version}\n{_HEAD}", call.program
        source, destination = _BLENDS.get(call.blend, ("", ""))
        alpha = (source, destination) if call.blend == OVER else ("zero", "one")
        mixing = {"src_color": source, "dst_color": destination, "src_alpha": alpha[0], "dst_alpha": alpha[1]}
        layout, resources = [], []
        for at, ((name, sampling), given) in enumerate(zip(program.samplers, call.textures, strict=True)):
            texture, options = (given, _SAMPLINGS[sampling]) if sampling else (given[0], given[1].options())
            layout.append({"name": name, "binding": at})
            resources.append({"type": "sampler", "binding": at, "image": texture, **options})
        for at, (name, buffer) in enumerate(zip(program.blocks, call.blocks, strict=True)):
            layout.append({"name": name, "binding": at})
            resources.append({"type": "uniform_buffer", "binding": at, "buffer": buffer})
        try:
            return self._context.pipeline(
                vertex_shader=head + program.vertex,
                fragment_shader=head + program.fragment,
                layout=layout,
                resources=resources,
                uniforms={"pe_ints": None, "pe_floats": None},
                blend={"enable": True, **mixing} if source else None,
                depth={"func": "lequal", "write": call.writes_depth},
                framebuffer=list(call.targets) or None,
                vertex_buffers=[
                    self._library.bind(buffer, f"{size}f", at)[0]
                    for at, (size, buffer) in enumerate(zip(program.attributes, call.attributes, strict=True))
                ],
                index_buffer=call.indices,
                topology=call.topology,
                cull_face=call.cull,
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


def _parts(call: Call) -> Iterator[object]:
    textures = (each[0] if isinstance(each, tuple) else each for each in call.textures)
    parts = call.program, *call.targets, *textures, *call.blocks, *call.attributes, call.indices
    return (part for part in parts if part is not None)
