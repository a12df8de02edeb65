"""`pyengine run --reload`: saved files change the game while it runs."""
