"""Individual statistics exams, worked solutions and fair automatic marking.

Names are imported when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.answers import (
        Choice,
        Expression,
        Factorization,
        Formula,
        Interval,
        Intervals,
        Matrix,
        Number,
        Region,
        Selection,
        Set,
        Vector,
        Written,
        judge,
    )
    from autograder.authoring import Bank, Given, Problem, Reject, Rng, require
    from autograder.course.accommodations import accommodate
    from autograder.course.course import Course
    from autograder.course.exam import Exam
    from autograder.course.roster import import_roster
    from autograder.course.starting import init
    from autograder.drawing import draw, pin
    from autograder.errors import AutograderError
    from autograder.figures import Graph, Network, Plot, Split, Tree, as_figure
    from autograder.frames import grades_frame, items_frame, marks_frame, term_frame
    from autograder.gradebook import term
    from autograder.grading import Decide, feedback, grade, history, recorded
    from autograder.issuing import generate, reissue, solutions
    from autograder.marking import mark
    from autograder.problem_checks import check

__all__ = [
    "AutograderError",
    "Bank",
    "Choice",
    "Course",
    "Decide",
    "Exam",
    "Expression",
    "Factorization",
    "Formula",
    "Given",
    "Graph",
    "Interval",
    "Intervals",
    "Matrix",
    "Network",
    "Number",
    "Plot",
    "Problem",
    "Region",
    "Reject",
    "Rng",
    "Selection",
    "Set",
    "Split",
    "Tree",
    "Vector",
    "Written",
    "accommodate",
    "as_figure",
    "check",
    "draw",
    "feedback",
    "generate",
    "grade",
    "grades_frame",
    "history",
    "import_roster",
    "init",
    "items_frame",
    "judge",
    "mark",
    "marks_frame",
    "pin",
    "recorded",
    "reissue",
    "require",
    "solutions",
    "term",
    "term_frame",
]

_HOMES = (
    "errors", "answers", "authoring", "figures", "marking", "drawing", "problem_checks", "course.course",
    "course.exam", "course.accommodations",
    "course.roster", "course.starting", "issuing", "grading", "gradebook", "frames",
)  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    modules = (import_module(f"autograder.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
