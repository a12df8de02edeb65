"""Making a game into a folder that plays without Python."""

import os


def hook_folders() -> list[str]:
    """The `pyinstaller40` entry point, by which PyInstaller finds the hooks."""
    return [os.path.join(os.path.dirname(__file__), "hooks")]
