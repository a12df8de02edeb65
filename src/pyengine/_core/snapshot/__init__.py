"""Capturing, restoring and hashing a world's state."""
