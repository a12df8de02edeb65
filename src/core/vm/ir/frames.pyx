"""The interpreter of the generic form: a stack machine with Python's own meaning for every operation.

This is where specialised code deoptimises to. A run that cannot go on hands its state to these frames, which
finish the call, so nothing runs twice. They are slow, so a frame that keeps looping is handed over to
CPython. compiler/ir/bytecode.py makes the instructions.
"""

cimport cython
from cpython.object cimport PyObject

from pyengine._core.support.interpreter cimport PyFunction_Check, class_of, list_item, tuple_item
from pyengine._core.vm.ir.instructions cimport ir_restore_error, ir_take_error

cdef extern from "frameobject.h":
    ctypedef struct PyThreadState
    ctypedef struct PyCodeObject
    ctypedef struct PyFrameObject
    ctypedef struct PyTracebackObject:
        PyFrameObject* tb_frame
    PyThreadState* PyThreadState_Get()
    object new_frame "(PyObject *)PyFrame_New"(PyThreadState*, PyCodeObject*, object, PyObject*)
    object code_of "(PyObject *)PyFrame_GetCode"(PyFrameObject* frame)
    int PyTraceBack_Here(PyFrameObject* frame)
    int PyException_SetTraceback(object error, object traceback) except -1
    int raise_pending "!!PyErr_Occurred"() except 1
    object PyObject_Vectorcall(object function, PyObject** given, size_t count, PyObject* names)

ctypedef int (*QuietStep)(Frame frame) noexcept

cdef enum:
    GOES_ON, RETURNED, YIELDED
cdef enum:
    MOST_APPLIED = 6
    MOST_TURNS = 2  # backward jumps, after which CPython takes over


@cython.final
@cython.internal
cdef class Marker:
    pass


cdef object unbound = Marker(), absent = Marker()
UNBOUND = unbound  # what is in a local or a cell that has no value
ABSENT = absent  # a value that stands for none, as at the end of an iterator

# The files of the functions that stand in for CPython's own work, which no traceback shows.
cdef set hidden_files = set()
HIDDEN_FILES = hidden_files
TRAMPOLINE = "<trampoline>"  # the last constant of a function that only gives a call the right caller


@cython.final
cdef class Frame:
    """One call of a `Body`, from some instruction on. A generator's frame is an iterator."""

    def __cinit__(self, body, Py_ssize_t position, list slots not None, Frame callee=None, error=None):
        self.body = body
        self.instructions = body.instructions
        self.position = position
        self.slots = slots
        self.callee = callee
        self.error = error

    def __call__(self):
        return None if self.finished else self.run()

    def __iter__(self):
        return self

    def __next__(self):
        if not self.finished:
            value = self.run()
            if not self.finished:
                return value
        raise StopIteration

    cdef object run(self):
        cdef int status = GOES_ON
        while status == GOES_ON:
            # Not `except`, which would change the exception that the game is handling.
            if self.error is None:
                status = (<QuietStep>step)(self)
                if status < 0:
                    self.error, status = ir_take_error(), GOES_ON
            elif not unwind(self):
                self.finished = True
                self.slots.clear()
                error, self.error = self.error, None
                if self.body.is_generator:
                    error = escape_generator(error)
                ir_restore_error(error)
                raise_pending()
        if status == RETURNED:
            self.finished = True
            self.slots.clear()
        result, self.result = self.result, None
        return result


cdef bint unwind(Frame frame) except -1:
    """Whether the frame has a handler for its error."""
    if frame.is_handed_over:
        return False
    if not frame.traced:
        add_traceback(frame.error, frame.body.stand_in(frame.position), frame.body.globals)
    frame.traced = False
    handler = frame.body.handlers[frame.position]
    if handler is None:
        return False
    frame.position, height, wants_position = handler
    while len(frame.slots) > height:
        frame.slots.pop()
    frame.slots += [None, frame.error] if wants_position else [frame.error]
    frame.error = None
    return True


cdef int step(Frame frame) except -1:
    cdef list slots = frame.slots
    cdef Frame callee
    if frame.rest is not None:
        item = next(frame.rest, absent)
        frame.result = None if item is absent else item
        return RETURNED if item is absent else YIELDED
    if frame.callee is not None:
        callee, frame.callee = frame.callee, None
        slots.append(call(frame, [callee], ()))
        frame.position += 1
        return GOES_ON
    code, a, b, c = frame.instructions[frame.position]
    cdef int operation = code
    cdef Py_ssize_t following = frame.position + 1
    if operation == LOAD or operation == FETCH or operation == TAKE:
        if operation == LOAD and slots[a] is unbound:
            unbound_local(b)
        slots.append(slots[a])
        if operation == TAKE:
            slots[a] = unbound
    elif operation == STORE:
        slots[a] = slots.pop()
    elif operation == CONSTANT:
        slots.append(a)
    elif operation == POP:
        slots.pop()
    elif operation == COPY:
        slots.append(slots[-a])
    elif operation == SWAP:
        slots[-1], slots[-a] = slots[-a], slots[-1]
    elif operation == APPLY:
        slots.append(apply(frame, a, b, c))
    elif operation == CALL:
        slots.append(call(frame, [item for item in pop_many(slots, a + 2) if item is not unbound], b))
    elif operation == CALL_SPREAD:
        items = [item for item in pop_many(slots, 4) if item is not unbound]
        slots.append(frame.body.trampoline(frame.position, None)(*items))
    elif operation == UNPACK:
        slots += slots.pop()[::-1]
    elif operation == JUMP:
        following = a
    elif operation == BRANCH:
        if slots.pop() is b:
            following = a
    elif operation == FOR:
        if slots[-1] is absent:
            del slots[-2:]
            following = a
    elif operation == RETURN:
        frame.result = slots.pop()
        return RETURNED
    elif operation == YIELD:
        frame.result, slots[-1] = slots[-1], None
        frame.position = following
        return YIELDED
    else:
        error = slots.pop()
        if not isinstance(error, BaseException):
            raise TypeError("only an exception can be raised again")
        frame.error, frame.traced = error, True
        return GOES_ON
    frame.turns += following <= frame.position
    frame.position = following
    if frame.turns > MOST_TURNS:
        frame.turns = 0
        return hand_over(frame)
    return GOES_ON


