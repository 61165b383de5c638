"""From what a student typed to numbers, lists, names and regions."""
