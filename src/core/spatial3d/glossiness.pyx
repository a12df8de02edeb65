"""Converts glTF's older specular-glossiness materials to metallic-roughness ones that reflect as much.

`resources/gltf/materials.py` calls this once for a material's factors, or for each pixel if it has maps.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport pow, sqrt
from libc.stdint cimport uint8_t

cdef enum:
    STEPS = 4095  # of the table from linear light to sRGB

cdef double DIELECTRIC = 0.04  # the reflectance of what is not metal


def convert_factors(diffuse, specular):
    """The base color's red, green and blue, and how metallic it is. All are linear, from 0 to 1."""
    cdef double[3] dull = diffuse, shiny = specular
    cdef double metallic = to_metal(dull, shiny)
    return dull[0], dull[1], dull[2], metallic


@cython.cdivision(True)
def convert_maps(diffuse, specular, factors):
    """The pixels of a color map and of a metallic-roughness map, each of the size of the larger `Pixels`.

    `factors` are the diffuse color's three, the specular color's three, and the glossiness.
    """
    cdef double[7] factor = factors
    cdef double[256] linear
    cdef uint8_t[STEPS + 1] srgb
    cdef double[3] dull, shiny
    cdef double share
    cdef Py_ssize_t x, y, lane
    cdef bytes first = diffuse.data, second = specular.data
    cdef int first_width = diffuse.width, first_height = diffuse.height
    cdef int second_width = specular.width, second_height = specular.height
    for data, wide, high in ((first, first_width, first_height), (second, second_width, second_height)):
        if wide <= 0 or high <= 0 or len(data) != 4 * wide * high:
            raise ValueError("the pixels do not fit their size")
    if not all([0 <= factor[lane] <= 1 for lane in range(7)]):
        raise ValueError("a factor is not from 0 to 1")
    cdef bint is_first = len(first) >= len(second)
    cdef long long width = first_width if is_first else second_width
    cdef long long height = first_height if is_first else second_height
    for x in range(256):
        share = x / 255.0
        linear[x] = share / 12.92 if share <= 0.04045 else pow((share + 0.055) / 1.055, 2.4)
    for x in range(STEPS + 1):
        share = x / <double>STEPS
        share = 12.92 * share if share <= 0.0031308 else 1.055 * pow(share, 1 / 2.4) - 0.055
        srgb[x] = <uint8_t>(255 * share + 0.5)
    colors = PyBytes_FromStringAndSize(NULL, 4 * width * height)
    finishes = PyBytes_FromStringAndSize(NULL, 4 * width * height)
    cdef uint8_t* color = <uint8_t*>PyBytes_AS_STRING(colors)
    cdef uint8_t* finish = <uint8_t*>PyBytes_AS_STRING(finishes)
    cdef const uint8_t* a
    cdef const uint8_t* b
    for y in range(height):
        for x in range(width):
            a = <uint8_t*>first + 4 * (y * <long long>first_height // height * first_width)
            a += 4 * (x * <long long>first_width // width)
            b = <uint8_t*>second + 4 * (y * <long long>second_height // height * second_width)
            b += 4 * (x * <long long>second_width // width)
            for lane in range(3):
                dull[lane], shiny[lane] = linear[a[lane]] * factor[lane], linear[b[lane]] * factor[3 + lane]
            finish[0], finish[3] = 255, 255
            finish[1] = <uint8_t>(255.5 - b[3] * factor[6])
            finish[2] = <uint8_t>(255 * to_metal(dull, shiny) + 0.5)
            for lane in range(3):
                color[lane] = srgb[<int>(STEPS * dull[lane] + 0.5)]
            color[3] = a[3]
            color += 4
            finish += 4
    return width, height, colors, finishes


@cython.cdivision(True)
cdef inline double to_metal(double* color, const double* specular) noexcept:
    """How metallic it is. The diffuse `color` becomes the base color."""
    cdef double shine = max(specular[0], specular[1], specular[2])
    if shine <= DIELECTRIC:
        return 0
    cdef double diffuse = max(color[0], color[1], color[2])
    cdef double b = diffuse * (1 - shine) / (1 - DIELECTRIC) + shine - 2 * DIELECTRIC
    cdef double metallic = (sqrt(b * b + 4 * DIELECTRIC * (shine - DIELECTRIC)) - b) / (2 * DIELECTRIC)
    cdef int lane
    metallic = min(max(metallic, 0.0), 1.0)
    for lane in range(3):
        color[lane] += (specular[lane] - color[lane]) * metallic * metallic
    return metallic
