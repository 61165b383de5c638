"""From automatic marks to points: marks by hand, dropped items and the late penalty."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from autograder.answers import Number, Unreadable
from autograder.authoring import exact
from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading.automatic import Automatic, reading
from autograder.grading.cases import Queue
from autograder.grading.counting import Work
from autograder.grading.placing import Attempt
from autograder.marking import Verdict
from autograder.markup import escape, plain_text
from autograder.record.decisions import Act, Decision
from autograder.record.issued import Sheet
from autograder.record.results import CaseKind, ItemMark
from autograder.rendering import show_points

BY_HAND, DROPPED = "by-hand", "dropped"
ON_ANSWERS = Act.MARK, Act.READ
_NOTHING = Automatic()
_SHOWN_ROUNDED = Fraction(1, 200)


class _Hand(NamedTuple):
    """Points that a person gave. `answer` is what they saw, if that is known."""

    order: float
    points: Fraction
    reason: str
    marker: str
    submission: int | None = None
    decision: int | None = None
    answer: str | None = None


def worth(exam: Exam, sheet: Sheet) -> dict[str, Fraction]:
    """Each item's points, before any is dropped."""
    entries = exam.assessment.entries
    return {
        intern(f"{slot.name}.{step}"): points
        for slot in exam.slots(sheet)
        for step, points in entries[slot.name].points(slot.steps).items()
    }


def read_points(text: str, most: Fraction) -> Fraction:
    """Points as a person typed them. The maximum counts as that when it is rounded as it was shown."""
    try:
        points = exact(Number(exact=True).read(text))
    except Unreadable as error:
        raise ValueError(f"{text!r} is no number of points.") from error
    if "%" in text:
        points *= most
    if not 0 <= points <= most + _SHOWN_ROUNDED:
        raise ValueError(f"{text} points is not between 0 and {show_points(most)}.")
    return most if points >= most - _SHOWN_ROUNDED and points else points


def for_everyone(decisions: list[Decision], item: str) -> Decision | None:
    """The decision that dropped the item or its problem, or gave everyone its points."""
    names = item, item.partition(".")[0]
    return next((d for d in reversed(decisions) if d.item in names), None)


def score(
    exam: Exam, work: Work, automatic: Mapping[str, Automatic], general: list[Decision], queue: Queue
) -> list[ItemMark]:
    """`general` are the decisions in force that drop items or give their points."""
    most = worth(exam, work.sheet)
    hands, comments = _hands(work, most, queue), _comments(work)
    labels = {item: label for slot in work.sheet.slots for item, label in slot.labels.items()}
    scored = any(attempt.scores for attempt in work.attempts)
    on_paper = not work.answers and bool(hands if scored else comments)
    marks = []
    for item, max_points in most.items():
        auto, answer = automatic.get(item, _NOTHING), work.answers.get(item)
        read = reading(work, item) if work.decisions else None
        mark = ItemMark(
            item, labels[item], answer.text if answer else "", auto.read_as, intern(auto.verdict),
            _times(auto.credit, max_points), max_points, intern(auto.reason), auto.mistake,
            answer.attempt.key if answer else None, read.key if read else None, "",
            answer.days_late if answer else 0, intern(f"{auto.verdict} {auto.credit}"),
        )  # fmt: skip
        if general and (decision := for_everyone(general, item)):
            marks.append(_overruled(mark, decision))
            continue
        doubt = answer.attempt.doubts.get(item, "") if answer and not read else ""
        if doubt:
            mark = mark._replace(verdict=Verdict.UNREADABLE.value, reason=escape(doubt))
        if hand := hands.get(item):
            mark = _by_hand(mark, hand)
        _enqueue(mark, work, hand, doubt, on_paper, queue)
        if item in comments:
            mark = mark._replace(reason=f"{mark.reason} {escape(comments[item])}".strip())
        marks.append(_penalized(mark, exam.settings.late_penalty) if mark.days_late else mark)
    return marks


@lru_cache(maxsize=1024)
def _product(credit: tuple[int, int], points: tuple[int, int]) -> Fraction:
    return Fraction(*credit) * Fraction(*points)


def _times(credit: Fraction, points: Fraction) -> Fraction:
    return _product(credit.as_integer_ratio(), points.as_integer_ratio())


def _overruled(mark: ItemMark, decision: Decision) -> ItemMark:
    mark = mark._replace(decision=decision.key, marker=decision.author, days_late=0)
    if decision.act is Act.GIVE:
        reason = escape(f"Everyone gets these points. {decision.reason}")
        return mark._replace(verdict=BY_HAND, points=mark.max_points, reason=reason)
    reason = escape(f"This part does not count. {decision.reason}")
    return mark._replace(verdict=DROPPED, points=Fraction(0), max_points=Fraction(0), reason=reason)


