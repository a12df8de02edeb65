# cython: cdivision=True
"""Changes to the alpha of RGBA pixels, which are too many for a loop in Python."""

from libc.stdint cimport uint8_t


def clear_color(bytes pixels not None, uint8_t red, uint8_t green, uint8_t blue):
    """The pixels with those of one color made transparent."""
    changed = bytearray(pixels)
    cdef uint8_t* dots = changed
    cdef Py_ssize_t at
    for at in range(0, len(pixels) - 3, 4):
        if dots[at] == red and dots[at + 1] == green and dots[at + 2] == blue:
            dots[at] = dots[at + 1] = dots[at + 2] = dots[at + 3] = 0
    return bytes(changed)


def unmultiply(bytes pixels not None):
    """Convert premultiplied alpha, which blending onto transparency leaves, back to straight alpha."""
    changed = bytearray(pixels)
    cdef uint8_t* dots = changed
    cdef Py_ssize_t at, channel
    cdef unsigned int alpha
    for at in range(0, len(pixels) - 3, 4):
        alpha = dots[at + 3]
        if 0 < alpha < 255:
            for channel in range(at, at + 3):
                dots[channel] = min((dots[channel] * 255u + alpha // 2) // alpha, 255u)
    return bytes(changed)
