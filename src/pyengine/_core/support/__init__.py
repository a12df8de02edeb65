"""Memory, CPython's structures, small algorithms and the engine's exceptions."""
