cimport cython


@cython.final
cdef class Rule:
    cdef readonly object cls      # a component or manager class
    cdef readonly object phase
    cdef readonly tuple before, after  # the classes that it must precede and follow, inherited ones included
    cdef readonly object subject  # the component class that a manager serves, else None
    cdef int rank                 # among classes that nothing else orders, the lower goes first
    cdef Py_ssize_t serial        # the position in the order of definition

    cdef bint acts(self) except -1
    cdef bint stands_for(self, object named) except -1


cdef Rule rule_of(object cls)
cdef list sort_rules(list present)
