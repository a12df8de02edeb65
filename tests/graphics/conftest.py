from screens import events, glsl, look, play, png, shaded, windowed, world  # noqa: F401
