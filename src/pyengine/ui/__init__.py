"""Widgets: their layout, and working them by the mouse, keys and pads."""
