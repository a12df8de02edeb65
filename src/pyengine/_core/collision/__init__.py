"""Broadphase, narrowphase, movement and spatial queries."""
