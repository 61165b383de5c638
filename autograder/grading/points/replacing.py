"""Notices a form's later row that costs points. Anyone can type a classmate's id there, if only by a slip."""

from collections.abc import Mapping
from fractions import Fraction

from autograder.course.exam import Exam
from autograder.grading.points.problem_marks import StepMark, mark_instead, texts
from autograder.grading.work.counting import Answer, Work, latest
from autograder.record.cases import CaseKind
from autograder.record.items import Item
from autograder.record.results import total
from autograder.rendering import show_points


def report_costly_rows(
    exam: Exam, work: Work, marks: Mapping[Item, StepMark], worth: Mapping[Item, Fraction]
) -> None:
    for row in work.placed if len(work.placed) > 1 else ():
        earlier = {
            item: before.text
            for item, answer in work.answers.items()
            if answer.placed is row and (before := _replaced_by(answer, work.given[item]))
        }
        if not earlier:
            continue
        now = texts(work)
        then: dict[str, dict[str, str]] = {}
        for item, text in earlier.items():
            then.setdefault(item.problem, dict(now.get(item.problem, {})))[item.step] = text
        before_marks = mark_instead(exam, work, then).steps
        lost = total(
            (mark.credit - marks.get(item, StepMark()).credit) * worth.get(item, 0)
            for item, mark in before_marks.items()
        )
        if lost > 0:
            reason = (
                f"This row replaces earlier answers, which costs {show_points(lost)} of the student's points. "
                "It may be a classmate's, with a mistyped id. It counts until you decide."
            )
            work.find(CaseKind.REPLACED, reason, row.key, text=row.submission.place)


def _replaced_by(answer: Answer, given: list[Answer]) -> Answer | None:
    """A sheet's code or an LMS vouches for the sender, and a separate table without times is a correction."""
    row, others = answer.placed, [each for each in given if _is_before(each, answer)]
    if (
        not others
        or row.submission.sheet
        or row.submission.participant
        or "lms_id" in row.submission.identifiers
    ):
        return None
    before = latest(others)
    is_from_a_form = row.submission.time or before.placed.source == row.source
    return before if is_from_a_form and before.text != answer.text else None


def _is_before(one: Answer, other: Answer) -> bool:
    if one.time and other.time and one.time != other.time:
        return one.time < other.time
    return one.placed.key < other.placed.key
