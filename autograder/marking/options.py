"""What an assessment can ask of marking."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class MarkingOptions:
    """Shares are of one step's points."""

    follow_through: Fraction = Fraction(1)
    """The share that an answer earns if it follows from an earlier error."""
    all_or_nothing: bool = False
    """Whether an answer that is only partly right earns nothing."""
    negative_marks: Fraction = Fraction(0)
    """The share that a wrong choice loses. A mark's credit is then below 0."""


DEFAULT_OPTIONS = MarkingOptions()
