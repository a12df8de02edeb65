"""The operations that specialised code calls, on containers and on the engine's objects."""
