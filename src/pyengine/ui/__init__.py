"""Labels, buttons and focus."""
