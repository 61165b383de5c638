"""Ordinary sheets that were filled in by hand. Nothing here ever sees a key."""
