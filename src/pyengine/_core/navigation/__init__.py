"""Grids, searches and steering, for navigation."""
