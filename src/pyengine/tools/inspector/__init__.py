"""The inspector, which F1 opens in a game under `pyengine run` or `pyengine demo`."""
