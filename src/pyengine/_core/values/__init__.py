"""Vectors and rectangles."""
