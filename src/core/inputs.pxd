cimport cython

from pyengine._core.layout cimport Cell, Layout


cpdef enum Origin:
    GLOBAL   # `holder` is a function
    CLOSURE  # `holder` is a cell
    CLASS    # `holder` is a component class, read through an instance that does not shadow the name
    MANAGER


cpdef enum Expectation:
    A_FLOAT, AN_INT, A_BOOL
    THE_SAME       # the very object that the compiler saw
    OTHER_OBJECT   # any but a number or None
    UNREADABLE     # missing, or not to be had without running Python


@cython.final
cdef class Input:
    cdef Origin origin
    cdef object holder
    cdef tuple namespaces  # a GLOBAL's dicts
    cdef str name
    cdef tuple attributes
    cdef readonly Expectation expectation
    cdef readonly object seen

    cdef object peek(self, object manager)
    cdef bint read(self, object manager, Cell* cell) except -1


@cython.final
cdef class Source:
    cdef readonly Layout layout
    cdef dict assumed      # name -> what the class had under it
    cdef tuple unshadowed  # the names that an instance must not have
    cdef bint required     # an entity without this component exits
    cdef unsigned int version

    cdef bint holds(self) except -1
