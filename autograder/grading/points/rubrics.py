"""Rubrics as people have added to them and edited them. A mark follows the items that it was given."""

from collections.abc import Iterable
from fractions import Fraction

from autograder.course.exam import Exam
from autograder.record.decisions import Decision, HandMark, RubricAddition, RubricEdit, RubricItem
from autograder.record.items import Item
from autograder.rendering import show_points


class Rubrics:
    """It reads the decisions once, so make a new one after any of them."""

    def __init__(self, exam: Exam) -> None:
        self._additions, self.edits = exam.decided(RubricAddition), exam.decided(RubricEdit)
        self._added = {each.added.id for each in self._additions}

    def added_to(self, item: Item) -> list[RubricItem]:
        """As they were first written."""
        return [each.added for each in self._additions if each.item == item]

    def edited(self, item: Item, entries: Iterable[RubricItem]) -> list[RubricItem]:
        """As they stand now, without those that were removed."""
        found = {each.id: each for each in entries if each.is_authored or each.id in self._added}
        for edit in self.edits:
            if edit.item == item and (old := found.get(edit.id)):
                if edit.removed:
                    del found[edit.id]
                else:
                    share = old.share if edit.share is None else edit.share
                    found[edit.id] = old._replace(share=share, text=edit.text or old.text)
        return list(found.values())

    def applied(self, mark: HandMark) -> HandMark:
        """The mark with today's items, and with the share that it comes to."""
        entries = self.edited(mark.item, mark.rubric)
        share = min(max(mark.share + sum(each.share for each in entries), Fraction(0)), Fraction(1))
        return mark.model_copy(update={"share": share, "rubric": tuple(entries)})


def with_rubrics_applied(exam: Exam, own: list[Decision]) -> list[Decision]:
    if not (by_rubric := {each.key: each for each in own if isinstance(each, HandMark) and each.rubric}):
        return own
    rubrics = Rubrics(exam)
    return [rubrics.applied(by_rubric[each.key]) if each.key in by_rubric else each for each in own]


def signed(points: Fraction) -> str:
    return f"{'−' if points < 0 else '+' if points else ''}{show_points(abs(points))}"
