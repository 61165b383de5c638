"""Which of a student's answers counts for each item, and how late it is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.grading.work.placing import Placed
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import (
    Comment,
    Decision,
    Extension,
    HandMark,
    LateRuling,
    OnAnswers,
    Reading,
    of_kind,
)
from autograder.record.issued import Sheet
from autograder.record.items import NO_ITEM, Item

_UNTIMED = (
    "This row has no time, and changes answers that were late. Its changes count as on time. If they were late "
    "too, void its file and import it with the time."
)


class Answer(NamedTuple):
    text: str
    placed: Placed
    time: datetime | None
    late: bool
    days_late: int
    attempt: int = 1


@dataclass
class Work:
    """All that one student's marks rest on, and what was found in it that needs a person."""

    student: int
    sheet: Sheet
    decisions: list[Decision]
    findings: list[Finding]
    placed: list[Placed] = field(default_factory=list)
    """The submissions that are for this sheet."""
    given: dict[Item, list[Answer]] = field(default_factory=dict)
    """Every answer to each item, in order of import."""
    answers: dict[Item, Answer] = field(default_factory=dict)
    """The one that counts."""
    doubted: frozenset[str] = frozenset()
    """The problems whose follow-through is withheld."""
    doubt: str = ""
    """What the student is told of that."""
    attempted: set[Item] = field(default_factory=set)
    """The items whose answers are those of a problem's best attempt, and not the latest."""

    def __post_init__(self) -> None:
        self.all_decisions = self.decisions
        self.move_to(self.sheet)

    def move_to(self, sheet: Sheet) -> None:
        """Decisions on answers hold only for the sheet's own variants."""
        self.sheet, variants = sheet, set(map(sheet.variant_id, sheet.slots))
        self.decisions = [
            d for d in self.all_decisions if not isinstance(d, OnAnswers) or d.variant in variants
        ]

    def text(self, item: Item) -> str:
        return self.answers[item].text if item in self.answers else ""

    def readings(self) -> dict[Item, Reading]:
        """How people said that the answers which count should be read."""
        current = (d for d in of_kind(self.decisions, Reading) if d.answers[d.item] == self.text(d.item))
        return {d.item: d for d in current if not self.has_newer_photo(d.item, d)}

    def has_newer_photo(self, item: Item, decision: Decision) -> bool:
        """What a student uploads after a decision may say something else, though a machine reads it the same."""
        answer = self.answers.get(item)
        time = answer.time if answer and answer.placed.submission.scan else None
        return bool(time and time.replace(microsecond=0) > datetime.fromisoformat(decision.at))

    def comments(self) -> dict[Item, Comment]:
        """The newest on each answer that counts, unless it was marked by hand since."""
        found: dict[Item, Comment] = {}
        for each in self.decisions:
            if isinstance(each, Comment) and each.answers.get(each.item) == self.text(each.item):
                found[each.item] = each
            elif isinstance(each, HandMark):
                found.pop(each.item, None)
        return found

    def find(
        self, kind: CaseKind, reason: str, submission: int | None, item: Item = NO_ITEM, text: str = ""
    ) -> None:
        self.findings.append(Finding(kind, reason, item, text, self.student, submission))


def count(exam: Exam, work: Work, submissions: list[Placed]) -> None:
    """Fill in the work from the submissions, which are in order of import."""
    deadline, rulings = exam.deadline(work.decisions), of_kind(work.decisions, LateRuling)
    for placed in _on_this_sheet(work, submissions):
        work.placed.append(placed)
        time = exam.course.moment(placed.submission.time).astimezone(UTC) if placed.submission.time else None
        (use, ruled), days = _ruling(rulings, placed), _days_late(exam, placed, time, deadline)
        if placed.submission.after_end and not use:
            continue
        if days is None and ruled is None and placed.answers and exam.settings.late_penalty:
            _report_untimed(work, placed)
        late = days != 0 and not use
        if days != 0:
            days = (days or 1) if ruled is None else ruled
        for item, text in placed.answers.items():
            earlier = work.given.setdefault(item, [])
            answer = Answer(text, placed, time, late, days)
            earlier.append(answer if time or days or not earlier else _as_first_given(answer, earlier))
            if exam.settings.late_penalty and not (time or days) and _escapes_penalty(earlier):
                work.find(CaseKind.REPLACED, _UNTIMED, placed.key, text=placed.submission.place)
    _pick_answers(work, rulings)
    _report_unsent(work, rulings)


