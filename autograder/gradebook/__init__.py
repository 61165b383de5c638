"""The marks on record as the file that an LMS takes, as a workbook, or as the term's grade."""

from autograder.gradebook.term_grades import term
from autograder.gradebook.writing import TARGETS, gradebook

__all__ = ["TARGETS", "gradebook", "term"]
