"""The answer kinds, one family a file."""
