"""Components, managers, prefabs and update order: what a game subclasses."""
