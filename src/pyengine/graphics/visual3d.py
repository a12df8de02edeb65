"""Lets a renderer tell that a world has something to show in 3D, without importing the 3D code."""

from pyengine.ecs.checked import CheckedComponent


class Visual3D(CheckedComponent):
    """A component that is drawn in 3D, and so needs OpenGL."""
