"""Where a model's bytes come from: its binary chunk, data URIs, and the files that it names.

Each such file becomes a part of the model's load, which is how a reload and a recording come to know of it.
"""

import binascii
import os
import re
import stat
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from pyengine.resources.gltf import limits
from pyengine.resources.gltf.element import Element, lacking
from pyengine.resources.paths import nearby, twin_of, why_missing
from pyengine.resources.resource import Resource, UnusableFile

_REMOTE = re.compile(r"//|[A-Za-z][\w+.-]+:")  # one letter before a colon is a drive
_COMPRESSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression")


class SideFile(Resource[None]):
    """Stands for a file that the model reads itself, so that its bytes are not kept after loading."""

    _is_saved = False

    def load(self) -> None:
        return None


def spellings_of(element: Element) -> list[str]:
    """The paths that the `uri` of a buffer or an image may mean. There are none if its data is embedded."""
    uri = element.text("uri", "")
    if not uri or uri[:5].lower() == "data:":
        return []
    uri = re.sub(r"^file:(//(?=/|\w:))?(/(?=\w:))?", "", uri.replace("\\", "/"))
    # Not every exporter percent-encodes, so a name is also tried as it is written.
    spellings = [unquote(uri).replace("\\", "/"), uri]
    if _REMOTE.match(spellings[0]):
        raise UnusableFile(
            f"{element.place('uri')} is {uri[:100]!r}, and nothing is downloaded; put it beside the model"
        )
    if "\0" in spellings[0] or len(uri) > 4096 or re.search("[\ud800-\udfff]", uri):
        raise element.error("is not a file's name", "uri")
    return spellings


def path_of(element: Element, folder: Path) -> Path | None:
    """The file that a buffer or an image names, which may not exist. None if its data is embedded."""
    if not (spellings := spellings_of(element)):
        return None
    files = [Path(os.path.normpath(folder / spelling)) for spelling in spellings]
    found = next(filter(os.path.exists, files), None) or next(filter(None, map(twin_of, files)), None)
    return found or nearby(folder, spellings[0]) or files[0]


class Sources:
    """The buffers of one model. Each is read when it is first needed."""

    def __init__(self, file: Path) -> None:
        self.folder = file.parent
        self.binary: bytes | None = None
        self._bytes = limits.Budget(limits.FILE_BYTES, "bytes in its files", "make it smaller, or split it")
        self._files = limits.Budget(limits.FILES, "files", "export it as one .glb file")
        self._buffers: dict[int, bytes] = {}

    def read(self, file: Path) -> bytes:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
            raise UnusableFile(f"'{file}' is not an ordinary file; name one that is")
        self._bytes.spend(status.st_size)
        return file.read_bytes()

    def contents(self, element: Element) -> bytes:
        """Those of a buffer or an image that has a `uri`."""
        if (file := path_of(element, self.folder)) is not None:
            self._files.spend(1)
            _ = SideFile(file).value
            if not os.path.exists(file):
                cause = why_missing(file).replace(", or set the folder with World(assets=...)", "")
                raise UnusableFile(f"the file of {element.place()} is missing: {cause}")
            return self.read(file)
        head, _, payload = element.text("uri").partition(",")
        try:
            data = unquote_to_bytes(payload)
            return binascii.a2b_base64(data + b"==") if head.lower().endswith(";base64") else data
        except ValueError:
            raise element.error("has damaged base64", "uri") from None

    def view(self, owner: Element) -> tuple[bytes, int, int, int]:
        """The buffer, offset, length and stride (or 0) of an element's `bufferView`."""
        view = owner.follow("bufferView", "bufferViews")
        index = view.reference("buffer", "buffers")
        if index not in self._buffers:
            self._buffers[index] = self._buffer(view.follow("buffer", "buffers"), index, view)
        data, offset, length = self._buffers[index], view.integer("byteOffset", 0), view.integer("byteLength")
        if offset + length > len(data):
            raise view.error(f"ends at byte {offset + length:,}, but its buffer has {len(data):,}")
        return data, offset, length, view.integer("byteStride", 0)

    def viewed(self, owner: Element) -> bytes:
        """A copy of the bytes of an element's `bufferView`."""
        data, offset, length, _ = self.view(owner)
        return data[offset : offset + length]

    def _buffer(self, buffer: Element, index: int, view: Element) -> bytes:
        if buffer.text("uri", ""):
            data = self.contents(buffer)
        elif index == 0 and self.binary is not None:
            data = self.binary
        elif compression := next(filter(view.has_extension, _COMPRESSIONS), None):
            raise lacking(compression)
        else:
            raise buffer.error("has no data")
        if (length := buffer.integer("byteLength")) > len(data) + 3:  # some count padding that is not there
            file = path_of(buffer, self.folder)
            name = "its data" if file is None else f"'{file}'"
            raise buffer.error(f"is cut short: it should have {length:,} bytes, but {name} has {len(data):,}")
        return data
