"""What marking says of one answer."""

from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple


class Verdict(StrEnum):
    BLANK = "blank"
    UNREADABLE = "unreadable"
    REVIEW = "review"
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    MISTAKE = "mistake"
    INCORRECT = "incorrect"


CREDITED = Verdict.CORRECT, Verdict.FOLLOW_THROUGH
WRONG = Verdict.MISTAKE, Verdict.INCORRECT


class Mark(NamedTuple):
    """`credit` is the share of the step's points. `reason` is Markdown for the student."""

    verdict: Verdict
    credit: Fraction = Fraction(0)
    reason: str = ""
    mistake: str = ""
    value: Any = None
    """What the answer was read as."""
    follows: tuple[str, ...] = ()
    """The earlier steps whose errors this answer carries on or repeats."""
    reason_holds_key: bool = False
    """Such a reason is not told while the problem is still open."""
    doubt: str = ""
    """Why a person should check this mark, as plain text for that person."""
