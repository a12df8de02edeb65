cimport cython

from pyengine._core.storage.layout cimport Layout
from pyengine._core.vm.blocks.symbols cimport Symbols


@cython.final
cdef class Source:
    cdef readonly Layout layout
    cdef dict assumed      # name -> what the class had under it
    cdef tuple unshadowed  # the names that an instance must not have
    cdef tuple objects     # the object fields that are read as symbols
    cdef Symbols symbols
    cdef bint own          # used on the entity being updated, and not only on others
    cdef bint required     # an entity without this component exits
    cdef unsigned int version

    cdef bint holds(self) except -1
    cdef bint suits(self, Layout subclass) except -1
