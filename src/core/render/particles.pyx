# cython: cdivision=True
"""Stateless particles: each one's position is a closed-form function of its number, its burst and its age.

An emitter keeps only its bursts, and calls `draw_particles` while it is painted. Each particle seeds its own
random sequence, so drawing is deterministic and changes nothing.
"""

cimport cython
from libc.math cimport INFINITY, M_PI, cos, exp, fabs, sin, sqrt
from libc.stdint cimport uint32_t, uint64_t

from pyengine._core.render.brush cimport Brush, orient
from pyengine._core.render.quads cimport Affine, Picture, faded, overlaps
from pyengine._core.support.aabb cimport Aabb, box_at, hull

cdef enum:
    FEWEST_DEAD = 32  # bursts that an Extent covers needlessly before it is worked out afresh


cdef struct Burst:  # particles emitted together; the fields are in the order of the Python tuple
    double time, duration  # the particles are born evenly over `duration`, ending at `time`
    double lifetime, first, count
    double from_x, from_y, x, y
    double angle, spread, speed


cdef struct Style:
    double variation, radius, gravity, drag, spin, size, end_size
    uint32_t color, end_color
    uint64_t seed


cdef Burst burst_of(item) except *:
    cdef Burst burst
    (
        burst.time, burst.duration, burst.lifetime, burst.first, burst.count,
        burst.from_x, burst.from_y, burst.x, burst.y, burst.angle, burst.spread, burst.speed,
    ) = item
    return burst


@cython.final
cdef class Extent:
    """A box around all that one emitter's bursts can reach, for culling. It reads only the new bursts."""
    cdef object newest      # the last burst that it covers
    cdef Py_ssize_t count   # how many it covers, some of which may have died since
    cdef Aabb box           # without gravity
    cdef double lifetime    # the longest

    def meets_view(
        self, Brush brush not None, list puffs not None, double gravity, double radius, double size,
        double end_scale, Picture picture,
    ):
        cdef Py_ssize_t first = len(puffs)
        cdef double shape = 1 if picture is None else 1 + picture.height / picture.width
        cdef double margin = max(size, size * end_scale) * shape + max(radius, 0)
        cdef Burst burst
        cdef double reach
        while first > 0 and puffs[first - 1] is not self.newest:
            first -= 1
        if first == 0 or self.count > 2 * len(puffs) + FEWEST_DEAD:
            first, self.count, self.lifetime = 0, 0, 0
            self.box = Aabb(INFINITY, INFINITY, -INFINITY, -INFINITY)
        for item in puffs[first:]:
            burst = burst_of(item)
            reach = fabs(burst.speed) * burst.lifetime
            self.box = hull(self.box, box_at(burst.x, burst.y, reach, reach))
            self.box = hull(self.box, box_at(burst.from_x, burst.from_y, reach, reach))
            self.newest, self.count, self.lifetime = item, self.count + 1, max(self.lifetime, burst.lifetime)
        cdef Affine* at = &brush.view.at
        cdef double fall = gravity * self.lifetime * self.lifetime / 4  # half of it
        cdef double x = (self.box.left + self.box.right) / 2, y = (self.box.top + self.box.bottom) / 2 + fall
        cdef double across = (self.box.right - self.box.left) / 2 + margin
        cdef double down = (self.box.bottom - self.box.top) / 2 + margin + fabs(fall)
        if self.count and not across + down < INFINITY:
            return True
        return overlaps(
            brush.quads, at.x + x * at.xx + y * at.yx, at.y + x * at.xy + y * at.yy,
            across * fabs(at.xx) + down * fabs(at.yx), across * fabs(at.xy) + down * fabs(at.yy),
        )


def draw_particles(Brush brush not None, puffs, double time, dict settings not None, Picture picture):
    """Draw what is alive at `time`, as squares or as a picture. `settings` has the fields of a Style."""
    cdef Style style = settings
    cdef Burst burst
    cdef uint64_t index
    for item in puffs:
        burst = burst_of(item)
        brush.check()
        if 0 <= burst.first < 1e18 and 0 < burst.count < 1e9:
            for index in range(<uint64_t>burst.count):
                add_particle(brush, &style, &burst, index, time, picture)


cdef inline double next_random(uint64_t* state) noexcept:
    """The next of a SplitMix64 sequence, from 0 up to 1."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = state[0]
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return <double>((bits ^ bits >> 31) >> 11) / 9007199254740992.0


cdef inline uint32_t mix(uint32_t start, uint32_t end, double share) noexcept:
    cdef uint32_t color = 0
    cdef int index
    for index in range(4):
        color |= <uint32_t>(
            (start >> 8 * index & 255) * (1 - share) + (end >> 8 * index & 255) * share + 0.5
        ) << 8 * index
    return color


cdef int add_particle(
    Brush brush, Style* style, Burst* burst, uint64_t index, double time, Picture picture
) except -1:
    cdef uint64_t state = (style.seed << 40) + <uint64_t>burst.first + index
    cdef double early = 1 - (index + 1) / burst.count
    cdef double age = time - burst.time + burst.duration * early
    cdef double lifetime = burst.lifetime * (1 - style.variation * next_random(&state))
    if not 0 <= age < lifetime:
        return 0
    cdef double angle = (burst.angle + burst.spread * (next_random(&state) - 0.5)) * (M_PI / 180)
    cdef double speed = burst.speed * (1 - style.variation * next_random(&state))
    cdef double flown = age, fallen = age * age / 2  # the distances for a speed and a gravity of 1
    if style.drag > 1e-6:
        flown = (1 - exp(-style.drag * age)) / style.drag
        fallen = (age - flown) / style.drag
    cdef double x = burst.x + (burst.from_x - burst.x) * early + cos(angle) * speed * flown
    cdef double y = burst.y + (burst.from_y - burst.y) * early + sin(angle) * speed * flown
    cdef double turn = style.spin * (2 * next_random(&state) - 1) * age, away
    y += style.gravity * fallen
    if style.radius > 0:
        angle, away = 2 * M_PI * next_random(&state), style.radius * sqrt(next_random(&state))
        x, y = x + cos(angle) * away, y + sin(angle) * away
    cdef double share = age / lifetime, size = style.size + (style.end_size - style.size) * share
    cdef uint32_t color = faded(mix(style.color, style.end_color, share), brush.alpha)
    cdef Affine at = brush.view.at
    if not size > 0:
        return 0
    at.x, at.y = at.x + x * at.xx + y * at.yx, at.y + x * at.xy + y * at.yy
    size *= brush.view.zoom
    if picture is None:  # upright on the screen unless it spins, to stay crisp
        orient(&at, turn, size, size)
        return brush.quads.box(&at, 1, 1, color, brush.depth)
    orient(&at, turn - brush.view.rotation, size / picture.width, size / picture.width)
    return brush.quads.picture(&at, picture, color, brush.depth)
