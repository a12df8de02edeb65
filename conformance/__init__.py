"""CPython's own language tests, run through the specialising tier. See docs/conformance.md."""
