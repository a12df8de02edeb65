"""Finding paths over a grid, and walking entities along them."""
