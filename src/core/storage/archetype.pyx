"""Archetypes and families: two ways to group component pools.

An archetype is the ordered list of an entity's pools. It holds no component data, which stays in the sparse
sets of pool.pyx; it caches what follows from the set of classes, such as message handlers. ecs/lifecycle.pyx
walks the archetype graph as components are added and removed. A family is the pools of one class and its
subclasses, which is what a look-up or a query by class searches.
"""

cimport cython

from pyengine._core.support.interpreter cimport is_subclass

cdef enum:
    MOST_LINKS = 20000
    LONGEST_WALK = 128  # pools; a larger archetype is built directly, not by walking from the root


@cython.final
cdef class Family:
    """The pools in which a look-up of one class may find its answer."""

    def __cinit__(self, cls):
        self.cls = cls
        self.pools = ()

    cdef uint64_t version(self) noexcept:
        cdef uint64_t total = 0
        for pool in self.pools:
            total += (<Pool>pool).version
        return total

    cdef Py_ssize_t rows(self) noexcept:
        cdef Py_ssize_t total = 0
        for pool in self.pools:
            total += (<Pool>pool).count
        return total


@cython.final
cdef class Archetype:
    """The classes of an entity's components. Entities share one, and so share its caches."""

    def __cinit__(self, tuple pools not None):
        self.pools = pools
        self.neighbours = {}
        self.handlers = {}

    cdef Pool find(self, Family family):
        """The pool of the exact class, else of the first attached subclass, else None."""
        cdef Pool first = None
        for pool in self.pools:
            if pool is family.exact:
                return <Pool>pool
            if first is None and is_subclass((<Pool>pool).layout.cls, family.cls):
                first = <Pool>pool
        return first


@cython.final
cdef class Archetypes:
    """The archetype graph. Only a cache: equal archetypes need not be one object, so it may be cleared."""

    def __cinit__(self, Pool transforms not None):
        self.root = Archetype((transforms,))
        self.linked = []

    cdef Archetype plus(self, Archetype archetype, Pool pool):
        """The archetype with `pool` added; None if it has that pool already."""
        cdef Archetype neighbour = <Archetype>archetype.neighbours.get(pool)
        if neighbour is None:
            if pool in archetype.pools:
                return None
            neighbour = Archetype(archetype.pools + (pool,))
            self.link(archetype, pool, neighbour)
        elif len(neighbour.pools) < len(archetype.pools):
            return None
        archetype.last_added, archetype.after_adding = pool.layout, neighbour
        return neighbour

    cdef Archetype minus(self, Archetype archetype, Pool pool):
        """The archetype with `pool` removed. The pool must be in the archetype, and not the transform pool.
        """
        if pool is archetype.last_removed:
            return archetype.after_removing
        cdef Archetype neighbour = <Archetype>archetype.neighbours.get(pool)
        if neighbour is None and len(archetype.pools) > LONGEST_WALK:
            neighbour = Archetype(tuple([other for other in archetype.pools if other is not pool]))
            self.link(archetype, pool, neighbour)
        elif neighbour is None:
            neighbour = self.root
            for other in archetype.pools[1:]:
                if other is not pool:
                    neighbour = self.plus(neighbour, <Pool>other)
            self.link(archetype, pool, neighbour)
        archetype.last_removed, archetype.after_removing = pool, neighbour
        return neighbour

    cdef int link(self, Archetype archetype, Pool pool, Archetype neighbour) except -1:
        cdef Archetype old
        if self.link_count >= MOST_LINKS:
            for old in self.linked:
                old.last_added = old.after_adding = old.last_removed = old.after_removing = None
                old.neighbours.clear()
            self.linked.clear()
            self.link_count = 0
        if not archetype.neighbours:
            self.linked.append(archetype)
        archetype.neighbours[pool] = neighbour
        self.link_count += 1
        return 0
