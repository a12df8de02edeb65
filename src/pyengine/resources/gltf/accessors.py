"""Decoding accessors, whether strided, sparse, normalised or quantised, into plain arrays."""

from typing import Literal, TypeAlias

from pyengine._core.spatial3d.accessors import finite, largest, substituted, unpack
from pyengine.resources.gltf import limits
from pyengine.resources.gltf.element import Element
from pyengine.resources.gltf.sources import Sources

Code: TypeAlias = Literal["f", "I", "H"]

_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_SIZES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}
_COMPONENTS: dict[Code, dict[int, int]] = {
    "f": _SIZES,
    "I": {5121: 1, 5123: 2, 5125: 4},
    "H": {5121: 1, 5123: 2},
}


class Accessors:
    """Those of one model. Each is decoded once, however many primitives or channels share it."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._decoded: dict[tuple[int, str, Code, bool], bytes] = {}
        self._budget = limits.Budget(limits.ARRAY_BYTES, "bytes of vertices and keyframes")
        self.uses = limits.Budget(limits.ARRAY_BYTES, "bytes of vertices and keyframes, counting each use,")

    def read(self, owner: Element, key: str, kind: str, code: Code = "f", *, lenient: bool = False) -> bytes:
        """The accessor that `owner[key]` refers to, which must be of a kind such as "VEC3".

        A float that is not finite is an error, or else, if `lenient`, 0.
        """
        known = owner.reference(key, "accessors"), kind, code, lenient
        if known not in self._decoded:
            accessor = owner.follow(key, "accessors")
            if (found := accessor.text("type")) != kind:
                raise owner.error(f"needs a {kind}, but {accessor.place()} is a {found[:20]!r}", key)
            data = self._decode(accessor, _WIDTHS[kind], code)
            mended = finite(data) if code == "f" else data
            if mended is not data and not lenient:
                raise owner.error(f"has a number that is not finite, in {accessor.place()}", key)
            self._decoded[known] = mended
        return self._decoded[known]

    def _decode(self, accessor: Element, width: int, code: Code) -> bytes:
        count, size = accessor.integer("count"), width * (2 if code == "H" else 4)
        self._budget.spend(count * size)
        if accessor.has("bufferView"):
            data = self._unpack(accessor, accessor, count, width, code)
        else:
            data = bytes(count * size)
        if not (sparse := accessor.child("sparse")):
            return data
        changes = sparse.integer("count")
        if changes > count:
            raise sparse.error(f"is {changes:,}, but the accessor has {count:,} elements", "count")
        where = sparse.child("indices")
        indices = self._unpack(where, where, changes, 1, "I")
        if (last := largest(indices)) >= count:
            raise where.error(f"has {last:,}, but the accessor has {count:,} elements")
        values = self._unpack(sparse.child("values"), accessor, changes, width, code)
        return substituted(data, indices, values, size)

    def _unpack(self, place: Element, typed: Element, count: int, width: int, code: Code) -> bytes:
        """`place` says where the elements are, and `typed` what their components are."""
        size = width * typed.choice("componentType", _COMPONENTS[code])
        data, start, length, stride = self._sources.view(place)
        offset, stride = place.integer("byteOffset", 0), stride or size
        if not size <= stride < 1 << 30:
            raise place.error(f"has elements of {size} bytes, but its view's byteStride is {stride:,}")
        if not count:
            return b""
        if (end := offset + stride * (count - 1) + size) > length:
            raise place.error(f"ends at byte {end:,}, but its view has {length:,}")
        component, is_normalized = typed.integer("componentType"), typed.flag("normalized")
        return unpack(data, start + offset, stride, count, width, component, is_normalized, code)
