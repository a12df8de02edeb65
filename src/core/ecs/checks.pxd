from pyengine._core.ecs.registry cimport Registry
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle


cdef int check_name(object name) except -1
cdef Archetype extend(Registry registry, Archetype archetype, tuple components, Handle handle, str call)
cdef tuple to_supply(Archetype archetype)
cdef int check_siblings(Archetype archetype, Handle handle, str call) except -1
cdef object already_attached(Record record, Handle handle)
cdef object restored_meanwhile()


cdef inline int check_admitted(Archetype archetype) except -1:
    """Check this last: the other checks may run Python, and a restore can undo a class's admission."""
    if not archetype.admitted:
        raise restored_meanwhile()
    return 0


cdef inline int check_unattached(tuple components, Handle handle) except -1:
    for record in components:
        if (<Record>record).handle is not None:
            raise already_attached(<Record>record, handle)
    return 0
