cimport cython

from pyengine._core.storage.layout cimport Layout
from pyengine._core.vm.blocks.symbols cimport Symbols


@cython.final
cdef class Source:
    cdef readonly Layout layout
    cdef dict assumed          # name -> the class attribute that the compiler saw
    cdef tuple unshadowed      # the names that an instance must not have
    cdef tuple objects         # the object fields that are read as symbols
    cdef tuple vectors         # those read as vectors: (name, the classes allowed, their count of doubles)
    cdef Symbols symbols
    cdef bint own              # whether it is used on the entity being updated, and not only on others
    cdef bint required         # whether an entity without this component exits
    cdef unsigned int version  # the class's version when the guards last held

    cdef bint holds(self) except -1
    cdef bint suits(self, Layout subclass) except -1
