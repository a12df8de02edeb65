"""The cost model that decides whether a method runs in blocks, or one entity at a time.

runner.pyx applies it; the constants are here and in the .pxd. The model counts, and reads no clock, so that a
game makes the same choices on every run.

A pass is tried in blocks if it has `least_rows`. It then keeps an account: each entity that blocks update
earns `gain`, and each block, recomputed block, visit to another entity and exit is paid for. When the account
is overdrawn, the rest of the pass leaves blocks. Earnings carry over, so that an occasional burst of exits is
tolerated.
"""

cimport cython

# Nanoseconds. One entity at a time:
cdef double SCALAR_ROW = 10, SCALAR_EXPRESSION = 1.25
# The same in CPython, at its quickest:
cdef double PYTHON_ROW = 30, PYTHON_EXPRESSION = 3
# In blocks:
cdef double CHECK = 20, CHECK_SOURCE = 5, CHECK_LOOK_UP = 15
cdef double BLOCK = 20, BLOCK_SOURCE = 8, BLOCK_OPERATION = 3, LANE_OPERATION = 0.25
cdef double VISIT = 8, EXIT = 100, EXIT_STORE = 5

cdef double MARGIN = 0.8        # blocks must take no more than this share of the time
cdef double LANES = 256         # in a full block
cdef double STAKE_EXITS = 4     # a pass may lose its first block, this many exits,
cdef double STAKE_SHARE = 0.05  # and this share of what it could earn
cdef double MOST_PASSES = 8     # at most this many passes' earnings carry over


@cython.cdivision(True)
cdef Costs estimate(Profile profile) noexcept:
    cdef Costs costs
    costs.scalar_row = SCALAR_ROW + SCALAR_EXPRESSION * profile.work
    # Which branches are taken is a guess, so blocks must also beat CPython on the shortest way through.
    costs.gain = min(MARGIN * costs.scalar_row, PYTHON_ROW + PYTHON_EXPRESSION * profile.least_work)
    costs.check = CHECK + CHECK_SOURCE * profile.sources + CHECK_LOOK_UP * profile.look_ups
    costs.block = BLOCK + BLOCK_SOURCE * profile.sources + BLOCK_OPERATION * profile.operations
    costs.block_row = LANE_OPERATION * profile.operations
    costs.visit = VISIT
    costs.exit = costs.check + EXIT + EXIT_STORE * profile.stores
    cdef double net = costs.gain - costs.block_row - costs.block / LANES
    costs.least_rows = NEVER
    if net > 0:
        costs.least_rows = <Py_ssize_t>min(max((costs.check + costs.block) / net + 1, FEWEST_ROWS), NEVER)
    return costs


cdef double opening_credit(const Costs* costs, double credit, Py_ssize_t rows) noexcept:
    """What a pass may lose before it leaves blocks, given the `credit` left by earlier passes."""
    cdef double stake = costs.check + costs.block + costs.block_row * min(<double>rows, LANES)
    stake += STAKE_EXITS * costs.exit + STAKE_SHARE * costs.gain * rows
    return max(stake, min(credit, MOST_PASSES * costs.gain * rows))
