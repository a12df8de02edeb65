from pyengine._core.box cimport Box
from pyengine._core.kind cimport Family
from pyengine._core.store cimport Store


cdef list entities_within(Store store, list entities, Box box)
cdef list records_beyond(Store store, Family family, Box box)
