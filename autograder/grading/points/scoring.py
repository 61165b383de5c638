"""From the problems' marks to points: marks by hand, dropped items and penalties."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from sys import intern

from autograder.authoring import exact
from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading.points.by_hand import ByHand, Given
from autograder.grading.points.problem_marks import StepMark
from autograder.grading.points.rubrics import signed
from autograder.grading.work.confirming import Confirming
from autograder.grading.work.counting import Answer, Work
from autograder.marking import Verdict
from autograder.markup import escape, plain_text
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import Dispute, Drop, Gift, Reading, of_kind
from autograder.record.issued import Sheet
from autograder.record.items import Item
from autograder.record.results import ItemMark, total
from autograder.rendering import show_points

BY_HAND, DROPPED = "by-hand", "dropped"
_NOTHING = StepMark()


def worth(exam: Exam, sheet: Sheet) -> dict[Item, Fraction]:
    """Each item's points, before any is dropped."""
    entries = exam.assessment.entries
    return {
        Item.of(slot.name, step): points
        for slot in exam.slots(sheet)
        for step, points in entries[slot.name].points(slot.steps).items()
    }


def is_bonus(exam: Exam, item: Item) -> bool:
    return item.step in exam.assessment.entries[item.problem].bonus


def penalty(rate: float, times: int) -> Fraction:
    """The share of the points that so many days late, or failed tries, cost."""
    return min(exact(rate) * times, Fraction(1))


def for_everyone(decisions: Sequence[Drop | Gift], item: Item) -> Drop | Gift | None:
    """The decision that dropped the item or its problem, or gave everyone its points."""
    return next((decision for decision in reversed(decisions) if decision.item.covers(item)), None)


def score(
    exam: Exam,
    work: Work,
    step_marks: Mapping[Item, StepMark],
    by_hand: ByHand,
    general: Sequence[Drop | Gift],
    is_left_on_paper: Callable[[Item], bool],
) -> list[ItemMark]:
    """The student's marks. What needs a person is added to the work's findings."""
    labels = {item: label for slot in work.sheet.slots for item, label in slot.labels.items()}
    comments, readings, marks = _comments(work, by_hand), work.readings(), []
    confirming = Confirming(exam, work, {item: given.share for item, given in by_hand.given.items()})
    only_scores = not work.answers and bool(
        by_hand.given if any(p.scores for p in work.placed) else by_hand.comments
    )
    for item, max_points in by_hand.worth.items():
        auto, answer, reading = step_marks.get(item, _NOTHING), work.answers.get(item), readings.get(item)
        mark = _automatic(item, labels[item], max_points, auto, answer, reading)
        if is_bonus(exam, item):  # Trying one costs nothing, even with negative marks.
            mark = mark._replace(bonus=True, points=max(mark.points, Fraction(0)))
        if general and (decision := for_everyone(general, item)):
            marks.append(_overruled(mark, decision))
            continue
        if doubt := confirming.doubt(item, auto.credit, auto.follows):
            mark = mark._replace(verdict=Verdict.UNREADABLE.value, points=Fraction(0), reason=escape(doubt))
        if given := by_hand.given.get(item):
            mark = _by_hand(mark, given, work)
        elif max_points and (question := _question(mark, doubt, only_scores, is_left_on_paper)):
            _report(work, mark, *question)
        elif max_points and auto.doubt and not _is_looked_at(work, item):
            _report(work, mark, CaseKind.UNSURE, auto.doubt)
        if item in comments:
            mark = mark._replace(reason=f"{mark.reason} {escape(comments[item])}".strip())
        marks.append(_with_penalties(exam, mark, answer.attempt if answer else 1))
    return _no_problem_below_zero(marks) if exam.settings.negative_marks else marks


def _automatic(
    item: Item,
    label: str,
    max_points: Fraction,
    auto: StepMark,
    answer: Answer | None,
    reading: Reading | None,
) -> ItemMark:
    """The mark before anything but a reading was decided."""
    return ItemMark(
        item, label, answer.text if answer else "", auto.read_as, intern(auto.verdict),
        _times(auto.credit, max_points), max_points, intern(auto.reason), auto.mistake,
        answer.placed.key if answer else None, reading.key if reading else None, "",
        answer.days_late if answer else 0, intern(f"{auto.verdict} {auto.credit}"),
        question=auto.question if answer and item not in answer.placed.images else "",
        rounded_key=auto.rounded_key, rounded_answer=auto.rounded_answer,
    )  # fmt: skip


@lru_cache(maxsize=1024)
def _product(credit: tuple[int, int], points: tuple[int, int]) -> Fraction:
    return Fraction(*credit) * Fraction(*points)


def _times(credit: Fraction, points: Fraction) -> Fraction:
    return _product(credit.as_integer_ratio(), points.as_integer_ratio())


