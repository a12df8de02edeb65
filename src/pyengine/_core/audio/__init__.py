"""Mixing sounds for an audio device."""
