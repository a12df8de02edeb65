"""`World`, the front to every feature below it, and stacks of worlds."""
