from screens import glsl, png, shaded, world  # noqa: F401
