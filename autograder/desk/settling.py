"""Turns what a marker entered for one answer into decisions."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from autograder.answers import Number
from autograder.desk.answers import Answer, Script
from autograder.desk.entries import BadEntry, Changed, entry, within_limit
from autograder.errors import AutograderError
from autograder.grading import Decide
from autograder.grading.points.by_hand import read_points
from autograder.record import students
from autograder.record.cases import CaseKind
from autograder.record.decisions import Dispute, RubricItem, of_kind
from autograder.record.students import Student
from autograder.rendering import show_points
from autograder.submissions.submission import UNREAD

_WITHOUT_A_MARK = CaseKind.WRITTEN, CaseKind.UNREADABLE, CaseKind.DOUBTFUL, CaseKind.UNSCORED
_MARK_MAY_STAND = CaseKind.UNSURE, CaseKind.CHANGED, CaseKind.CONFLICT, CaseKind.POINTS

_Step = Callable[[Student], None]


@dataclass(frozen=True)
class Judgement:
    """What a marker entered. Whatever is None stays as it is."""

    points: str | None = None
    """As typed: '1.5' or '50%'. They take the place of what the rubric adds up to."""
    rubric: Collection[str] | None = None
    """The ids of the items that apply."""
    comment: str | None = None
    reading: str | None = None
    """What the answer says. It is marked like a typed one, and so are the later steps."""

    def full(self, answer: Answer) -> "Judgement":
        """Full points, which do not vouch for a machine's reading."""
        kept = [each.id for each in answer.rubric if each.id in (self.rubric or ()) and each.share >= 0]
        return replace(
            self, points="100%", rubric=kept, reading=None if self.reading == answer.text else self.reading
        )

    def nothing(self, answer: Answer) -> "Judgement":
        kept = [each.id for each in answer.rubric if each.id in (self.rubric or ()) and each.share <= 0]
        return replace(self, points="0", rubric=kept)

    def as_the_key(self, answer: Answer) -> "Judgement":
        # The key's own digits in place of an unread formula would fail later steps that rest on the student's rounding.
        if answer.kind.needs_person or (answer.text == UNREAD and not isinstance(answer.kind, Number)):
            return self.full(answer)
        return Judgement(comment=self.comment, reading=answer.variant.printed_key(answer.item.step))


def settle(by: Decide, answer: Answer, judgement: Judgement, *, seen: str = "", equals: bool = False) -> int:
    """Record the judgement, also for the equal answers if that is asked. Returns how many answers it changed.

    `seen` is `Answer.seen` as it was when the answer was shown. If it is no longer that, `Changed` is raised.
    A request for a regrade is upheld if the points rise.
    """
    with by.together():
        answer, before = (
            unchanged(Script(by.exam, answer.student).answer(answer.item), seen or answer.seen),
            len(by.made),
        )
        steps = _steps(by, answer, judgement)
        others = [students.records_of(by.record, key)[0] for key in answer.equals] if equals and steps else []
        for student in [answer.student, *others]:
            for step in steps:
                step(student)
        for finding in answer.waits_as(*_MARK_MAY_STAND) if not steps else ():
            by.dismiss(finding.case_id)
        _answer_disputes(by, answer, judgement.comment or "")
        return 1 + len(others) if len(by.made) > before else 0


def unchanged(answer: Answer, seen: str) -> Answer:
    if answer.seen == seen:
        return answer
    mark = answer.mark
    now = f"It now has {show_points(mark.points)} of {show_points(mark.max_points)}"
    now = (
        "It still waits"
        if answer.waits_as(*_WITHOUT_A_MARK)
        else now + f", from {mark.marker}" * bool(mark.marker)
    )
    raise Changed(
        f"Not recorded: this answer, its mark or its rubric has changed since it was shown to you. {now}. "
        "What you entered is kept. Save it again if it should count."
    )


def _steps(by: Decide, answer: Answer, judgement: Judgement) -> list[_Step]:
    """What to record for each student who has this answer."""
    if not answer.mark.max_points:
        if judgement.points or judgement.rubric or judgement.comment:
            raise AutograderError("This part is worth no points, or has been dropped.")
        return []
    comment = answer.comment if judgement.comment is None else within_limit(judgement.comment, "comment")
    steps: list[_Step] = []
    if (reading := _reading(answer, judgement)) is not None:
        steps.append(partial(_read, by, answer, reading))
    if mark := _mark(answer, judgement, keep=not steps and comment != answer.comment):
        steps.append(lambda student: by.mark_share(student, answer.item, *mark, reason=comment))
    elif not steps and answer.waits_as(*_WITHOUT_A_MARK):
        how = "tick the items that apply" if answer.kind.needs_person else "type what the answer says"
        raise BadEntry(f"It can't be closed unmarked. Give points, or {how}.", "points")
    elif comment != answer.comment or (steps and comment and answer.hand_mark):
        steps.append(lambda student: by.comment(student, answer.item, comment))
    return steps


def _reading(answer: Answer, judgement: Judgement) -> str | None:
    """The reading to record, if it is new or confirms a doubtful one."""
    if judgement.reading is None or answer.kind.needs_person:
        return None
    reading = within_limit(judgement.reading, "reading")
    is_new = "".join(reading.split()) != "".join(answer.text.split())  # A box of one line drops line breaks.
    return reading if is_new else answer.text if answer.can_be_confirmed else None


def _read(by: Decide, answer: Answer, reading: str, student: Student) -> None:
    with entry("reading"):
        by.read_as(student, answer.item, reading)


def _mark(answer: Answer, judgement: Judgement, *, keep: bool) -> tuple[Fraction, list[RubricItem]] | None:
    """The share to start from and the items to add, if the points are to be set. `keep` repeats a hand mark."""
    ids = answer.given if judgement.rubric is None else set(judgement.rubric)
    chosen = [each for each in answer.rubric if each.id in ids]
    if len(chosen) < len(ids):
        raise Changed("Not recorded: an item that you ticked is no longer in the rubric.")
    items, most = [answer.first_rubric[each.id] for each in chosen], answer.mark.max_points
    if judgement.points:
        with entry("points"):
            return read_points(judgement.points, most) / most - sum(each.share for each in chosen), items
    if ids != answer.given:
        return answer.start, items
    return (answer.hand_mark.share, items) if keep and answer.hand_mark else None


def _answer_disputes(by: Decide, answer: Answer, comment: str) -> None:
    """The points may have risen before now, as when the request led to a mended key."""
    disputed = {each.key: each.points for each in of_kind(answer.script.work.decisions, Dispute)}
    for finding in answer.waits_as(CaseKind.DISPUTE):
        then = disputed.get(finding.dispute or 0)
        before = answer.mark.points if then is None else min(then, answer.mark.points)
        upheld = Script(by.exam, answer.student).answer(answer.item).mark.points > before
        if not upheld and comment.strip() in ("", answer.comment):
            raise BadEntry("That turns the request down. Tell the student why.", "comment")
        by.settle(finding.case_id, comment.strip(), upheld=upheld)
