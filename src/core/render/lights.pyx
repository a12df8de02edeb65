# cython: cdivision=True
"""The lights of one view, and the light map that they make: the ambient color, plus each light's share.

The renderer multiplies the world by that map. `fill` works it out for devices that have no shaders. The
OpenGL device reads `records` instead, and its light.glsl has the same formulas.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, fabsf, sqrt, sqrtf
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from pyengine._core.render.brush cimport Brush, orient, sine_and_cosine
from pyengine._core.render.quads cimport Affine, in_memory_order, overlaps
from pyengine._core.render.shadows cimport FACE, RAYS, Depth, cast_shadows
from pyengine._core.support.memory cimport grown_capacity, resize

from pyengine._core.support.errors import LimitError

cdef enum:
    MOST_SHADOWS = 2048  # lights in one view that have a solid in reach
    SOAK = 24            # pixels of the world that light sinks into a solid, so that a wall shows its face

cdef double FARTHEST = 1e9  # pixels


cdef struct Lamp:
    float x, y           # on the screen
    float radius         # in the world
    float shadow         # the index of its shadow map, or -1
    float red, green, blue, reach  # 1 is full strength; `reach` is the radius on the screen
    float aim_x, aim_y   # in the world
    float edge, core     # the cosines of the angles from the aim at which it is dark, and at full strength


@cython.final
cdef class Lights:
    cdef readonly int width, height
    cdef readonly uint32_t ambient
    cdef readonly float cosine, sine  # from the screen to the world, with the zoom
    cdef Lamp* lamps
    cdef Depth* depths                # RAYS for each shadow map
    cdef Py_ssize_t count, capacity, shadow_count, shadow_capacity

    def __dealloc__(self):
        PyMem_Free(self.lamps)
        PyMem_Free(self.depths)

    def __len__(self):
        return self.count

    def begin(self, int width, int height, uint32_t ambient):
        self.width, self.height, self.ambient = max(width, 0), max(height, 0), ambient
        self.count = self.shadow_count = 0

    def place(self, Brush brush not None, double radius):
        """Where in the world the brush is; None if a light of this radius there cannot be seen."""
        cdef double reach = radius * brush.view.zoom
        if brush.depth.screen or not overlaps(brush.quads, brush.at.x, brush.at.y, reach, reach):
            return None
        return brush.pose.x, brush.pose.y

    def add(
        self, Brush brush not None, double radius, uint32_t color, double intensity, double angle,
        double spread, double softness, bytes occluders not None,
    ):
        """A light at the brush, among the solids that `SpaceCore._occluders` gave."""
        cdef Lamp lamp
        cdef double zoom = brush.view.zoom, sine, cosine
        cdef double strength = min(intensity * brush.alpha, 1000) * (color & 255) / (255 * 255)
        if not (radius > 1e-6 and strength > 0 and spread > 0 and 1e-9 < zoom < FARTHEST):
            return
        if not fabs(brush.at.x) + fabs(brush.at.y) < FARTHEST:
            return
        radius = min(radius, FARTHEST)
        self.cosine, self.sine = <float>(brush.view.at.xx / zoom ** 2), <float>(brush.view.at.yx / zoom ** 2)
        lamp.x, lamp.y = <float>brush.at.x, <float>brush.at.y
        lamp.radius, lamp.reach = <float>radius, <float>(radius * zoom)
        lamp.red, lamp.green = <float>((color >> 24) * strength), <float>((color >> 16 & 255) * strength)
        lamp.blue = <float>((color >> 8 & 255) * strength)
        lamp.aim_x, lamp.aim_y, lamp.edge, lamp.core = 0, 0, -2, -1
        if spread < 360:
            aim(&lamp, brush, angle)
            sine_and_cosine(spread / 2, &sine, &cosine)
            lamp.edge = <float>cosine
            sine_and_cosine(spread / 2 * (1 - min(softness, 1) if softness > 0 else 1), &sine, &cosine)
            lamp.core = <float>max(cosine, lamp.edge + 1e-5)
        lamp.shadow = add_shadow(self, occluders, brush.pose.x, brush.pose.y) - 1
        if self.count == self.capacity:
            resize(&self.lamps, grown_capacity(self.capacity, 0), sizeof(Lamp))
            self.capacity = grown_capacity(self.capacity, 0)
        self.lamps[self.count] = lamp
        self.count += 1

    def records(self):
        """The bytes of each Lamp, and of each shadow map."""
        lamps = (<char*>self.lamps)[: self.count * sizeof(Lamp)] if self.count else b""
        size = self.shadow_count * RAYS * sizeof(Depth)
        return lamps, (<char*>self.depths)[:size] if size else b""

    def fill(self, bytearray pixels not None):
        """Write the light map as RGBA."""
        cdef Py_ssize_t index, size = <Py_ssize_t>self.width * self.height
        cdef uint32_t word = in_memory_order(self.ambient | 255)
        cdef uint8_t* dots = pixels
        if len(pixels) != 4 * size:
            raise ValueError("a light map has the size of its view")
        for index in range(size):
            memcpy(dots + 4 * index, &word, 4)
        for index in range(self.count):
            shine(self, &self.lamps[index], dots)


cdef void aim(Lamp* lamp, Brush brush, double angle) noexcept:
    """A light turns and mirrors with its entity, but is not stretched."""
    cdef Affine at
    cdef double sine, cosine
    orient(&at, brush.pose.rotation, -1 if brush.pose.scale_x < 0 else 1, -1 if brush.pose.scale_y < 0 else 1)
    sine_and_cosine(angle, &sine, &cosine)
    lamp.aim_x, lamp.aim_y = <float>(cosine * at.xx + sine * at.yx), <float>(cosine * at.xy + sine * at.yy)


cdef Py_ssize_t add_shadow(Lights lights, bytes occluders, double x, double y) except -1:
    """The number of the new shadow map, from 1; or 0 if there is no shadow."""
    if not occluders:
        return 0
    if lights.shadow_count == MOST_SHADOWS:
        raise LimitError(
            f"at most {<int>MOST_SHADOWS:,} lights cast shadows in one view; give small ones shadows=False"
        )
    if lights.shadow_count == lights.shadow_capacity:
        resize(&lights.depths, (2 * lights.shadow_count + 1) * RAYS, sizeof(Depth))
        lights.shadow_capacity = 2 * lights.shadow_count + 1
    if not cast_shadows(occluders, x, y, &lights.depths[lights.shadow_count * RAYS]):
        return 0
    lights.shadow_count += 1
    return lights.shadow_count


cdef inline int clamped(double value, int most) noexcept:
    return 0 if not value > 0 else most if value >= most else <int>value


cdef inline float unit(float value) noexcept:
    """From 0 to 1; 0 for a NaN."""
    return min(value, <float>1) if value > 0 else 0


cdef void shine(Lights lights, const Lamp* lamp, uint8_t* dots) noexcept:
    cdef const Depth* depths = NULL if lamp.shadow < 0 else &lights.depths[<Py_ssize_t>lamp.shadow * RAYS]
    cdef float cosine = lights.cosine, sine = lights.sine, scale = 1 / (lamp.radius * lamp.radius)
    cdef float red = 255 * lamp.red, green = 255 * lamp.green, blue = 255 * lamp.blue, half = 0.5
    cdef float across, down, x, y, square, share, cone
    cdef double chord
    cdef int row, column
    cdef uint8_t* dot
    cdef int top = clamped(lamp.y - lamp.reach, lights.height)
    for row in range(top, clamped(lamp.y + lamp.reach + 1, lights.height)):
        down = row + half - lamp.y
        chord = sqrt(max(<double>lamp.reach * lamp.reach - <double>down * down, 0))
        for column in range(clamped(lamp.x - chord, lights.width), clamped(lamp.x + chord + 1, lights.width)):
            across = column + half - lamp.x
            x, y = across * cosine - down * sine, across * sine + down * cosine
            square = x * x + y * y
            share = unit(1 - square * scale)
            share *= share
            if lamp.edge >= -1 and square > 0:
                cone = x * lamp.aim_x + y * lamp.aim_y
                if cone * fabsf(cone) <= square * lamp.edge * fabsf(lamp.edge):  # outside it, with no root
                    continue
                cone = unit((cone / sqrtf(square) - lamp.edge) / (lamp.core - lamp.edge))
                share *= cone * cone * (3 - 2 * cone)
            if depths != NULL and share > 0:
                share *= visibility(depths, x, y)
            if share > 0:
                dot = dots + 4 * (<Py_ssize_t>row * lights.width + column)
                dot[0] = <uint8_t>min(dot[0] + <int>(red * share + half), 255)
                dot[1] = <uint8_t>min(dot[1] + <int>(green * share + half), 255)
                dot[2] = <uint8_t>min(dot[2] + <int>(blue * share + half), 255)


cdef inline float visibility(const Depth* depths, float x, float y) noexcept:
    """A blend of the two nearest rays, which softens a shadow's edge."""
    cdef float distance = max(fabsf(x), fabsf(y)), side = y
    cdef int face = x < 0
    if distance == 0:
        return 1
    if fabsf(y) > fabsf(x):
        face, side = 2 + (y < 0), x
    cdef float place = (side / distance + 1) * <float>(FACE / 2) - <float>0.5
    place = min(max(place, <float>0), <float>(FACE - 1))
    cdef int ray = min(<int>place, FACE - 2)
    depths += face * FACE + ray
    cdef float one = lit(depths[0], distance)
    return one + (lit(depths[1], distance) - one) * (place - ray)


cdef inline float lit(Depth depth, float distance) noexcept:
    if distance <= depth.enter:
        return 1
    return 0 if distance >= depth.leave else unit(1 - (distance - depth.enter) * <float>(1.0 / SOAK))
