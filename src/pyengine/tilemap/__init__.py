"""Tile maps as entities and components. `tiled` reads the files."""
