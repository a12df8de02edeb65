"""What a Tiled map becomes in a world."""
