"""The latest entities whose cells in one pool were assigned, so that a cache can mend just those.

It sees only the writes of the quick setter and of the block executor. Its reader must check that they
account for the pool's `writes`.
"""

journal.pool = NULL
