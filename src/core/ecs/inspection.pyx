"""What an inspector needs of a world. None of it changes the world."""

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.pool cimport Pool

from pyengine._core.ecs.messages import _tap
from pyengine._core.ecs.schedule import _time
from pyengine._core.support.errors import StateError


def component_counts(WorldCore world not None):
    """Component class -> how many there are of exactly that class, between ticks."""
    cdef Pool pool
    cdef dict counts = {}
    check_made(world)
    for pool in world.store.pool_list:
        if pool.count > pool.tombstones:
            counts[pool.layout.cls] = pool.count - pool.tombstones
    return counts


def time_places(WorldCore world not None, dict seconds):
    """Add the time that each class's turn takes to `seconds[cls]`, until this is called with None."""
    check_made(world)
    _time(world.lifecycle.schedule, seconds)


def tap_messages(WorldCore world not None, log):
    """Append (tick, message, entity or None) to a deque for each send or post delivered, until given None."""
    check_made(world)
    _tap(world.lifecycle.mailbox, log)


cdef int check_made(WorldCore world) except -1:
    if world.store is None:
        raise StateError(f"this {type(world).__name__} was not initialised; call super().__init__()")
    return 0
