"""Components that are drawn, cameras and text layout. `render` does the drawing."""
