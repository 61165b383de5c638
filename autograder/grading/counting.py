"""Which of a student's attempts counts for each item."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.grading.cases import LATE_WORK_HELD, Queue
from autograder.grading.placing import Attempt
from autograder.record.decisions import Act, Decision
from autograder.record.issued import Sheet
from autograder.record.results import CaseKind


class Answer(NamedTuple):
    text: str
    attempt: Attempt
    time: datetime | None
    late: bool
    days_late: int


@dataclass
class Work:
    """A student's sheet, the answer that counts for each item, and the attempts that are for that sheet."""

    student: int
    sheet: Sheet
    decisions: list[Decision]
    answers: dict[str, Answer] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)


def count(exam: Exam, work: Work, attempts: list[Attempt], queue: Queue) -> None:
    """Fill in the work from the attempts, which are in order of import."""
    deadline = exam.deadline(work.decisions)
    rulings = [decision for decision in work.decisions if decision.act is Act.LATE]
    candidates: dict[str, list[Answer]] = {}
    for attempt in _on_this_sheet(work, attempts, queue):
        work.attempts.append(attempt)
        time = (
            exam.course.moment(attempt.submission.time).astimezone(UTC) if attempt.submission.time else None
        )
        ruling = _ruling(rulings, attempt)
        days = _days_late(exam, attempt, time, deadline)
        if days is None and "days" not in ruling and attempt.answers and exam.settings.late_penalty:
            reason = "The LMS calls it late but gives no time, so it counts as one day late until you decide."
            if any(decision.act is Act.EXTEND for decision in work.decisions):
                reason += " If it met the student's extension, count it as 0 days late."
            queue.add(CaseKind.LATE, reason, student=work.student, submission=attempt.key, apart=work.student)
        late = days != 0 and not ruling.get("use")
        days = 0 if days == 0 else ruling.get("days", days or 1)
        for item, text in attempt.answers.items():
            candidates.setdefault(item, []).append(Answer(text, attempt, time, late, days))
    for item, answers in candidates.items():
        on_time = [answer for answer in answers if not answer.late]
        # A box that was cleared online holds no answer for late work to replace.
        work.answers[item] = counted = _latest(on_time if on_time and _latest(on_time).text else answers)
        newest = _latest(answers)
        if newest.text != counted.text and "use" not in _ruling(rulings, newest.attempt):
            queue.add(
                CaseKind.LATE,
                LATE_WORK_HELD,
                student=work.student,
                submission=newest.attempt.key,
                apart=work.student,
            )


def _on_this_sheet(work: Work, attempts: list[Attempt], queue: Queue) -> Iterator[Attempt]:
    """The attempts, without what was written for other numbers: another version's, or a replaced variant's."""
    current = {(work.sheet.holder, slot.name, slot.generation) for slot in work.sheet.slots}
    for attempt in attempts:
        sheet = attempt.sheet
        stale = {
            slot.name for slot in sheet.slots if (sheet.holder, slot.name, slot.generation) not in current
        }
        lost = {name.partition(".")[0] for name in [*attempt.answers, *attempt.scores]} & stale
        if lost and (sheet.holder != work.sheet.holder or attempt.newest_sheet >= work.sheet.key):
            cause = (
                f"version {sheet.version}"
                if sheet.holder != work.sheet.holder and sheet.version
                else "an older sheet"
            )
            reason = f"Its answers to {', '.join(sorted(lost))} are for {cause}, so they are not marked."
            text, key = attempt.submission.place, attempt.key
            queue.add(CaseKind.OUTDATED, reason, text=text, student=work.student, submission=key, apart=key)
        for texts in (attempt.answers, attempt.scores, attempt.comments) if stale else ():
            for name in [name for name in texts if name.partition(".")[0] in stale]:
                del texts[name]
        if not lost or attempt.answers or attempt.scores:
            yield attempt


def _ruling(rulings: list[Decision], attempt: Attempt) -> dict[str, int]:
    """What was decided about late work that was on record by then."""
    covering = [ruling.data for ruling in rulings if attempt.key <= ruling.data["through"]]
    return {name: value for data in covering for name, value in data.items() if value is not None}


def _days_late(exam: Exam, attempt: Attempt, time: datetime | None, deadline: datetime | None) -> int | None:
    """Each started day counts. None where the LMS says late, but not by how much."""
    if time and deadline:
        if time <= deadline.astimezone(UTC):
            return 0
        # By the course's clock, on which a day may have 23 or 25 hours.
        return max(
            1, math.ceil((exam.course.moment(time) - exam.course.moment(deadline)) / timedelta(days=1))
        )
    return None if attempt.submission.late else 0


def _latest(answers: list[Answer]) -> Answer:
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
