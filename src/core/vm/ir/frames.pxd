cimport cython


cpdef enum Generic:  # each instruction is (operation, a, b, c)
    LOAD         # push local a; if it is unbound, raise an error that names b
    FETCH        # the same, unbound or not
    TAKE         # the same, and unbind it
    STORE        # pop into local a
    CONSTANT     # push a
    POP
    COPY         # push the item that is a from the top
    SWAP         # exchange the top with the item that is a from it
    APPLY        # replace b items with a(*items, *c)
    CALL         # replace a + 2 items, but for unbound ones, with a call; the last arguments have the names b
    CALL_SPREAD  # replace four items, but for unbound ones, with function(*arguments, **keywords)
    UNPACK       # replace a tuple with its a items, the first uppermost
    JUMP         # to a
    BRANCH       # pop a bool, and jump to a if it is b
    FOR          # if the top is ABSENT, pop it and the iterator, and jump to a
    RETURN
    YIELD
    RERAISE      # pop an exception, and unwind with its traceback as it is


@cython.final
cdef class Frame:
    cdef object body
    cdef list instructions
    cdef Py_ssize_t position
    cdef list slots      # the locals, then the stack
    cdef Frame callee    # an inlined call that must end first
    cdef object error    # to be raised at `position`
    cdef bint traced     # the error's traceback has this frame already
    cdef object result
    cdef bint finished
    cdef int turns       # of its loops
    cdef bint is_handed_over  # so CPython has run its handlers, and put it in any traceback
    cdef object rest     # CPython's generator, once that has taken over from it

    cdef object run(self)


cpdef add_traceback(error, stand_in, dict namespace)
cdef int strip_traceback(object error) except -1
