"""One pure function marks every channel's answers, by recomputing the step graph on ranges."""

from autograder.marking.marks import followed, mark
from autograder.marking.options import MarkingOptions
from autograder.marking.ranges import covers
from autograder.marking.trail import Trail
from autograder.marking.verdicts import CREDITED, Mark, Verdict

__all__ = ["CREDITED", "Mark", "MarkingOptions", "Trail", "Verdict", "covers", "followed", "mark"]
