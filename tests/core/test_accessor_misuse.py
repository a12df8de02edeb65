"""The glTF reader's native loops check their own bounds."""

import pytest

from pyengine._core.spatial3d import accessors, glossiness
from pyengine.resources.media import Pixels

FAR = b"\x09" * 4  # a large index, in either byte order
DOT = Pixels(1, 1, bytes(4))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: accessors.unpack(bytes(12), 1, 12, 1, 3, 5126, False, "f"),
        lambda: accessors.unpack(bytes(12), -4, 4, 1, 1, 5126, False, "f"),
        lambda: accessors.unpack(bytes(12), 0, 0, 99, 1, 5126, False, "f"),
        lambda: accessors.unpack(bytes(12), 0, 1 << 30, 5, 1, 5126, False, "f"),
        lambda: accessors.substituted(bytes(12), FAR, bytes(12), 12),
        lambda: accessors.substituted(bytes(12), bytes(4), bytes(11), 12),
        lambda: accessors.selected(bytes(12), FAR, 12),
        lambda: accessors.selected(bytes(12), bytes(4), 0),
        lambda: accessors.Compactor().compact(FAR, 3),
        lambda: glossiness.convert_maps(DOT, Pixels(9, 9, bytes(4)), [1] * 7),
        lambda: glossiness.convert_maps(DOT, DOT, [99] * 7),
    ],
)
def test_they_refuse_to_leave_their_arrays(misuse):
    with pytest.raises(ValueError):
        misuse()
