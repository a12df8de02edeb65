"""Ways to break into an operation at its nth moment of some kind."""

import gc
import os
import sys

EVERY_MOMENT = "PYENGINE_EVERY_MOMENT" in os.environ


def moments(count, most, offset=0):
    """Evenly spread ones, unless all were asked for."""
    stride = 1 if EVERY_MOMENT else max(1, -(-count // most))
    return range(offset % stride, count, stride)


def at_call(nth, action, operation):
    """When a Python function begins or a C function returns: where a signal or another thread comes in.

    Returns how many such moments there were, as `at_collection` does.
    """
    count = 0

    def profile(frame, event, argument):
        nonlocal count
        if event in ("call", "c_return"):
            count += 1
            if count == nth + 1:
                action()

    gc.disable()  # or the moments would vary, and include other libraries' callbacks of the collector
    sys.setprofile(profile)
    try:
        operation()
    finally:
        sys.setprofile(None)
        gc.enable()
    return count


def at_collection(nth, action, operation):
    """When a finalizer may run. Before 3.12, making any container can start a collection."""
    count, hoard = 0, []

    def collected(phase, details):
        nonlocal count
        if phase == "stop" and not (0 <= nth < count):
            count += 1
            if count == nth + 1:
                action()
            # An object that comes from one of CPython's free lists starts no collection.
            hoard.append([([], {}, (each,), (each, each), (each, each, each)) for each in range(6)])

    hoard.append([([], {}, (each,), (each, each), (each, each, each)) for each in range(100)])
    thresholds = gc.get_threshold()
    gc.callbacks.append(collected)
    gc.set_threshold(1, 1 << 30, 1 << 30)
    try:
        operation()
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(collected)
    return count


def at_allocation(nth, operation):
    """Fails that allocation, through CPython's own test hook. Returns what the operation raised, or None."""
    from _testcapi import remove_mem_hooks, set_nomemory

    # Onto the free list: CPython 3.11 crashes if the pair for a loop over dict.items() cannot be made.
    pairs = [(each, each) for each in range(1500)]
    del pairs
    try:
        set_nomemory(nth, nth + 1)
        try:
            operation()
        finally:
            remove_mem_hooks()
    except Exception as error:
        return error
    return None
