"""Worlds, components, the schedule and message dispatch."""
