"""The specialising tier, which compiles ordinary Python to a typed register IR."""
