"""What one device keeps on the graphics card: pages, tile meshes, tables and scratch textures."""

from weakref import ref

from pyengine._core.render.tile_meshes import TileMesh
from pyengine.backends.opengl.gpu import Gpu, Table, Texture
from pyengine.render.texture_pages import Page

_MOST_SPARE = 16
_RGBA = "rgba8unorm"


class _Mesh:
    def __init__(self, mesh: TileMesh, quads: Table, details: Table) -> None:
        self.source, self.quads, self.details = ref(mesh), quads, details
        self.written = b""  # the details
        quads.write(mesh.quads)


class Uploads:
    """It owns each texture that it gives."""

    def __init__(self, gpu: Gpu) -> None:
        self.is_open = True
        self._gpu = gpu
        self._textures: dict[int, Texture] = {}  # by id, since `free` is given other devices' too
        self._tables: list[Table] = []
        self._meshes: dict[int, _Mesh] = {}
        self._spare: list[tuple[Table, Table]] = []  # those of meshes that have gone
        self._scratch: dict[tuple[object, ...], Texture] = {}
        self._idle_scratch: dict[tuple[object, ...], Texture] = {}  # not used since the frame began
        self.white, self.clear = self._dot(b"\xff" * 4), self._dot(bytes(4))

    def texture(self, width: int, height: int, format: str = _RGBA, samples: int = 1) -> Texture:
        texture = self._gpu.texture(width, height, format, samples)
        self._textures[id(texture)] = texture
        return texture

    def table(self) -> Table:
        self._tables.append(Table(self._gpu))
        return self._tables[-1]

    def scratch(self, use: str, width: int, height: int, format: str = _RGBA, samples: int = 1) -> Texture:
        """A texture that lasts for as long as each frame asks for it."""
        key = use, width, height, format, samples
        if key not in self._scratch:
            self._scratch[key] = self._idle_scratch.pop(key, None) or self.texture(*key[1:])
        return self._scratch[key]

    def page(self, page: Page | None) -> Texture:
        """A page's texture, with pending changes uploaded."""
        if page is None:
            return self.white
        page.claim(self)
        if not page.textures:
            page.textures[False], page.stale[False] = self.texture(page.width, page.height), page.filled
        if page.stale:
            x, y, width, height = page.stale.pop(False)
            view, start = memoryview(page.data), 4 * (y * page.stride + x)
            if width == page.stride:
                rows: bytes | memoryview = view[start : start + 4 * width * height]
            else:
                starts = range(start, start + 4 * page.stride * height, 4 * page.stride)
                rows = b"".join(view[row : row + 4 * width] for row in starts)
            page.textures[False].write(rows, (width, height), (x, y))
        return page.textures[False]

    def mesh(self, mesh: TileMesh) -> tuple[Texture, Texture]:
        """Its quads and its details."""
        kept = self._meshes.get(id(mesh))
        if kept is None or kept.source() is not mesh:
            if kept is not None:
                self._retire(id(mesh))
            tables = self._spare.pop() if self._spare else (Table(self._gpu), Table(self._gpu))
            kept = self._meshes[id(mesh)] = _Mesh(mesh, *tables)
        if kept.written is not mesh.details:
            kept.details.write(mesh.details)
            kept.written = mesh.details
        return kept.quads.texture, kept.details.texture

    def start_frame(self) -> None:
        """Free what the last frame had no use for."""
        for texture in self._idle_scratch.values():
            self.free(texture)
        self._scratch, self._idle_scratch = {}, self._scratch
        for key in [key for key, kept in self._meshes.items() if kept.source() is None]:
            self._retire(key)
        self._free_spare(_MOST_SPARE)

    def free(self, texture: object) -> None:
        if self._textures.pop(id(texture), None) is not None:
            self._gpu.release(texture)

    def close(self) -> None:
        for key in list(self._meshes):
            self._retire(key)
        self._free_spare(0)
        for texture in (*self._textures.values(), *(table.texture for table in self._tables)):
            self._gpu.release(texture)
        self._textures, self._tables, self.is_open = {}, [], False

    def _retire(self, key: int) -> None:
        kept = self._meshes.pop(key)
        self._spare.append((kept.quads, kept.details))

    def _free_spare(self, most: int) -> None:
        while len(self._spare) > most:
            for table in self._spare.pop():
                self._gpu.release(table.texture)

    def _dot(self, rgba: bytes) -> Texture:
        texture = self.texture(1, 1)
        texture.write(rgba)
        return texture
