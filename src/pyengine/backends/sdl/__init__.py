"""Everything that talks to SDL."""
