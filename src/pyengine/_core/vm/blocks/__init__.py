"""The block executor, which runs a method for many entities at once."""
