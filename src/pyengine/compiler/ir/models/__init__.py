"""Plain-Python equivalents of the engine's extension methods, which the compiler inlines in their place."""
