from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.storage.store cimport Handle


cdef class RecipeCore:
    pass


cdef Handle spawn_prefab(Lifecycle lifecycle, tuple items, object name, object order, object parent)
cdef int load(Handle handle) except -1
cdef int unload(Handle handle) except -1


cdef inline bint has_recipe(tuple items) noexcept:
    for item in items:
        if isinstance(item, RecipeCore):
            return True
    return False