def _by_hand(mark: ItemMark, hand: _Hand) -> ItemMark:
    return mark._replace(
        verdict=BY_HAND,
        points=min(hand.points, mark.max_points),
        reason=escape(hand.reason),
        submission=hand.submission or mark.submission,
        decision=hand.decision,
        marker=hand.marker,
    )


def _penalized(mark: ItemMark, rate: float) -> ItemMark:
    if not (share := min(exact(rate) * mark.days_late, Fraction(1))) or not mark.points:
        return mark
    days = counted(mark.days_late, "day")
    reason = f"{mark.reason} It was {days} late, which costs {show_points(100 * share)}%.".strip()
    return mark._replace(points=mark.points * (1 - share), reason=reason)


def _enqueue(
    mark: ItemMark, work: Work, hand: _Hand | None, doubt: str, on_paper: bool, queue: Queue
) -> None:
    if hand and hand.answer not in (None, mark.answer):
        kind, reason = (
            CaseKind.CHANGED,
            f"It was marked by hand when the answer was {hand.answer!r}. That mark stands.",
        )
    elif hand or not mark.max_points:
        return
    elif doubt:
        kind, reason = CaseKind.DOUBTFUL, doubt
    elif mark.verdict == Verdict.UNREADABLE:
        kind, reason = CaseKind.UNREADABLE, plain_text(mark.reason)
    elif mark.verdict == Verdict.REVIEW:
        kind, reason = CaseKind.WRITTEN, "A person must mark it."
    elif on_paper:
        kind, reason = (
            CaseKind.UNSCORED,
            "The score sheet is filled in for this student, but has no points here.",
        )
    else:
        return
    apart = work.student if doubt else ""
    queue.add(
        kind,
        reason,
        item=mark.item,
        text=mark.answer,
        student=work.student,
        submission=mark.submission,
        apart=apart,
    )


def _hands(work: Work, most: Mapping[str, Fraction], queue: Queue) -> dict[str, _Hand]:
    """The last word on each item, from score sheets and from decisions."""
    entered: list[tuple[str, _Hand]] = []
    faults: dict[str, tuple[Attempt, Collection[str], str]] = {}
    said: dict[tuple[str, str], Fraction] = {}
    for attempt in work.attempts:
        for name in sorted(attempt.scores, key=lambda name: "." in name):
            items = {item: points for item, points in most.items() if name in (item, item.partition(".")[0])}
            total = sum(items.values(), Fraction(0))
            try:
                share = read_points(attempt.scores[name], total) / (total or 1)
            except ValueError as error:
                faults[name] = attempt, items, str(error)
                continue
            faults.pop(name, None)
            # A table that is imported again with more rows must not undo the regrades made since.
            if said.get((name, marker := attempt.submission.marker)) == share:
                continue
            said[name, marker] = share
            entered += [(i, _Hand(attempt.key, share * p, "", marker, attempt.key)) for i, p in items.items()]
    for decision in work.decisions:
        if decision.act is Act.MARK and decision.item in most:
            if (read := reading(work, decision.item)) and read.key > decision.key:
                continue
            data = decision.data
            # A share, so that the mark follows when the item's points are edited.
            points = Fraction(data["share"]) * most[decision.item]
            hand = _Hand(
                data["through"] + 0.5,
                points,
                decision.reason,
                decision.author,
                None,
                decision.key,
                data["answer"],
            )
            entered.append((decision.item, hand))
    hands = dict(sorted(entered, key=lambda pair: pair[1].order))
    for name, (attempt, covered, fault) in faults.items():
        key, place = attempt.key, attempt.submission.place
        if any(item not in hands or hands[item].order <= key for item in covered):
            reason = f"{fault} Correct the table and import it again."
            queue.add(
                CaseKind.POINTS,
                reason,
                item=name,
                text=place,
                student=work.student,
                submission=key,
                apart=key,
            )
    return hands


def variant_of(sheet: Sheet, item: str) -> list[object]:
    """Which numbers the item has on this sheet. Empty if it is not there."""
    name = item.partition(".")[0]
    return next(([sheet.holder, slot.generation] for slot in sheet.slots if slot.name == name), [])


def has_lapsed(decision: Decision, sheet: Sheet) -> bool:
    """A mark by hand or a reading is for certain numbers, and lapses when the problem is reissued."""
    return decision.act in ON_ANSWERS and decision.data["variant"] != variant_of(sheet, decision.item)


def _comments(work: Work) -> dict[str, str]:
    """A comment on a whole problem stands at its first item."""
    first = {slot.name: next(iter(slot.labels)) for slot in work.sheet.slots}
    return {
        first.get(name, name): text for attempt in work.attempts for name, text in attempt.comments.items()
    }
