"""The block compiler. It starts in `compilation`; nothing is imported here, so that imports can be sliced."""
