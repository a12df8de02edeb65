"""Intrinsics on CPython's containers, and on vectors and boxes: C functions that the typed IR calls.

vm/ir/instructions.h says what an intrinsic may do. Each writes register `a` from `b`, `c` and `e`, whose
types the compiler has guarded, and returns 0 to take the exit. `INTRINSICS` is where the compiler finds them
by name, and where a subsystem registers its own.
"""

from cpython.bytes cimport PyBytes_AS_STRING
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_Clear, PyErr_Occurred
from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc cimport math
from libc.stdint cimport int16_t, int64_t, uint64_t, uintptr_t

from pyengine._core.support.interpreter cimport class_of, pause_gc, resume_gc
from pyengine._core.values.box cimport Box, new_box as make_box
from pyengine._core.values.vec2 cimport Vec2, new_vec2 as make_vec2
from pyengine._core.vm.ir.instructions cimport (
    IrInstruction, IrRegister, ir_box, ir_equal, ir_learn_types, ir_random_word,
)

from pyengine._core.storage.pool import Record
from pyengine._core.vm.ir.frames import ABSENT, UNBOUND

cdef extern from "Python.h":
    ctypedef struct PyDictObject:
        Py_ssize_t ma_used
        void* ma_values
    PyObject* next_of "PyIter_Next"(PyObject* iterator)
    PyObject* item_of "PySequence_GetItem"(PyObject* sequence, Py_ssize_t index)
    PyObject** items_of "PySequence_Fast_ITEMS"(PyObject* sequence)
    double PyFloat_AS_DOUBLE(PyObject* number)
    bint ir_read_int(PyObject* number, int64_t* result)
    Py_ssize_t size_of "Py_SIZE"(PyObject* sequence)

cdef extern from "support/overlap.h":
    bint areas_overlap(const double* a, const double* b)

cdef extern from "intrinsics/text.h":
    int ir_text(IrRegister* r, IrInstruction* step) noexcept

cdef enum:
    DEEPEST_COMPARISON = 4

INTRINSICS = {}
LIBM = {
    "sin": <uintptr_t><void*>math.sin, "cos": <uintptr_t><void*>math.cos, "tan": <uintptr_t><void*>math.tan,
    "asin": <uintptr_t><void*>math.asin, "acos": <uintptr_t><void*>math.acos,
    "atan": <uintptr_t><void*>math.atan, "atan2": <uintptr_t><void*>math.atan2,
    "exp": <uintptr_t><void*>math.exp, "log": <uintptr_t><void*>math.log, "tanh": <uintptr_t><void*>math.tanh,
    "fmod": <uintptr_t><void*>math.fmod, "copysign": <uintptr_t><void*>math.copysign,
}


class _Written:
    """A sample of a class written in Python, from which `ir_learn_types` takes the deallocator."""


ir_learn_types(_Written, Vec2, Box, Record)


cdef int register(str name, IrIntrinsic function) except -1:
    INTRINSICS[name] = <uintptr_t><void*>function
    return 0


cdef int random(IrRegister* r, IrInstruction* step) noexcept:
    cdef double high = ir_random_word(r[step.b].o) >> 5, low = ir_random_word(r[step.b].o) >> 6
    r[step.a].f = (high * 67108864.0 + low) * (1.0 / 9007199254740992.0)
    return 1


cdef int random_bits(IrRegister* r, IrInstruction* step) noexcept:
    if not 0 < r[step.c].i <= 32:
        return 0
    r[step.a].i = ir_random_word(r[step.b].o) >> (32 - r[step.c].i)
    return 1


cdef int new_vec2(IrRegister* r, IrInstruction* step) except -1:
    """`b` is the bytes of its fields' registers."""
    cdef int16_t* fields = <int16_t*>PyBytes_AS_STRING(<object>r[step.b].o)
    made = make_vec2(r[fields[0]].f, r[fields[1]].f)
    return give(&r[step.a], <PyObject*>made)


