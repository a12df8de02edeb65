"""Drawing a world on any `Device`, over the loops in src/core/render."""
