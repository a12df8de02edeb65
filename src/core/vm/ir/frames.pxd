cimport cython


cpdef enum Generic:  # each instruction is (operation, a, b, c)
    LOAD         # push local a; if it is unbound, raise an error that names b
    FETCH        # the same, with no check for an unbound local
    TAKE         # FETCH, and unbind the local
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
    cdef object body          # the function in generic form: a Body from compiler/ir
    cdef list instructions
    cdef Py_ssize_t position  # the index of the current instruction
    cdef list slots           # the locals, then the stack
    cdef Frame callee         # an inlined call that must end first
    cdef object error         # an exception to raise at `position`, or None
    cdef bint traced          # whether the error's traceback has this frame already
    cdef object result
    cdef bint finished
    cdef int turns            # the number of backward jumps taken
    cdef bint is_handed_over  # whether CPython has taken over, handlers and traceback included
    cdef object rest          # CPython's generator, once that has taken over

    cdef object run(self)


cpdef add_traceback(error, stand_in, dict namespace)
cdef int strip_traceback(object error) except -1
