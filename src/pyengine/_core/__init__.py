"""The native core, built from src/core. Private: games use the names in `pyengine`."""