def _pick_answers(work: Work, rulings: list[LateRuling]) -> None:
    """For each item, the latest answer that was on time, or failing that the latest."""
    for item, answers in work.given.items():
        if item in work.attempted:
            continue
        on_time = [answer for answer in answers if not answer.late]
        # A box that was cleared online holds no answer for late work to replace.
        work.answers[item] = counted = latest(on_time if on_time and latest(on_time).text else answers)
        newest = latest(answers)
        if newest.text != counted.text and _ruling(rulings, newest.placed)[0] is None:
            reason = "Late work changes answers that were on time. Those count until you decide."
            work.find(CaseKind.LATE, reason, newest.placed.key)


def days_late(exam: Exam, time: datetime, deadline: datetime) -> int:
    """Each started day counts, by the course's clock, on which a day may have 23 or 25 hours."""
    if time <= deadline.astimezone(UTC):
        return 0
    return max(1, math.ceil((exam.course.moment(time) - exam.course.moment(deadline)) / timedelta(days=1)))


def latest(answers: list[Answer]) -> Answer:
    """By time where both have one, else by order of import. A row seen in an earlier download is no news."""
    if len(answers) == 1:
        return answers[0]
    best, newest, seen = answers[0], answers[0].time, set()
    for answer in answers:
        if answer.time is None:
            best = answer
        elif (answer.time, answer.text) not in seen and (newest is None or answer.time >= newest):
            best, newest = answer, answer.time
        seen.add((answer.time, answer.text))
    # Handing in the same answer again does not make it later.
    return min(
        (a for a in reversed(answers) if a.text == best.text), key=lambda a: (a.days_late, a is not best)
    )


def _report_untimed(work: Work, placed: Placed) -> None:
    reason = "The LMS calls it late but gives no time, so it counts as one day late until you decide."
    if of_kind(work.decisions, Extension):
        reason += " If it met the student's extension, count it as 0 days late."
    work.find(CaseKind.LATE, reason, placed.key)


def _report_unsent(work: Work, rulings: list[LateRuling]) -> None:
    """What a browser sent after the end needs no decision once the student has saved those boxes again."""
    for placed in work.placed:
        if placed.submission.after_end and _ruling(rulings, placed)[0] is None:
            saved_since = {item for item, own in work.given.items() if own[-1].placed.key > placed.key}
            if not saved_since.issuperset(placed.answers):
                reason = (
                    "The student's browser sent these answers after the end. They count only if you use them."
                )
                work.find(CaseKind.LATE, reason, placed.key)


def _as_first_given(answer: Answer, earlier: list[Answer]) -> Answer:
    """A copy without a time is no evidence that a late answer was on time after all."""
    same = [each for each in earlier if _as_saved(each.text) == _as_saved(answer.text)]
    first = min(same, key=lambda each: (each.late, each.days_late), default=answer)
    return first._replace(time=None) if first.late or first.days_late else answer


def _as_saved(text: str) -> str | float:
    """A spreadsheet saves 2.500 as 2.5, or as 2,5."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return "".join(text.split())


def _escapes_penalty(given: list[Answer]) -> bool:
    """Whether the newest answer is the first to count as on time."""
    *earlier, newest = given
    return bool(earlier) and not newest.days_late and all(each.days_late for each in earlier)


def _on_this_sheet(work: Work, submissions: list[Placed]) -> Iterator[Placed]:
    """The submissions, without what was written for other numbers: another version's, or a replaced variant's."""
    current = set(map(work.sheet.variant_id, work.sheet.slots))
    for placed in submissions:
        sheet, moved = placed.sheet, placed.sheet.holder != work.sheet.holder
        stale = {slot.name for slot in sheet.slots if sheet.variant_id(slot) not in current}
        lost = {item.problem for item in [*placed.answers, *placed.scores]} & stale if stale else set()
        if lost and (moved or placed.newest_sheet >= work.sheet.key):
            cause = f"version {sheet.version}" if moved and sheet.version else "an older sheet"
            reason = f"Its answers to {', '.join(sorted(lost))} are for {cause}, so they are not marked."
            work.find(CaseKind.OUTDATED, reason, placed.key, text=placed.submission.place)
        for texts in (placed.answers, placed.scores, placed.comments, placed.cleared) if stale else ():
            for item in [item for item in texts if item.problem in stale]:
                del texts[item]
        if not lost or placed.answers or placed.scores:
            yield placed


def _ruling(rulings: list[LateRuling], placed: Placed) -> tuple[bool | None, int | None]:
    """Whether to use late work that was on record by then, and its days, as far as either was decided."""
    covering = [ruling for ruling in reversed(rulings) if placed.key <= ruling.through]
    use = next((ruling.use for ruling in covering if ruling.use is not None), None)
    return use, next((ruling.days for ruling in covering if ruling.days is not None), None)


def _days_late(exam: Exam, placed: Placed, time: datetime | None, deadline: datetime | None) -> int | None:
    """None where the LMS says late, but not by how much."""
    if time and deadline:
        return days_late(exam, time, deadline)
    return None if placed.submission.late else 0
