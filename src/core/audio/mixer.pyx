"""A software mixer: resamples each playback, ramps its gain, sums them, and limits the peaks.

A back end gives `Mixer.callback` to its audio device, whose thread runs it without the GIL. Python stages its
changes on each `Playback`, and `Mixer.commit` publishes them together, so sounds that start in one frame
start on the same sample. One lock guards all that the audio thread reads. Nothing that holds it runs Python.

Samples are 16-bit stereo, and a frame is one sample for each ear. They stay at their file's rate and are
resampled as they play, across the seam of a loop too, which is why a loop is seamless at any rate.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_release_lock, PyThread_type_lock,
)
from libc.math cimport M_PI, ceil, cos, fabs, floor, log2, sin
from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint8_t, uintptr_t
from libc.string cimport memcpy, memset

cdef enum:
    FRAME = 4           # bytes
    BLOCK = 256         # frames that are mixed at a time; also the length of a gain ramp and of the lookahead
    TAPS = 16           # of the windowed sinc filter
    PHASES = 512        # positions between two frames that the filter is tabulated for
    FILTERS = 9         # cutoffs, a quarter of an octave apart
    FASTEST = 64        # source frames for each output frame
    HISTORY = BLOCK * FASTEST + TAPS  # frames that a stream keeps behind its position, for resuming
    HOLD = 8            # blocks for which the limiter keeps its gain after a peak

cdef float FULL_SCALE = 32768  # the limiter leaves anything up to this untouched
cdef float CEILING = 29500     # and brings louder peaks down to this
cdef float RELEASE = 1.015     # gain regained in each block: 22 dB a second
cdef double FARTHEST = 1e15    # frames; a double still counts them exactly

ctypedef struct Controls:
    float left, right   # gains
    double step         # source frames for each output frame
    const float* filter
    bint paused, stopped

ctypedef struct Source:
    const int16_t* samples
    int64_t length                # the frame at which it ends, or INT64_MAX
    int64_t written               # how many frames exist so far; INT64_MAX unless a stream is being decoded
    int64_t loop_start, loop_end  # loop_end is 0 for no loop; a stream loops over its ring buffer
    double position               # counts on through loops; negative before it begins
    Controls controls
    float left, right             # the gains at the end of the last block
    bint fades_in, started, resting, ended

ctypedef struct Bus:
    Source** sources
    Py_ssize_t count
    float[2 * (BLOCK * FASTEST + TAPS + 1)] window  # the source frames that one block reads
    float[2 * BLOCK] resampled
    float[2 * BLOCK] newest       # the limiter looks at this block while it outputs the one before
    float[2 * BLOCK] delayed
    float gain, delayed_room      # the limiter's gain, and the most that `delayed` can take
    int holding
    int16_t[2 * BLOCK] output
    int unread                    # bytes at the end of `output`

cdef float[FILTERS][(PHASES + 1) * TAPS] filters
cdef bint[FILTERS] tabulated

cdef PyThread_type_lock lock = PyThread_allocate_lock()
if lock == NULL:
    raise MemoryError()


@cython.final
@cython.no_gc
cdef class Playback:
    """One run through some samples, from the frame `position`.

    Give it all of them as `data`, or the `capacity` in frames of a ring buffer that `write` keeps filled.
    """

    cdef Source source
    cdef Controls staged
    cdef bytes data
    cdef int16_t* ring
    cdef readonly bint ended  # as of the last commit

    def __cinit__(
        self, bytes data, double position, int64_t loop_start=0, int64_t loop_end=0, int capacity=0,
        bint fades_in=False,
    ):
        if not -FARTHEST < position < FARTHEST:
            raise ValueError("the position is out of range")
        if data is None:
            if capacity < 4 * HISTORY:
                raise ValueError("the ring buffer is too small")
            self.ring = <int16_t*>PyMem_Calloc(capacity, FRAME)
            if self.ring == NULL:
                raise MemoryError()
            self.source.samples, self.source.loop_end, self.source.length = self.ring, capacity, INT64_MAX
        else:
            if loop_end and not 0 <= loop_start < loop_end <= len(data) // FRAME:
                raise ValueError("the loop is not within the samples")
            self.data = data
            self.source.samples, self.source.written = <const int16_t*><const char*>data, INT64_MAX
            self.source.loop_start, self.source.loop_end = loop_start, loop_end
            self.source.length = INT64_MAX if loop_end else len(data) // FRAME
        self.source.position, self.source.fades_in = position, fades_in
        self.staged.step, self.staged.filter = 1, filter_for(1)

    def __dealloc__(self):
        PyMem_Free(self.ring)

    def control(self, double left, double right, double step, bint paused):
        """Stage the gains, the source frames for each output frame, and whether it waits."""
        if not (0 <= left <= 2 and 0 <= right <= 2 and step > 0):
            raise ValueError("a gain or the step is out of range")
        self.staged.left, self.staged.right, self.staged.paused = <float>left, <float>right, paused
        self.staged.step = min(step, <double>FASTEST)
        self.staged.filter = filter_for(self.staged.step)

    def stop(self):
        """Stage its end. It fades out over one block."""
        self.staged.stopped = True

    def room(self):
        """How many frames `write` can take now."""
        cdef int64_t room
        PyThread_acquire_lock(lock, WAIT_LOCK)
        room = room_in(&self.source)
        PyThread_release_lock(lock)
        return room

    def write(self, bytes data not None):
        """Append frames to a stream."""
        cdef Source* source = &self.source
        cdef int64_t count = len(data) // FRAME, at, first
        cdef const char* frames = data
        cdef bint fits
        PyThread_acquire_lock(lock, WAIT_LOCK)
        fits = 0 < count <= room_in(source)
        if fits:
            at = source.written % source.loop_end
            first = min(count, source.loop_end - at)
            memcpy(self.ring + 2 * at, frames, first * FRAME)
            memcpy(self.ring, frames + first * FRAME, (count - first) * FRAME)
            source.written += count
        PyThread_release_lock(lock)
        if count and not fits:
            raise ValueError("there is no room for that many frames")

    def finish(self):
        """Say that a stream has no more frames."""
        PyThread_acquire_lock(lock, WAIT_LOCK)
        if self.source.written != INT64_MAX:
            self.source.length, self.source.written = self.source.written, INT64_MAX
        PyThread_release_lock(lock)


@cython.final
@cython.no_gc
cdef class Mixer:
    """Keep it alive for as long as a device may run its callback."""

    cdef Bus bus
    cdef list committed  # owns what `bus.sources` points into
    cdef list added

    def __cinit__(self):
        self.committed, self.added = [], []
        self.bus.gain = self.bus.delayed_room = 1

    def __dealloc__(self):
        PyMem_Free(self.bus.sources)

    def callback(self):
        """The addresses of a `void f(void* context, uint8_t* output, int bytes)` and of its context."""
        return <uintptr_t>fill, <uintptr_t>&self.bus

    def add(self, Playback playback not None):
        """Stage a playback's start."""
        self.added.append(playback)

    def commit(self, bint clear=False):
        """Publish what is staged, and let go of the playbacks that have ended; with `clear`, of them all."""
        cdef list playbacks = [item for item in self.committed + self.added if not (<Playback>item).ended]
        cdef list added = []
        cdef Py_ssize_t index, count = 0
        cdef Playback playback
        cdef Source** sources = <Source**>PyMem_Malloc((len(playbacks) + 1) * sizeof(Source*))
        if sources == NULL:
            raise MemoryError()
        PyThread_acquire_lock(lock, WAIT_LOCK)
        for index in range(len(playbacks)):
            playback = <Playback>playbacks[index]
            playback.source.controls = playback.staged
            playback.ended = clear or playback.source.ended
            if not playback.ended:
                sources[count] = &playback.source
                count += 1
        self.bus.sources, sources = sources, self.bus.sources
        self.bus.count = count
        PyThread_release_lock(lock)
        PyMem_Free(sources)
        self.committed, self.added = playbacks, added


