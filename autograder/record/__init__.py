"""course.db: the class, what was issued, what was handed in, what was decided and what it all earned."""

from autograder.record.database import Record

__all__ = ["Record"]
