"""The reader of glTF 2.0 files. `reader.py` is its front."""
