"""What one device keeps on the graphics card for models. Each thing goes when its model's data is freed."""

from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple
from weakref import finalize

from pyengine.backends.opengl.gpu import Buffer, Gpu, Sampling, Texture
from pyengine.resources import model_data
from pyengine.resources.media import Pixels
from pyengine.resources.model_data import Primitive, Surface
from pyengine.scene3d.posing import Piece

_UNTRANSFORMED = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Vertices:
    """A primitive's buffers, in the order of the shader's attributes."""

    def __init__(self, buffers: tuple[Buffer, ...], indices: Buffer, primitive: Primitive) -> None:
        self.buffers, self.indices, self.count = buffers, indices, len(primitive.indices) // 4
        self._written = [primitive.positions, primitive.normals]

    def pose(self, piece: Piece) -> None:
        """Upload the piece's vertices, unless they are there already."""
        for at, data in enumerate((piece.positions, piece.normals)):
            if data is not self._written[at] and data is not None:
                self.buffers[at].write(data)
                self._written[at] = data


class Finish(NamedTuple):
    """A surface's uniform block and textures. `maps` has a bit for each that it has; the others are white."""

    block: Buffer
    maps: int
    textures: tuple[tuple[Texture, Sampling], ...]


class ModelUploads:
    def __init__(self, gpu: Gpu, white: Texture) -> None:
        self._gpu = gpu
        self._white = white, Sampling()
        # By the id of what each was made from: the result, what it owns, and what tells of the source's end.
        self._kept: dict[int, tuple[Any, list[Any], finalize[Any, Any]]] = {}
        self._dead: list[list[Any]] = []
        self._fillers: dict[tuple[float, int], Buffer] = {}

    def vertices(self, primitive: Primitive) -> Vertices:
        if (kept := self._kept.get(id(primitive))) is None:
            count = len(primitive.positions) // 12
            arrays = (primitive.positions, primitive.normals, *primitive.uvs, primitive.colors)
            own = [None if data is None else self._gpu.buffer(data) for data in arrays]
            buffers = [each or self._filler(float(at == 4), count) for at, each in enumerate(own)]
            indices = self._gpu.buffer(primitive.indices, "index")
            kept = self._keep(primitive, Vertices(tuple(buffers), indices, primitive), [*own, indices])
        return kept[0]  # type: ignore[no-any-return]

    def finish(self, surface: Surface, live: Texture | None) -> Finish:
        """`live` replaces its color texture."""
        if (kept := self._kept.get(id(surface))) is None:
            textures = _textures_of(surface)
            maps = sum(1 << bit for bit, texture in enumerate(textures) if texture is not None)
            bound = [
                self._white if each is None or (at == 0 and live) else self._sampled(each)
                for at, each in enumerate(textures)
            ]
            block = self._gpu.buffer(_block_of(surface), "uniform")
            kept = self._keep(surface, Finish(block, maps, tuple(bound)), [block])
        finish: Finish = kept[0]
        if live is None or surface.color_texture is None:
            return finish
        sampling = Sampling(*surface.color_texture.wrap, surface.color_texture.is_smooth)
        return finish._replace(textures=((live, sampling), *finish.textures[1:]))

    def sweep(self) -> None:
        while self._dead:
            for thing in self._dead.pop():
                self._gpu.release(thing)

    def close(self) -> None:
        for _, _, end in list(self._kept.values()):
            end()
        self._dead.append(list(self._fillers.values()))
        self._fillers = {}
        self.sweep()

    def _keep(self, source: object, made: object, owned: Iterable[Any]) -> Any:
        end = finalize(source, self._retire, id(source))
        end.atexit = False
        kept = self._kept[id(source)] = made, [each for each in owned if each is not None], end
        return kept

    def _retire(self, key: int) -> None:
        # Only queued: this may run on any thread.
        self._dead.append(self._kept.pop(key)[1])

    def _sampled(self, texture: model_data.Texture) -> tuple[Texture, Sampling]:
        pixels: Pixels = texture.pixels
        if (kept := self._kept.get(id(pixels))) is None:
            image = self._gpu.texture(pixels.width, pixels.height, has_mipmaps=True)
            image.write(pixels.data)
            image.mipmaps()
            kept = self._keep(pixels, image, [image])
        return kept[0], Sampling(*texture.wrap, texture.is_smooth, True)

    def _filler(self, value: float, count: int) -> Buffer:
        """Stands in for an attribute that a primitive lacks, so that one program fits all."""
        key = value, 1 << max(count - 1, 255).bit_length()
        if key not in self._fillers:
            self._fillers[key] = self._gpu.buffer(array("f", [value]).tobytes() * (4 * key[1]))
        return self._fillers[key]


def _textures_of(surface: Surface) -> tuple[model_data.Texture | None, ...]:
    return (
        surface.color_texture,
        surface.metallic_roughness_texture,
        surface.emissive_texture,
        surface.normal_texture,
        surface.occlusion_texture,
    )


def _block_of(surface: Surface) -> bytes:
    """As PeSurface in mesh.glsl."""
    bumps = 0.0 if surface.normal_texture is None else surface.normal_scale
    cutoff = surface.alpha_cutoff if surface.alpha_mode == "mask" else -1.0
    numbers = [*surface.color, surface.metallic, surface.roughness, bumps, surface.occlusion_strength]
    numbers += [*surface.emissive, surface.is_unlit, cutoff, surface.alpha_mode == "blend", 0, 0]
    for texture in _textures_of(surface):
        if texture is None:
            numbers += _UNTRANSFORMED
        else:
            numbers += [*texture.uv_transform[:3], texture.uv_set, *texture.uv_transform[3:], 0]
    return array("f", numbers).tobytes()
