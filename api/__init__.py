"""Writes the API reference and the list of pinned signatures. Run it with `python3 dev.py api`."""