cdef int new_box(IrRegister* r, IrInstruction* step) except -1:
    cdef int16_t* fields = <int16_t*>PyBytes_AS_STRING(<object>r[step.b].o)
    made = make_box(r[fields[0]].f, r[fields[1]].f, r[fields[2]].f, r[fields[3]].f)
    return give(&r[step.a], <PyObject*>made)


cdef int plain_int(IrRegister* r, IrInstruction* step) noexcept:
    return ir_read_int(r[step.b].o, &r[step.a].i)


cdef int covers(IrRegister* r, IrInstruction* step) noexcept:
    """`collidepoint`, with no branch to mispredict."""
    cdef const double* box = &(<Box>r[step.b].o).x
    cdef double x = r[step.c].f, y = r[step.e].f
    r[step.a].i = <int>(box[0] <= x) & (x < box[0] + box[2]) & (box[1] <= y) & (y < box[1] + box[3])
    return 1


cdef int encloses(IrRegister* r, IrInstruction* step) noexcept:
    """`contains`, with no branch to mispredict."""
    cdef const double* box = &(<Box>r[step.b].o).x
    cdef const double* other = &(<Box>r[step.c].o).x
    cdef double right = box[0] + box[2], bottom = box[1] + box[3]
    r[step.a].i = (
        <int>(box[0] <= other[0]) & (other[0] < right) & (other[0] + other[2] <= right)
        & (box[1] <= other[1]) & (other[1] < bottom) & (other[1] + other[3] <= bottom)
    )
    return 1


cdef int first_overlap(IrRegister* r, IrInstruction* step) noexcept:
    """`collidelist`, for a list or a tuple of boxes."""
    cdef PyObject** items = items_of(r[step.c].o)
    cdef Py_ssize_t index
    r[step.a].i = -1
    for index in range(size_of(r[step.c].o)):
        if class_of(items[index]) != <PyObject*>Box:
            return 0
        if areas_overlap(&(<Box>r[step.b].o).x, &(<Box>items[index]).x):
            r[step.a].i = index
            break
    return 1


cdef int bisect(IrRegister* r, IrInstruction* step) noexcept:
    """Where the float `c` goes in a list or a tuple of numbers. `d` puts it to the left of an equal one."""
    cdef PyObject** items = items_of(r[step.b].o)
    cdef Py_ssize_t middle, low = 0, high = size_of(r[step.b].o)
    cdef int64_t whole = 0
    cdef double item
    while low < high:
        middle = (low + high) >> 1
        if class_of(items[middle]) == <PyObject*>float:
            item = PyFloat_AS_DOUBLE(items[middle])
        elif class_of(items[middle]) == <PyObject*>int and ir_read_int(items[middle], &whole):
            item = <double>whole
            if math.fabs(item) >= 2.0 ** 53:
                return 0
        else:
            return 0
        if (not item < r[step.c].f) if step.d else r[step.c].f < item:
            high = middle
        else:
            low = middle + 1
    r[step.a].i = low
    return 1


cdef inline int give(IrRegister* target, PyObject* value) noexcept:
    Py_XINCREF(value)
    target.o = value
    return 1


cdef int sequence_item(IrRegister* r, IrInstruction* step) noexcept:
    """Item `c` of a string or a deque."""
    cdef int gc = pause_gc()
    r[step.a].o = item_of(r[step.b].o, r[step.c].i) if <Py_ssize_t>r[step.c].i == r[step.c].i else NULL
    if r[step.a].o == NULL:
        PyErr_Clear()
    resume_gc(gc)
    return r[step.a].o != NULL


cdef int take_next(IrRegister* r, IrInstruction* step) noexcept:
    """`next` of an iterator that can be retried after an error. At the end, the result is `c`."""
    cdef int gc = pause_gc()
    r[step.a].o = next_of(r[step.b].o)
    cdef bint failed = r[step.a].o == NULL and PyErr_Occurred() != NULL
    if failed:
        PyErr_Clear()
    resume_gc(gc)
    return not failed and (r[step.a].o != NULL or give(&r[step.a], r[step.c].o))


