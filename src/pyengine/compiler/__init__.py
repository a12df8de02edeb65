"""The compilers, and `explain`. Nothing is imported here, which keeps `import pyengine` quick."""
