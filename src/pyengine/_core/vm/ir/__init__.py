"""The interpreter of specialised code."""
