"""Stock components: drawing, the camera and gameplay."""
