"""The game loop, which joins a world to a back end."""
