"""The glTF reader's loops over the numbers of an accessor.

`resources/gltf` calls these, having checked the file so as to give good errors. They check bounds again.
Input is little-endian and may be unaligned; output is bytes in the machine's order.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int8_t, int16_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

cdef enum:
    BYTE = 5120
    UNSIGNED_BYTE = 5121
    SHORT = 5122
    UNSIGNED_SHORT = 5123
    UNSIGNED_INT = 5125
    FLOAT = 5126
    EXPONENT = 0x7F800000


def unpack(
    bytes source not None, Py_ssize_t offset, Py_ssize_t stride, Py_ssize_t count, Py_ssize_t width,
    int component, bint normalized, str code not None,
):
    """`count` elements of `width` components, as the `array` module's "f", "I" or "H"."""
    cdef Py_ssize_t index, lane, size = size_of(component), left = len(source) - offset
    cdef bint as_float = code == "f", as_short = code == "H"
    if not (0 < width <= 16 and stride >= width * size and offset >= 0 and count >= 0):
        raise ValueError("an accessor's layout is impossible")
    if count and (left < width * size or (left - width * size) // stride < count - 1):
        raise ValueError("an accessor is not within its buffer")
    if count > len(source) or count * width > (1 << 29) - 1:
        raise ValueError("an accessor is too long")
    result = PyBytes_FromStringAndSize(NULL, count * width * (2 if as_short else 4))
    cdef char* out = PyBytes_AS_STRING(result)
    cdef const uint8_t* start = <const uint8_t*>PyBytes_AS_STRING(source)
    cdef uint32_t bits
    for index in range(count):
        for lane in range(width):
            bits = little_endian(start + offset + index * stride + lane * size, size)
            if as_short:
                (<uint16_t*>out)[index * width + lane] = <uint16_t>bits
            elif as_float and component != FLOAT:
                (<float*>out)[index * width + lane] = to_float(bits, component, normalized)
            else:
                (<uint32_t*>out)[index * width + lane] = bits
    return result


def substituted(bytes base not None, bytes indices not None, bytes values not None, Py_ssize_t size):
    """A copy of `base`, with `values` in place of the elements, of `size` bytes, that `indices` lists."""
    cdef Py_ssize_t at, count = len(indices) // 4
    if size <= 0 or len(values) // size != count or largest(indices) >= len(base) // size:
        raise ValueError("a sparse accessor does not fit its base")
    result = PyBytes_FromStringAndSize(NULL, len(base))
    cdef char* out = PyBytes_AS_STRING(result)
    memcpy(out, PyBytes_AS_STRING(base), len(base))
    for at in range(count):
        memcpy(out + <Py_ssize_t>words(indices)[at] * size, PyBytes_AS_STRING(values) + at * size, size)
    return result


def selected(bytes source not None, bytes indices not None, Py_ssize_t size):
    """The elements, of `size` bytes, that `indices` lists."""
    cdef Py_ssize_t at, count = len(indices) // 4
    if size <= 0 or largest(indices) >= len(source) // size:
        raise ValueError("an index is not within the elements")
    result = PyBytes_FromStringAndSize(NULL, <object>count * size)
    cdef char* out = PyBytes_AS_STRING(result)
    for at in range(count):
        memcpy(out + at * size, PyBytes_AS_STRING(source) + <Py_ssize_t>words(indices)[at] * size, size)
    return result


def finite(bytes floats not None):
    """The same object if every float is finite; otherwise a copy, with 0 in place of those that are not."""
    cdef Py_ssize_t at
    result = floats
    for at in range(len(floats) // 4):
        if words(floats)[at] & EXPONENT == EXPONENT:
            if result is floats:
                result = PyBytes_FromStringAndSize(PyBytes_AS_STRING(floats), len(floats))
            words(result)[at] = 0
    return result


def never_decreases(bytes floats not None):
    """Whether each float is at least the one before it."""
    cdef Py_ssize_t at
    cdef const float* numbers = <const float*>PyBytes_AS_STRING(floats)
    for at in range(1, len(floats) // 4):
        if numbers[at] < numbers[at - 1]:
            return False
    return True


cpdef long long largest(bytes indices) except -2:
    """Of unsigned 32-bit integers; -1 if there are none."""
    cdef long long most = -1
    cdef Py_ssize_t at
    for at in range(len(indices) // 4):
        most = max(most, <long long>words(indices)[at])
    return most


def largest_joint(bytes joints not None, bytes weights not None):
    """Of the joints that have any weight; -1 if none has. Exporters leave rubbish in the others."""
    cdef int most = -1
    cdef Py_ssize_t at
    for at in range(min(len(joints) // 2, len(weights) // 4)):
        if (<const float*>PyBytes_AS_STRING(weights))[at] != 0:
            most = max(most, <int>(<const uint16_t*>PyBytes_AS_STRING(joints))[at])
    return most


def counting(Py_ssize_t count):
    """0, 1, 2 and so on, as unsigned 32-bit integers."""
    cdef Py_ssize_t at
    result = PyBytes_FromStringAndSize(NULL, <object>count * 4)
    for at in range(count):
        words(result)[at] = <uint32_t>at
    return result


@cython.final
cdef class Compactor:
    """Drops unused vertices. Its table is kept, so that the cost follows the indices and not the vertices."""
    cdef bytearray table  # a word for each vertex; all zero between calls

    def __cinit__(self):
        self.table = bytearray()

    def compact(self, bytes indices not None, Py_ssize_t vertices):
        """The vertices that are used, in order, and the indices into those. None if all are used."""
        cdef Py_ssize_t at, found = 0, count = len(indices) // 4
        cdef uint32_t vertex
        if largest(indices) >= vertices:
            raise ValueError("an index is not within the vertices")
        if len(self.table) // 4 < vertices:
            self.table = bytearray(max(<object>vertices * 4, 2 * len(self.table)))
        used = PyBytes_FromStringAndSize(NULL, 4 * min(count, vertices))
        renumbered = PyBytes_FromStringAndSize(NULL, 4 * count)
        cdef uint32_t* table = <uint32_t*>PyByteArray_AS_STRING(self.table)
        for at in range(count):
            vertex = words(indices)[at]
            if not table[vertex]:
                table[vertex], words(used)[found] = 1, vertex
                found += 1
        if found < vertices:
            qsort(words(used), found, 4, compare)
            for at in range(found):
                table[words(used)[at]] = <uint32_t>at
            for at in range(count):
                words(renumbered)[at] = table[words(indices)[at]]
        for at in range(found):
            table[words(used)[at]] = 0
        return None if found == vertices else (used[:4 * found], renumbered)


cdef int compare(const void* first, const void* second) noexcept nogil:
    cdef uint32_t a = (<const uint32_t*>first)[0], b = (<const uint32_t*>second)[0]
    return (a > b) - (a < b)


cdef inline uint32_t* words(object data) noexcept:
    return <uint32_t*>PyBytes_AS_STRING(data)


cdef Py_ssize_t size_of(int component) except -1:
    if component not in (BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT, FLOAT):
        raise ValueError("there is no such component type")
    return 1 if component <= UNSIGNED_BYTE else 2 if component <= UNSIGNED_SHORT else 4


cdef inline uint32_t little_endian(const uint8_t* at, Py_ssize_t size) noexcept:
    if size == 4:
        return at[0] | <uint32_t>at[1] << 8 | <uint32_t>at[2] << 16 | <uint32_t>at[3] << 24
    return at[0] if size == 1 else at[0] | <uint32_t>at[1] << 8


@cython.cdivision(True)
cdef inline float to_float(uint32_t bits, int component, bint normalized) noexcept:
    cdef double number = bits, full = 4294967295.0
    if component == BYTE:
        number, full = <int8_t>bits, 127
    elif component == SHORT:
        number, full = <int16_t>bits, 32767
    elif component != UNSIGNED_INT:
        full = 255 if component == UNSIGNED_BYTE else 65535
    return <float>(max(number / full, -1.0) if normalized else number)
