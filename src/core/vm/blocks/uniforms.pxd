cimport cython

from pyengine._core.storage.layout cimport Cell
from pyengine._core.vm.blocks.symbols cimport Symbols


cpdef enum Origin:
    GLOBAL   # `holder` is a function
    CLOSURE  # `holder` is a cell
    CLASS    # `holder` is a component class, read through an instance that does not shadow the name
    SUPER    # `holder` is a class and one of its bases, after which the search starts
    MANAGER
    WORLD


cpdef enum Expectation:
    A_FLOAT, AN_INT, A_BOOL
    A_SYMBOL      # other than None
    THE_SAME      # the very object that the compiler saw
    THE_METHOD    # the function that it saw, bound to the object before the last dot
    OTHER_OBJECT  # any value but a number or a symbol
    UNREADABLE    # missing, or not readable without running Python


@cython.final
cdef class Input:
    cdef Origin origin
    cdef object holder         # where the path starts; see Origin
    cdef tuple namespaces      # a GLOBAL's dicts
    cdef str name
    cdef tuple attributes      # the steps of the path after `name`
    cdef tuple arguments       # the arguments with which the last attribute is called, or None
    cdef Symbols symbols
    cdef readonly Expectation expectation
    cdef readonly object seen  # the object expected by THE_SAME and THE_METHOD

    cdef bint holds_a_world(self) noexcept
    cdef object peek(self, object manager, object world)
    cdef bint read(self, object manager, object world, Cell* cell) except -1
