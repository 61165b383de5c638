"""One student's time with one assessment: what they may do now, and what they saved."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from operator import attrgetter
from string import ascii_uppercase
from typing import NamedTuple

from werkzeug.utils import cached_property  # That of Python 3.11 makes all threads wait for one lock.

from autograder.course.exam import Exam, extra_time
from autograder.course.settings import AssessmentSettings
from autograder.grading.holds import Cause, Hold, holds
from autograder.record import issued, online, received
from autograder.record.decisions import Decision, Extension, of_kind
from autograder.record.issued import Sheet
from autograder.record.online import Box, Step, Visit
from autograder.record.students import Student
from autograder.submissions import Submission


class Phase(StrEnum):
    HIDDEN = "hidden"
    READY = "ready"
    OPEN = "open"
    HANDED_IN = "handed in"
    CLOSED = "closed"


def clock() -> datetime:
    return datetime.now(UTC)


def opening(exam: Exam) -> datetime | None:
    return exam.settings.opens and exam.course.moment(exam.settings.opens).astimezone(UTC)


def last_chance(settings: AssessmentSettings, deadline: datetime) -> datetime:
    """Late work is taken only under a late penalty, and for as long as it can still earn something."""
    days = math.ceil(1 / max(settings.late_penalty, 1e-3)) - 1 if settings.late_penalty else 0
    return deadline.astimezone(UTC) + timedelta(days=days)


class Recorded(NamedTuple):
    """What a sitting starts from. `visits` are by the key of a student's record."""

    assessment: int | None
    released: bool
    decisions: list[Decision]
    visits: Mapping[int, list[Visit]]


def sittings_of_class(exam: Exam, now: datetime) -> list["Sitting"]:
    """Every enrolled student's, in a few queries. Of their decisions they know only the extensions."""
    key, released, directory = exam.key, exam.release is not None, exam.course.directory()
    visits, extensions = online.visits_of_class(exam.record, key), exam.extensions()

    def sitting(student: Student) -> Sitting:
        records = [directory.students[each] for each in directory.records(student)]
        own = [each for record in records for each in extensions.get(record.key, ())]
        return Sitting(
            exam, records, now, Recorded(key, released, sorted(own, key=attrgetter("key")), visits)
        )

    return [sitting(student) for student in directory.enrolled()]