cdef int hand_over(Frame frame) except -1:
    """Have CPython finish a frame that is at the top of a loop."""
    function, arguments = frame.body.continuation(frame.position, frame.slots)
    frame.slots.clear()
    frame.is_handed_over = True
    if frame.body.is_generator:
        frame.rest = function(*arguments)
        return GOES_ON
    frame.result = function(*arguments)
    return RETURNED


cdef list pop_many(list slots, Py_ssize_t count):
    cdef list items = slots[len(slots) - count:]
    del slots[len(slots) - count:]
    return items


cdef object apply(Frame frame, object function, Py_ssize_t count, tuple constants):
    """An operator, a load or a store. On numbers and strings it needs no frame to stand in for its caller."""
    cdef (PyObject*)[MOST_APPLIED] given
    cdef Py_ssize_t index, first = len(frame.slots) - count
    cdef bint is_plain = first >= 0 and count + len(constants) <= MOST_APPLIED
    is_plain &= not PyFunction_Check(<PyObject*>function)
    for index in range(count * is_plain):
        given[index] = list_item(<PyObject*>frame.slots, first + index)
        is_plain &= is_plain_value(given[index])
    if not is_plain:
        return call(frame, [function, *pop_many(frame.slots, count), *constants], ())
    for index in range(len(constants)):
        given[count + index] = tuple_item(<PyObject*>constants, index)
    result = PyObject_Vectorcall(function, given, count + len(constants), NULL)
    for _ in range(count):
        frame.slots.pop()
    return result


cdef inline bint is_plain_value(PyObject* value) noexcept:
    cdef PyObject* cls = class_of(value)
    return cls == <PyObject*>float or cls == <PyObject*>int or cls == <PyObject*>str


cdef object call(Frame frame, list items, tuple names):
    cdef Py_ssize_t split = len(items) - len(names)
    if not names and frame.body.is_hidden:
        return items.pop(0)(*items)
    if names:
        keywords = dict(zip(names, items[split:]))
        return frame.body.trampoline(frame.position, None)(items[0], items[1:split], keywords)
    cdef dict known = frame.body.trampolines
    key = frame.position << 16 | split
    trampoline = known.get(key)
    if trampoline is None:
        trampoline = known[key] = frame.body.trampoline(frame.position, split - 1)
    return trampoline(*items)


def suspended_generator(body, position, *slots):
    return Frame(body, position, list(slots))


cpdef unbound_local(name):
    """Raise for an unbound local. A name of None means the argument that `super()` needs."""
    if name is None:
        raise RuntimeError("super(): arg[0] deleted")
    raise UnboundLocalError(f"cannot access local variable '{name}' where it is not associated with a value")


cpdef escape_generator(error):
    """What a generator raises when `error` leaves it."""
    if not isinstance(error, StopIteration):
        return error
    replacement = RuntimeError("generator raised StopIteration")
    replacement.__cause__ = replacement.__context__ = error
    return replacement


cpdef add_traceback(error, stand_in, dict namespace):
    """Show in the traceback a frame of the code `stand_in`, if that is not None."""
    if not isinstance(error, BaseException):
        raise TypeError("only an exception has a traceback")
    strip_traceback(error)
    if stand_in is not None and namespace is not None and type(stand_in) is CODE:
        frame = new_frame(PyThreadState_Get(), <PyCodeObject*>stand_in, namespace, NULL)
        ir_restore_error(error)
        PyTraceBack_Here(<PyFrameObject*>frame)
        ir_take_error()


cdef object CODE = type(compile("", "", "exec"))


cdef int strip_traceback(object error) except -1:
    traceback = BaseException.__traceback__.__get__(error)
    while traceback is not None:
        code = code_of((<PyTracebackObject*>traceback).tb_frame)
        is_trampoline = code.co_consts and code.co_consts[-1] is TRAMPOLINE
        if code.co_filename not in hidden_files and not is_trampoline:
            break
        traceback = traceback.tb_next
    return PyException_SetTraceback(error, traceback)


def hide_file_of(function, *arguments):
    """Hide the Cython file of a function that these arguments make raise, whatever its name."""
    try:
        function(*arguments)
    except Exception as error:
        traceback = error.__traceback__
        while traceback is not None:
            hidden_files.add(traceback.tb_frame.f_code.co_filename)
            traceback = traceback.tb_next


hide_file_of(unbound_local, "")
