from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.store cimport Store
from pyengine._core.support.aabb cimport Box


cdef list entities_within(Store store, list entities, Box box)
cdef list records_beyond(Store store, Family family, Box box)
