"""Sound as the model sees it. It imports no SDL, and is the same with or without a device."""
