"""`dev.py browser`: tests and measures packaged games in Chromium, on this machine only."""