def _overruled(mark: ItemMark, decision: Drop | Gift) -> ItemMark:
    mark = mark._replace(decision=decision.key, marker=decision.author, days_late=0)
    if isinstance(decision, Gift):
        reason = escape(f"Everyone gets these points. {decision.reason}")
        return mark._replace(verdict=BY_HAND, points=mark.max_points, reason=reason)
    reason = escape(f"This part does not count. {decision.reason}")
    return mark._replace(verdict=DROPPED, points=Fraction(0), max_points=Fraction(0), reason=reason)


def _by_hand(mark: ItemMark, given: Given, work: Work) -> ItemMark:
    decision = given.decision
    is_first = given.item.step or mark.item.step == work.sheet.slot(given.item).steps[0]
    if decision and (seen := decision.answers.get(mark.item, "")) != mark.answer:
        reason = f"It was marked by hand when the answer was {seen!r}. That mark stands."
        work.find(CaseKind.CHANGED, reason, mark.submission, mark.item, mark.answer)
    elif decision and work.has_newer_photo(mark.item, decision):
        reason = "It was marked by hand before this photo was uploaded. That mark stands."
        work.find(CaseKind.CHANGED, reason, mark.submission, mark.item, mark.answer)
    return mark._replace(
        verdict=BY_HAND,
        points=given.share * mark.max_points,
        reason=escape(decision.reason) if decision and is_first else "",
        submission=given.row.key if given.row else mark.submission,
        decision=decision.key if decision else None,
        marker=given.marker,
        of_whole=not given.item.step,
        rubric=tuple((signed(each.share * mark.max_points), each.text) for each in decision.rubric)
        if decision
        else (),
    )


def _question(
    mark: ItemMark, doubt: str, only_scores: bool, is_left_on_paper: Callable[[Item], bool]
) -> tuple[CaseKind, str] | None:
    """Why a person must look at an item that nobody has marked."""
    if doubt:
        return CaseKind.DOUBTFUL, doubt
    if mark.verdict == Verdict.UNREADABLE:
        return CaseKind.UNREADABLE, plain_text(mark.reason)
    if mark.verdict == Verdict.REVIEW:
        return CaseKind.WRITTEN, "A person must mark it."
    if only_scores:
        return CaseKind.UNSCORED, "The score sheet is filled in for this student, but has no points here."
    if mark.verdict == Verdict.BLANK and is_left_on_paper(mark.item):
        return (
            CaseKind.UNSCORED,
            "A person must mark it, but nobody's answer to it is in the file. It may be on paper.",
        )
    return None


def _is_looked_at(work: Work, item: Item) -> bool:
    """Whether a person sees the answer anyway, as part of a misfit or in a request for a regrade."""
    disputes = of_kind(work.decisions, Dispute)
    return item.problem in work.doubted or any(each.item.covers(item) for each in disputes)


def _report(work: Work, mark: ItemMark, kind: CaseKind, reason: str) -> None:
    shared = mark.question if kind in (CaseKind.WRITTEN, CaseKind.UNSURE) else ""
    about = mark.item, mark.answer, work.student, mark.submission
    work.findings.append(Finding(kind, reason, *about, question=shared))


def _with_penalties(exam: Exam, mark: ItemMark, attempt: int) -> ItemMark:
    if attempt > 1:
        share = penalty(exam.settings.attempt_penalty, attempt - 1)
        mark = _reduced(mark, share, f"It is from attempt {attempt}")
    if mark.days_late:
        share = penalty(exam.settings.late_penalty, mark.days_late)
        mark = _reduced(mark, share, f"It was {counted(mark.days_late, 'day')} late")
    return mark


def _reduced(mark: ItemMark, share: Fraction, why: str) -> ItemMark:
    if not share or mark.points <= 0:
        return mark
    reason = f"{mark.reason} {why}, which costs {show_points(100 * share)}%.".strip()
    return mark._replace(points=mark.points * (1 - share), reason=reason)


def _no_problem_below_zero(marks: list[ItemMark]) -> list[ItemMark]:
    """Negative marks take away at most what the rest of their problem earned."""
    left = {
        problem: total(mark.points for mark in marks if mark.item.problem == problem and mark.points > 0)
        for problem in {mark.item.problem for mark in marks if mark.points < 0}
    }
    for place, mark in enumerate(marks):
        if mark.points < 0:
            marks[place] = mark._replace(points=max(mark.points, -left[mark.item.problem]))
            left[mark.item.problem] += marks[place].points
    return marks


def _comments(work: Work, by_hand: ByHand) -> dict[Item, str]:
    """A comment on a whole problem stands at its first item."""
    first = {slot.name: next(iter(slot.labels)) for slot in work.sheet.slots} if by_hand.comments else {}
    entered = {first.get(name, name): text for name, text in by_hand.comments.items()}
    return entered | {item: comment.reason for item, comment in work.comments().items()}
