"""From what is on record to grades: placing, counting, marking, scoring, and the decisions of people."""

from autograder.grading.deciding import Decide
from autograder.grading.events import history
from autograder.grading.grader import Graded
from autograder.grading.marked_sheets import feedback
from autograder.grading.run import grade
from autograder.grading.tables import is_graded, recorded, score_sheet, write_recorded

__all__ = [
    "Decide",
    "Graded",
    "feedback",
    "grade",
    "history",
    "is_graded",
    "recorded",
    "score_sheet",
    "write_recorded",
]
