from screens import events, look, play, png, windowed, world  # noqa: F401
