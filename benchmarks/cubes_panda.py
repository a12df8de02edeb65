"""The cubes workload in Panda3D, with y up as in pyengine."""

import numpy
from direct.showbase.ShowBase import ShowBase
from panda3d import core

from benchmarks.cubes import DISTANCE, DT, FOV, SIZE, Cube
from benchmarks.sprites import NoRenderer

_SETTINGS = f"""
load-display p3headlessgl
window-type offscreen
win-size {SIZE[0]} {SIZE[1]}
coordinate-system y-up-right
audio-library-name null
sync-video false
notify-level error
notify-level-device fatal
print-pipe-types false
"""
_VERTEX = """#version 140
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform samplerBuffer poses;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
out float light;

void main() {
#if TEXELS == 1
    vec4 pose = texelFetch(poses, gl_InstanceID);
    float s = sin(radians(pose.w)), c = cos(radians(pose.w));
    mat3 turn = mat3(c, 0, -s, 0, 1, 0, s, 0, c);
#else
    int at = 4 * gl_InstanceID;
    mat3 turn = mat3(texelFetch(poses, at).xyz, texelFetch(poses, at + 1).xyz, texelFetch(poses, at + 2).xyz);
    vec4 pose = texelFetch(poses, at + 3);
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(turn * p3d_Vertex.xyz + pose.xyz, 1);
    light = 0.3 + 0.7 * max(dot(turn * p3d_Normal, normalize(vec3(0.4, 1, 0.6))), 0);
}
"""
_FRAGMENT = """#version 140
in float light;
out vec4 color;

void main() { color = vec4(vec3(light), 1); }
"""


def _cube() -> core.NodePath:
    """One Geom of twelve triangles."""
    cube, card = core.NodePath(core.ModelRoot("cube")), core.CardMaker("face")
    card.set_frame(-0.5, 0.5, -0.5, 0.5)
    card.set_has_normals(True)
    for heading, pitch in ((0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)):
        face = cube.attach_new_node(card.generate())
        face.set_hpr(heading, pitch, 0)
        face.set_z(face, 0.5)
    cube.flatten_strong()
    return cube.get_child(0)


class _Scene:
    def __init__(self) -> None:
        core.load_prc_file_data("", _SETTINGS)
        try:
            self.base = base = ShowBase()
        except Exception as error:
            raise NoRenderer(str(error)) from None
        base.disable_mouse()
        base.set_background_color(0, 0, 0)
        base.camera.set_z(DISTANCE)
        base.camLens.set_min_fov(FOV)

    def pixels(self) -> bytes:
        rows = self.base.win.get_screenshot().get_ram_image_as("RGB")
        return numpy.frombuffer(rows, numpy.uint8).reshape(SIZE[1], -1)[::-1].tobytes()


class Nodes(_Scene):
    """A node for each cube, moved in one loop."""

    def __init__(self, cubes: list[Cube]) -> None:
        super().__init__()
        render, model, ambient = self.base.render, _cube(), core.AmbientLight("ambient")
        ambient.set_color((0.3, 0.3, 0.3, 1))
        for light in (ambient, core.DirectionalLight("sun")):
            render.set_light(render.attach_new_node(light))
        self.cubes = [(model.copy_to(render), core.Vec3(*velocity), spin) for _, velocity, spin in cubes]
        for (node, _, _), cube in zip(self.cubes, cubes, strict=True):
            node.set_pos(*cube.position)

    def frame(self) -> None:
        for node, velocity, spin in self.cubes:
            node.set_pos_hpr(node.get_pos() + velocity * DT, (node.get_h() + spin * DT, 0, 0))
        self.base.taskMgr.step()

    def poses(self) -> list[tuple[float, ...]]:
        return [(*node.get_pos(), *node.get_quat().get_forward()) for node, _, _ in self.cubes]


class Angles(_Scene):
    """One node, drawn many times from a buffer of each cube's position and angle."""

    texels = 1  # for each cube

    def __init__(self, cubes: list[Cube]) -> None:
        super().__init__()
        self.state = numpy.array([(*cube.position, 0) for cube in cubes], numpy.float32)
        self.rates = numpy.array([(*cube.velocity, cube.spin) for cube in cubes], numpy.float32)
        self.buffer = core.Texture("poses")
        self.buffer.setup_buffer_texture(
            len(cubes) * self.texels, core.Texture.T_float, core.Texture.F_rgba32, core.GeomEnums.UH_dynamic
        )
        node = _cube().copy_to(self.base.render)
        vertex = _VERTEX.replace("TEXELS", str(self.texels))
        node.set_shader(core.Shader.make(core.Shader.SL_GLSL, vertex, _FRAGMENT))
        node.set_shader_input("poses", self.buffer)
        node.set_instance_count(len(cubes))
        node.node().set_bounds(core.OmniBoundingVolume())
        node.node().set_final(True)

    def frame(self) -> None:
        self.state += self.rates * DT
        self.buffer.set_ram_image(self.state)
        self.base.taskMgr.step()

    def poses(self) -> list[tuple[float, ...]]:
        angles = numpy.radians(self.state[:, 3])
        forward = -numpy.sin(angles), numpy.zeros_like(angles), -numpy.cos(angles)
        return list(map(tuple, numpy.column_stack((self.state[:, :3], *forward)).tolist()))


class Matrices(Angles):
    """The same from a matrix for each cube, as a shader that can draw any pose needs."""

    texels = 4

    def __init__(self, cubes: list[Cube]) -> None:
        super().__init__(cubes)
        self.matrices = numpy.tile(numpy.eye(4, dtype=numpy.float32), (len(cubes), 1, 1))

    def frame(self) -> None:
        self.state += self.rates * DT
        matrices, angles = self.matrices, numpy.radians(self.state[:, 3])
        sine, cosine = numpy.sin(angles), numpy.cos(angles)
        matrices[:, 0, 0], matrices[:, 0, 2], matrices[:, 2, 0], matrices[:, 2, 2] = (
            cosine,
            -sine,
            sine,
            cosine,
        )
        matrices[:, 3, :3] = self.state[:, :3]
        self.buffer.set_ram_image(matrices)
        self.base.taskMgr.step()
