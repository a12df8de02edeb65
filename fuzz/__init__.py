"""Fuzzers for the engine's own readers. See docs/fuzzing.md."""
