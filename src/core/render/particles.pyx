# cython: cdivision=True
"""Drawing particles. None is stored: where each is follows from its number, its puff and its age."""

from libc.math cimport M_PI, cos, exp, sin, sqrt
from libc.stdint cimport uint32_t, uint64_t

from pyengine._core.render.brush cimport Brush, orient
from pyengine._core.render.quads cimport Picture, Placement, faded


cdef struct Puff:  # particles that were let out together; the fields are in the order of its tuple
    double time, duration  # they are born evenly through `duration`, up to `time`
    double lifetime, first, count
    double from_x, from_y, x, y
    double angle, spread, speed


cdef struct Style:
    double variation, radius, gravity, drag, spin, size, end_size
    uint32_t color, end_color
    uint64_t seed


def draw_particles(Brush brush not None, puffs, double time, dict settings not None, Picture picture):
    """Draw what is alive at `time`, as squares or as a picture. `settings` has the fields of a Style."""
    cdef Style style = settings
    cdef Puff puff
    cdef uint64_t index
    for item in puffs:
        (
            puff.time, puff.duration, puff.lifetime, puff.first, puff.count,
            puff.from_x, puff.from_y, puff.x, puff.y, puff.angle, puff.spread, puff.speed,
        ) = item
        brush.check()
        if 0 <= puff.first < 1e18 and 0 < puff.count < 1e9:
            for index in range(<uint64_t>puff.count):
                add_particle(brush, &style, &puff, index, time, picture)


cdef inline double chance(uint64_t* state) noexcept:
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
    Brush brush, Style* style, Puff* puff, uint64_t index, double time, Picture picture
) except -1:
    cdef uint64_t state = (style.seed << 40) + <uint64_t>puff.first + index
    cdef double early = 1 - (index + 1) / puff.count
    cdef double age = time - puff.time + puff.duration * early
    cdef double lifetime = puff.lifetime * (1 - style.variation * chance(&state))
    if not 0 <= age < lifetime:
        return 0
    cdef double angle = (puff.angle + puff.spread * (chance(&state) - 0.5)) * (M_PI / 180)
    cdef double speed = puff.speed * (1 - style.variation * chance(&state))
    cdef double flown = age, fallen = age * age / 2  # for a speed and a gravity of 1
    if style.drag > 1e-6:
        flown = (1 - exp(-style.drag * age)) / style.drag
        fallen = (age - flown) / style.drag
    cdef double x = puff.x + (puff.from_x - puff.x) * early + cos(angle) * speed * flown
    cdef double y = puff.y + (puff.from_y - puff.y) * early + sin(angle) * speed * flown
    cdef double turn = style.spin * (2 * chance(&state) - 1) * age, away
    y += style.gravity * fallen
    if style.radius > 0:
        angle, away = 2 * M_PI * chance(&state), style.radius * sqrt(chance(&state))
        x, y = x + cos(angle) * away, y + sin(angle) * away
    cdef double share = age / lifetime, size = style.size + (style.end_size - style.size) * share
    cdef uint32_t color = faded(mix(style.color, style.end_color, share), brush.alpha)
    cdef Placement at = brush.view.at
    if not size > 0:
        return 0
    at.x, at.y = at.x + x * at.xx + y * at.yx, at.y + x * at.xy + y * at.yy
    size *= brush.view.zoom
    if picture is None:  # upright on the screen unless it spins, to stay crisp
        orient(&at, turn, size, size)
        return brush.quads.box(&at, 1, 1, color, brush.depth)
    orient(&at, turn - brush.view.rotation, size / picture.width, size / picture.width)
    return brush.quads.picture(&at, picture, color, brush.depth)
