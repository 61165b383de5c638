"""Decisions in words, for the list from which they are undone."""

from fractions import Fraction

from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading.points.rubrics import signed
from autograder.markup import plain_text
from autograder.record import decisions
from autograder.record.decisions import Decision

_PLAIN = {
    decisions.Comment: "Commented",
    decisions.Drop: "Dropped it for everyone",
    decisions.Gift: "Gave everyone its points",
    decisions.Excusal: "Excused",
    decisions.Voiding: "Voided an import",
    decisions.Assignment: "Assigned a submission",
    decisions.Discarding: "Set a submission aside",
    decisions.HeadingMeaning: "Said what a heading means",
    decisions.Dismissal: "Left a case as it was",
    decisions.Dispute: "Asked for a regrade",
    decisions.Acceptance: "Accepted changed code",
    decisions.Release: "Released the marks",
}


def describe(exam: Exam, decision: Decision) -> str:
    match decision:
        case decisions.HandMark(rubric=()):
            return f"Gave {float(decision.share):.0%} of the points"
        case decisions.HandMark():
            return f"Gave {counted(len(decision.rubric), 'item')} of the rubric"
        case decisions.Reading():
            return f"Read it as {decision.text!r}"
        case decisions.RubricAddition():
            return f"Added to the rubric: {_item(decision.share, decision.text)}"
        case decisions.RubricEdit():
            changed = f"Changed an item of the rubric to {_item(decision.share, decision.text)}"
            return "Removed an item of the rubric" if decision.removed else changed
        case decisions.Settlement():
            return f"{'Upheld' if decision.upheld else 'Turned down'} a request for a regrade"
        case decisions.Extension():
            until = f" until {exam.course.show_time(decision.until)}" if decision.until else ""
            return f"Extended{until}" + f" by {counted(decision.minutes, 'minute')}" * bool(decision.minutes)
        case decisions.LateRuling():
            days = "" if decision.days is None else f", as {counted(decision.days, 'day')} late"
            return (
                f"{'Kept the work that was on time' if decision.use is False else 'Counted late work'}{days}"
            )
    return _PLAIN.get(type(decision), decision.kind.capitalize())


def _item(share: Fraction | None, text: str | None) -> str:
    points = "" if share is None else f"{signed(100 * share)}%"
    return f"{points} {plain_text(text or '')}".strip()
