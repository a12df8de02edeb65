"""Builds and tests the engine for platforms other than this machine's. `dev.py` runs these modules."""
