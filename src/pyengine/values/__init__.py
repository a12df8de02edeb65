"""Colors, points, number ranges and the version."""