class Sitting:
    """As it stands at `now`. `records` are the student's own, and then any that were merged into it."""

    def __init__(
        self, exam: Exam, records: Sequence[Student], now: datetime, recorded: Recorded | None = None
    ) -> None:
        self.exam, self.record, self.now, self.student = exam, exam.record, now, records[0]
        self.key, self.released, self.decisions, visits = recorded or self._read(records)
        self.extensions = of_kind(self.decisions, Extension)
        # Where the class has no deadline, an extension's would cut the student short, until the release.
        self.deadline = exam.deadline(self.extensions) if exam.settings.deadline or self.released else None
        # Work that began under a record which was merged since goes on there, with its sheet and its clock.
        begun = ((each, found) for each in records if (found := visits.get(each.key)))
        self.owner, self.visits = next(begun, (self.student, []))

    def _read(self, records: Sequence[Student]) -> Recorded:
        exam, key, keys = self.exam, self.exam.key, [each.key for each in records]
        visits = {student: online.visits(self.record, key, student) for student in keys}
        return Recorded(key, exam.release is not None, exam.decisions_in_force(keys), visits)

    @cached_property
    def phase(self) -> Phase:
        settings, opens = self.exam.settings, opening(self.exam)
        if settings.online is False or (opens and self.now < opens):
            return Phase.HIDDEN
        if not settings.is_online:
            return Phase.CLOSED if self.released else Phase.HIDDEN
        if self.handed_in:
            return Phase.HANDED_IN
        extended = self.extensions and self.ends
        if (self.ends and self.now > self.ends) or (self.released and not extended) or self.saw_solution:
            return Phase.CLOSED
        return Phase.OPEN if self.visits else Phase.READY

    @property
    def shows_marks(self) -> bool:
        return self.released and self.phase in (Phase.HANDED_IN, Phase.CLOSED) and not self.hold

    @cached_property
    def hold(self) -> Hold | None:
        """Why released feedback must wait: a classmate with the same numbers is still at work."""
        found = (
            holds(self.exam, only=self.student, now=self.now).get(self.student.key) if self.released else None
        )
        return found if found and found.cause is Cause.SHARED_PROBLEM else None

    @property
    def time_limit(self) -> timedelta | None:
        limit = self.exam.settings.time_limit
        return timedelta(minutes=limit) + extra_time(self.extensions) if limit else None

    @cached_property
    def ends(self) -> datetime | None:
        """When saving stops."""
        limits = []
        if self.deadline:
            limits.append(self.deadline if self.released else last_chance(self.exam.settings, self.deadline))
        if self.time_limit and self.visits:
            limits.append(datetime.fromisoformat(self.visits[0].at) + self.time_limit)
        return min(limits, default=None)

    @property
    def handed_in(self) -> datetime | None:
        """An extension that is granted afterwards opens the sheet again, unless its solution was seen."""
        last = next((visit for visit in reversed(self.visits) if visit.kind == Step.HAND_IN), None)
        if last is None:
            return None
        reopened = any(each.key > last.newest_decision for each in self.extensions) and not self.saw_solution
        return None if reopened else datetime.fromisoformat(last.at)

    @property
    def saw_solution(self) -> bool:
        seen = [visit.sheet for visit in self.visits if visit.kind == Step.SOLUTION]
        return bool(seen and self.sheet and self.sheet.code in seen)

    @cached_property
    def sheet(self) -> Sheet | None:
        """The current sheet, if one was issued. A version is kept once the student has started on it."""
        holder = issued.student_holder(self.owner.key)
        if versions := self.exam.settings.versions:
            holder = issued.version_holder(
                ascii_uppercase[self.exam.seed("version", self.owner.key) % versions]
            )
            begun = self.visits and issued.holder_of(self.record, self.visits[0].sheet)
            holder = begun if begun and issued.version_of(begun) else holder
        own = issued.sheets(self.record, self.key, holder).get(holder)
        return own[-1] if own else None

    @cached_property
    def variants(self) -> dict[str, str]:
        """For each item of the sheet, which numbers it has. Answers for other numbers are not shown."""
        if self.sheet is None:
            return {}
        slots = self.exam.slots(self.sheet)
        return {item: f"{self.sheet.holder}/{slot.generation}" for slot in slots for item in slot.labels}

    @cached_property
    def boxes(self) -> dict[str, Box]:
        stored = online.boxes(self.record, self.key, self.owner.key)
        return {box.item: box for box in stored if box.variant == self.variants.get(box.item)}

    @property
    def answers(self) -> dict[str, str]:
        return {item: box.text for item, box in self.boxes.items() if box.text.strip()}

    @property
    def last_saved(self) -> datetime | None:
        return datetime.fromisoformat(max(box.at for box in self.boxes.values())) if self.boxes else None

    @property
    def receipt(self) -> str:
        """A code for exactly these answers, which only this course can have made."""
        code = self.exam.code("receipt", self.owner.key, sorted(self.answers.items())).upper()
        return "-".join(code[start : start + 4] for start in range(0, 12, 4))

    def move_to(self, exam: Exam) -> None:
        """Read whatever else is needed through this exam's connection, as another thread must."""
        self.exam, self.record = exam, exam.record

    # What follows writes, and so must run inside the transaction in which the sitting was read.

    def start(self) -> None:
        if self.phase is Phase.READY:
            self._visit(Step.START)

    def save(self, sheet: str, edits: Mapping[str, tuple[str, int]]) -> None:
        """Take each item's text unless a later edit is there, if the sheet is the current one and open."""
        if self.phase is not Phase.OPEN or self.sheet is None or self.sheet.code != sheet:
            return
        at = self._next_time()
        new = [
            Box(item, self.variants[item], text, edited, at)
            for item, (text, edited) in edits.items()
            if item in self.variants and (item not in self.boxes or edited > self.boxes[item].edited)
        ]
        before = self.answers
        # An empty text is recorded too, so that it takes the place of the earlier answer.
        texts = {box.item: box.text if box.text.strip() else "" for box in new}
        if changed := {item: text for item, text in texts.items() if text != before.get(item, "")}:
            self._submit("saved online", at, changed)
        online.put_boxes(self.record, self.key or 0, self.owner.key, new)
        self.boxes.update((box.item, box) for box in new)

    def hand_in(self) -> None:
        if self.phase is Phase.OPEN:
            self._submit(f"handed in online with receipt {self.receipt}", self._next_time(), {})
            self._visit(Step.HAND_IN)

    def see_solution(self) -> None:
        if self.sheet and not self.saw_solution:
            self._visit(Step.SOLUTION)

    def _next_time(self) -> str:
        """Grading orders saves by their times, so each gets a later one, even if the clock is set back."""
        saved = self.last_saved
        time = max(self.now, saved + timedelta(microseconds=1)) if saved else self.now
        return time.isoformat(timespec="microseconds")

    def _submit(self, place: str, at: str, answers: dict[str, str]) -> None:
        assert self.sheet and self.key
        submission = Submission(place, answers=answers, sheet=self.sheet.code, time=at)
        received.add_online(self.record, self.key, self.owner.key, submission)

    def _visit(self, step: Step) -> None:
        assert self.sheet and self.key
        newest = max((each.key for each in self.decisions), default=0)
        visit = Visit(self.owner.key, self.now.isoformat(), step, self.sheet.code, newest)
        online.add_visit(self.record, self.key, visit)
