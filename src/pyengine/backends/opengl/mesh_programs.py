"""The programs that draw meshes, one for each set of textures. linking.py adds materials to them."""

from functools import cache

from pyengine.backends.opengl.gpu import Program, glsl

MAPS = ("pe_color_map", "pe_metal_map", "pe_emissive_map", "pe_normal_map", "pe_occlusion_map")
ALL_MAPS = (1 << len(MAPS)) - 1
ATTRIBUTES = (3, 3, 2, 2, 4)  # floats of a position, a normal, two sets of coordinates and a color
BLOCKS = ("PeScene", "PeSurface")


def mesh_vertex_shader(materials: str = "") -> str:
    return glsl("tables") + glsl("scene") + glsl("mesh.vertex").replace("// MATERIALS", materials)


def mesh_fragment_shader(maps: int) -> str:
    return f"#define PE_MAPS {maps}\n" + glsl("scene") + glsl("mesh")


def mesh_samplers(maps: int) -> list[tuple[str, str]]:
    """A surface's textures come with their own sampling."""
    used = [(name, "") for bit, name in enumerate(MAPS) if maps >> bit & 1]
    return [("pe_instances", "nearest"), ("pe_shadow_map", "shadow"), *used]


@cache
def mesh_program(maps: int, is_opaque: bool) -> Program:
    """One that may discard is kept apart, since that stops a GPU from testing depth early."""
    fragment = "#define PE_OPAQUE\n" * is_opaque + mesh_fragment_shader(maps)
    return Program(mesh_vertex_shader(), fragment, tuple(mesh_samplers(maps)), ATTRIBUTES, BLOCKS)


@cache
def depth_program() -> Program:
    vertex = "#define PE_DEPTH_ONLY\n" + mesh_vertex_shader()
    return Program(vertex, glsl("depth"), (("pe_instances", "nearest"),), ATTRIBUTES[:1], BLOCKS[:1])
