"""Copying rectangles of RGBA pixels into and out of the pages that textures are made from."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy


def paste(
    bytearray page not None, Py_ssize_t page_width, int x, int y,
    bytes source not None, Py_ssize_t source_width, region, bint border,
):
    """Copy an (x, y, width, height) to (x, y). `border` repeats the edge pixels, against texture bleeding."""
    cdef Py_ssize_t row, left, top, width, height
    cdef const char* start
    cdef char* out
    left, top, width, height = region
    check(len(source), source_width, left, top, width, height)
    check(len(page), page_width, x - border, y - border, width + 2 * border, height + 2 * border)
    for row in range(-border, height + border):
        start = <char*>source + 4 * ((top + min(max(row, 0), height - 1)) * source_width + left)
        out = <char*>page + 4 * ((y + row) * page_width + x)
        memcpy(out, start, 4 * width)
        if border:
            memcpy(out - 4, start, 4)
            memcpy(out + 4 * width, start + 4 * (width - 1), 4)


def extract(page, Py_ssize_t page_width, region, bint faded):
    """A region as 0xAARRGGBB words; with premultiplied alpha if `faded`."""
    cdef Py_ssize_t x, y, left, top, width, height
    cdef const uint8_t* dot
    cdef uint32_t red, green, blue, alpha
    left, top, width, height = region
    if type(page) is not bytes and type(page) is not bytearray:
        raise TypeError("a page is bytes or a bytearray")
    check(len(page), page_width, left, top, width, height)
    words = PyBytes_FromStringAndSize(NULL, 4 * width * height)
    cdef uint32_t* out = <uint32_t*>PyBytes_AS_STRING(words)
    for y in range(height):
        dot = <const uint8_t*>page + 4 * ((top + y) * page_width + left)
        for x in range(width):
            red, green, blue, alpha = dot[4 * x], dot[4 * x + 1], dot[4 * x + 2], dot[4 * x + 3]
            if faded and alpha < 255:
                red, green, blue = red * alpha // 255, green * alpha // 255, blue * alpha // 255
            out[y * width + x] = alpha << 24 | red << 16 | green << 8 | blue
    return words


cdef int check(
    Py_ssize_t size, Py_ssize_t stride, Py_ssize_t x, Py_ssize_t y, Py_ssize_t width, Py_ssize_t height
) except -1:
    if not (x >= 0 and y >= 0 and 0 < width <= stride and x <= stride - width):
        raise ValueError("the region is not within the pixels")
    if not 0 < height <= size // 4 // stride - y:
        raise ValueError("the region is not within the pixels")
    return 0
