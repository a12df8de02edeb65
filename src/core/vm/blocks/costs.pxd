cdef struct Profile:  # the size of one program, as input to the cost model
    double work        # the expressions that an entity is likely to evaluate without blocks
    double least_work  # those that every entity evaluates
    Py_ssize_t operations, stores, sources
    double look_ups    # the steps to all the values from outside


cdef struct Costs:  # the estimates for one program, in nanoseconds
    double scalar_row      # running the method for one entity without blocks
    double gain            # the gain for each entity that blocks update: `scalar_row`, less a margin
    double check           # revalidating the assumptions, once a pass
    double block           # starting each operation, once a block
    double block_row       # each lane of a block, whether or not it is committed
    double visit           # finding another entity, for each run of lanes that read it
    double exit            # one exit, on top of running the method
    Py_ssize_t least_rows  # the fewest rows for which a pass with no exits gains; NEVER if none does


cdef enum:
    NEVER = 0x7FFFFFFF
    FEWEST_ROWS = 4        # the fewest rows for which any method is worth compiling
    PATIENCE = 4           # losing passes in a row before a method is left alone for a while
    LONGEST_REST = 7       # 2 ** this many ticks
    FREE_COMPILATIONS = 8  # compilations before a method whose guards keep failing is left alone for a while
    RECHECK_RATIO = 200    # a program that is not in use is checked once the method has cost this many checks


cdef Costs estimate(Profile profile) noexcept
cdef double opening_credit(const Costs* costs, double credit, Py_ssize_t rows) noexcept
