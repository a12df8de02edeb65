"""A world's state: snapshots, digests and saved games."""
