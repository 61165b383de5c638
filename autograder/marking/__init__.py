"""One pure function marks every channel's answers, by recomputing the step graph on ranges."""

from autograder.marking.marks import CREDITED, Mark, Verdict, is_constant, mark
from autograder.marking.options import MarkingOptions
from autograder.marking.ranges import covers
from autograder.marking.trail import Trail

__all__ = ["CREDITED", "Mark", "MarkingOptions", "Trail", "Verdict", "covers", "is_constant", "mark"]
