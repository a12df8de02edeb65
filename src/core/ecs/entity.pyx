"""Entities as games see them."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.ecs.messages cimport Mailbox
from pyengine._core.ecs.prefabs cimport load, unload
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport Pool, Record, row_of
from pyengine._core.storage.pose cimport Pose, world_pose
from pyengine._core.storage.store cimport (
    archetype_of, check_reachable, describe, look_up, pool_for, record_at, transform_of,
)

from collections.abc import Sequence

from pyengine._core.storage.world_transform import WorldTransform
from pyengine._core.support.errors import MissingComponentError


@cython.final
cdef class Entity(Handle):
    """A thing in a world, made of components. `world.spawn()` makes one."""

    def __init__(self, *args, **options):
        raise TypeError("an Entity is made by world.spawn()")

    @property
    def id(self):
        """A number that no other entity of this world ever has."""
        return self.entity_id

    @property
    def alive(self):
        """False from the moment of `destroy()`."""
        return self.living

    @property
    def world(self):
        """The world that it was spawned in."""
        return store_of(self).world

    @property
    def name(self):
        """A string or enum member for `world.find()`, or None. It need not be unique."""
        return self.entity_name

    @name.setter
    def name(self, name):
        lifecycle_of(self).rename(self, name)

    @property
    def transform(self):
        """Its position, rotation and scale, relative to its parent if it has one."""
        return transform_of(self)

    @property
    def world_transform(self):
        """Its transform combined with those of its ancestors, as they are now."""
        check_reachable(self)
        cdef Pose pose = world_pose(self.store, self.slot)
        return tuple.__new__(WorldTransform, (pose.x, pose.y, pose.rotation, pose.scale_x, pose.scale_y))

    @property
    def parent(self):
        """The entity that it moves and dies with, or None. Setting it keeps the transform's values."""
        check_reachable(self)
        return self.parent_handle

    @parent.setter
    def parent(self, parent):
        lifecycle_of(self).set_parent(self, parent)

    @property
    def children(self):
        """The living entities whose parent it is, in the order in which they became so."""
        check_reachable(self)
        return tuple([child for child in self.child_handles or () if (<Handle>child).living])

    @property
    def loaded(self):
        """False between `unload()` and `load()`."""
        return not self.unloaded

    @property
    def _has_recipe(self):
        return self.recipe is not None

    @property
    def components(self):
        """All its components in order of attachment, the transform first."""
        cdef list records = []
        check_reachable(self)
        for pool in archetype_of(self.store, self.slot).pools:
            records.append(record_at(self.store, <Pool>pool, row_of(<Pool>pool, self.slot)))
        return tuple(records)

    @property
    def update_order(self):
        """Classes that swap places for this entity alone, from the next tick; empty if none do."""
        return self.order or ()

    @update_order.setter
    def update_order(self, order):
        lifecycle_of(self).set_order(self, order)

    def __getitem__(self, cls):
        cdef Record record = find(self, cls)
        if record is None:
            fix = "it is unloaded, so load() it" if self.unloaded else "add one"
            raise MissingComponentError(
                f"{describe(self)} has no {cls.__name__}; {fix}, or use entity.get({cls.__name__})"
            )
        return record

    def __contains__(self, cls):
        cdef Family family = store_of(self).family(cls)
        check_reachable(self)
        return pool_for(self.store, family, self.slot) is not None

    def __iter__(self):
        raise TypeError("an Entity cannot be iterated; use entity.components")

    def get(self, cls, /):
        """Its component of this class, else its first of a subclass, else None."""
        return find(self, cls)

    def add(self, *components):
        """Attach components and start them. If anything raises, none stays attached."""
        cdef Lifecycle lifecycle = lifecycle_of(self)
        lifecycle.add(self, components)
        if lifecycle.schedule.native.unprepared and lifecycle.schedule.native.is_loading():
            self.store.world._compile_if_loading()

    def remove(self, cls, /):
        """Stop and detach the component that `entity[cls]` gives."""
        lifecycle_of(self).remove(self, cls)

    def unload(self):
        """Stop and drop the components of a prefab's entity. Its id, name, transform and relatives stay."""
        unload(self)

    def load(self):
        """Give an unloaded entity new components, by running its recipe again."""
        load(self)

    def destroy(self):
        """End it and its descendants, stopping the deepest first. Look-ups work until the tick ends."""
        if self.living:
            lifecycle_of(self).destroy(self)

    def send(self, message):
        """Give a message to its components' handlers, at once."""
        if self.living:
            (<Mailbox>self.store.mailbox).send(self, message, None)

    def __hash__(self):
        return self.entity_id

    def __eq__(self, other):
        if not isinstance(other, Entity):
            return NotImplemented
        if self is other or self.slot >= 0 or (<Entity>other).slot >= 0:  # a restore gives ids out again
            return self is other
        return self.entity_id == (<Entity>other).entity_id and self.store is (<Entity>other).store

    def __repr__(self):
        name = "" if self.entity_name is None else f" {self.entity_name!r}"
        return f"<Entity {self.entity_id}{name}{'' if self.living else ', dead'}>"

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        raise TypeError(f"{describe(self)} cannot be pickled; keep its id instead")


cdef inline Store store_of(Entity entity):
    if entity.store is None:
        check_reachable(entity)
    return entity.store


cdef inline Lifecycle lifecycle_of(Entity entity):
    return <Lifecycle>store_of(entity).lifecycle


cdef inline Record find(Entity entity, object cls):
    cdef Family family = store_of(entity).family(cls)
    check_reachable(entity)
    return look_up(entity.store, family, entity.slot)


@cython.final
cdef class Entities:
    """A sequence of entities with a range of ids, whose objects are made only when asked for."""

    def __cinit__(self, Store store not None, ids):
        self.store = store
        self.ids = ids

    def __len__(self):
        return len(self.ids)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return Entities(self.store, self.ids[index])
        cdef int64_t entity_id = self.ids[index]
        cdef int32_t slot = self.store.slot_with_id(entity_id)
        if slot >= 0:
            return self.store.handle(slot)
        cdef Handle dead = self.store.new_handle()
        dead.entity_id = entity_id
        return dead

    def __repr__(self):
        return f"<{len(self.ids)} entities>"

    def index(self, entity, *bounds):
        return list(self).index(entity, *bounds)

    def count(self, entity):
        return list(self).count(entity)


Sequence.register(Entities)
