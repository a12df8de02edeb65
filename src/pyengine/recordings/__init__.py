"""Recording all that a game takes from outside, and playing it back. It needs no SDL."""
