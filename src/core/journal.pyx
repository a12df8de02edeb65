"""The latest entities whose cells in one pool were assigned, so that a cache can mend just those.

It sees only the quick setter's writes. Its reader must check that they account for the pool's `writes`.
"""

journal.pool = NULL
