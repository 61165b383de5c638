"""The marks on record as the file that an LMS takes, or as a workbook."""

from autograder.gradebook.writing import TARGETS, gradebook

__all__ = ["TARGETS", "gradebook"]
