"""The bank: one file a problem, one folder a topic."""
