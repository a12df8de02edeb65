"""Colliders, bodies and spatial queries, over the loops in src/core/collision."""
