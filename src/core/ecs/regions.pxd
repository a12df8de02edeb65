from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.store cimport Store
from pyengine._core.support.aabb cimport Aabb


cdef list entities_within(Store store, list entities, Aabb box)
cdef list records_beyond(Store store, Family family, Aabb box)
