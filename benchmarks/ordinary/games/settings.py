"""Constants that the genres share."""

WIDTH, HEIGHT = 1280, 720
TILE = 32
GRAVITY = 1500
