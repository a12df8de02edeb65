from listening import ear, hum  # noqa: F401
from screens import events, look, play, png, windowed, world  # noqa: F401
