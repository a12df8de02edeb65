"""Numpy arrays that show another object's memory, which must still be shared after a load."""

from array import array
from typing import Any


def memory_owner(numbers: Any) -> Any:
    """The object whose memory it is: the array itself, unless it is a view."""
    owner = numbers
    while (base := owner.obj if isinstance(owner, memoryview) else getattr(owner, "base", None)) is not None:
        owner = base
    return owner


def describe_view(numbers: Any) -> list[Any] | None:
    """What `make_view` takes after the owner. None for no view, or if its owner would load reordered."""
    import numpy

    owner = memory_owner(numbers)
    if type(owner) is numpy.ndarray:
        if owner is numbers or not owner.flags.c_contiguous or owner.dtype.kind not in "biufcSU":
            return None
        whole = owner
    elif type(owner) in (bytearray, array) and len(owner):
        whole = numpy.frombuffer(owner, numpy.uint8)
    else:
        return None
    offset = numbers.ctypes.data - whole.ctypes.data if numbers.size else 0
    return [numbers.dtype.str, offset, list(numbers.shape), list(numbers.strides), numbers.flags.writeable]


def make_view(
    owner: Any, dtype: str, offset: int, shape: list[int], strides: list[int], writable: bool
) -> Any:
    """Raises for a view that would reach outside its owner."""
    import numpy

    if type(owner) not in (numpy.ndarray, bytearray, array) or not isinstance(dtype, str) or len(dtype) > 12:
        raise TypeError("a view is of an array")
    kind = numpy.dtype(dtype)
    whole = (
        owner.reshape(-1).view(numpy.uint8) if type(owner) is numpy.ndarray else numpy.frombuffer(owner, "u1")
    )
    # In Python's own ints, since numpy's check can overflow.
    reaches = [(count - 1) * stride for count, stride in zip(shape, strides, strict=True)]
    first, last = (offset + sum(pick(reach, 0) for reach in reaches) for pick in (min, max))
    if kind.kind not in "biufcSU" or (
        0 not in shape and not 0 <= first <= last <= whole.size - kind.itemsize
    ):
        raise ValueError("a view is not within its array")
    view = numpy.ndarray(shape, kind, whole, offset, strides)
    view.flags.writeable = bool(writable)
    return view
