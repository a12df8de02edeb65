"""Turning drawn components into sorted batches of quads."""
