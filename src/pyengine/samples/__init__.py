"""The sample games, which `pyengine demo` plays. They use the public API alone."""
