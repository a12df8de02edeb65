"""Entities, archetypes and component pools."""
