"""Native loops for the 3D scene."""
