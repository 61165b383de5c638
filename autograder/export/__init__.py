"""Question pools for an LMS. Each module `to_NAME` writes the model for one of them, as its `FORMAT`."""

from autograder.export.pools import export

__all__ = ["export"]
