"""Maps made with the Tiled editor, read into plain data. Nothing here knows of worlds or of SDL."""
