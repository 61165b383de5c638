"""From what is on record to grades: placing, counting, marking, scoring, and the decisions of people."""

from autograder.grading.deciding.decide import Decide
from autograder.grading.output.events import history
from autograder.grading.output.marked_sheets import feedback
from autograder.grading.output.score_sheets import score_sheet
from autograder.grading.output.tables import is_graded, recorded, write_recorded
from autograder.grading.releasing import release
from autograder.grading.run import Graded, grade, grade_changes, mark_students

__all__ = [
    "Decide",
    "Graded",
    "feedback",
    "grade",
    "grade_changes",
    "history",
    "is_graded",
    "mark_students",
    "recorded",
    "release",
    "score_sheet",
    "write_recorded",
]
