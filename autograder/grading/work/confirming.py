"""Which scanned answers wait for a person. No student loses a point on a machine's reading alone."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from autograder.course.exam import Exam
from autograder.grading.work.counting import Work
from autograder.record.items import Item

_UNCONFIRMED = "As a machine read it, it would not earn full credit, so a person must confirm the reading."
_UNCONFIRMED_GROUNDS = "It follows from a machine's reading of an earlier answer, which nobody has confirmed."
_UNREAD_GROUNDS = (
    "It may follow from {0}, which was given points without being read. Type what {0} says, or give this answer "
    "its points."
)


class Confirming:
    """`shares` are the shares of their points that the student's items were given by hand."""

    def __init__(self, exam: Exam, work: Work, shares: Mapping[Item, Fraction]) -> None:
        self._exam, self._work, self._readings = exam, work, work.readings()
        self._marked_unread = {item: share for item, share in shares.items() if self._is_unconfirmed(item)}

    def doubt(self, item: Item, credit: Fraction, follows: Sequence[str]) -> str:
        """Why an answer waits, given what it would earn and the earlier steps on whose errors it builds."""
        if (answer := self._work.answers.get(item)) is None:
            return ""
        if self._is_unconfirmed(item):
            if doubt := answer.placed.doubts.get(item):
                return doubt
            if answer.text and credit < 1:
                return _UNCONFIRMED
        if not (self._marked_unread and answer.text):
            return ""
        if follows and credit > 0:
            is_unconfirmed = any(Item.of(item.problem, step) in self._marked_unread for step in follows)
            return _UNCONFIRMED_GROUNDS if is_unconfirmed and item not in self._readings else ""
        labels = self._unread_errors_before(item) if credit < 1 else []
        return _UNREAD_GROUNDS.format(" or ".join(labels)) if labels else ""

    def _is_unconfirmed(self, item: Item) -> bool:
        if item in self._readings or (answer := self._work.answers.get(item)) is None:
            return False
        return item in answer.placed.doubts or item in answer.placed.submission.to_confirm

    def _unread_errors_before(self, item: Item) -> list[str]:
        """The labels of earlier answers that lost points by hand. Nobody knows which value they hand on."""
        problem = self._exam.assessment.entries[item.problem].problem
        step = problem.steps[item.step]
        earlier = {name for rule in step.routes for name in problem.ancestors(step, rule)}
        return [
            label
            for each, label in self._work.sheet.slot(item.problem).labels.items()
            if each.step in earlier and self._marked_unread.get(each, 1) < 1 and self._work.text(each)
        ]
