"""What the report counts of each mark."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from autograder.grading.points.scoring import BY_HAND
from autograder.marking import Verdict
from autograder.record.results import MarkColumns

_AWAITS_A_PERSON = {Verdict.REVIEW, Verdict.UNREADABLE}
_FIELDS = "label", "verdict", "points", "max_points", "mistake", "reason", "days_late", "automatic"


class Score(NamedTuple):
    """A mark without the student's own answer, so that all who fared alike share one."""

    label: str
    verdict: str
    max_points: Fraction
    mistake: str
    reason: str
    is_answered: bool
    outcome: str
    """The automatic verdict, unless a person gave full marks."""
    earned: float
    """The points before any late penalty. They and `worth` are 0 if the item awaits a person."""
    worth: float


NOT_SAT = Score("", "", Fraction(0), "", "", False, "", 0.0, 0.0)


def scores(marks: MarkColumns) -> Iterator[Score]:
    return map(_score, *(marks[name] for name in _FIELDS), map(bool, marks["answer"]))


@lru_cache(maxsize=4096)
def _score(
    label: str, verdict: str, points: str, max_points: str, mistake: str, reason: str, days_late: int,
    automatic: str, is_answered: bool,
) -> Score:  # fmt: skip
    earned, most, outcome = Fraction(points), Fraction(max_points), verdict
    if verdict == BY_HAND:
        outcome = Verdict.CORRECT if earned == most else automatic.split()[0]
    elif days_late:
        earned = Fraction(automatic.split()[1]) * most
    counted = (0.0, 0.0) if verdict in _AWAITS_A_PERSON else (float(earned), float(most))
    return Score(label, verdict, most, mistake, reason, is_answered, outcome, *counted)