def resampled(bytes data not None, double step):
    """All the frames at another rate, taking `step` of them for each new one."""
    cdef Mixer scratch = Mixer()
    cdef Playback playback = Playback(data, 0)
    cdef Py_ssize_t done, index, count
    cdef bytearray result
    cdef int16_t* samples
    playback.control(1, 1, step, False)
    playback.source.controls = playback.staged
    count = round(playback.source.length / playback.staged.step)
    result = bytearray(count * FRAME)
    samples = <int16_t*><char*>result
    for done in range(0, count, BLOCK):
        resample(&scratch.bus, &playback.source, done * playback.staged.step)
        for index in range(2 * min(count - done, BLOCK)):
            samples[2 * done + index] = to_sample(scratch.bus.resampled[index])
    return bytes(result)


cdef inline int16_t to_sample(float value) noexcept nogil:
    value = min(max(value, -32768), 32767)
    return <int16_t>(value + 0.5 if value > 0 else value - 0.5)


cdef int64_t room_in(const Source* source) noexcept:
    if source.written == INT64_MAX:
        return 0
    return max(source.loop_end - source.written + max(<int64_t>source.position - HISTORY, 0), 0)


@cython.cdivision(True)
cdef const float* filter_for(double step) noexcept:
    """Playing faster needs a lower cutoff, or high frequencies would alias."""
    cdef int index = <int>min(max(ceil(4 * log2(step) - 0.25), 0), FILTERS - 1), phase, tap
    cdef double cutoff = 2.0 ** (-index / 4.0), x, angle, total
    cdef float* row
    if not tabulated[index]:
        for phase in range(PHASES + 1):
            row, total = &filters[index][phase * TAPS], 0
            for tap in range(TAPS):
                x = tap - (TAPS // 2 - 1) - <double>phase / PHASES
                angle = 2 * M_PI * x / TAPS
                row[tap] = <float>(
                    (sin(M_PI * cutoff * x) / (M_PI * x) if x else cutoff)
                    * (0.42 + 0.5 * cos(angle) + 0.08 * cos(2 * angle))  # a Blackman window
                )
                total += row[tap]
            for tap in range(TAPS):
                row[tap] = <float>(row[tap] / total)
        tabulated[index] = True
    return &filters[index][0]


cdef void fill(void* context, uint8_t* output, int size) noexcept nogil:
    cdef Bus* bus = <Bus*>context
    cdef Py_ssize_t index
    cdef int taken
    while size > 0:
        if bus.unread == 0:
            memset(bus.newest, 0, sizeof(bus.newest))
            PyThread_acquire_lock(lock, WAIT_LOCK)
            for index in range(bus.count):
                mix(bus, bus.sources[index])
            PyThread_release_lock(lock)
            limit(bus)
            bus.unread = BLOCK * FRAME
        taken = min(size, bus.unread)
        memcpy(output, <char*>bus.output + BLOCK * FRAME - bus.unread, taken)
        output, size, bus.unread = output + taken, size - taken, bus.unread - taken


cdef void mix(Bus* bus, Source* source) noexcept nogil:
    """Add one block of a source to the bus.

    A pause fades out over the block after its position, and resuming fades in over the block before it, so
    that there is no click and every frame is heard once at its full level.
    """
    cdef const Controls* controls = &source.controls
    cdef bint silenced = controls.paused or controls.stopped
    cdef double span = BLOCK * controls.step
    if source.ended:
        return
    if silenced:
        if source.started and not source.resting and source.position + span + TAPS < source.written:
            add_block(bus, source, source.position, 0, 0)
        source.resting, source.ended = source.started, controls.stopped
    elif source.resting:
        source.left = source.right = 0
        add_block(bus, source, source.position - span, controls.left, controls.right)
        source.resting = False
    elif source.position + span + TAPS < source.written:  # or else a stream waits for its decoder
        if not source.started and not source.fades_in:
            source.left, source.right = controls.left, controls.right
        add_block(bus, source, source.position, controls.left, controls.right)
        source.position += span
        source.started, source.ended = True, source.position - TAPS // 2 >= source.length


@cython.cdivision(True)
cdef void add_block(Bus* bus, Source* source, double position, float left, float right) noexcept nogil:
    """With gains that ramp from the last block's to these."""
    cdef float left_slope = (left - source.left) / (BLOCK + 1)
    cdef float right_slope = (right - source.right) / (BLOCK + 1)
    cdef int index
    if left or right or source.left or source.right:
        resample(bus, source, position)
        for index in range(BLOCK):
            bus.newest[2 * index] += bus.resampled[2 * index] * (source.left + left_slope * (index + 1))
            bus.newest[2 * index + 1] += (
                bus.resampled[2 * index + 1] * (source.right + right_slope * (index + 1))
            )
    source.left, source.right = left, right


cdef void resample(Bus* bus, const Source* source, double position) noexcept nogil:
    cdef int64_t first = <int64_t>floor(position)
    cdef double fraction = position - first, step = source.controls.step, at
    cdef const float* weights
    cdef const float* frames
    cdef float left, right
    cdef int index, whole, tap
    if step == 1 and fraction == 0:
        gather(source, first, BLOCK, bus.resampled)
        return
    gather(source, first - (TAPS // 2 - 1), <int>(fraction + (BLOCK - 1) * step) + TAPS, bus.window)
    for index in range(BLOCK):
        at = fraction + index * step
        whole = <int>at
        weights = source.controls.filter + TAPS * <int>((at - whole) * PHASES + 0.5)
        frames = &bus.window[2 * whole]
        left = right = 0
        for tap in range(TAPS):
            left += weights[tap] * frames[2 * tap]
            right += weights[tap] * frames[2 * tap + 1]
        bus.resampled[2 * index], bus.resampled[2 * index + 1] = left, right


@cython.cdivision(True)
cdef void gather(const Source* source, int64_t first, int count, float* out) noexcept nogil:
    """Copy frames with any loop unrolled, and with silence before the start and after the end."""
    cdef int64_t at, run, index
    while count > 0:
        if first < 0 or first >= source.length:
            run = min(-first, count) if first < 0 else count
            memset(out, 0, 2 * run * sizeof(float))
        else:
            at, run = first, min(source.length - first, count)
            if source.loop_end:
                if at >= source.loop_end:
                    at = source.loop_start + (at - source.loop_start) % (source.loop_end - source.loop_start)
                run = min(run, source.loop_end - at)
            for index in range(2 * run):
                out[index] = source.samples[2 * at + index]
        first, count, out = first + run, count - <int>run, out + 2 * run


@cython.cdivision(True)
cdef void limit(Bus* bus) noexcept nogil:
    """A lookahead limiter: the gain has come down by the time that a loud block is output."""
    cdef float peak = 0, room, gain, slope
    cdef int index
    for index in range(2 * BLOCK):
        peak = max(peak, <float>fabs(bus.newest[index]))
    room = CEILING / peak if peak > FULL_SCALE else 1
    gain = min(room, bus.delayed_room, bus.gain if bus.holding else bus.gain * RELEASE)
    bus.holding = HOLD if room < 1 and room <= bus.gain * RELEASE else max(bus.holding - 1, 0)
    slope = (gain - bus.gain) / BLOCK
    for index in range(2 * BLOCK):
        bus.output[index] = to_sample(bus.delayed[index] * (bus.gain + slope * (index // 2)))
    memcpy(bus.delayed, bus.newest, sizeof(bus.delayed))
    bus.gain, bus.delayed_room = gain, room
