"""Running a method natively: in blocks, or as specialised code."""