cdef int equal(IrRegister* r, IrInstruction* step) noexcept:
    """Whether two tuples, or two lists, are equal."""
    r[step.a].i = ir_equal(r[step.b].o, r[step.c].o, DEEPEST_COMPARISON)
    return r[step.a].i >= 0


cdef int position(IrRegister* r, IrInstruction* step) noexcept:
    """The first index of `c`, whose form is `d`, in a list or a tuple; or -1."""
    cdef PyObject* wanted = ir_box(r[step.c], step.d)
    cdef PyObject** items = items_of(r[step.b].o)
    cdef Py_ssize_t index = 0
    cdef int found = 0
    if wanted == NULL:
        return -1
    while found == 0 and index < size_of(r[step.b].o):
        found = items[index] == wanted or ir_equal(items[index], wanted, DEEPEST_COMPARISON)
        index += 1
    Py_XDECREF(wanted)
    r[step.a].i = index - 1 if found else -1
    return found >= 0


cdef int stored_key(IrRegister* r, IrInstruction* step) noexcept:
    """The key of the entry whose value `c` points at."""
    return (<PyDictObject*>r[step.b].o).ma_values == NULL and give(&r[step.a], (<PyObject**>r[step.c].p)[-1])


# A loop over a dict has a cursor: its position in the low half, and how many items remain in the high one.


cdef int dict_cursor(IrRegister* r, IrInstruction* step) noexcept:
    r[step.a].i = <int64_t>(<PyDictObject*>r[step.b].o).ma_used << 32
    return (<PyDictObject*>r[step.b].o).ma_used < 1 << 28


cdef inline int advance(PyObject* mapping, int64_t* cursor, int64_t size, PyObject** entry) noexcept:
    """1 with the key and the value in `entry`; 0 at the end; -1 if the dict has changed."""
    cdef Py_ssize_t place = cursor[0] & 0x7FFFFFFF
    if (<PyDictObject*>mapping).ma_used != size:
        return -1
    if not PyDict_Next(<object>mapping, &place, &entry[0], &entry[1]):
        return 0
    if cursor[0] >> 32 <= 0:
        return -1
    cursor[0] = <int64_t>(<uint64_t>((cursor[0] >> 32) - 1) << 32 | <uint64_t>place)
    return 1


cdef int dict_next(IrRegister* r, IrInstruction* step) noexcept:
    """Gives the next cursor, and borrows the key and the value into the two registers after it."""
    cdef (PyObject*)[2] entry = [NULL, NULL]
    r[step.a].i = r[step.c].i
    cdef int found = advance(r[step.b].o, &r[step.a].i, r[step.e].i, entry)
    r[step.a + 1].o, r[step.a + 2].o = entry[0], entry[1]
    return found > 0


cdef int dict_ended(IrRegister* r, IrInstruction* step) noexcept:
    cdef (PyObject*)[2] entry
    cdef int64_t cursor = r[step.c].i
    return advance(r[step.b].o, &cursor, r[step.e].i, entry) == 0


def peek_entry(mapping, int64_t cursor, int64_t size):
    """The next (key, value); ABSENT at the end; UNBOUND if the dict has changed."""
    cdef (PyObject*)[2] entry
    cdef int found = advance(<PyObject*>mapping, &cursor, size, entry) if isinstance(mapping, dict) else -1
    if found <= 0:
        return UNBOUND if found else ABSENT
    key, value = <object>entry[0], <object>entry[1]
    return key, value


register("text", ir_text)
register("random", random)
register("random_bits", random_bits)
register("new_vec2", <IrIntrinsic>new_vec2)
register("new_box", <IrIntrinsic>new_box)
register("plain_int", plain_int)
register("covers", covers)
register("encloses", encloses)
register("first_overlap", first_overlap)
register("bisect", bisect)
register("sequence_item", sequence_item)
register("take_next", take_next)
register("equal", equal)
register("position", position)
register("stored_key", stored_key)
register("dict_cursor", dict_cursor)
register("dict_next", dict_next)
register("dict_ended", dict_ended)
