"""Machine code for a routine or a block program: when to ask for it, and the memory that it runs from.

The owner adds to `Tiering.heat` for work that its interpreter does, and calls `request` once it is hot.
compiler/machine_code.py has the code compiled meanwhile, and `collect` takes it into use. Machine code
leaves to the interpreter what it was not compiled for, so heat can build up again and ask for a new version.
"""

cimport cython
from libc.stdint cimport INT64_MAX

cdef extern from "support/executable.h":
    void* map_code(const char* code, size_t size) except NULL
    void unmap_code(void* memory, size_t size)

cdef enum:
    HOT_AGAIN = 100   # doubled for each compilation, so that the total stays small
    MOST_DOUBLINGS = 24

cdef Policy current = Policy(False, False)
cdef object backend = None


def use_backend(compiler, bint eager=False):
    """`compiler` has `submit(source, code, seconds)` and `wait()`. With None, nothing more is compiled."""
    global backend
    backend = compiler
    current.on, current.eager = compiler is not None, eager and compiler is not None


cdef Policy* policy() noexcept:
    return &current


cdef int wait_for_queue() except -1:
    if backend is not None:
        backend.wait()
    return 0


@cython.final
cdef class MachineCode:
    """One function that has been asked for. Any thread may settle it, once."""

    def __dealloc__(self):
        if self.address != NULL:
            unmap_code(self.address, self.size)

    def load(self, bytes image not None):
        """Take position-independent code. Raises OSError if the system will not make it executable."""
        if self.stage == QUEUED:
            self.address, self.size = map_code(image, len(image)), len(image)
            self.stage = LOADED

    def give_up(self, str reason):
        """With a reason why it cannot be compiled; or with None, if it may be asked for again."""
        if self.stage == QUEUED:
            self.stage, self.reason = DROPPED if reason is None else FAILED, reason


@cython.final
cdef class Tiering:
    def __cinit__(self):
        self.hot = HOT

    @property
    def has_code(self):
        return self.code is not None or (self.queued is not None and self.queued.stage == LOADED)

    @property
    def is_queued(self):
        return self.queued is not None and self.queued.stage == QUEUED

    @property
    def failure(self):
        return self.reason if self.queued is None else self.queued.reason

    cdef int request(self, object source, double seconds) except -1:
        cdef MachineCode code = MachineCode()
        if backend is None or not backend.submit(source, code, seconds):
            return 0
        self.queued, self.heat = code, 0
        self.hot = <int64_t>HOT_AGAIN << min(self.compilations, MOST_DOUBLINGS)
        self.compilations += 1
        if current.eager:
            wait_for_queue()
        return 0

    cdef void collect(self) noexcept:
        """Call only while no run is in the present code, which this may free."""
        if self.queued is None or self.queued.stage == QUEUED:
            return
        if self.queued.stage == LOADED:
            self.code, self.heat = self.queued, 0
        elif self.queued.stage == FAILED:
            self.reason, self.hot = self.queued.reason, INT64_MAX
        else:
            self.heat = max(self.hot, HOT)
        self.queued = None
