"""A short log of the entities whose cells in one pool were written, so that a cache can update just those.

collision/queries.pyx opens the journal on the transform pool. Only the fast setters and compiled code log
their writes, so the consumer must check that the entries account for the growth of the pool's `writes`.
"""

journal.pool = NULL
