from screens import events, look, play, png, shaded, windowed, world  # noqa: F401
