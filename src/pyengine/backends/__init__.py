"""One package for each way of reaching a screen, input devices and speakers."""
