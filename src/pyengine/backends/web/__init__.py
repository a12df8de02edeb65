"""A browser, under Pyodide. The JavaScript half is in `page`, and is copied into every packaged game."""
